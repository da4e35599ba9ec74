//! Adds repeatable brightness noise to a terrain's tiles.

use tilekiln_core::digest::Digest;
use tilekiln_core::picture::Picture;
use tilekiln_runtime::CanvasPoint;

#[derive(Hash)]
pub struct Noise {
    seed: u32,
    strength: i32,
}

impl Noise {
    /// Seeds the noise from `name`, so that each variant of a terrain has its own pattern, the same
    /// in every build. Returns `None` if `strength` is 0.
    pub fn new(name: &str, strength: i32) -> Option<Self> {
        let [a, b, c, d, ..] = Digest::of_bytes(name.as_bytes()).0;
        (strength != 0).then_some(Self { seed: u32::from_le_bytes([a, b, c, d]), strength })
    }

    /// Adds the noise to the red, green and blue of each visible pixel, clamped to 0..=255.
    pub fn apply(&self, tile: &Picture) -> Picture {
        tile.recoloured(|point, colour| {
            let grain = self.brightness_at(point);
            colour.map(|_, value| value + grain)
        })
    }

    /// Returns the change in brightness at a pixel, from `-strength` to `strength`.
    fn brightness_at(&self, pixel: CanvasPoint) -> i64 {
        let scramble = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        let bits = scramble(scramble(scramble(self.seed ^ pixel.x as u32) ^ pixel.y as u32));
        i64::from(bits >> 8) % i64::from(2 * self.strength + 1) - i64::from(self.strength)
    }
}
