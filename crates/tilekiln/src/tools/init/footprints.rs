//! Infers each sprite's footprint: how many grid cells it stands on. The evidence is its name, and
//! its base, the diamond of ground at the bottom of its art.

use rayon::prelude::*;
use tilekiln_core::tally::commonest;
use tilekiln_core::wording::counted;
use tilekiln_model::base::{
    Base, BaseDetection, BaseSettings, footprint_by_outline, footprint_of_canvas,
    has_room_for_base, standing_columns,
};
use tilekiln_model::config::{Key, MAX_FOOTPRINT, footprint_in_name};
use tilekiln_runtime::{Footprint, Grid};

use super::cells::width_of;
use super::draft::Draft;
use super::generalise::{Choices, cost};
use super::survey::{SpriteStats, names};

/// The largest `x + y` of the footprints that are tried.
const MAX_CELL_SUM: i32 = 24;

/// Names are trusted to state footprints if this many do, and this percentage of them fit their
/// canvases.
const MIN_NAMED: usize = 3;
const MIN_FITTING_PERCENT: usize = 70;
/// How many pixels a canvas may differ from the width of its footprint.
const WIDTH_TOLERANCE: i32 = 2;

/// A value of the `footprint` setting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FootprintSetting {
    /// The footprint that the sprite has from the section that cuts its file, or else one cell.
    Unset,
    Name,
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
    /// Whether the name or a whole base in the pixels settles the footprint.
    is_settled: bool,
    /// The footprint that the sprite has without a further setting.
    unset: Footprint,
    /// The footprint in the sprite's name, or else one cell.
    of_name: Footprint,
}

/// Whether the numbers in names such as `inn_2x3` are footprints: nearly all those canvases are as
/// wide as one such base, or as a row of them.
pub fn are_named(sprites: &[SpriteStats], grid: Grid) -> bool {
    let fit = |sprite: &SpriteStats| {
        let (base, canvas) =
            (width_of(footprint_in_name(sprite.name)?, grid), sprite.art.canvas.width);
        let count = (canvas + base / 2) / base;
        Some(count > 0 && (canvas - count * base).abs() <= count * WIDTH_TOLERANCE)
    };
    let fits = Vec::from_iter(sprites.iter().filter_map(fit));
    let fitting = fits.iter().filter(|&&fits| fits).count();
    grid.has_bases() && fitting >= MIN_NAMED && 100 * fitting >= MIN_FITTING_PERCENT * fits.len()
}

/// Adds footprint sections to the draft settings, and returns each sprite's footprint under them.
pub fn infer(sprites: &[SpriteStats], grid: Grid, draft: &mut Draft) -> Vec<Footprint> {
    use FootprintSetting::{Canvas, Cells, Name, Unset};
    let trusts_names = are_named(sprites, grid);
    let guesses = Vec::from_par_iter(
        sprites.par_iter().map(|sprite| FootprintGuess::of(sprite, trusts_names, grid)),
    );
    let unusual = guesses
        .iter()
        .filter_map(|guess| guess.likely.filter(|(cells, _)| *cells != Footprint::ONE));
    let mut values = vec![Unset, Cells([1, 1])];
    values.extend(trusts_names.then_some(Name));
    values.push(Canvas);
    values.extend(commonest(unusual.map(|(cells, _)| Cells(cells.into()))));

    let cost = |sprite: usize, setting: &FootprintSetting| guesses[sprite].cost(*setting);
    let found = Choices { values: &values, can_restore: false, cost: &cost }
        .generalise(&names(sprites), draft.thrift);
    for rule in &found.rules {
        let is_guess = |&&sprite: &&usize| {
            !guesses[sprite].is_settled && guesses[sprite].footprint(*rule.value) != Footprint::ONE
        };
        let guessed =
            Vec::from_iter(rule.sprites.iter().filter(is_guess).map(|&sprite| &sprites[sprite]));
        let reason = match rule.value {
            Unset | Cells([1, 1]) => "These stand on one cell, however wide their canvas.".into(),
            Name => "Their names say how many cells these stand on.".into(),
            _ if guessed.is_empty() => "Their bases show how many cells these stand on.".into(),
            _ => {
                let text = format!(
                    "their width makes {} stand on several cells, with too little of a base to tell. Check any that are not square.",
                    counted(guessed.len(), "sprite")
                );
                draft.guess_place(&text, &guessed)
            }
        };
        let setting = match *rule.value {
            Unset => continue,
            Name => Key::FootprintOfName,
            Cells(cells) => Key::Footprint(cells),
            Canvas => Key::FootprintOfCanvas,
        };
        draft.add_for_sprites(&reason, &rule.globs, &[setting]);
    }

    let footprints = Vec::from_iter(
        guesses.iter().zip(found.values).map(|(guess, setting)| guess.footprint(*setting)),
    );
    let is_overruled = |&sprite: &usize| {
        guesses[sprite]
            .likely
            .is_some_and(|(likely, cost)| likely != footprints[sprite] && cost >= cost::WRONG)
    };
    let overruled =
        Vec::from_iter((0..sprites.len()).filter(is_overruled).map(|sprite| &sprites[sprite]));
    draft.ask("some sprites seem to have another `footprint` than those around them.", &overruled);
    footprints
}

impl FootprintGuess {
    fn of(sprite: &SpriteStats, trusts_names: bool, grid: Grid) -> Self {
        let settings = BaseSettings { placed_by: sprite.placed_by, ..BaseSettings::default() };
        let (canvas, of_canvas) =
            (sprite.art.canvas, footprint_of_canvas(sprite.art, &settings, grid, MAX_FOOTPRINT));
        let of_name = footprint_in_name(sprite.name);
        let fits_canvas =
            |&named: &Footprint| (width_of(named, grid) - canvas.width).abs() <= WIDTH_TOLERANCE;
        let named = of_name.filter(|named| trusts_names && fits_canvas(named));
        let (likely, is_settled) = match (named, shown_base(sprite, &settings, grid)) {
            // A strip may show a building turned, with the sides of its footprint swapped.
            (Some(named), Some((shown, _))) if shown == grid.mirror_footprint(named) => {
                (Some((shown, cost::WRONG)), true)
            }
            (Some(named), _) => (Some((named, cost::WRONG)), true),
            // A small base that is high on a wide canvas may be a hut in the middle of its yard.
            (None, Some((cells, level)))
                if cells != of_canvas && level.abs() >= grid.half_row() =>
            {
                (Some((cells, cost::DOUBTFUL)), true)
            }
            (None, Some((cells, _))) => (Some((cells, cost::WRONG)), true),
            (None, None) if !has_room_for_base(canvas, of_canvas, grid) => {
                (Some((Footprint::ONE, cost::FORBIDDEN)), false)
            }
            (None, None) => (by_outline(sprite, of_canvas, grid), false),
        };
        Self {
            of_canvas,
            likely,
            is_settled,
            unset: sprite.footprint,
            of_name: of_name.unwrap_or(Footprint::ONE),
        }
    }

    /// Returns how badly this setting suits the sprite.
    fn cost(&self, setting: FootprintSetting) -> u64 {
        match (self.likely, self.footprint(setting), setting) {
            (Some((likely, cost)), footprint, _) if footprint != likely => cost,
            (None, footprint, FootprintSetting::Cells(_) | FootprintSetting::Name)
                if footprint != Footprint::ONE =>
            {
                cost::WRONG
            }
            // A fixed size costs a little, so a setting that suits more art wins a tie.
            (Some((likely, _)), _, FootprintSetting::Cells(_)) if likely != Footprint::ONE => {
                cost::NEEDLESS
            }
            _ => 0,
        }
    }

    /// Returns the footprint that the sprite gets under this setting.
    fn footprint(&self, setting: FootprintSetting) -> Footprint {
        match setting {
            FootprintSetting::Unset => self.unset,
            FootprintSetting::Name => self.of_name,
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
