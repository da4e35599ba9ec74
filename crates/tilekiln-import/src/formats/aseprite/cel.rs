//! Converts a cel (one layer's image in one frame) to RGBA, from any of Aseprite's colour modes.

use aseprite::{AsepriteFile, CelKind, ColorMode, Layer, LayerKind, TilesetData};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::{CLEAR, Raster, Rgba};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasRect, Offset};

use super::file::damaged;

/// Returns the cel's pixels, clipped to `canvas`. A linked cel must be resolved first.
pub fn pixels(
    file: &AsepriteFile,
    layer: &Layer,
    cel: &CelKind,
    canvas: CanvasRect,
) -> Result<Raster<Canvas>, Diagnostic> {
    let draw = |x: i16, y: i16, size: [i32; 2], pixel: &dyn Fn(Offset) -> Rgba| {
        let bounds =
            CanvasRect::new([x.into(), y.into()].into(), size.map(|side| side.min(1 << 20)).into());
        Raster::from_fn(bounds.intersection(canvas), |point| pixel(point - bounds.origin))
    };
    match *cel {
        CelKind::Raw { ref pixels, x, y } | CelKind::Compressed { ref pixels, x, y, .. } => {
            let index =
                |point: Offset| point.y as usize * usize::from(pixels.width) + point.x as usize;
            let size = [pixels.width.into(), pixels.height.into()];
            Ok(draw(x, y, size, &|point| colour(file, layer, &pixels.data, index(point))))
        }
        CelKind::Tilemap {
            width,
            height,
            tile_id_bitmask,
            x_flip_bitmask,
            y_flip_bitmask,
            d_flip_bitmask,
            ref tiles,
            x,
            y,
            ..
        } => {
            let tileset = file
                .tilesets()
                .iter()
                .find(|set| layer.kind == LayerKind::Tilemap { tileset_index: set.id });
            let Some((set, TilesetData::Embedded { pixels, .. })) =
                tileset.map(|set| (set, &set.data))
            else {
                return Err(damaged("a tilemap has no tileset"));
            };
            let (tile_width, tile_height) = (i32::from(set.tile_width), i32::from(set.tile_height));
            let size = [
                tile_width.saturating_mul(width.into()),
                tile_height.saturating_mul(height.into()),
            ];
            Ok(draw(x, y, size, &|point| {
                let tile = tiles[(point.y / tile_height) as usize * usize::from(width)
                    + (point.x / tile_width) as usize];
                let flipped = |step: i32, side: i32, mask: u32| {
                    if tile & mask == 0 { step % side } else { side - 1 - step % side }
                };
                let (x, y) = (
                    flipped(point.x, tile_width, x_flip_bitmask),
                    flipped(point.y, tile_height, y_flip_bitmask),
                );
                let (x, y) = if tile & d_flip_bitmask == 0 { (x, y) } else { (y, x) };
                let id = tile & tile_id_bitmask;
                if id >= set.tile_count || x >= tile_width || y >= tile_height {
                    return CLEAR;
                }
                let row = id as usize * tile_height as usize + y as usize;
                colour(file, layer, pixels, row * tile_width as usize + x as usize)
            }))
        }
        _ => Err(damaged("a cel is linked to a link")),
    }
}

/// Returns the RGBA colour of pixel `index` of `data`, which is in the file's colour mode.
fn colour(file: &AsepriteFile, layer: &Layer, data: &[u8], index: usize) -> Rgba {
    match file.color_mode() {
        ColorMode::Indexed if data[index] == file.transparent_index() && !layer.background => CLEAR,
        ColorMode::Indexed => {
            let entry = file.palette().get(usize::from(data[index]));
            entry.map_or(CLEAR, |entry| [entry.r, entry.g, entry.b, entry.a])
        }
        ColorMode::Grayscale => {
            let [grey, alpha] = data.as_chunks().0[index];
            [grey, grey, grey, alpha]
        }
        _ => data.as_chunks().0[index],
    }
}
