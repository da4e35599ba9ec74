//! Publishes the files that a game loads to a folder of their own, without the exports and the pages
//! for people that the output folder has too.

use std::collections::BTreeSet;
use std::path::Path;

use tilekiln_core::error::{Error, Result};
use tilekiln_core::store::OutputFile;
use tilekiln_export::MANIFEST;
use tilekiln_runtime::Manifest;

use super::Output;

impl Output {
    /// Reads the published manifest, as a game would.
    pub fn manifest(&self) -> Result<Manifest> {
        Manifest::from_json(&String::from_utf8_lossy(&self.read(MANIFEST)?)).map_err(|cause| {
            Error::usage(format!("the game could not load its manifest: {cause}")).caused_by(cause)
        })
    }

    /// Publishes the manifest and the files that it has a game load to `folder`, in place of those
    /// that were shipped there before. Returns that folder, still locked.
    pub fn ship(&self, folder: &Path) -> Result<Self> {
        let (manifest, mut shipped) = (self.manifest()?, Self::open(folder)?);
        let mut files = Vec::new();
        for path in loaded_files(&manifest) {
            files.push(match shipped.intact.get(path) {
                Some(&content) if self.intact.get(path) == Some(&content) => {
                    OutputFile { path: path.into(), content }
                }
                _ => shipped.staging.put_file(path, &self.read(path)?)?,
            });
        }
        shipped.replace_all(&files)?;
        Ok(shipped)
    }
}

/// The manifest, its maps, and the pages of its themes and channels in every format and size.
fn loaded_files(manifest: &Manifest) -> BTreeSet<&str> {
    let mut files = BTreeSet::from([MANIFEST]);
    files.extend(manifest.maps.iter().map(|(.., map)| &*map.file));
    for theme in manifest.themes.values().chain(manifest.channels.values()) {
        let copies = theme.copies.iter().flat_map(|copy| copy.mipmaps.iter().chain([&copy.pages]));
        files.extend(copies.chain([&theme.pages]).flatten().map(|page| &*page.file));
    }
    files
}
