//! Encodes an atlas page in the GPU formats BC7 and ASTC, in a KTX2 container.

use ctt::encoders::Encoder;
use ctt::encoders::astcenc::AstcencSettings;
use ctt::{
    AlphaMode, ColorSpace, ConvertSettings, Format, FormatDesc, ImageRef, PipelineOutput, Quality,
    SurfaceRef, TargetFormat, TextureKind,
};
use tilekiln_core::error::{Error, Result};
use tilekiln_core::picture::Raster;
use tilekiln_runtime::manifest::{ColourSpace, PageFormat};
use tilekiln_runtime::space::Page;

use super::{Rendition, bc7_edges};

/// How much more ASTC's encoder minds an error in alpha than one in colour. With equal weights, a
/// solid pixel on a many-coloured edge may lose a third of its alpha.
const ASTC_ALPHA_WEIGHT: f32 = 32.0;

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
    let format = if rendition.format == PageFormat::Bc7 {
        TargetFormat::Compressed { format: bc7, encoder: Encoder::Auto }
    } else {
        let channel_weights = Some([1.0, 1.0, 1.0, ASTC_ALPHA_WEIGHT]);
        let encoder =
            Encoder::Astcenc(AstcencSettings { channel_weights, ..AstcencSettings::default() });
        TargetFormat::Compressed { format: astc, encoder }
    };
    match ctt::convert(
        image,
        ConvertSettings {
            format: Some(format),
            quality: Quality::Basic,
            ..ConvertSettings::default()
        },
    ) {
        Ok(PipelineOutput::Encoded(mut file)) => {
            if rendition.format == PageFormat::Bc7 {
                for (index, level) in levels.iter().enumerate() {
                    bc7_edges::mend(blocks_of_level(&mut file, index), level);
                }
            }
            Ok(file)
        }
        Ok(_) => unreachable!("a container was asked for"),
        Err(cause) => Err(Error::usage(format!("a page can't be compressed for the GPU: {cause}"))
            .help("take that format out of `formats`")),
    }
}

/// Finds a mip level's blocks in a KTX2 file. Its index has three 64-bit numbers for each level,
/// of which the first two are the start and the length.
fn blocks_of_level(file: &mut [u8], level: usize) -> &mut [u8] {
    const INDEX_START: usize = 80;
    let entry = &file[INDEX_START..].as_chunks::<8>().0[3 * level..];
    let [start, length] = [entry[0], entry[1]].map(|bytes| u64::from_le_bytes(bytes) as usize);
    &mut file[start..start + length]
}
