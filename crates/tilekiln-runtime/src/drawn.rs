//! A sprite as it is to be drawn, however it is turned or tinted.
//!
//! A sprite's anchor is the point of its image that is put on its position. Its trimmed pixels, or
//! trimmed rectangle, are the image without its transparent margins, as the atlas holds it.

use serde::{Deserialize, Serialize};

use crate::{Manifest, Offset, PagePoint, ScreenPoint, ScreenRect, SpriteId};

/// A sprite's corners on the screen are clamped to this distance from the origin, so that
/// arithmetic on them can't overflow.
const MAX_COORDINATE: f32 = (1 << 28) as f32;

/// One sprite to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// The id of the sprite.
    pub sprite: SpriteId,
    /// Where the sprite's anchor is on the screen.
    pub anchor: [f32; 2],
    /// How the sprite is turned and tinted.
    pub style: Style,
    /// The corners of the part that is drawn, clockwise, in pixels of the sprite from its anchor.
    /// It is `None` for the whole sprite: only slopes and cliffs are cut. A triangle repeats its
    /// last corner. [`Drawn::vertices`] applies it.
    pub outline: Option<[[i16; 2]; 4]>,
}

/// How a sprite is flipped, stretched, rotated and tinted. The default leaves it as the artist drew
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Style {
    /// Where a step of one pixel across the sprite's canvas (its untrimmed image) goes on the
    /// screen, and where a step of one pixel down the canvas goes.
    pub axes: [[f32; 2]; 2],
    /// What the sprite's red, green, blue and alpha are multiplied by, out of 255.
    pub tint: [u8; 4],
}

impl Default for Style {
    fn default() -> Self {
        Self { axes: [[1.0, 0.0], [0.0, 1.0]], tint: [u8::MAX; 4] }
    }
}

impl Drawn {
    /// The whole sprite as the artist drew it, with its anchor on this point of the screen.
    pub fn new(sprite: SpriteId, anchor: [f32; 2]) -> Self {
        Self { sprite, anchor, style: Style::default(), outline: None }
    }

    /// The corners for a mesh: where each is on the screen, and where on the sprite's atlas page.
    /// They go clockwise from the top left of the sprite as the artist drew it.
    pub fn vertices(&self, manifest: &Manifest) -> [([f32; 2], PagePoint); 4] {
        // This is the trimmed rectangle, with any turn on the atlas page undone, and with the
        // sprite's anchor at the origin.
        let from_anchor = manifest.sprites[self.sprite].quad(ScreenPoint::new(0, 0));
        let corners = match self.outline {
            None => from_anchor.vertices(),
            Some(outline) => {
                outline.map(|corner| from_anchor.vertex_at(corner.map(i32::from).into()))
            }
        };
        corners
            .map(|(corner, on_page)| (self.to_screen([corner.x as f32, corner.y as f32]), on_page))
    }

    /// Where a point of the sprite, given relative to its anchor, is on the screen.
    pub(crate) fn to_screen(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [across, down] = self.style.axes;
        [0, 1].map(|axis| self.anchor[axis] + across[axis] * x + down[axis] * y)
    }

    /// The inverse of [`Drawn::to_screen`]: the pixel of the sprite, relative to its anchor, that
    /// is under the middle of a pixel of the screen.
    fn to_sprite(self, pixel: ScreenPoint) -> ScreenPoint {
        let [across, down] = self.style.axes;
        let x = pixel.x as f32 + 0.5 - self.anchor[0];
        let y = pixel.y as f32 + 0.5 - self.anchor[1];
        let determinant = across[0] * down[1] - across[1] * down[0];
        ScreenPoint::new(
            ((x * down[1] - y * down[0]) / determinant).floor() as i32,
            ((y * across[0] - x * across[1]) / determinant).floor() as i32,
        )
    }

    /// Whether the middle of a pixel is inside the `outline`, if there is one.
    fn is_in_outline(&self, pixel: ScreenPoint, manifest: &Manifest) -> bool {
        let corners = || self.vertices(manifest).map(|(corner, _)| corner.map(f64::from));
        self.outline.is_none() || is_in_quadrilateral(pixel.into(), corners())
    }

    /// The rectangle around the sprite's trimmed pixels on the screen, rounded outward.
    pub fn bounds(&self, manifest: &Manifest) -> ScreenRect {
        let (mut min, mut max) = ([MAX_COORDINATE; 2], [-MAX_COORDINATE; 2]);
        for (corner, _) in self.vertices(manifest) {
            for axis in 0..2 {
                let coordinate = corner[axis].clamp(-MAX_COORDINATE, MAX_COORDINATE);
                min[axis] = min[axis].min(coordinate);
                max[axis] = max[axis].max(coordinate);
            }
        }
        let [left, top] = min.map(|edge| edge.floor() as i32);
        let [right, bottom] = max.map(|edge| edge.ceil() as i32);
        ScreenRect::from_edges(left, top, right, bottom)
    }

    /// The pixel of its atlas page that the sprite shows at a pixel of the screen, or `None` if
    /// that is outside the sprite's trimmed rectangle or its `outline`. The pixel may be transparent.
    pub fn pixel_at(&self, manifest: &Manifest, pixel: ScreenPoint) -> Option<PagePoint> {
        let sprite = &manifest.sprites[self.sprite];
        let (art, point) = (sprite.quad(ScreenPoint::new(0, 0)).destination, self.to_sprite(pixel));
        if !art.contains(point) || !self.is_in_outline(pixel, manifest) {
            return None;
        }
        let upright = point - art.origin;
        let on_page = if sprite.rotated {
            Offset::new(art.size.height - 1 - upright.y, upright.x)
        } else {
            upright
        };
        Some(sprite.rect.origin + on_page)
    }
}

/// Whether the middle of a pixel is inside these corners. A pixel on the edge between two
/// quadrilaterals is in just one of them.
#[doc(hidden)]
pub fn is_in_quadrilateral(pixel: [i32; 2], corners: [[f64; 2]; 4]) -> bool {
    let [x, y] = pixel.map(|edge| f64::from(edge) + 0.5);
    let edges_above = (0..4).filter(|&index| {
        let (from, to) = (corners[index], corners[(index + 1) % 4]);
        let ([left_x, left_y], [right_x, right_y]) =
            if from[0] < to[0] { (from, to) } else { (to, from) };
        (left_x..right_x).contains(&x)
            && (y - left_y) * (right_x - left_x) >= (right_y - left_y) * (x - left_x)
    });
    edges_above.count() % 2 == 1
}
