//! Loads all the files of a build, which is the output of one run of tilekiln, as one asset, so
//! that a manifest is never used with the atlas pages of another build. The manifest is the JSON
//! file that lists a build's sprites, maps and pages.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use tilekiln_runtime::{Manifest, Team};

use crate::pages::Preference;

/// The bytes of a build's atlas pages and maps, by their paths in the manifest.
#[derive(Clone)]
pub struct Files(pub Arc<HashMap<String, Cow<'static, [u8]>>>);

impl Files {
    pub fn get(&self, path: &str) -> Result<&[u8], String> {
        self.0
            .get(path)
            .map(|bytes| &**bytes)
            .ok_or_else(|| format!("{path} is not in this build, or is not embedded"))
    }
}

/// A build as the asset server has read it.
#[derive(Asset, TypePath)]
pub struct Published {
    /// The text of the manifest. It is parsed again when the build is put to use, so that each
    /// sprite or other entry keeps the id that its name has in the build that it replaces.
    pub manifest: String,
    pub files: Files,
    pub preference: Preference,
}

#[derive(TypePath)]
pub struct PublishedLoader {
    pub preference: Preference,
    /// Whether the loader registers the extension `json`. It must when Bevy's asset processor is in
    /// use, because that refuses a file whose extension no loader has. Otherwise the loader is
    /// found by its asset type, and leaves the game's own JSON files alone.
    pub claims_json: bool,
}

impl PublishedLoader {
    /// The path of every page that is drawn or whose pixels are read, and of every map. Some
    /// may be listed twice. Of each theme (a look for the sprites, such as night) and each channel
    /// (extra data for their pixels, such as normals), only the scale and the file formats that
    /// `preference` chooses are listed, with their mip levels.
    fn files_needed(&self, manifest: &Manifest) -> Vec<String> {
        let mut copies = Vec::new();
        for pages in manifest.themes.values().chain(manifest.channels.values()) {
            copies.push(self.preference.to_draw(pages));
        }
        for pages in manifest.themes.values().chain(manifest.channels.get(Team::CHANNEL)) {
            copies.push(self.preference.to_pick(pages));
        }
        let mut paths = Vec::new();
        for copy in &copies {
            let pages = copy.mipmaps.iter().flatten().chain(&copy.pages);
            paths.extend(pages.map(|page| page.file.clone()));
        }
        paths.extend(manifest.maps.iter().map(|(.., map)| map.file.clone()));
        paths
    }
}

impl AssetLoader for PublishedLoader {
    type Asset = Published;
    type Settings = ();
    type Error = BevyError;

    fn extensions(&self) -> &[&str] {
        if self.claims_json { &["json"] } else { &[] }
    }

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Published> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let json = String::from_utf8(bytes)?;
        let (manifest, mut files) = (Manifest::from_json(&json)?, HashMap::new());
        for file in &self.files_needed(&manifest) {
            if !files.contains_key(file) {
                // The path is built from its parts, because parsing it would take a `#` for the
                // start of a sub-asset's label.
                let path = AssetPath::from_path_buf(context.path().path().with_file_name(file))
                    .with_source(context.path().source().clone_owned());
                files.insert(file.clone(), context.read_asset_bytes(path).await?.into());
            }
        }
        Ok(Published {
            manifest: json,
            files: Files(files.into()),
            preference: self.preference.clone(),
        })
    }
}
