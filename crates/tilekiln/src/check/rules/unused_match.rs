#![doc = include_str!("unused_match.md")]

use super::{Complaint, Evidence, Violation};
use crate::config::Target;
use crate::finding::Rule;
use crate::model::ProblemKind;
use crate::names::split_extension;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let folder = evidence.settings.source.as_deref().unwrap_or("assets").trim_end_matches('/');
    let mut violations = evidence.judge_problems(|problem| match problem {
        ProblemKind::UnusedGlob { glob, target } => Some(unused_glob(glob, *target, folder)),
        ProblemKind::GlobOfMirrorImage { glob, name } => Some(Complaint::new(
            format!("`{glob}` matches only mirror images, such as `{name}`"),
            "match the facing that it is made from: a mirror image has the same settings",
        )),
        ProblemKind::UnusedPattern { pattern, example } => {
            let such_as =
                example.as_ref().map_or(String::new(), |name| format!(", such as `{name}`"));
            let help = "write how the names end, without an extension, and list in `facings` what \
                        they have for each direction";
            Some(Complaint::new(
                format!("the pattern `{pattern}` fits none of its section's names{such_as}"),
                help,
            ))
        }
        _ => None,
    });
    violations.extend(evidence.stated(Rule::UnusedMatch));
    violations
}

fn unused_glob(glob: &str, target: Target, folder: &str) -> Complaint {
    let (stem, extension) = split_extension(glob.trim_end_matches('/'));
    let help = match (glob.strip_prefix(&format!("{folder}/")), target) {
        (Some(rest), _) => format!("globs start under `{folder}/`: write `{rest}`"),
        (None, Target::Paths) if !glob.contains(['.', '*']) => {
            format!("write `{stem}.png` for a file, or `{stem}/**` for a folder")
        }
        (None, Target::Names) if ["png", "ase", "aseprite"].contains(&extension) => {
            format!("names have no extension: write `{stem}`, or `{stem}/**` for a sheet's sprites")
        }
        _ => "correct it or remove it; `*` stops at `/`, and `**` does not".into(),
    };
    let kind = if target == Target::Paths { "file" } else { "name" };
    Complaint::new(format!("`{glob}` matches no {kind}"), help)
}
