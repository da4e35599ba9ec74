//! `slope-mismatch`: a drawn slope has other corners, or another rise, than the settings say.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::counted;
use tilekiln_model::catalog::Terrain;
use tilekiln_model::terrain::{Joins, Misfit};
use tilekiln_runtime::Grid;

use crate::CheckContext;
use crate::slope_analysis::WrongSlope;
use crate::subject::About;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let Some(grid) = context.settings.grid else { return Vec::new() };
    let tall = context
        .catalog
        .terrains
        .iter()
        .filter(|terrain| terrain.block_height > 0 && !terrain.slopes.is_empty());
    let mut diagnostics = Vec::from_iter(tall.map(tall_terrain));
    for wrong in &context.wrong_slopes {
        let mut diagnostic = match context.inspection_of(wrong.sprite) {
            Some(inspection) => describe(wrong, grid).about(inspection, wrong.drawing),
            None => describe(wrong, grid).at(wrong.drawing.origin.clone(), &[]),
        };
        diagnostic.allow = [&*diagnostic.allow, &wrong.terrain.settings.allow].concat().into();
        diagnostics.push(diagnostic);
    }
    diagnostics
}

fn tall_terrain(terrain: &Terrain) -> Diagnostic {
    let height = counted(terrain.block_height as usize, "block");
    let message = format!(
        "`{}` has slopes, but is {height} high, and only flat ground can slope",
        terrain.name
    );
    let help = "if its tiles are slabs, give them and the slopes a `thickness`: the height of a flat tile's sides in pixels. A map's tileset needs that as its Drawing Offset";
    Diagnostic::new(Rule::SlopeMismatch, message, help)
        .at(terrain.origin.clone(), &terrain.settings.allow)
}

fn describe(WrongSlope { terrain, raised, misfit, .. }: &WrongSlope, grid: Grid) -> Diagnostic {
    let listed = format!("it is listed as the slope \"{raised}\" of `{}`", terrain.name);
    let (message, help) = match *misfit {
        Misfit::Corners(found) if found.is_level() => {
            (format!("{listed}, but it is level"), "list a flat tile in `pieces`, and name a block as the `cliff`".into())
        }
        Misfit::Corners(found) => (
            format!("{listed}, but its raised corners are \"{found}\""),
            format!("write \"{found}\" for it; nw is the top tip, and the others follow clockwise"),
        ),
        Misfit::Rise(rise) => (
            format!("{listed}, but it rises {rise} px, and a block is {} px", grid.block_px),
            format!("set `block_px = {rise}` under `[grid]` if all slopes rise that much, or redraw it"),
        ),
        Misfit::Shape => (
            format!("{listed}, but it does not have the outline of that terrain's flat tile on any slope"),
            "give it the flat tile's `thickness` and `margin`, or redraw it over `tilekiln template --terrain slopes`".into(),
        ),
        Misfit::Crosswise(tile) => {
            let sides = Joins::Sides.words(tile);
            (
                format!("{listed}, but it looks like the flat tile for \"{sides}\", which runs across its `at`"),
                format!("write `at = \"{sides}\"` for it"),
            )
        }
        Misfit::FlatTileLifted(lift) => (
            format!("{listed}, whose flat tile has its top {lift} px above height 0"),
            format!("add {lift} to the `thickness` of that terrain's flat tiles and slopes, and to the Drawing Offset of a map's tileset that has them"),
        ),
        Misfit::SlopingCliff => (
            format!("it is the `cliff` of `{}`, but its top is not level", terrain.name),
            "name a block or a slab".into(),
        ),
    };
    Diagnostic::new(Rule::SlopeMismatch, message, help)
}
