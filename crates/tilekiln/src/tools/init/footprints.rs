//! How many cells each sprite stands on.

use rayon::prelude::*;
use tilekiln_core::tally::commonest;
use tilekiln_core::wording::counted;
use tilekiln_model::base::{
    Base, BaseDetection, BaseSettings, footprint_by_outline, footprint_of_canvas, standing_columns,
};
use tilekiln_model::config::{Key, MAX_FOOTPRINT};
use tilekiln_runtime::{Footprint, Grid};

use super::draft::{Draft, UNSURE};
use super::generalise::{Choices, cost};
use super::survey::{SpriteStats, names};

/// The most cells along x and y together that are tried.
const MOST_CELLS: i32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Choice {
    Cells([i32; 2]),
    Canvas,
}

/// What one sprite's pixels say.
struct Clue {
    of_canvas: Footprint,
    /// With the cost of any other.
    likely: Option<(Footprint, u64)>,
    shows_base: bool,
}

pub fn infer(sprites: &[SpriteStats], grid: Grid, draft: &mut Draft) -> Vec<Footprint> {
    let clues = Vec::from_par_iter(sprites.par_iter().map(|sprite| Clue::of(sprite, grid)));
    let unusual =
        clues.iter().filter_map(|clue| clue.likely.filter(|(cells, _)| *cells != Footprint::ONE));
    let mut values = vec![Choice::Cells([1, 1]), Choice::Canvas];
    values.extend(commonest(unusual.map(|(cells, _)| Choice::Cells(cells.into()))));

    let cost = |sprite: usize, key: &Choice| match (
        clues[sprite].likely,
        clues[sprite].footprint(*key),
        key,
    ) {
        (Some((likely, cost)), footprint, _) if footprint != likely => cost,
        (None, footprint, Choice::Cells(_)) if footprint != Footprint::ONE => cost::WRONG,
        (Some((Footprint::ONE, _)) | None, _, _) | (_, _, Choice::Canvas) => 0,
        // The rule that suits more art is the better one.
        _ => cost::NEEDLESS,
    };
    let found =
        Choices { values: &values, can_restore: true, cost: &cost }.generalise(&names(sprites));
    for rule in &found.rules {
        let wide = rule
            .sprites
            .iter()
            .map(|&sprite| &clues[sprite])
            .filter(|clue| clue.footprint(*rule.value) != Footprint::ONE);
        let is_shown = wide.clone().all(|clue| clue.shows_base);
        let reason = match rule.value {
            Choice::Cells([1, 1]) => "These stand on one cell, however wide their canvas.".into(),
            _ if is_shown => "Their bases show how many cells these stand on.".into(),
            _ => format!(
                "{UNSURE} their width makes {} stand on several cells, with too little of a base to tell. Check any that are not square.",
                counted(wide.count(), "sprite")
            ),
        };
        let key = match *rule.value {
            Choice::Cells(cells) => Key::Footprint(cells),
            Choice::Canvas => Key::FootprintOfCanvas,
        };
        draft.add_for_sprites(&reason, &rule.globs, &[key]);
    }
    clues.iter().zip(found.values).map(|(clue, key)| clue.footprint(*key)).collect()
}

impl Clue {
    fn of(sprite: &SpriteStats, grid: Grid) -> Self {
        let settings = BaseSettings { placed_by: sprite.placed_by, ..BaseSettings::default() };
        let of_canvas = footprint_of_canvas(sprite.art, &settings, grid, MAX_FOOTPRINT);
        let likely = match shown_base(sprite, &settings, grid) {
            // A small base that is high on a wide canvas may be a hut in the middle of its yard.
            Some((cells, level)) if cells != of_canvas && level.abs() >= grid.half_row() => {
                Some((cells, cost::DOUBTFUL))
            }
            Some((cells, _)) => Some((cells, cost::WRONG)),
            None => {
                return Self {
                    of_canvas,
                    likely: by_outline(sprite, of_canvas, grid),
                    shows_base: false,
                };
            }
        };
        Self { of_canvas, likely, shows_base: true }
    }

    fn footprint(&self, key: Choice) -> Footprint {
        match key {
            Choice::Cells(cells) => cells.into(),
            Choice::Canvas => self.of_canvas,
        }
    }
}

/// The footprint of a whole base, and how far below its place that is.
fn shown_base(
    sprite: &SpriteStats,
    settings: &BaseSettings,
    grid: Grid,
) -> Option<(Footprint, i32)> {
    let most = (2 * (sprite.art.canvas.width + 2) / grid.tile.width).clamp(2, MOST_CELLS);
    let mut footprints =
        (2..=most).flat_map(|sum| (1..sum).map(move |x| Footprint::new(x, sum - x)));
    footprints.find_map(|footprint| {
        let base =
            Base::on(grid, sprite.art.canvas, &BaseSettings { footprint, ..settings.clone() });
        match BaseDetection::of(sprite.art, base) {
            // Far off centre, it is the corner of something larger.
            BaseDetection::Whole(offset) if offset.x.abs() <= grid.tile.width / 8 => {
                Some((footprint, offset.y))
            }
            _ => None,
        }
    })
}

/// For art with no whole base: how much of the ground that its canvas could hold it stands on.
fn by_outline(sprite: &SpriteStats, of_canvas: Footprint, grid: Grid) -> Option<(Footprint, u64)> {
    let (canvas, half_tile) = (sprite.art.canvas, grid.tile.width / 2);
    let one_cell = Some((Footprint::ONE, cost::DOUBTFUL));
    if sprite.pivot.is_some() || canvas.width % half_tile != 0 || sprite.art.fills_canvas {
        return one_cell.filter(|_| of_canvas != Footprint::ONE);
    }
    let cells = footprint_by_outline(sprite.art, grid, MAX_FOOTPRINT)?;
    let standing = standing_columns(sprite.art, cells, grid)?;
    if standing.end() - standing.start() > grid.tile.width {
        return Some((cells, cost::WRONG));
    }
    let is_near_the_bottom = sprite.gap_below() < Some(grid.tile.height * 3 / 4);
    if standing.contains(&(canvas.width / 2)) && is_near_the_bottom { one_cell } else { None }
}
