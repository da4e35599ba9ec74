//! One theme's finished atlas, as every exporter is given it.

use tilekiln_runtime::manifest::PageId;
use tilekiln_runtime::{Manifest, ScreenPoint, ScreenRect, SpriteId};

use crate::bake::AtlasItem;
use crate::error::Result;
use crate::render::Renderer;
use crate::store::OutputFile;

pub struct Atlas<'a> {
    pub manifest: &'a Manifest,
    item_indices: &'a [usize],
    renderer: Renderer<'a>,
}

/// For each of the manifest's sprites, the index of its item.
pub fn item_indices(items: &[AtlasItem], manifest: &Manifest) -> Vec<usize> {
    let mut indices = vec![0; manifest.sprites.len()];
    // Of several items with one name, the manifest has the first.
    for (index, item) in items.iter().enumerate().rev() {
        if let Some(id) = manifest.sprites.id(&item.name) {
            indices[usize::from(id)] = index;
        }
    }
    indices
}

impl<'a> Atlas<'a> {
    pub fn new(manifest: &'a Manifest, item_indices: &'a [usize], renderer: Renderer<'a>) -> Self {
        Self { manifest, item_indices, renderer }
    }

    /// The page's file, from the output folder.
    pub fn page_file(&self, page: PageId) -> &'a str {
        &self.manifest.themes[self.renderer.theme.name()].pages[usize::from(page)].file
    }

    /// A file at this path in the theme's folder.
    pub fn text(&self, path: &str, text: &str) -> Result<OutputFile> {
        self.renderer.staging.put_file(self.in_theme_folder(path), text.as_bytes())
    }

    /// A PNG at this path in the theme's folder, of what is drawn within `bounds`. Each sprite is
    /// given, back to front, with the place of its trimmed pixels' top left.
    pub fn picture(
        &self,
        path: &str,
        bounds: ScreenRect,
        sprites: impl IntoIterator<Item = (SpriteId, ScreenPoint)>,
    ) -> Result<OutputFile> {
        let items = sprites.into_iter().map(|(id, at)| (self.item_indices[usize::from(id)], at));
        let content = self.renderer.picture(path, bounds, items)?;
        Ok(OutputFile { path: self.in_theme_folder(path), content })
    }

    fn in_theme_folder(&self, path: &str) -> String {
        format!("{}/{path}", self.renderer.theme.name())
    }
}
