//! Names and stages the page files of every theme and channel, with their copies in other scales
//! and formats.
//!
//! To stage a file is to save it under its hash, ready to be published. A channel is an extra
//! texture with the same layout, such as a normal map.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_model::config::AtlasSettings;
use tilekiln_runtime::manifest::{ColourSpace, PageCopy, PageFile, PageFormat, Scale, ThemePages};

use super::{Renderer, Rendition};
use crate::pack::AtlasLayout;

/// The pages of every theme and channel, staged, with their entries for the manifest.
#[derive(Default)]
pub struct RenderedPages {
    pub themes: BTreeMap<String, ThemePages>,
    pub channels: BTreeMap<String, ThemePages>,
    pub files: Vec<OutputFile>,
}

/// Whether the copies of the pages in other scales and formats are wanted.
#[derive(Clone, Copy)]
pub enum Copies {
    All,
    None,
}

/// Runs the render stage. `renderers` has one renderer for each theme and each channel.
pub fn render_pages(
    renderers: &[Renderer],
    layout: &AtlasLayout,
    atlas: &AtlasSettings,
    copies: Copies,
) -> Result<RenderedPages> {
    let (mut writer, mut rendered) = (PageWriter::new(layout, atlas), RenderedPages::default());
    for &renderer in renderers {
        let pages = match copies {
            Copies::All => writer.write(renderer)?,
            Copies::None => writer.write_plain(renderer)?,
        };
        let entries = match renderer.theme.channel() {
            Some(_) => &mut rendered.channels,
            None => &mut rendered.themes,
        };
        entries.insert(renderer.theme.name().into(), pages);
    }
    Ok(RenderedPages { files: writer.files, ..rendered })
}

struct PageWriter<'a> {
    layout: &'a AtlasLayout,
    atlas: &'a AtlasSettings,
    /// Each page's name, such as `main-0`.
    names: Vec<String>,
    /// The path of each file so far, by file name and hash. A page that is the same in several
    /// themes has one file, in the folder of the first theme.
    paths: HashMap<(String, Digest), String>,
    files: Vec<OutputFile>,
}

impl<'a> PageWriter<'a> {
    fn new(layout: &'a AtlasLayout, atlas: &'a AtlasSettings) -> Self {
        let numbered = layout
            .pages
            .chunk_by(|a, b| a.atlas == b.atlas)
            .flat_map(|group| group.iter().enumerate());
        let names = numbered.map(|(number, page)| format!("{}-{number}", page.atlas)).collect();
        Self { layout, atlas, names, paths: HashMap::new(), files: Vec::new() }
    }

    /// Stages one theme's full-size PNG pages, without their copies.
    fn write_plain(&mut self, renderer: Renderer) -> Result<ThemePages> {
        let mut entry = ThemePages::default();
        entry.pages = self.write_level(renderer, Rendition::default(), 0)?;
        entry.colour_space = renderer.theme.colour_space();
        Ok(entry)
    }

    /// Stages one theme's pages, with every copy and mip level that the settings ask for. Linear
    /// channels, such as normal maps, are never premultiplied. The plain pages (full-size PNGs with
    /// straight alpha) are also listed as a copy only if that copy has mip levels to hold.
    fn write(&mut self, renderer: Renderer) -> Result<ThemePages> {
        let (atlas, mut entry) = (self.atlas, self.write_plain(renderer)?);
        let is_premultiplied = atlas.premultiply && entry.colour_space == ColourSpace::Srgb;
        let renditions = atlas.scales.iter().flat_map(|&scale| {
            atlas.formats.iter().map(move |&format| Rendition { format, scale, is_premultiplied })
        });
        for rendition in
            renditions.filter(|&rendition| rendition != Rendition::default() || atlas.mipmaps > 0)
        {
            let mut copy = PageCopy::default();
            (copy.format, copy.scale, copy.premultiplied) =
                (rendition.format, rendition.scale, is_premultiplied);
            copy.pages = if rendition == Rendition::default() {
                entry.pages.clone()
            } else {
                self.write_level(renderer, rendition, 0)?
            };
            if !rendition.holds_mipmaps() {
                for level in 1..=atlas.mipmaps {
                    copy.mipmaps.push(self.write_level(renderer, rendition, level)?);
                }
            }
            entry.copies.push(copy);
        }
        Ok(entry)
    }

    /// Stages every page in one rendition (a format, scale and alpha mode) at one mip level, and
    /// returns their manifest entries.
    fn write_level(
        &mut self,
        renderer: Renderer,
        rendition: Rendition,
        level: u32,
    ) -> Result<Vec<PageFile>> {
        let contents = renderer.pages(self.layout, self.atlas, rendition.at_level(level))?;
        let mut pages = Vec::new();
        for (name, content) in self.names.iter().zip(contents) {
            let key = (format!("{name}{}", file_suffix(rendition, level)), content);
            let path = match self.paths.entry(key) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let (name, _) = entry.key();
                    let path = format!("{}/{name}", renderer.theme.name());
                    self.files.push(OutputFile { path: path.clone(), content });
                    entry.insert(path)
                }
            };
            let mut page = PageFile::default();
            (page.file, page.sha256) = (path.clone(), content.to_string());
            pages.push(page);
        }
        Ok(pages)
    }
}

/// Returns the file name suffix that PixiJS reads a scale from, such as `@0.5x`. It is empty at
/// scale 1.
pub fn scale_suffix(scale: Scale) -> String {
    if scale == Scale::ONE { String::new() } else { format!("@{}x", scale.factor()) }
}

/// Returns what follows a page's name in its file name, such as `@0.5x.mip1.webp`.
fn file_suffix(Rendition { format, scale, is_premultiplied }: Rendition, level: u32) -> String {
    let level = if level == 0 { String::new() } else { format!(".mip{level}") };
    let extension = match format {
        PageFormat::Webp => "webp",
        PageFormat::Bc7 => "bc7.ktx2",
        PageFormat::Astc => "astc.ktx2",
        _ => "png",
    };
    format!(
        "{}{}{level}.{extension}",
        scale_suffix(scale),
        if is_premultiplied { ".premultiplied" } else { "" }
    )
}
