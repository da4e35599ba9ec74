//! Chooses which copy of the atlas pages this game reads, and decodes that copy into textures. A
//! copy has all the pages in one scale and one file format. Every build, which is the output of a
//! run of tilekiln, has the plain pages: PNG files at scale 1, the art's original size. Its
//! manifest is the file that lists the copies, and the rectangle of each sprite on the plain pages.

use bevy::asset::RenderAssetUsages;
use bevy::image::{
    CompressedImageFormatSupport, CompressedImageFormats, ImageLoader, ImageSampler, ImageType,
};
use bevy::prelude::*;
use tilekiln_runtime::manifest::{ColourSpace, PageCopy, PageFile, PageFormat, ThemePages};
use tilekiln_runtime::{PageId, PagePoint};

use crate::files::Files;

/// The scale and the file formats that the game wants its pages in. The default takes the plain PNG
/// pages.
#[derive(Clone, Default)]
pub struct Preference {
    scale: f32,
    /// The formats that can be used, with the best first.
    formats: Vec<PageFormat>,
}

/// A texture for each page.
#[derive(Clone)]
pub struct Textures {
    pub images: Vec<Handle<Image>>,
    /// How many pixels of a texture stand for one pixel of the manifest's rectangles.
    pub scale: f32,
}

impl Preference {
    /// Prefers this scale, in the formats that Bevy was compiled to read and that the GPU can draw.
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

    /// The copy to draw with: the one in the best format that the build has at this scale with
    /// straight (not premultiplied) alpha, or else its plain PNG pages at scale 1.
    pub fn to_draw(&self, pages: &ThemePages) -> PageCopy {
        pages.copy(self.scale, &self.formats).cloned().unwrap_or_else(|| {
            let mut plain = PageCopy::default();
            plain.pages.clone_from(&pages.pages);
            plain
        })
    }

    /// The copy whose alpha is read to find the sprite under the mouse. It is WebP or PNG, because
    /// the pixels of a compressed GPU format (BC7 or ASTC) can't be read.
    pub fn to_pick(&self, pages: &ThemePages) -> PageCopy {
        let mut readable = self.clone();
        readable.formats.retain(|format| matches!(format, PageFormat::Webp | PageFormat::Png));
        readable.to_draw(pages)
    }
}

impl Textures {
    /// Decodes each page of a copy, with its mip levels, into a texture. An error names the file at
    /// fault.
    pub fn decode(
        copy: &PageCopy,
        space: ColourSpace,
        files: &Files,
        usage: RenderAssetUsages,
        images: &mut Assets<Image>,
    ) -> Result<Self, String> {
        let mut handles = Vec::new();
        for (page, file) in copy.pages.iter().enumerate() {
            let mut image = decode_file(file, space, files, usage)?;
            for level in &copy.mipmaps {
                let smaller = decode_file(&level[page], space, files, usage)?;
                image.data.get_or_insert_default().extend(smaller.data.unwrap_or_default());
                image.texture_descriptor.mip_level_count += 1;
            }
            handles.push(images.add(image));
        }
        Ok(Self { images: handles, scale: copy.scale.factor() })
    }

    /// A pixel of a page's texture as it is stored, or `None` if it can't be read.
    pub fn pixel(&self, page: PageId, at: UVec2, images: &Assets<Image>) -> Option<[u8; 4]> {
        let image = images.get(&self.images[usize::from(page)])?;
        image.pixel_bytes(at.extend(0)).ok()?.try_into().ok()
    }

    /// Whether the alpha at a point of a page is at least a half. A page whose pixels can't be read
    /// counts as opaque.
    pub fn is_opaque(&self, page: PageId, at: PagePoint, images: &Assets<Image>) -> bool {
        let at = (Vec2::new(at.x as f32, at.y as f32) * self.scale).as_uvec2();
        self.pixel(page, at, images).is_none_or(|[.., alpha]| alpha >= 128)
    }
}

/// Decodes one image file, in the format that its extension names.
fn decode_file(
    PageFile { file, .. }: &PageFile,
    space: ColourSpace,
    files: &Files,
    usage: RenderAssetUsages,
) -> Result<Image, String> {
    let kind = ImageType::Extension(file.rsplit('.').next().unwrap_or_default());
    // Bevy ignores the colour space that a KTX2 file states, so it is taken from the manifest.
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
}
