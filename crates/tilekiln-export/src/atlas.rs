//! The finished atlas of one theme (one look of the game's art), with the helpers that exporters
//! use to stage files for that theme. A staged file is saved under its hash, ready to be published
//! to the output folder.

use std::collections::BTreeSet;

use rayon::prelude::*;
use tilekiln_atlas::render::{Renderer, SheetCell, Stamp};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_runtime::manifest::{PageFile, PageFormat, PageId, Scale, ThemePages};
use tilekiln_runtime::{
    CanvasRect, Drawn, Manifest, PagePoint, ScreenPoint, ScreenRect, Size, SpriteId,
};

use crate::ExportContext;

/// The area of the largest sprite picture that is rendered in parallel with others. Larger pictures
/// are rendered one at a time, each on all threads, so that few are in memory at once.
const MAX_PARALLEL_PICTURE_AREA: usize = 1 << 18;

pub struct Atlas<'a> {
    pub manifest: &'a Manifest,
    pub context: &'a ExportContext<'a>,
    pub renderer: Renderer<'a>,
}

impl<'a> Atlas<'a> {
    /// Returns an atlas for each renderer that draws a theme, and none for channels such as normal
    /// maps.
    pub fn of_each_theme(context: &'a ExportContext, renderers: &[Renderer<'a>]) -> Vec<Self> {
        let of_themes = renderers.iter().filter(|renderer| renderer.theme.channel().is_none());
        of_themes.map(|&renderer| Self { manifest: &context.manifest, context, renderer }).collect()
    }

    /// Returns the path of a page's file, relative to the output folder.
    pub fn page_file(&self, page: PageId) -> &'a str {
        &self.theme_pages().pages[usize::from(page)].file
    }

    /// Returns the pages for a browser at each scale that has any, preferring WebP to PNG.
    /// Premultiplied copies are never chosen. Scale 1 is always listed, with the plain PNG pages if
    /// no copy suits.
    pub fn web_pages(&self) -> Vec<(Scale, &'a [PageFile])> {
        let theme = self.theme_pages();
        let scales =
            BTreeSet::from_iter(theme.copies.iter().map(|copy| copy.scale).chain([Scale::ONE]));
        let mut by_scale = Vec::new();
        for scale in scales {
            if let Some(copy) = theme.copy(scale.factor(), &[PageFormat::Webp, PageFormat::Png]) {
                by_scale.push((scale, copy.pages.as_slice()));
            } else if scale == Scale::ONE {
                by_scale.push((scale, theme.pages.as_slice()));
            }
        }
        by_scale
    }

    /// Returns a copy of an atlas page in `folder`, inside this theme's folder, if the page's file
    /// belongs to another theme. Returns `None` if the file is already this theme's.
    pub fn copy_if_shared(&self, page: &PageFile, folder: &str) -> Option<OutputFile> {
        let (theme, name) = page.file.split_once('/')?;
        if theme == self.renderer.theme.name() {
            return None;
        }
        let content = Digest::from_hex(&page.sha256)?;
        Some(OutputFile { path: self.in_theme_folder(&format!("{folder}/{name}")), content })
    }

    fn theme_pages(&self) -> &'a ThemePages {
        &self.manifest.themes[self.renderer.theme.name()]
    }

    /// Stages a text file at `path` in the theme's folder.
    pub fn text(&self, path: &str, text: &str) -> Result<OutputFile> {
        self.renderer.staging.put_file(self.in_theme_folder(path), text.as_bytes())
    }

    /// Stages a PNG of what lies within `bounds`, at `path` in the theme's folder. `sprites` lists
    /// each sprite, back to front, with the top left of its trimmed pixels. A picture with a side
    /// too long for image viewers is scaled down.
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

    /// Returns what the renderer needs to paint a sprite, however it is turned, cut or tinted.
    pub fn stamp(&self, drawn: Drawn) -> Stamp {
        let on_screen = |drawn: Drawn| drawn.vertices(self.manifest).map(|(screen, _)| screen);
        let mut whole = drawn;
        whole.outline = None;
        Stamp {
            item: self.context.item_index(drawn.sprite),
            corners: on_screen(whole),
            clip: drawn.outline.map(|_| on_screen(drawn)),
            tint: drawn.style.tint,
        }
    }

    /// Stages a PNG of cells whose edges are repeated outward by `extrude` pixels. Each cell is a
    /// sprite, the part of its canvas to show, and the cell's top left on the sheet.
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

    /// Stages a PNG for each sprite, for editors that want separate files. Each entry is a sprite,
    /// the path to write, and the part of its canvas to show.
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
            .partition(|(.., part)| part.size.area() <= MAX_PARALLEL_PICTURE_AREA);
        let small = Vec::from_par_iter(small.into_par_iter().map(picture));
        small.into_iter().chain(large.into_iter().map(picture)).collect()
    }

    pub fn in_theme_folder(&self, path: &str) -> String {
        format!("{}/{path}", self.renderer.theme.name())
    }
}
