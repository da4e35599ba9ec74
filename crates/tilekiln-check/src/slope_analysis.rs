//! Compares each drawn slope with the flat tile whose place it takes.

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Catalog, Drawing, Id, Slope, Sprite, Terrain};
use tilekiln_model::config::DEFAULT_THEME;
use tilekiln_model::terrain::{Misfit, Outline, SlopeArt, TileMask};
use tilekiln_runtime::{Grid, Heights};

/// Caches the outline of a terrain's flat tile, keyed by the terrain's art and the tile.
const FLAT_OUTLINES: Memo<Outline> = Memo::new("flat-outlines");
/// Caches the measurements of a slope's picture.
const SLOPE_ART: Memo<SlopeArt> = Memo::new("slope-art");

/// A picture that is not the slope that the settings say.
pub struct WrongSlope<'a> {
    pub terrain: &'a Terrain,
    pub sprite: Id<Sprite>,
    /// The sprite's original picture, or a theme's replacement.
    pub drawing: &'a Drawing,
    pub raised: Heights,
    pub misfit: Misfit,
}

/// Checks every frame of every slope, in each theme that replaces it. A tall terrain is left out, as
/// it has no slopes to compare with.
pub fn analyse<'a>(
    catalog: &'a Catalog,
    grid: Option<Grid>,
    store: &Store,
) -> Result<Vec<WrongSlope<'a>>> {
    let Some(grid) = grid else { return Ok(Vec::new()) };
    let flat_terrains = catalog.terrains.iter().filter(|terrain| terrain.block_height == 0);
    let slopes = Vec::from_iter(
        flat_terrains.flat_map(|terrain| terrain.slopes.iter().map(move |slope| (terrain, slope))),
    );
    let found = slopes
        .into_par_iter()
        .map(|(terrain, slope)| compare(terrain, slope, catalog, grid, store));
    Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn compare<'a>(
    terrain: &'a Terrain,
    slope: &Slope,
    catalog: &'a Catalog,
    grid: Grid,
    store: &Store,
) -> Result<Vec<WrongSlope<'a>>> {
    let (source, tile) = (terrain.sources()[0][0], TileMask::Blob(slope.masks[0]));
    let key = Digest::of((source.cut_digest(DEFAULT_THEME), tile, grid));
    let flat = store.memos.try_get_or_make(&FLAT_OUTLINES, key, || {
        let picture = source.cut(DEFAULT_THEME, &store.pixels)?.visible(tile, 0);
        Result::<_>::Ok(Outline::of(&picture, source.canvas(tile).1, grid))
    })?;

    let mut wrong = Vec::new();
    for &sprite in &slope.frames {
        let anchor = catalog.sprites[sprite].anchoring(Some(grid)).anchor;
        for drawing in catalog.sprites[sprite].artwork.usable_drawings() {
            let key = Digest::of((drawing.measurements.key(), anchor, grid));
            let art = store.memos.try_get_or_make(&SLOPE_ART, key, || {
                Result::<_>::Ok(SlopeArt::of(&*store.pixels.get(&drawing.art)?, anchor, grid))
            })?;
            if let Some(misfit) = art.misfit(&flat, slope.raised, grid) {
                wrong.push(WrongSlope { terrain, sprite, drawing, raised: slope.raised, misfit });
            }
        }
    }
    Ok(wrong)
}
