//! `unused-match`: a glob, a pattern or a suffix in the settings matches nothing.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::split_extension;
use tilekiln_model::config::{Settings, Target};

use crate::formats::ImageFormat;

/// Reports a glob of an `[[assets]]` section that matches nothing.
pub fn unused_glob(glob: &str, target: Target, settings: &Settings) -> Diagnostic {
    let folder = settings.source.as_deref().unwrap_or("assets").trim_end_matches('/');
    let (stem, extension) = split_extension(glob.trim_end_matches('/'));
    let help = match (glob.strip_prefix(&format!("{folder}/")), target) {
        (Some(rest), _) => format!("globs start under `{folder}/`: write `{rest}`"),
        (None, Target::Paths) if !glob.contains(['.', '*']) => {
            format!("write `{stem}.png` for a file, or `{stem}/**` for a folder")
        }
        (None, Target::Names) if ImageFormat::with_extension(extension).is_some() => {
            format!("names have no extension: write `{stem}`, or `{stem}/**` for a sheet's sprites")
        }
        (None, Target::Names) if !glob.contains('*') => {
            format!("correct it or remove it; if it is a sheet that is now cut, write `{glob}/*`")
        }
        _ => "correct it or remove it; `*` stops at `/`, and `**` does not".into(),
    };
    let kind = if target == Target::Paths { "file" } else { "name" };
    Diagnostic::new(Rule::UnusedMatch, format!("`{glob}` matches no {kind}"), help)
}

/// Reports a glob that matches only mirror images (flipped copies of sprites), such as `name`.
/// Mirror images take no settings of their own.
pub fn glob_of_mirror_images(glob: &str, name: &str) -> Diagnostic {
    let help = "match the facing that it is made from: a mirror image has the same settings";
    Diagnostic::new(
        Rule::UnusedMatch,
        format!("`{glob}` matches only mirror images, such as `{name}`"),
        help,
    )
}

/// Reports an animation pattern that matches no name. `example` is a name that it was tried on.
pub fn unused_pattern(pattern: &str, example: Option<&str>) -> Diagnostic {
    let such_as = example.map_or(String::new(), |name| format!(", such as `{name}`"));
    let help = "write how the names end, without an extension, and list in `facings` what \
                they have for each direction";
    Diagnostic::new(
        Rule::UnusedMatch,
        format!("the pattern `{pattern}` fits none of its section's names{such_as}"),
        help,
    )
}

/// Reports an animation with a `*`, whose `frame` fits no sprite.
pub fn unused_frame(frame: &str) -> Diagnostic {
    let help = "write the sprites' whole names, with no extension; here `*` stands for any text";
    Diagnostic::new(Rule::UnusedMatch, format!("`{frame}` matches no sprite"), help)
}

pub fn unused_channel(suffix: &str) -> Diagnostic {
    let help = "correct the `suffix`, which has no extension, or remove the channel";
    Diagnostic::new(
        Rule::UnusedMatch,
        format!("no file has a sprite's name and then `{suffix}`"),
        help,
    )
}

pub fn unused_map_glob(glob: &str) -> Diagnostic {
    let help = "globs start under the folder of art; a map is a `.tmx`, `.tmj` or `.ldtk`, or a `.json` if the glob ends so";
    Diagnostic::new(Rule::UnusedMatch, format!("`{glob}` matches no map"), help)
}

pub fn unused_layer_glob(glob: &str) -> Diagnostic {
    let help =
        "give a layer's name, with its groups' before it, as in `inn/walls`; `**` is every layer";
    Diagnostic::new(Rule::UnusedMatch, format!("`{glob}` matches no layer"), help)
}
