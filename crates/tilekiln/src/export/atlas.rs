//! One theme's finished atlas, as every exporter is given it.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::OnceLock;

use tilekiln_runtime::manifest::PageId;
use tilekiln_runtime::space::Screen;
use tilekiln_runtime::{CanvasRect, Manifest, Quad, ScreenRect};

use super::{File, Store, png};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::load::decode_png;
use crate::picture::{Picture, Raster};

const MAX_SIDE: i32 = 32_768;

pub struct Atlas<'a, S> {
    pub manifest: &'a Manifest,
    theme: &'a str,
    pages: &'a [Digest],
    /// Read back only if a picture is not in the cache.
    pixels: Vec<OnceLock<Result<Picture, String>>>,
    store: &'a S,
}

impl<'a, S: Store> Atlas<'a, S> {
    pub fn new(manifest: &'a Manifest, theme: &'a str, pages: &'a [Digest], store: &'a S) -> Self {
        Self {
            manifest,
            theme,
            pages,
            pixels: pages.iter().map(|_| OnceLock::new()).collect(),
            store,
        }
    }

    /// The page's file, from the output folder.
    pub fn page_file(&self, page: PageId) -> &'a str {
        &self.manifest.themes[self.theme].pages[usize::from(page)].file
    }

    /// A file at this path in the theme's folder.
    pub fn text(&self, path: &str, text: &str) -> Result<File> {
        File::put(format!("{}/{path}", self.theme), text.as_bytes(), self.store)
    }

    /// A PNG at this path in the theme's folder, of what the quads draw within `bounds`.
    pub fn picture(&self, path: &str, bounds: ScreenRect, quads: &[Quad]) -> Result<File> {
        let path = format!("{}/{path}", self.theme);
        if bounds.size.width.max(bounds.size.height) > MAX_SIDE {
            let help = format!(
                "keep it within {MAX_SIDE} px each way, or take its export out of `exports`"
            );
            return Err(Error::new(format!("{path} would be {} px", bounds.size)).help(help));
        }
        let pages = Vec::from_iter(quads.iter().map(|quad| self.pages[usize::from(quad.page)]));
        let recipe = Digest::of((bounds, quads, pages));
        Ok(File { path, content: self.store.put_made(recipe, || self.draw(bounds, quads))? })
    }

    fn draw(&self, bounds: ScreenRect, quads: &[Quad]) -> Result<Vec<u8>> {
        let mut cut_outs = HashMap::new();
        for quad in quads {
            if let Entry::Vacant(entry) = cut_outs.entry((quad.page, quad.source)) {
                entry.insert(self.cut_out(quad)?);
            }
        }
        Ok(png::encode(bounds, |band| {
            let area = band.bounds();
            for quad in quads.iter().filter(|quad| !quad.destination.intersection(area).is_empty())
            {
                band.draw(&cut_outs[&(quad.page, quad.source)], quad.destination.origin);
            }
        }))
    }

    fn cut_out(&self, quad: &Quad) -> Result<Raster<Screen>> {
        let index = usize::from(quad.page);
        let page = self.pixels[index].get_or_init(|| {
            let bytes = self.store.get(self.pages[index]).map_err(|error| error.to_string())?;
            decode_png(&bytes).map_err(|fault| fault.cause)
        });
        let page = page.as_ref().map_err(|cause| {
            Error::new(format!("can't read a page back: {cause}")).help("build again")
        })?;
        let pixels = page.ink().reframed(CanvasRect::from(<[i32; 4]>::from(quad.source)));
        let upright = if quad.rotated { pixels.turned().turned().turned() } else { pixels };
        Ok(upright.placed(quad.destination.origin))
    }
}
