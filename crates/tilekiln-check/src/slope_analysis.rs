//! Compares each drawn slope with the flat tile whose place it takes.

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Catalog, Drawing, Id, Slope, Sprite, Terrain};
use tilekiln_model::config::DEFAULT_THEME;
use tilekiln_model::terrain::{Misfit, Outline, SlopeArt, TileMask, TopColours};
use tilekiln_runtime::{Grid, Heights};

/// Caches the measurements of a terrain's flat tile, keyed by the terrain's art and the tile.
const FLAT_TILES: Memo<(Outline, TopColours)> = Memo::new("flat-tiles");
/// Caches the measurements of a slope's picture.
const SLOPES: Memo<(SlopeArt, TopColours)> = Memo::new("slopes");

/// A picture that is not the slope that the settings say.
pub struct WrongSlope<'a> {
    pub terrain: &'a Terrain,
    pub sprite: Id<Sprite>,
    /// The sprite's original picture, or a theme's replacement.
    pub drawing: &'a Drawing,
    pub raised: Heights,
    pub misfit: Misfit,
}

/// Checks every frame of every slope, in each theme that replaces it, and the art of cliffs. A tall
/// terrain is left out, as it has no slopes to compare with.
pub fn analyse<'a>(
    catalog: &'a Catalog,
    grid: Option<Grid>,
    store: &Store,
) -> Result<Vec<WrongSlope<'a>>> {
    let Some(grid) = grid else { return Ok(Vec::new()) };
    let analysis = Analysis { catalog, grid, store };
    let flat_terrains = catalog.terrains.iter().filter(|terrain| terrain.block_height == 0);
    let slopes = Vec::from_iter(
        flat_terrains.flat_map(|terrain| terrain.slopes.iter().map(move |slope| (terrain, slope))),
    );
    let found = slopes.into_par_iter().map(|(terrain, slope)| analysis.compare(terrain, slope));
    let mut wrong = Vec::from_iter(found.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    // A lifted flat tile is reported on the first slope of its terrain, and not on the others.
    wrong.dedup_by(|a, b| {
        matches!(a.misfit, Misfit::FlatTileLifted(_))
            && a.misfit == b.misfit
            && a.terrain.name == b.terrain.name
    });
    for terrain in catalog.terrains.iter() {
        wrong.extend(analysis.sloping_cliff(terrain)?);
    }
    Ok(wrong)
}

struct Analysis<'a, 'store> {
    catalog: &'a Catalog,
    grid: Grid,
    store: &'store Store,
}

impl<'a> Analysis<'a, '_> {
    fn compare(&self, terrain: &'a Terrain, slope: &Slope) -> Result<Vec<WrongSlope<'a>>> {
        let tile = TileMask::Blob(slope.masks[0]);
        // A mask's bits go clockwise by eighths of a turn.
        let crosswise = TileMask::blob(tile.bits().rotate_left(2));
        let (flat, flat_top) = self.flat_tile(terrain, tile)?;
        let (_, crosswise_top) = self.flat_tile(terrain, crosswise)?;
        // A pavement may well stand higher than the ground that it lies over.
        let lift = if terrain.over.is_none() { flat.lift(self.grid) } else { None };

        let mut wrong = Vec::new();
        for &sprite in &slope.frames {
            for drawing in self.catalog.sprites[sprite].artwork.usable_drawings() {
                let (art, top) = self.slope(sprite, drawing, slope.raised)?;
                let is_crosswise = top.is_clearly_like(&crosswise_top, &flat_top);
                let misfit = lift
                    .map(Misfit::FlatTileLifted)
                    .or_else(|| art.misfit(&flat, slope.raised, self.grid))
                    .or(is_crosswise.then_some(Misfit::Crosswise(crosswise)));
                if let Some(misfit) = misfit {
                    wrong.push(WrongSlope {
                        terrain,
                        sprite,
                        drawing,
                        raised: slope.raised,
                        misfit,
                    });
                }
            }
        }
        Ok(wrong)
    }

    fn sloping_cliff(&self, terrain: &'a Terrain) -> Result<Option<WrongSlope<'a>>> {
        let Some(cliff) = &terrain.cliff else { return Ok(None) };
        let mut sprites = self.catalog.sprites.with_ids();
        let (sprite, block) =
            sprites.find(|(_, sprite)| sprite.name() == cliff.sprite).expect("a cliff is a sprite");
        let (drawing, raised) = (&block.artwork.original, Heights::FLOOR);
        let is_sloping = self.slope(sprite, drawing, raised)?.0.outline.is_sloping(self.grid);
        let misfit = Misfit::SlopingCliff;
        Ok(is_sloping.then_some(WrongSlope { terrain, sprite, drawing, raised, misfit }))
    }

    fn flat_tile(&self, terrain: &Terrain, tile: TileMask) -> Result<(Outline, TopColours)> {
        let (source, &Self { grid, store, .. }) = (terrain.sources()[0][0], self);
        let key = Digest::of((source.cut_digest(DEFAULT_THEME), tile, grid));
        store.memos.try_get_or_make(&FLAT_TILES, key, || {
            let picture = source.cut(DEFAULT_THEME, &store.pixels)?.visible(tile, 0);
            let anchor = source.canvas(tile).1;
            let top = TopColours::of(&picture, anchor, Heights::FLOOR, grid);
            Ok((Outline::of(&picture, anchor, grid), top))
        })
    }

    fn slope(
        &self,
        sprite: Id<Sprite>,
        drawing: &Drawing,
        raised: Heights,
    ) -> Result<(SlopeArt, TopColours)> {
        let &Self { catalog, grid, store } = self;
        let anchor = catalog.sprites[sprite].anchoring(Some(grid)).anchor;
        let key = Digest::of((drawing.measurements.key(), anchor, raised, grid));
        store.memos.try_get_or_make(&SLOPES, key, || {
            let picture = store.pixels.get(&drawing.art)?;
            Ok((
                SlopeArt::of(&picture, anchor, grid),
                TopColours::of(&picture, anchor, raised, grid),
            ))
        })
    }
}
