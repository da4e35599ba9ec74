//! `sprite-too-large`: the tiles of a terrain made of separate sprites would not fit on an atlas
//! page. Such a terrain is left out of the catalog (the project's imported art). The check stage
//! has the rest of this rule, for the art that is in the catalog.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::config::AtlasSettings;
use tilekiln_runtime::Size;

/// Reports a terrain whose tiles are too large for a page. `None` if tiles of this `size` fit.
pub fn of_tiles(terrain: &str, size: Size, atlas: &AtlasSettings) -> Option<Diagnostic> {
    let (most, side) = (atlas.max_size, size.width.max(size.height));
    if side <= most {
        return None;
    }
    let message = format!(
        "with its pieces on one anchor, a tile of `{terrain}` is {size} px, and a page is at most {most} px"
    );
    let help = AtlasSettings::help_for_oversize(side);
    Some(Diagnostic {
        leaves_art_out: true,
        ..Diagnostic::new(Rule::SpriteTooLarge, message, help)
    })
}
