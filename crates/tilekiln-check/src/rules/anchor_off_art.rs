//! `anchor-off-art`: an anchor lies outside the art that it places.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

use crate::{CheckContext, Role};

/// Checks each sprite that is on the grid, but neither has nor needs a whole base (the diamond it
/// stands on). An anchor from the art file's own pivot is trusted.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_artworks(|inspection| {
        let (Role::Sprite(sprite), Some(analysis)) = (inspection.role, inspection.base()) else {
            return None;
        };
        let has_pivot = sprite.declared_anchor.is_some() && sprite.anchor_setting.is_none();
        if has_pivot || analysis.is_checked_as_full() || analysis.art.is_blank() {
            return None;
        }
        let (anchor, canvas, ink) =
            (analysis.anchoring.anchor, analysis.art.canvas, analysis.art.ink);
        // A point is `anchor = [x, y]`, as opposed to a rule such as `"bottom"`.
        let is_point = sprite.anchor_setting.is_some_and(|anchor| !anchor.is_rule());
        let ground = analysis.base.size();
        let (across, down) = (ground.width / 2, ground.height / 2);
        // Art that lies on the ground may be drawn anywhere on its cell, so only an anchor that is
        // given as a point has to be near the art.
        let place = if anchor.y < 0 || is_point && anchor.y + down < ink.origin.y {
            "above"
        } else if is_point && anchor.y > canvas.height {
            "below"
        } else if is_point
            && !((0..=canvas.width).contains(&anchor.x)
                && ink.grown(across).columns().contains(&anchor.x))
        {
            "beside"
        } else {
            return None;
        };
        let message = format!(
            "its anchor, [{}, {}], is {place} the art, on a canvas of {canvas} px",
            anchor.x, anchor.y
        );
        let help = match canvas.height - ink.bottom() {
            0 => "set `anchor = \"bottom\"` for it".into(),
            gap => format!("set `anchor = {{ bottom = {gap} }}` for it"),
        };
        Some(Diagnostic::new(Rule::AnchorOffArt, message, help))
    })
}
