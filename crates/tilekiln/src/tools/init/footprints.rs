//! Infers each sprite's footprint: how many grid cells it stands on. The evidence is its base, the
//! diamond of ground at the bottom of its art.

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

/// The largest `x + y` of the footprints that are tried.
const MAX_CELL_SUM: i32 = 24;

/// A value of the `footprint` setting: a number of cells, or the footprint that each sprite's
/// canvas and pixels give (`of_canvas` below).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FootprintSetting {
    Cells([i32; 2]),
    Canvas,
}

/// The footprint that one sprite's pixels suggest.
struct FootprintGuess {
    /// The footprint that is as wide as the canvas. It is square, unless the pixels show a whole
    /// base of another shape.
    of_canvas: Footprint,
    /// The likely footprint, and the cost (a penalty in the choice of globs) of giving the sprite
    /// any other.
    likely: Option<(Footprint, u64)>,
    /// Whether a whole base was detected in the pixels.
    shows_base: bool,
}

/// Adds footprint sections to the draft settings, and returns each sprite's footprint under them.
pub fn infer(sprites: &[SpriteStats], grid: Grid, draft: &mut Draft) -> Vec<Footprint> {
    let guesses =
        Vec::from_par_iter(sprites.par_iter().map(|sprite| FootprintGuess::of(sprite, grid)));
    let unusual = guesses
        .iter()
        .filter_map(|guess| guess.likely.filter(|(cells, _)| *cells != Footprint::ONE));
    let mut values = vec![FootprintSetting::Cells([1, 1]), FootprintSetting::Canvas];
    values.extend(commonest(unusual.map(|(cells, _)| FootprintSetting::Cells(cells.into()))));

    // `generalise` picks the globs of names and their values with the lowest total cost. Each glob
    // has a price, and the first value is the default.
    let cost = |sprite: usize, setting: &FootprintSetting| guesses[sprite].cost(*setting);
    let found =
        Choices { values: &values, can_restore: true, cost: &cost }.generalise(&names(sprites));
    for rule in &found.rules {
        let wide = rule
            .sprites
            .iter()
            .map(|&sprite| &guesses[sprite])
            .filter(|guess| guess.footprint(*rule.value) != Footprint::ONE);
        let is_shown = wide.clone().all(|guess| guess.shows_base);
        let reason = match rule.value {
            FootprintSetting::Cells([1, 1]) => {
                "These stand on one cell, however wide their canvas.".into()
            }
            _ if is_shown => "Their bases show how many cells these stand on.".into(),
            _ => format!(
                "{UNSURE} their width makes {} stand on several cells, with too little of a base to tell. Check any that are not square.",
                counted(wide.count(), "sprite")
            ),
        };
        let setting = match *rule.value {
            FootprintSetting::Cells(cells) => Key::Footprint(cells),
            FootprintSetting::Canvas => Key::FootprintOfCanvas,
        };
        draft.add_for_sprites(&reason, &rule.globs, &[setting]);
    }
    guesses.iter().zip(found.values).map(|(guess, setting)| guess.footprint(*setting)).collect()
}

impl FootprintGuess {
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

    /// Returns how badly this setting suits the sprite.
    fn cost(&self, setting: FootprintSetting) -> u64 {
        match (self.likely, self.footprint(setting), setting) {
            (Some((likely, cost)), footprint, _) if footprint != likely => cost,
            (None, footprint, FootprintSetting::Cells(_)) if footprint != Footprint::ONE => {
                cost::WRONG
            }
            (Some((Footprint::ONE, _)) | None, _, _) | (_, _, FootprintSetting::Canvas) => 0,
            // A fixed size costs a little, so the canvas setting, which suits more art, wins a tie.
            _ => cost::NEEDLESS,
        }
    }

    /// Returns the footprint that the sprite gets under this setting.
    fn footprint(&self, setting: FootprintSetting) -> Footprint {
        match setting {
            FootprintSetting::Cells(cells) => cells.into(),
            FootprintSetting::Canvas => self.of_canvas,
        }
    }
}

/// Looks for a whole base near the canvas's centre line, trying the narrowest footprints first.
/// Returns its footprint, and how many pixels too low it lies.
fn shown_base(
    sprite: &SpriteStats,
    settings: &BaseSettings,
    grid: Grid,
) -> Option<(Footprint, i32)> {
    let max_sum = (2 * (sprite.art.canvas.width + 2) / grid.tile.width).clamp(2, MAX_CELL_SUM);
    let mut footprints =
        (2..=max_sum).flat_map(|sum| (1..sum).map(move |x| Footprint::new(x, sum - x)));
    footprints.find_map(|footprint| {
        let base =
            Base::on(grid, sprite.art.canvas, &BaseSettings { footprint, ..settings.clone() });
        match BaseDetection::of(sprite.art, base) {
            // A base that is far off centre is only the corner of something larger.
            BaseDetection::Whole(offset) if offset.x.abs() <= grid.tile.width / 8 => {
                Some((footprint, offset.y))
            }
            _ => None,
        }
    })
}

/// Guesses the footprint of art with no whole base, from how much of the canvas's ground it stands
/// on. Returns the footprint and the cost of any other, or `None` if nothing suggests one.
fn by_outline(sprite: &SpriteStats, of_canvas: Footprint, grid: Grid) -> Option<(Footprint, u64)> {
    let (canvas, half_tile) = (sprite.art.canvas, grid.tile.width / 2);
    let one_cell = Some((Footprint::ONE, cost::DOUBTFUL));
    if sprite.pivot.is_some() || canvas.width % half_tile != 0 || sprite.art.fills_canvas {
        return if of_canvas == Footprint::ONE { None } else { one_cell };
    }
    // The footprint as wide as the canvas whose lower edges the art stays within, and the columns
    // in which the art reaches down to that ground.
    let cells = footprint_by_outline(sprite.art, grid, MAX_FOOTPRINT)?;
    let standing = standing_columns(sprite.art, cells, grid)?;
    if standing.end() - standing.start() > grid.tile.width {
        return Some((cells, cost::WRONG));
    }
    let is_near_the_bottom = sprite.gap_below() < Some(grid.tile.height * 3 / 4);
    if standing.contains(&(canvas.width / 2)) && is_near_the_bottom { one_cell } else { None }
}
