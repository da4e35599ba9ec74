//! Infers settings from the kinds of file that there are: packed sheets, exports of Aseprite files,
//! unsupported formats and themes.

use std::collections::{BTreeSet, HashSet};

use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{case_folded, split_extension, split_theme};
use tilekiln_core::tally::grouped;
use tilekiln_import::formats::sidecar::Sidecars;
use tilekiln_import::formats::{ImageFormat, aseprite};
use tilekiln_import::scan::{Format, FoundFile};
use tilekiln_model::config::{DEFAULT_THEME, FileName, Key};

use super::draft::Draft;
use super::generalise::globs_for;
use super::survey::Survey;

/// Adds the packed sheets, the themes and the files to ignore to the draft settings. A sheet is
/// packed if a valid sidecar, a packer's list of its regions, lies beside it.
pub fn infer(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let is_original = |file: &&FoundFile| {
        file.format.image().is_some() && split_theme(&file.relative).0.is_none()
    };
    let originals = Vec::from_iter(survey.files.iter().filter(is_original));
    let paths = Vec::from_iter(originals.iter().map(|file| &*file.relative));
    let globs = |files: Vec<&&FoundFile>| {
        globs_for(&Vec::from_iter(files.iter().map(|file| &*file.relative)), &paths)
    };
    let stem = |path: &str| case_folded(split_extension(path).0);

    let sidecars = Sidecars::near(&originals, survey.files);
    let canvases = grouped(survey.sprites.iter().map(|sprite| (sprite.path, sprite.art.canvas)));
    let is_packed = |file: &&&FoundFile| match (sidecars.of(file), canvases.get(&*file.relative)) {
        (Some(listed), Some(canvases)) => {
            listed.regions.is_ok_and(|regions| regions.validate(canvases[0]).is_ok())
        }
        _ => false,
    };
    // An Aseprite file holds everything that its export does, so the export is ignored.
    let aseprite_stems =
        originals.iter().filter(|file| file.format == Format::Image(&aseprite::FORMAT));
    let aseprite_stems = HashSet::<_>::from_iter(aseprite_stems.map(|file| stem(&file.relative)));
    let (exports, others): (Vec<_>, Vec<_>) = originals
        .iter()
        .filter(|file| file.format.image().is_some_and(|format| !format.has_slices))
        .partition(|file| aseprite_stems.contains(&stem(&file.relative)));
    let packed = globs(others.into_iter().filter(is_packed).collect());
    draft.add_for_files(
        "Each has a packer's list of its regions beside it.",
        &packed,
        &[Key::Regions],
    );

    let ignore = [Key::Ignore];
    let exports = globs(exports);
    draft.add_for_files("Each is an export of the Aseprite file beside it.", &exports, &ignore);
    let unread = survey.files.iter().filter(|file| file.format == Format::OtherImage);
    let unread = BTreeSet::from_iter(
        unread.map(|file| format!("**/*.{}", case_folded(split_extension(&file.relative).1))),
    );
    draft.add_for_files(
        &format!("Only {} files are read.", ImageFormat::all_names()),
        &Vec::from_iter(unread),
        &ignore,
    );

    // No theme is declared yet, so art under `themes/NAME/` is reported as an orphan, which gives
    // the theme's name.
    let orphans = survey
        .context
        .earlier_diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.rule == Rule::ThemeOrphan);
    let themes = orphans.filter_map(|orphan| orphan.origin.theme.as_deref().map(str::to_owned));
    let is_usable =
        |name: &String| name != DEFAULT_THEME && FileName::try_from(name.clone()).is_ok();
    draft.themes = themes.filter(is_usable).collect();
    Ok(())
}
