//! Finds the sidecar of each sheet, and the sheets that together are one atlas.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::{case_folded, folder_of, split_extension, split_theme, to_nfc};

use super::{EXPORT_AGAIN, EXTENSIONS, Parsed, read};
use crate::documents::{SheetRegions, Sidecar};
use crate::scan::FoundFile;

/// The sidecars in some folders. All paths here are case-folded, and relative to the art folder.
pub struct Sidecars<'a> {
    parsed: BTreeMap<String, (&'a FoundFile, Parsed<Sidecar>)>,
    /// The path of the first sidecar that names each image.
    by_image: HashMap<String, String>,
    /// The name of the atlas that each sidecar of a multipack belongs to.
    multipacks: HashMap<String, String>,
}

/// A sheet's sidecar, and what it says of the sheet.
pub struct ListedSheet<'a> {
    pub file: &'a FoundFile,
    /// What the names of the regions start with in place of the sheet's name, if the sheet is one
    /// of several that make an atlas.
    pub atlas: Option<String>,
    pub regions: Result<Arc<SheetRegions>, Diagnostic>,
}

impl<'a> Sidecars<'a> {
    /// Reads the files that may be sidecars in the folders of these sheets.
    pub fn near(sheets: &[&FoundFile], files: &'a [FoundFile]) -> Self {
        let folders =
            HashSet::<_>::from_iter(sheets.iter().map(|sheet| folder_of(&sheet.relative)));
        let candidates = Vec::from_iter(files.iter().filter(|file| {
            file.format.may_list_regions() && folders.contains(folder_of(&file.relative))
        }));
        let parsed = Vec::from_par_iter(candidates.par_iter().map(|file| read(file)));
        let mut sidecars =
            Self { parsed: BTreeMap::new(), by_image: HashMap::new(), multipacks: HashMap::new() };
        for (file, parsed) in candidates.into_iter().zip(parsed) {
            let path = case_folded(&file.relative);
            if let Ok(sidecar) = &parsed {
                for sheet in &sidecar.sheets {
                    sidecars.by_image.entry(beside(&path, &sheet.image)).or_insert(path.clone());
                }
                if !sidecar.related.is_empty() {
                    let related = sidecar.related.iter().map(|other| beside(&path, other));
                    for member in related.chain([path.clone()]) {
                        sidecars.multipacks.entry(member).or_insert_with(|| multipack_name(file));
                    }
                }
            }
            sidecars.parsed.insert(path, (file, parsed));
        }
        sidecars
    }

    /// Finds a sheet's sidecar: a file of the same name, or else one in its folder that names it.
    pub fn of(&self, sheet: &FoundFile) -> Option<ListedSheet<'a>> {
        let image = case_folded(&sheet.relative);
        let same_name = [split_extension(&image).0, &image]
            .map(|name| EXTENSIONS.map(|extension| format!("{name}.{extension}")));
        let candidates = same_name.as_flattened().iter().chain(self.by_image.get(&image));
        let mut candidates = candidates.filter_map(|path| self.parsed.get_key_value(path));
        // Other data may have the sheet's name too, as a Spine skeleton does.
        let is_other_data = |parsed: &Parsed<Sidecar>| {
            parsed.as_ref().is_ok_and(|sidecar| sidecar.sheets.is_empty())
        };
        let found = candidates.clone().find(|(_, (_, parsed))| !is_other_data(parsed));
        let (path, (file, parsed)) =
            found.or_else(|| candidates.next()).or_else(|| self.damaged_sidecar_of(&image))?;

        let sidecar = match parsed {
            Ok(sidecar) => sidecar,
            Err(error) => {
                return Some(ListedSheet { file, atlas: None, regions: Err(error.clone()) });
            }
        };
        // The only sheet of a sidecar is this one, whatever path it has there.
        let is_only_sheet = sidecar.sheets.len() == 1;
        let regions = sidecar
            .sheets
            .iter()
            .find(|listed| is_only_sheet || beside(path, &listed.image) == image);
        let regions = regions.cloned().ok_or_else(|| {
            Diagnostic::unreadable("it has no `frames` for this sheet", EXPORT_AGAIN).on_line(1)
        });
        let is_of_same_name = same_name.as_flattened().contains(path);
        let atlas = match self.multipacks.get(path) {
            Some(name) => Some(name.clone()),
            None => (!is_of_same_name).then(|| name_of(file)),
        };
        Some(ListedSheet { file, atlas, regions })
    }

    /// Returns the parsed sidecar in this file, if it is a valid one.
    pub fn parsed(&self, file: &FoundFile) -> Option<&Sidecar> {
        self.parsed.get(&case_folded(&file.relative))?.1.as_ref().ok()
    }

    /// Finds an unreadable file whose name starts the name of `image`, as `pack.json` does for
    /// `pack-0.png`.
    fn damaged_sidecar_of(
        &self,
        image: &str,
    ) -> Option<(&String, &(&'a FoundFile, Parsed<Sidecar>))> {
        self.parsed.iter().find(|(path, (_, parsed))| {
            parsed.is_err() && image.starts_with(split_extension(path).0)
        })
    }
}

/// Returns the case-folded path of the file that `written` names in the folder of `sidecar`.
pub fn beside(sidecar: &str, written: &str) -> String {
    let folder = &sidecar[..sidecar.rfind('/').map_or(0, |slash| slash + 1)];
    case_folded(&[folder, written.rsplit(['/', '\\']).next().unwrap_or(written)].concat())
}

fn name_of(sidecar: &FoundFile) -> String {
    split_extension(split_theme(&to_nfc(&sidecar.relative)).1).0.to_owned()
}

/// Returns the name of a sidecar without the number that a multipack gives it: `hero-0.json` is
/// part of `hero`.
fn multipack_name(sidecar: &FoundFile) -> String {
    let name = name_of(sidecar);
    let unnumbered = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .trim_end_matches(['-', '_', '.', ' ', '/']);
    if unnumbered.is_empty() { "atlas".into() } else { unnumbered.into() }
}
