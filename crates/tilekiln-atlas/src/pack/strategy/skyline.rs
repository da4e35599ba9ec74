//! Skyline packing by the `texture_packer` crate: each item, tallest first, goes where its bottom
//! edge is highest.

use std::cmp::Reverse;

use texture_packer::texture::Texture;
use texture_packer::texture::memory_rgba8_texture::RGBA8;
use texture_packer::{TexturePacker, TexturePackerConfig};
use tilekiln_runtime::{PagePoint, Size};

use super::{Item, Spot, Strategy};

pub struct Skyline;

impl Strategy for Skyline {
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot> {
        let mut packer = TexturePacker::new_skyline(TexturePackerConfig {
            max_width: bin.width as u32,
            // The packer never uses a page's bottom row.
            max_height: bin.height as u32 + 1,
            // The packer can only rotate all items or none, so items that may rotate are laid flat
            // beforehand.
            allow_rotation: false,
            texture_padding: 0,
            trim: false,
            ..TexturePackerConfig::default()
        });
        let lie_flat = |(index, item): (usize, &Item)| {
            let Size { width, height } = item.size;
            let turned = item.may_turn && width < height && height <= bin.width;
            (index, turned, item.size_if(turned))
        };
        let mut queue: Vec<_> = items.iter().enumerate().map(lie_flat).collect();
        queue.sort_by_key(|&(_, _, size)| Reverse((size.height, size.width)));

        let mut spots = Vec::new();
        for (item, turned, size) in queue {
            if packer.pack_own(item, SizeOnly(size)).is_ok()
                && let Some(packed) = packer.get_frame(&item)
            {
                let origin = PagePoint::new(packed.frame.x as i32, packed.frame.y as i32);
                spots.push(Spot { item, origin, turned });
            }
        }
        spots
    }

    fn cost(&self, items: usize) -> usize {
        items * items.isqrt()
    }
}

/// A texture with no pixels. The packer only chooses positions, and the render stage draws the
/// pages.
#[derive(Clone)]
struct SizeOnly(Size);

impl Texture for SizeOnly {
    type Pixel = RGBA8;

    fn width(&self) -> u32 {
        self.0.width as u32
    }

    fn height(&self) -> u32 {
        self.0.height as u32
    }

    fn get(&self, _: u32, _: u32) -> Option<RGBA8> {
        None
    }

    fn set(&mut self, _: u32, _: u32, _: RGBA8) {}
}
