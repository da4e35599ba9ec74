//! Suggests settings that move the anchor to the art, for art that `fix` can't move.

use tilekiln_core::finding::Rule;
use tilekiln_model::config::Key;
use tilekiln_runtime::Offset;

use super::edit::FixPlanner;
use crate::Role;

/// Returns the settings keys that put the anchor where the art is. Empty for a terrain's sheet, for
/// art that need not move, and if the sprite's original and its themes' replacements would need
/// different anchors.
pub fn move_anchor_to_art(planner: &FixPlanner) -> Vec<Key> {
    let FixPlanner { inspection, settings, .. } = planner;
    let Role::Sprite(sprite) = inspection.role else { return Vec::new() };
    let (artwork, canvas) = (&sprite.artwork, sprite.artwork.canvas());
    // How far `fix` would have moved the art. The anchor goes the opposite way instead.
    let shift = planner.shift(&artwork.original);
    if shift == Offset::ZERO || artwork.drawings().any(|drawing| planner.shift(drawing) != shift) {
        return Vec::new();
    }

    let whole_base = inspection.base().and_then(|base| Some((base, base.anchor_found()?)));
    let anchor = match whole_base {
        Some((_, found)) if planner.moves().is_empty() => found,
        _ => sprite.anchoring(settings.grid).anchor - shift,
    };
    let point = Key::AnchorAt(anchor.into());
    let Some((base, _)) = whole_base else { return vec![point] };

    // A rule is an anchor that is computed from the canvas's size, such as `"bottom"`.
    let has_rule = sprite.anchor_setting.is_some_and(|anchor| anchor.is_rule());
    if !base.is_placed_by_canvas() && !has_rule {
        vec![point]
    } else if anchor.x == canvas.width / 2 && base.settings.margin == 0 {
        vec![Key::AnchorAboveBottom(canvas.height - anchor.y)]
    } else {
        // A point anchor does not change where the base (the diamond that art stands on) belongs,
        // so the rules about that are waived. `anchor-off-centre` still checks the anchor against
        // the base.
        let mut waived = Vec::from_iter(artwork.settings.allow.iter().copied());
        waived.push(Rule::BaseOffGrid);
        if has_rule {
            waived.extend([Rule::CanvasOffGrid, Rule::OddWidth]);
        }
        vec![point, Key::Allow(waived)]
    }
}
