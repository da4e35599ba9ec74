//! One theme's finished atlas, as every exporter is given it.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tilekiln_atlas::render::{Renderer, SheetCell};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_runtime::manifest::{PageFile, PageFormat, PageId, Scale, ThemePages};
use tilekiln_runtime::{CanvasRect, Manifest, PagePoint, ScreenPoint, ScreenRect, Size, SpriteId};

use crate::ExportContext;

/// Larger pictures take turns, each on all threads, so that few are in memory at once.
const MOST_PIXELS_SIDE_BY_SIDE: usize = 1 << 18;

pub struct Atlas<'a> {
    pub manifest: &'a Manifest,
    pub context: &'a ExportContext<'a>,
    pub renderer: Renderer<'a>,
}

impl<'a> Atlas<'a> {
    /// An atlas for each renderer that draws a theme, as opposed to a channel.
    pub fn of_each_theme(context: &'a ExportContext, renderers: &[Renderer<'a>]) -> Vec<Self> {
        let of_themes = renderers.iter().filter(|renderer| renderer.theme.channel().is_none());
        of_themes.map(|&renderer| Self { manifest: &context.manifest, context, renderer }).collect()
    }

    /// The page's file, from the output folder.
    pub fn page_file(&self, page: PageId) -> &'a str {
        &self.theme_pages().pages[usize::from(page)].file
    }

    /// The pages for a browser at each scale that has any: in WebP if they can be.
    pub fn web_pages(&self) -> Vec<(Scale, &'a [PageFile])> {
        let theme = self.theme_pages();
        let scales =
            BTreeSet::from_iter(theme.copies.iter().map(|copy| copy.scale).chain([Scale::ONE]));
        let pages = |scale: Scale| {
            let copy = theme
                .copy(scale.factor(), &[PageFormat::Webp, PageFormat::Png])
                .map(|copy| &copy.pages);
            Some((scale, &**copy.or((scale == Scale::ONE).then_some(&theme.pages))?))
        };
        scales.into_iter().filter_map(pages).collect()
    }

    /// A copy of a page in this folder of the theme's, if its own file is another theme's.
    pub fn unshared(&self, page: &PageFile, folder: &str) -> Option<OutputFile> {
        let (theme, name) = page.file.split_once('/')?;
        let content =
            Digest::from_hex(&page.sha256).filter(|_| theme != self.renderer.theme.name())?;
        Some(OutputFile { path: self.in_theme_folder(&format!("{folder}/{name}")), content })
    }

    fn theme_pages(&self) -> &'a ThemePages {
        &self.manifest.themes[self.renderer.theme.name()]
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
        let items = sprites.into_iter().map(|(id, at)| (self.context.item_index(id), at));
        let content = self.renderer.picture(path, bounds, items)?;
        Ok(OutputFile { path: self.in_theme_folder(path), content })
    }

    /// A PNG of cells whose edges are repeated outward by `extrude`. Each is some part of a sprite's
    /// canvas, with the place of its top left.
    pub fn sheet(
        &self,
        path: &str,
        size: Size,
        extrude: i32,
        cells: impl Iterator<Item = (SpriteId, CanvasRect, PagePoint)>,
    ) -> Result<OutputFile> {
        let cells =
            cells.map(|(id, part, at)| SheetCell { item: self.context.item_index(id), part, at });
        Ok(OutputFile {
            path: self.in_theme_folder(path),
            content: self.renderer.sheet(path, size, extrude, cells)?,
        })
    }

    /// A PNG for each sprite, at its path and of this part of its canvas, for editors that want files.
    pub fn sprite_pictures(
        &self,
        sprites: Vec<(SpriteId, String, CanvasRect)>,
    ) -> Result<Vec<OutputFile>> {
        let picture = |(id, path, part): (SpriteId, String, CanvasRect)| {
            let at = ScreenPoint::new(0, 0) + (self.manifest.sprites[id].offset - part.origin);
            self.picture(&path, ScreenRect::of_size(part.size), [(id, at)])
        };
        let (small, large): (Vec<_>, Vec<_>) = sprites
            .into_iter()
            .partition(|(.., part)| part.size.area() <= MOST_PIXELS_SIDE_BY_SIDE);
        let small = Vec::from_par_iter(small.into_par_iter().map(picture));
        small.into_iter().chain(large.into_iter().map(picture)).collect()
    }

    pub fn in_theme_folder(&self, path: &str) -> String {
        format!("{}/{path}", self.renderer.theme.name())
    }
}
