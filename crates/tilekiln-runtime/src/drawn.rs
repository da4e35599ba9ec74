//! A sprite as it is to be drawn, however it is turned or tinted.

use serde::{Deserialize, Serialize};

use crate::{Manifest, PagePoint, ScreenPoint, ScreenRect, SpriteId};

/// No corner is taken to be further from the origin, so that no arithmetic on them overflows.
const REACH: f32 = (1 << 28) as f32;

/// One sprite to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// Which.
    pub sprite: SpriteId,
    /// Where its anchor is on the screen.
    pub anchor: [f32; 2],
    /// How it is turned and tinted.
    pub style: Style,
}

/// What a map does to a sprite. The default is nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Style {
    /// Where a step across its canvas goes on the screen, and where a step down does.
    pub axes: [[f32; 2]; 2],
    /// What its red, green, blue and alpha are multiplied by, out of 255.
    pub tint: [u8; 4],
}

impl Default for Style {
    fn default() -> Self {
        Self { axes: [[1.0, 0.0], [0.0, 1.0]], tint: [u8::MAX; 4] }
    }
}

impl Drawn {
    /// The corners for a mesh: where each is on the screen, and where on the sprite's page. They go
    /// clockwise from the top left of the sprite as the artist drew it.
    pub fn vertices(&self, manifest: &Manifest) -> [([f32; 2], PagePoint); 4] {
        let [across, down] = self.style.axes;
        let on_screen = |at: ScreenPoint| {
            [0, 1].map(|axis| {
                self.anchor[axis] + across[axis] * at.x as f32 + down[axis] * at.y as f32
            })
        };
        manifest.sprites[self.sprite]
            .quad(ScreenPoint::new(0, 0))
            .vertices()
            .map(|(at, on_page)| (on_screen(at), on_page))
    }

    /// The rectangle around it.
    pub fn bounds(&self, manifest: &Manifest) -> ScreenRect {
        let corners =
            self.vertices(manifest).map(|(at, _)| at.map(|pixels| pixels.clamp(-REACH, REACH)));
        let [left, top] = [0, 1]
            .map(|axis| corners.iter().map(|at| at[axis]).fold(REACH, f32::min).floor() as i32);
        let [right, bottom] = [0, 1]
            .map(|axis| corners.iter().map(|at| at[axis]).fold(-REACH, f32::max).ceil() as i32);
        ScreenRect::from_edges(left, top, right, bottom)
    }

    /// The pixel of its page that it shows at this one of the screen, if it covers that.
    pub fn pixel_at(&self, manifest: &Manifest, pixel: ScreenPoint) -> Option<PagePoint> {
        let ([across, down], sprite) = (self.style.axes, &manifest.sprites[self.sprite]);
        let [x, y] = [pixel.x as f32 + 0.5 - self.anchor[0], pixel.y as f32 + 0.5 - self.anchor[1]];
        let determinant = across[0] * down[1] - across[1] * down[0];
        let from_anchor = [x * down[1] - y * down[0], y * across[0] - x * across[1]]
            .map(|part| (part / determinant).floor() as i32);
        let upright = sprite.quad(ScreenPoint::new(0, 0)).destination;
        let within = upright
            .contains(from_anchor.into())
            .then(|| ScreenPoint::from(from_anchor) - upright.origin)?;
        Some(
            sprite.rect.origin
                + if sprite.rotated {
                    [upright.size.height - 1 - within.y, within.x].into()
                } else {
                    within
                },
        )
    }
}
