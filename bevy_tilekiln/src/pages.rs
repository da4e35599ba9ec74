//! Which copy of the pages this game reads, and its textures.

use bevy::asset::RenderAssetUsages;
use bevy::image::{
    CompressedImageFormatSupport, CompressedImageFormats, ImageLoader, ImageSampler, ImageType,
};
use bevy::prelude::*;
use tilekiln_runtime::manifest::{ColourSpace, PageCopy, PageFile, PageFormat, ThemePages};

use crate::files::Files;

/// The default takes the plain PNG pages.
#[derive(Clone, Default)]
pub struct Preference {
    scale: f32,
    /// The best first.
    formats: Vec<PageFormat>,
}

/// A texture for each page.
#[derive(Clone)]
pub struct Textures {
    pub images: Vec<Handle<Image>>,
    pub scale: f32,
}

impl Preference {
    /// What Bevy was compiled to read, and the GPU can draw.
    pub fn new(scale: f32, world: &World) -> Self {
        let gpu = world
            .get_resource::<CompressedImageFormatSupport>()
            .map_or(CompressedImageFormats::NONE, |support| support.0);
        let formats = [
            (PageFormat::Bc7, "ktx2", CompressedImageFormats::BC),
            (PageFormat::Astc, "ktx2", CompressedImageFormats::ASTC_LDR),
            (PageFormat::Webp, "webp", CompressedImageFormats::NONE),
            (PageFormat::Png, "png", CompressedImageFormats::NONE),
        ];
        let usable = formats.into_iter().filter(|(_, extension, needed)| {
            ImageLoader::SUPPORTED_FILE_EXTENSIONS.contains(extension) && gpu.contains(*needed)
        });
        Self { scale, formats: usable.map(|(format, ..)| format).collect() }
    }

    pub fn to_draw(&self, pages: &ThemePages) -> PageCopy {
        pages.copy(self.scale, &self.formats).cloned().unwrap_or_else(|| {
            let mut plain = PageCopy::default();
            plain.pages.clone_from(&pages.pages);
            plain
        })
    }

    /// Picking can't read the pixels of a GPU format.
    pub fn to_pick(&self, pages: &ThemePages) -> PageCopy {
        let mut readable = self.clone();
        readable.formats.retain(|format| matches!(format, PageFormat::Webp | PageFormat::Png));
        readable.to_draw(pages)
    }
}

impl Textures {
    /// The error names the file.
    pub fn decode(
        copy: &PageCopy,
        space: ColourSpace,
        files: &Files,
        usage: RenderAssetUsages,
        images: &mut Assets<Image>,
    ) -> Result<Self, String> {
        let level = |PageFile { file, .. }: &PageFile| {
            let kind = ImageType::Extension(file.rsplit('.').next().unwrap_or_default());
            // Bevy takes no notice of the colour space in a KTX2 file.
            let is_srgb = space == ColourSpace::Srgb;
            let image = Image::from_buffer(
                files.get(file)?,
                kind,
                CompressedImageFormats::all(),
                is_srgb,
                ImageSampler::Default,
                usage,
            );
            image.map_err(|cause| format!("{file}: {cause}"))
        };
        let texture = |(page, file): (usize, &PageFile)| {
            let mut image = level(file)?;
            for files in &copy.mipmaps {
                image
                    .data
                    .get_or_insert_default()
                    .extend(level(&files[page])?.data.unwrap_or_default());
                image.texture_descriptor.mip_level_count += 1;
            }
            Ok(images.add(image))
        };
        Ok(Self {
            images: copy.pages.iter().enumerate().map(texture).collect::<Result<_, String>>()?,
            scale: copy.scale.factor(),
        })
    }
}
