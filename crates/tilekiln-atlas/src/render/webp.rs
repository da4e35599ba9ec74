//! Encodes lossless WebP with libwebp. The `image` crate's encoder is not used, because its pages
//! are a third larger than tilekiln's PNGs.

use tilekiln_core::error::{Error, Result};
use tilekiln_core::picture::Raster;
use tilekiln_runtime::space::Page;
use webp::{Encoder, WebPConfig};

pub fn encode(pixels: &Raster<Page>) -> Result<Vec<u8>> {
    let (size, mut config) =
        (pixels.bounds().size, WebPConfig::new().expect("libwebp is built with its own header"));
    config.lossless = 1;
    // Without `exact`, libwebp drops the colours of transparent pixels.
    config.exact = 1;
    let file = Encoder::from_rgba(pixels.bytes(), size.width as u32, size.height as u32)
        .encode_advanced(&config);
    file.map(|file| file.to_vec()).map_err(|cause| {
        Error::usage(format!("a page of {size} px can't be a WebP: {cause:?}"))
            .help("its sides are at most 16,383 px: lower `max_size`, or the greatest of `scales`")
    })
}
