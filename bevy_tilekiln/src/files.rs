//! A build's files, read as one asset, so that a manifest never meets the pages of another build.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use tilekiln_runtime::Manifest;

use crate::pages::Preference;

/// Pages and maps, by their paths in the manifest.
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

#[derive(Asset, TypePath)]
pub struct Published {
    pub manifest: String,
    pub files: Files,
    pub preference: Preference,
}

#[derive(TypePath)]
pub struct PublishedLoader {
    pub preference: Preference,
    /// Bevy's asset processor marks a file as not to be loaded unless a loader has its extension.
    /// Without the processor the loader is found by its type, and the game's own files are left alone.
    pub claims_json: bool,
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
        let drawn = manifest
            .themes
            .values()
            .chain(manifest.channels.values())
            .map(|pages| self.preference.to_draw(pages));
        let copies = Vec::from_iter(
            drawn.chain(manifest.themes.values().map(|pages| self.preference.to_pick(pages))),
        );
        let pages = copies
            .iter()
            .flat_map(|copy| copy.mipmaps.iter().flatten().chain(&copy.pages))
            .map(|page| &page.file);
        for file in Vec::from_iter(pages.chain(manifest.maps.iter().map(|(.., map)| &map.file))) {
            if !files.contains_key(file) {
                // A path that is parsed would lose what follows a `#`.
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
