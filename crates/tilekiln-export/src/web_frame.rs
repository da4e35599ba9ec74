//! Describes a sprite in the atlas JSON format that PixiJS and Phaser share.

use serde_json::{Value, json};
use tilekiln_runtime::Size;
use tilekiln_runtime::manifest::{Scale, Sprite};

/// Returns a sprite's entry, with lengths in pixels at `scale`. The anchor is a fraction of the
/// untrimmed size.
pub fn frame(sprite: &Sprite, scale: Scale) -> Value {
    let at_scale = |pixels| scaled(pixels, scale);
    // The format wants the unrotated size, even if the pixels are rotated on the page.
    let ([w, h], origin) =
        (<[i32; 2]>::from(sprite.trimmed_size()).map(at_scale), sprite.rect.origin);
    let [left, top] = [sprite.offset.x, sprite.offset.y].map(at_scale);
    let fraction = |part: i32, whole: i32| f64::from(part) / f64::from(whole);
    json!({
        "frame": {"x": at_scale(origin.x), "y": at_scale(origin.y), "w": w, "h": h},
        "rotated": sprite.rotated,
        "trimmed": sprite.trimmed_size() != sprite.size || sprite.offset != [0, 0].into(),
        "spriteSourceSize": {"x": left, "y": top, "w": w, "h": h},
        "sourceSize": size(sprite.size, scale),
        "anchor": {
            "x": fraction(sprite.anchor.x, sprite.size.width),
            "y": fraction(sprite.anchor.y, sprite.size.height),
        },
    })
}

pub fn size(size: Size, scale: Scale) -> Value {
    json!({"w": scaled(size.width, scale), "h": scaled(size.height, scale)})
}

/// Scales a length, giving an integer where possible. Positions on an atlas page always scale to
/// whole pixels, but a sprite's untrimmed size may not.
fn scaled(pixels: i32, scale: Scale) -> Value {
    let (product, denominator) =
        (pixels * i32::from(scale.numerator), i32::from(scale.denominator));
    if product % denominator == 0 {
        (product / denominator).into()
    } else {
        (f64::from(product) / f64::from(denominator)).into()
    }
}
