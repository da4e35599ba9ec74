//! Finds the sprites that are slopes of a flat tile in their folder, and suggests the settings for
//! them. They are only suggested, because they need a `block_px`, which changes the height of all
//! other art.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_core::error::Result;
use tilekiln_core::picture::Picture;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_core::wording::first_few;
use tilekiln_model::base::Base;
use tilekiln_model::config::writing::{literal, quoted, wrapped};
use tilekiln_model::terrain::{FLAT_PIXELS, Outline, SlopeArt, TopColours};
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Heights};

use super::draft::{Draft, Hint};
use super::generalise::globs_for;
use super::pieces::PieceTerrain;
use super::survey::{SpriteStats, Survey, names};

/// A folder has slopes if this many of its sprites are different slopes with one rise. A few roofs
/// may look like slopes by chance.
const MIN_SLOPES: usize = 4;
/// The maximum length of a line of slopes, not counting indentation.
const LINE_WIDTH: usize = 90;

/// A sprite that is as wide as one cell.
struct Tile<'a> {
    sprite: &'a SpriteStats<'a>,
    picture: Arc<Picture>,
}

/// The slopes of one folder, and the flat tiles that they go with.
struct Family<'a> {
    /// The height of the flat tiles' sides, in pixels.
    thickness: i32,
    /// The pixels by which the slopes rise.
    rise: i32,
    /// Every tile of the folder. They all stand on one floor, and so take one `thickness`.
    tiles: &'a [Tile<'a>],
    flats: Vec<&'a Tile<'a>>,
    slopes: Vec<(&'a Tile<'a>, Heights)>,
}

/// Adds the settings for the folder with the most slopes to the draft's hints, and names any others.
pub fn infer<'a>(survey: &'a Survey<'a>, draft: &mut Draft) -> Result<()> {
    let Some(grid) = draft.grid.filter(|grid| grid.shows_sides()) else { return Ok(()) };
    let is_tile = |sprite: &&SpriteStats| {
        let ink = sprite.art.ink.size;
        sprite.footprint == Footprint::ONE
            && (ink.width - grid.tile.width).abs() <= 2
            && ink.height <= 3 * grid.tile.height
    };
    let mut folders = Vec::new();
    for (_, sprites) in
        grouped(survey.sprites.iter().filter(is_tile).map(|sprite| (sprite.folder(), sprite)))
    {
        if sprites.len() > MIN_SLOPES {
            let tile = |sprite: &'a SpriteStats<'a>| {
                Ok(Tile { sprite, picture: survey.run.store.pixels.get(sprite.source)? })
            };
            folders.push(sprites.into_iter().map(tile).collect::<Result<Vec<_>>>()?);
        }
    }
    let mut families =
        Vec::from_par_iter(folders.par_iter().filter_map(|tiles| Family::find(tiles, grid)));
    // A slope whose hidden corner is misread looks like another one, so count the different shapes.
    families.sort_by_key(|family| Reverse((shapes_of(&family.slopes), family.slopes.len())));
    let Some(first) = families.first() else { return Ok(()) };

    let others =
        BTreeSet::from_iter(families[1..].iter().map(|family| family.flats[0].sprite.folder()));
    let more = if others.is_empty() {
        String::new()
    } else {
        format!(
            " There are more in {}, which need tables like these.",
            first_few(others.into_iter())
        )
    };
    let has_roads = draft.hints.iter().any(|hint| matches!(hint, Hint::Terrain { .. }));
    let ramps = if has_roads { " A ramp needs the lines of its own terrain too." } else { "" };
    let text = format!(
        "these are slopes. To use them, set `block_px = {}` under `[grid]`, and add these lines.{ramps}{more}",
        first.rise
    );
    let reason = draft.guess(
        &text,
        families.iter().flat_map(|family| &family.slopes).map(|(tile, _)| tile.sprite),
    );
    let settings = first.settings(&names(&survey.sprites), draft, grid);
    draft.hints.push(Hint::Text { reason, settings });
    Ok(())
}

/// Counts the different shapes among some slopes.
fn shapes_of(slopes: &[(&Tile, Heights)]) -> usize {
    BTreeSet::from_iter(slopes.iter().map(|&(_, slope)| slope)).len()
}

impl Tile<'_> {
    /// The centre of the tile's top face, if it is flat and its sides are this high.
    fn anchor(&self, thickness: i32, grid: Grid) -> CanvasPoint {
        let margin = self.sprite.gap_below().unwrap_or(0);
        Base { margin, ..Base::bare(grid, self.sprite.art.canvas, Footprint::ONE) }
            .anchor(Some(thickness))
    }

    fn outline(&self, thickness: i32, grid: Grid) -> Outline {
        Outline::of(&self.picture, self.anchor(thickness, grid), grid)
    }

    /// The height of the tile's sides, if it is flat.
    fn thickness(&self, grid: Grid) -> Option<i32> {
        let sides =
            self.outline(0, grid).level_height(grid).filter(|&sides| sides >= -FLAT_PIXELS)?;
        Some(if sides > FLAT_PIXELS { sides } else { 0 })
    }
}

impl<'a> Family<'a> {
    /// Tries the flat tiles of each thickness, and keeps those that explain the most slopes.
    fn find(tiles: &'a [Tile<'a>], grid: Grid) -> Option<Self> {
        let by_thickness =
            grouped(tiles.iter().filter_map(|tile| Some((tile.thickness(grid)?, tile))));
        let families = by_thickness
            .into_iter()
            .filter_map(|(thickness, flats)| Self::of(thickness, flats, tiles, grid));
        families.max_by_key(|family| (family.slopes.len(), family.flats.len()))
    }

    fn of(
        thickness: i32,
        mut flats: Vec<&'a Tile<'a>>,
        tiles: &'a [Tile<'a>],
        grid: Grid,
    ) -> Option<Self> {
        let flat = flats[0].outline(thickness, grid);
        let rises =
            tiles.iter().filter_map(|tile| tile.outline(thickness, grid).rise_over(&flat, grid));
        let rise = *commonest(rises).first()?;
        let sloping = grid.with_block_px(rise);
        let mut slopes = Vec::new();
        for tile in tiles {
            let art = SlopeArt::of(&tile.picture, tile.anchor(thickness, grid), sloping);
            let likeliest = art.slopes_like(&flat, sloping).into_iter().next();
            slopes.extend(likeliest.filter(|slope| !slope.is_level()).map(|slope| (tile, slope)));
        }
        // A slope that raises only its bottom tip has the outline of a flat tile.
        flats.retain(|flat| slopes.iter().all(|(slope, _)| !std::ptr::eq(*slope, *flat)));
        (shapes_of(&slopes) >= MIN_SLOPES && !flats.is_empty()).then_some(Self {
            thickness,
            rise,
            tiles,
            flats,
            slopes,
        })
    }

    /// How much the colours of a slope's top differ from those of a flat tile.
    fn difference(&self, (tile, slope): (&Tile, Heights), flat: &Tile, grid: Grid) -> u32 {
        let top = |tile: &Tile, slope| {
            let anchor = tile.anchor(self.thickness, grid);
            TopColours::of(&tile.picture, anchor, slope, grid.with_block_px(self.rise))
        };
        top(tile, slope).difference(&top(flat, Heights::FLOOR))
    }

    /// The settings that give each slope to the flat tile that it is most like. If that is a piece of
    /// a terrain that the draft suggests, the slope is a ramp of that terrain.
    fn settings(&self, all_names: &[&str], draft: &Draft, grid: Grid) -> String {
        let piece_of = |flat: &Tile| {
            draft.hints.iter().find_map(|hint| {
                let Hint::Terrain { terrain, .. } = hint else { return None };
                let (_, slot) = terrain.pieces.iter().find(|(name, _)| name == flat.sprite.name)?;
                Some((terrain.name.clone(), PieceTerrain::JOINS.words(*slot)))
            })
        };
        let most_like = |slopes: &[(&Tile, Heights)]| {
            let difference = |flat: &Tile| {
                slopes.iter().map(|&slope| self.difference(slope, flat, grid)).sum::<u32>()
            };
            self.flats
                .iter()
                .copied()
                .min_by_key(|flat| (difference(flat), flat.sprite.name.len()))
                .expect("a family has a flat tile")
        };
        let (mut ramps, mut plain) = (Vec::new(), Vec::new());
        for &(tile, slope) in &self.slopes {
            let name = quoted(&literal(tile.sprite.name));
            match piece_of(most_like(&[(tile, slope)])) {
                Some((terrain, at)) => ramps.push((
                    terrain,
                    format!("{name} = {{ raised = \"{slope}\", at = \"{at}\" }}\n"),
                )),
                None => plain.push((tile, slope)),
            }
        }

        let mut tables = Vec::new();
        if self.thickness > 0 {
            let globs = globs_for(
                &Vec::from_iter(self.tiles.iter().map(|tile| tile.sprite.name)),
                all_names,
            );
            let globs =
                wrapped(globs.iter().map(|glob| quoted(glob) + ","), LINE_WIDTH).join("\n    ");
            tables.push(format!(
                "[[assets]]\nsprites = [\n    {globs}\n]\nthickness = {}\n",
                self.thickness
            ));
        }
        if !plain.is_empty() {
            let flat = most_like(&plain).sprite.name;
            let stem = flat
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .trim_end_matches(['/', '_', '-', ' ']);
            let name = quoted(&format!(
                "terrains/{}",
                stem.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("ground")
            ));
            let slopes = plain.iter().map(|(tile, slope)| {
                format!("{} = \"{slope}\",", quoted(&literal(tile.sprite.name)))
            });
            let (piece, slopes) =
                (quoted(&literal(flat)), wrapped(slopes, LINE_WIDTH).join("\n    "));
            tables.push(format!("[terrains.{name}]\njoins = \"none\"\npieces = {{ {piece} = \"\" }}\nslopes = {{\n    {slopes}\n}}\n"));
        }
        for (terrain, lines) in grouped(ramps.into_iter()) {
            tables.push(format!("[terrains.{}.slopes]\n{}", quoted(&terrain), lines.concat()));
        }
        tables.concat()
    }
}
