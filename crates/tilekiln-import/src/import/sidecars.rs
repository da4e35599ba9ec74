//! Gives each sheet that has `regions = true` its sidecar: the packer's file that lists its
//! regions.

use std::collections::HashSet;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::case_folded;
use tilekiln_core::origin::Origin;
use tilekiln_model::config::Cutting;

use super::{ArtFolder, ImageSource};
use crate::formats::sidecar::{Sidecars, beside};
use crate::rules::sheet_feature_ignored;
use crate::scan::FoundFile;

/// Finds the sidecars, and returns a diagnostic for whatever in them goes unused.
pub fn attach<'a>(
    images: &mut [ImageSource<'a>],
    files: &'a [FoundFile],
    folder: &ArtFolder,
) -> Vec<Diagnostic> {
    // A channel, such as a normal map, is cut as its sprite's sheet is.
    let is_sheet = |image: &ImageSource| {
        matches!(image.settings.cutting, Cutting::Regions) && image.channel.is_none()
    };
    let sheets =
        Vec::from_iter(images.iter().filter(|image| is_sheet(image)).map(|image| image.found));
    if sheets.is_empty() {
        return Vec::new();
    }
    let sidecars = Sidecars::near(&sheets, files);
    for image in images.iter_mut().filter(|image| is_sheet(image)) {
        image.sidecar = sidecars.of(image.found).map(|listed| {
            let origin = folder.origin_of(listed.file);
            (listed, origin)
        });
    }

    // The other files of an atlas are in use, or else exist and are ignored on purpose.
    let mut accounted_for =
        HashSet::<_>::from_iter(files.iter().map(|file| case_folded(&file.relative)));
    for image in images.iter().filter(|image| image.sidecar.is_none()) {
        accounted_for.remove(&case_folded(&image.found.relative));
    }
    let used = images
        .iter()
        .filter_map(|image| Some(case_folded(&image.sidecar.as_ref()?.0.file.relative)));
    let used = HashSet::<_>::from_iter(used);

    let (mut diagnostics, mut reported) = (Vec::new(), HashSet::new());
    for image in images.iter() {
        let Some((listed, origin)) = &image.sidecar else { continue };
        let path = &listed.file.relative;
        let Some(sidecar) = sidecars.parsed(listed.file) else { continue };
        if listed.regions.is_err() || !reported.insert(path) {
            continue;
        }
        let mut report = |line: usize, diagnostic: Diagnostic| {
            diagnostics
                .push(diagnostic.at(Origin { line: Some(line), ..origin.clone() }, image.allow()));
        };
        for ignored in &sidecar.ignored {
            report(ignored.line, sheet_feature_ignored::ignored(&ignored.what));
        }
        // A theme may replace only some sheets of an atlas.
        if image.is_replacement {
            continue;
        }
        for sheet in &sidecar.sheets {
            if sidecar.sheets.len() > 1 && !accounted_for.contains(&beside(path, &sheet.image)) {
                report(sheet.line, sheet_feature_ignored::other_sheet(&sheet.image));
            }
        }
        for related in
            sidecar.related.iter().filter(|related| !used.contains(&beside(path, related)))
        {
            report(sidecar.sheets[0].line, sheet_feature_ignored::other_sheet(related));
        }
    }
    diagnostics
}
