//! Encodes an atlas page in the GPU formats BC7 and ASTC, in a KTX2 container.

use ctt::encoders::Encoder;
use ctt::{
    AlphaMode, ColorSpace, ConvertSettings, Format, FormatDesc, ImageRef, PipelineOutput, Quality,
    SurfaceRef, TargetFormat, TextureKind,
};
use tilekiln_core::error::{Error, Result};
use tilekiln_core::picture::Raster;
use tilekiln_runtime::manifest::{ColourSpace, PageFormat};
use tilekiln_runtime::space::Page;

use super::Rendition;

/// Returns the KTX2 file for a page. `levels` are its mip levels, largest first, and `rendition`
/// gives the format and the alpha mode.
pub fn encode(
    levels: &[Raster<Page>],
    rendition: Rendition,
    space: ColourSpace,
) -> Result<Vec<u8>> {
    let (color_space, source, bc7, astc) = match space {
        ColourSpace::Srgb => (
            ColorSpace::Srgb,
            Format::R8G8B8A8_SRGB,
            Format::BC7_SRGB_BLOCK,
            Format::ASTC_4x4_SRGB_BLOCK,
        ),
        _ => (
            ColorSpace::Linear,
            Format::R8G8B8A8_UNORM,
            Format::BC7_UNORM_BLOCK,
            Format::ASTC_4x4_UNORM_BLOCK,
        ),
    };
    let surfaces = levels.iter().map(|level| {
        let [width, height] = <[i32; 2]>::from(level.bounds().size).map(|side| side as u32);
        SurfaceRef {
            data: level.bytes(),
            width,
            height,
            depth: 1,
            stride: 4 * width,
            slice_stride: 0,
        }
    });
    let alpha =
        if rendition.is_premultiplied { AlphaMode::Premultiplied } else { AlphaMode::Straight };
    let image = ImageRef {
        surfaces: vec![surfaces.collect()],
        kind: TextureKind::Texture2D,
        desc: FormatDesc { format: source, color_space, alpha },
    };
    let format = TargetFormat::Compressed {
        format: if rendition.format == PageFormat::Bc7 { bc7 } else { astc },
        encoder: Encoder::Auto,
    };
    match ctt::convert(
        image,
        ConvertSettings {
            format: Some(format),
            quality: Quality::Basic,
            ..ConvertSettings::default()
        },
    ) {
        Ok(PipelineOutput::Encoded(file)) => Ok(file),
        Ok(_) => unreachable!("a container was asked for"),
        Err(cause) => Err(Error::usage(format!("a page can't be compressed for the GPU: {cause}"))
            .help("take that format out of `formats`")),
    }
}
