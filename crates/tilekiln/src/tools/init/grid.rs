//! Chooses the grid, and finds the folders whose art is drawn for another one.

use rayon::prelude::*;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_model::base::{Base, BaseDetection, hexagon, infer_grid};
use tilekiln_model::config::{Key, footprint_in_name};
use tilekiln_runtime::{Footprint, Grid, Size, Top};

use super::GridChoice;
use super::cells::tile_of_strip;
use super::draft::{Draft, DraftSection};
use super::footprints::are_named;
use super::generalise::globs_for;
use super::maps::Maps;
use super::repetition::Profile;
use super::survey::{SpriteStats, Survey};

/// The narrowest tile that names or strips are taken to mean, in pixels.
const MIN_TILE_WIDTH: i32 = 16;
/// How many files must agree on such a tile.
const MIN_AGREEING: usize = 3;
/// A file with no footprint in its name is searched for cells if it is this many times as wide as
/// it is high.
const MIN_STRIP_ASPECT: i32 = 3;

/// Sets the draft's grid. It is `None` for a plain atlas, which is also what is inferred if there
/// are no sprites. Fails if neither the maps, nor the sprites' bases, nor the cells of strips show a grid.
pub fn choose(survey: &Survey, maps: &Maps, choice: GridChoice, draft: &mut Draft) -> Result<()> {
    draft.grid = match choice {
        GridChoice::Isometric(tile) => Some(Grid::isometric(tile)),
        GridChoice::Square(tile) => Some(Grid::square(tile)),
        GridChoice::Hexagonal => {
            Some(hexagons(survey, &[Top::Flat, Top::Pointy]).ok_or_else(|| {
                Error::usage("can't tell the tile size: too few sprites are hexagons of one size, with no thickness")
                    .help("if they are on sheets or have a thickness, run `init --no-grid`, and add a `[grid]` with its `shape`, `tile`, `side` and `top`")
            })?)
        }
        GridChoice::Exact(grid) => Some(grid),
        GridChoice::Plain => None,
        GridChoice::Infer if survey.sprites.is_empty() => None,
        GridChoice::Infer => match maps.grid() {
            Some(grid) => Some(grid),
            None => Some(grid_of_art(survey)?),
        },
    };
    Ok(())
}

fn hexagons(survey: &Survey, tops: &[Top]) -> Option<Grid> {
    hexagon::infer_grid(&Vec::from_iter(survey.sprites.iter().map(|sprite| sprite.art)), tops)
}

fn grid_of_art(survey: &Survey) -> Result<Grid> {
    // A hexagon with a pointy top has the outline of an isometric block, so it must be asked for.
    if let Some(grid) = hexagons(survey, &[Top::Flat]) {
        let with_base = survey.sprites.iter().filter(|sprite| hexagon::has_base(sprite.art, grid));
        if 2 * with_base.count() >= survey.sprites.len() {
            return Ok(grid);
        }
    }
    let by_bases = grid_of_bases(survey.sprites.iter());
    let by_cells = tile_width_of_cells(survey)?.map(|width| {
        // Bases of several cells have the tile's proportions, though not its size.
        let height = by_bases.map_or(width / 2, |grid| width * grid.tile.height / grid.tile.width);
        Grid::isometric(Size::new(width, height & !1))
    });
    // Names that fit a tile also fit a strip that is taken for one large tile.
    let named =
        [by_bases, by_cells].into_iter().flatten().filter(|&grid| are_named(&survey.sprites, grid));
    named.min_by_key(|grid| grid.tile.width).or(by_bases).or(by_cells).ok_or_else(|| {
        Error::usage("can't tell the tile size: too few sprites agree on an isometric base").help(
            "give it, as in `--tile 64x32`, `--tile 16x16 --square` or `--hexagonal`; \
             for a plain atlas, pass `--no-grid`",
        )
    })
}

fn grid_of_bases<'a>(sprites: impl Iterator<Item = &'a SpriteStats<'a>>) -> Option<Grid> {
    infer_grid(&Vec::from_iter(sprites.map(|sprite| (sprite.folder(), sprite.art))))
}

/// Returns the tile width that the most files agree on, if enough do. A file has a say if it is a
/// strip of bases, or if its name has a footprint that its width, or that of its repeating cells,
/// can be divided by.
fn tile_width_of_cells(survey: &Survey) -> Result<Option<i32>> {
    let widths = survey.sprites.par_iter().map(|sprite| {
        let (named, canvas) = (footprint_in_name(sprite.name), sprite.art.canvas);
        if named.is_none() && canvas.width < MIN_STRIP_ASPECT * canvas.height {
            return Ok(None);
        }
        let picture = survey.run.store.pixels.get(sprite.source)?;
        let footprint @ Footprint { x, y } = named.unwrap_or(Footprint::ONE);
        let of_bases = tile_of_strip(&picture, footprint, MIN_TILE_WIDTH);
        Ok(of_bases.or_else(|| {
            let [across, _] = Profile::of(&picture);
            let cell = across.period((x + y) * MIN_TILE_WIDTH / 2..).unwrap_or(canvas.width);
            named.map(|_| 2 * cell / (x + y))
        }))
    });
    let mut widths = Vec::from_iter(widths.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    widths.retain(|width| width % 4 == 0 && *width >= MIN_TILE_WIDTH);
    let has_enough =
        |width: &i32| widths.iter().filter(|other| *other == width).count() >= MIN_AGREEING;
    Ok(commonest(widths.iter().copied()).first().copied().filter(has_enough))
}

/// Adds a `scale` for each folder whose bases are those of another tile of the same proportions. A
/// tile that is a whole number of the grid's is a footprint instead.
pub fn infer_scales(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let Some(grid) = draft.grid.filter(|grid| grid.has_bases()) else { return Ok(()) };
    let loose =
        survey.sprites.iter().filter(|sprite| sprite.part.is_none() && sprite.pivot.is_none());
    let mut by_tile = Vec::new();
    for sprites in grouped(loose.map(|sprite| (sprite.folder(), sprite))).into_values() {
        if 10 * count_bases(&sprites, grid) >= sprites.len() {
            continue;
        }
        let Some(own) = grid_of_bases(sprites.iter().copied()) else { continue };
        let Size { width, height } = own.tile;
        let has_same_proportions =
            (height * grid.tile.width - grid.tile.height * width).abs() <= 2 * width;
        // Buildings that stand back in their lots have small bases, on canvases of whole tiles.
        let on_own_canvas = Vec::from_iter(
            sprites.iter().copied().filter(|sprite| sprite.art.canvas.width % grid.tile.width != 0),
        );
        if has_same_proportions && 2 * count_bases(&on_own_canvas, own) >= sprites.len() {
            by_tile.extend(sprites.into_iter().map(|sprite| ([width, height], sprite)));
        }
    }
    let paths = Vec::from_iter(survey.sprites.iter().map(|sprite| sprite.path));
    for (tile, sprites) in grouped(by_tile.into_iter()) {
        let text = format!(
            "these are drawn for a tile of {} px, and are scaled to this grid.",
            Size::from(tile)
        );
        let reason = draft.guess_place(&text, &sprites);
        let globs = globs_for(&Vec::from_iter(sprites.iter().map(|sprite| sprite.path)), &paths);
        let scale = Key::Scale { to: grid.tile.width, from: tile[0] };
        draft.sections.push(DraftSection::for_files(&reason, &globs, &[scale]));
    }
    Ok(())
}

/// Counts the sprites that show a whole base of one cell.
fn count_bases(sprites: &[&SpriteStats], grid: Grid) -> usize {
    let shows_base = |sprite: &&&SpriteStats| {
        let base = Base::bare(grid, sprite.art.canvas, Footprint::ONE);
        matches!(BaseDetection::of(sprite.art, base), BaseDetection::Whole(_))
    };
    sprites.iter().filter(shows_base).count()
}
