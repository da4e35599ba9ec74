//! A sprite in the atlas JSON that PixiJS and Phaser share.

use serde_json::{Value, json};
use tilekiln_runtime::Size;
use tilekiln_runtime::manifest::Sprite;

pub fn frame(sprite: &Sprite) -> Value {
    // The size stays upright even where the pixels lie turned.
    let (Size { width: w, height: h }, origin) = (sprite.trimmed_size(), sprite.rect.origin);
    let fraction = |part: i32, whole: i32| f64::from(part) / f64::from(whole);
    json!({
        "frame": {"x": origin.x, "y": origin.y, "w": w, "h": h},
        "rotated": sprite.rotated,
        "trimmed": sprite.trimmed_size() != sprite.size,
        "spriteSourceSize": {"x": sprite.offset.x, "y": sprite.offset.y, "w": w, "h": h},
        "sourceSize": size(sprite.size),
        "anchor": {
            "x": fraction(sprite.anchor.x, sprite.size.width),
            "y": fraction(sprite.anchor.y, sprite.size.height),
        },
    })
}

pub fn size(size: Size) -> Value {
    json!({"w": size.width, "h": size.height})
}
