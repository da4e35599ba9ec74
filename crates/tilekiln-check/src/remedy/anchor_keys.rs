//! The settings that take the anchor to art which can't be taken to its anchor.

use tilekiln_core::finding::Rule;
use tilekiln_model::config::Key;
use tilekiln_runtime::Offset;

use super::edit::FixPlanner;
use crate::Role;

/// None if the drawings of the artwork would need different anchors.
pub fn following_the_art(planner: &FixPlanner) -> Vec<Key> {
    let FixPlanner { inspection, settings, .. } = planner;
    let Role::Sprite(sprite) = inspection.role else { return Vec::new() };
    let (artwork, canvas) = (&sprite.artwork, sprite.artwork.canvas());
    let shift = planner.shift(&artwork.original);
    if shift == Offset::ZERO || artwork.drawings().any(|drawing| planner.shift(drawing) != shift) {
        return Vec::new();
    }

    let whole = inspection.base().and_then(|base| Some((base, base.anchor_found()?)));
    let anchor = match whole {
        Some((_, found)) if planner.moves().is_empty() => found,
        _ => sprite.anchoring(settings.grid).anchor - shift,
    };
    let point = Key::AnchorAt(anchor.into());
    let Some((base, _)) = whole else { return vec![point] };

    let has_rule = sprite.anchor_setting.is_some_and(|anchor| anchor.is_rule());
    if !base.is_placed_by_canvas() && !has_rule {
        vec![point]
    } else if anchor.x == canvas.width / 2 && base.settings.margin == 0 {
        vec![Key::AnchorAboveBottom(canvas.height - anchor.y)]
    } else {
        // A point does not move where the base belongs. `anchor-off-centre` still holds it to the base.
        let of_canvas = [Rule::CanvasOffGrid, Rule::OddWidth].into_iter().filter(|_| has_rule);
        let waived =
            artwork.settings.allow.iter().copied().chain([Rule::BaseOffGrid]).chain(of_canvas);
        vec![point, Key::Allow(waived.collect())]
    }
}
