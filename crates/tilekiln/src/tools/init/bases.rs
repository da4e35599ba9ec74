//! Infers which sprites are checked by their base (the diamond of ground at the bottom of the art),
//! and each base's level: how many pixels below the floor it lies.
//!
//! The results go into the draft, the settings inferred so far, as `[[assets]]` sections.

use rayon::prelude::*;
use tilekiln_check::is_setting;
use tilekiln_core::tally::grouped;
use tilekiln_core::wording::{counted, position};
use tilekiln_model::base::{Base, BaseDetection, BaseMode, BaseSettings, Edges};
use tilekiln_model::config::{Key, MAX_MARGIN};
use tilekiln_runtime::{Grid, Offset};

use super::draft::Draft;
use super::generalise::{Choices, cost};
use super::survey::{SpriteStats, names};

/// A level needs this many tiles to count as intended. Fewer may as well be misplaced.
const MIN_TILES_PER_LEVEL: usize = 3;

struct DetectedBase {
    detection: BaseDetection,
    /// Whether the sprite is a ground tile: it rises less than a tile's height above its base.
    is_ground: bool,
}

/// Adds sections for levels and base modes to the draft. `settings` has one item for each sprite.
pub fn infer(sprites: &[SpriteStats], settings: Vec<BaseSettings>, grid: Grid, draft: &mut Draft) {
    let find = |(sprite, settings): (&SpriteStats, BaseSettings)| {
        let base = Base::on(grid, sprite.art.canvas, &settings);
        let detection = BaseDetection::of(sprite.art, base);
        DetectedBase {
            detection,
            is_ground: sprite.art.ink.size.height < base.size().height + grid.tile.height,
        }
    };
    let found = Vec::from_par_iter(sprites.par_iter().zip(settings).map(find));
    let levels = levels(&found, &names(sprites), grid, draft);
    modes(sprites, &found, &levels, draft);
}

impl DetectedBase {
    /// Returns the base's level, if the base is whole, centred, and within `MAX_MARGIN` pixels of
    /// the floor.
    fn level(&self) -> Option<i32> {
        let BaseDetection::Whole(Offset { x: 0, y }) = self.detection else { return None };
        (y.abs() <= MAX_MARGIN).then_some(y)
    }
}

/// Adds sections for the levels that enough centred ground tiles share, and returns the level that
/// each sprite gets under them.
fn levels(found: &[DetectedBase], names: &[&str], grid: Grid, draft: &mut Draft) -> Vec<i32> {
    let ground = grouped(
        found.iter().filter(|base| base.is_ground).filter_map(|base| Some((base.level()?, ()))),
    );
    // `is_setting` takes a level for deliberate if enough tiles have it: the further it is from the
    // floor, the fewer it takes.
    let is_shared = |&(&level, tiles): &(&i32, &Vec<()>)| {
        level != 0
            && tiles.len() >= MIN_TILES_PER_LEVEL
            && is_setting(Offset::new(0, level), tiles.len(), grid)
    };
    let values = Vec::from_iter(
        [0].into_iter().chain(ground.iter().filter(is_shared).map(|(&level, _)| level)),
    );
    let cost = |sprite: usize, &level: &i32| match found[sprite].level() {
        Some(detected) if detected == level && (found[sprite].is_ground || level == 0) => 0,
        Some(detected)
            if detected == 0 || found[sprite].is_ground && values.contains(&detected) =>
        {
            cost::WRONG
        }
        // Nothing says that a building is meant to lie as low as some water does.
        Some(detected) if detected == level => cost::WRONG,
        _ => cost::NEEDLESS * u64::from(level != 0),
    };
    let generalised =
        Choices { values: &values, can_restore: true, cost: &cost }.generalise(names, draft.thrift);
    for rule in &generalised.rules {
        let reason = match *rule.value {
            0 => "These lie on the floor.".into(),
            level => format!(
                "In all, {} tiles of ground lie {} the floor, so that is taken to be meant.",
                ground[&level].len(),
                position(Offset::new(0, level))
            ),
        };
        draft.add_for_sprites(&reason, &rule.globs, &[Key::Levels(vec![*rule.value])]);
    }
    generalised.values.into_iter().copied().collect()
}

/// Adds sections that set each sprite's [`BaseMode`]: its art must fill its base (`Full`), is
/// judged by a whole base only if it shows one (`Auto`), need not show one (`Free`), or is not on
/// the grid (`None`).
fn modes(sprites: &[SpriteStats], found: &[DetectedBase], levels: &[i32], draft: &mut Draft) {
    use BaseMode::{Auto, Free, Full, None};
    let is_in_place = |sprite: usize| found[sprite].level() == Some(levels[sprite]);
    // A base that the canvas cuts off, or clear edges of a base of another size.
    let is_suspect = |sprite: usize| {
        matches!(
            found[sprite].detection,
            BaseDetection::Cropped(_) | BaseDetection::Other(Edges { are_firm: true, .. })
        )
    };
    let cost = |sprite: usize, mode: &BaseMode| match (found[sprite].detection, mode) {
        (_, None) => cost::FORBIDDEN * u64::from(!sprites[sprite].art.fills_canvas),
        (_, Full) if sprites[sprite].art.is_blank() && sprites[sprite].part.is_some() => 0,
        (BaseDetection::Whole(_), Full) => 0,
        (BaseDetection::Whole(_), Auto) => cost::NEEDLESS,
        (BaseDetection::Whole(_), Free) => {
            if is_in_place(sprite) {
                cost::WRONG
            } else {
                cost::DOUBTFUL
            }
        }
        (_, Full) => cost::FORBIDDEN,
        (_, Auto) if is_suspect(sprite) => cost::WRONG,
        (_, _) if sprites[sprite].art.fills_canvas => cost::DOUBTFUL,
        (_, Auto) => cost::NEEDLESS,
        (_, Free) => 0,
    };
    let found_modes = Choices { values: &[Full, Auto, Free, None], can_restore: true, cost: &cost }
        .generalise(&names(sprites), draft.thrift);
    for rule in &found_modes.rules {
        let count = |holds: &dyn Fn(usize) -> bool| {
            rule.sprites.iter().filter(|&&sprite| holds(sprite)).count()
        };
        let reason = match (rule.value, count(&is_in_place), count(&is_suspect)) {
            (Full, ..) => "Each of these fills a base.".into(),
            (Auto, bases, _) => format!(
                "{bases} of {} fill a base, and are judged by it.",
                counted(rule.sprites.len(), "sprite")
            ),
            (Free, 0, 0) => "These fill no base, so only the lock can guard them.".into(),
            (Free, _, 0) => "Few of these fill a base, so they are left to the lock.".into(),
            (Free, _, suspects) => draft.guess(
                &format!(
                    "these are taken for props, but {} edges like those of a base of another size.",
                    if suspects == 1 {
                        "1 sprite has".into()
                    } else {
                        format!("{suspects} sprites have")
                    }
                ),
                rule.sprites
                    .iter()
                    .filter(|&&sprite| is_suspect(sprite))
                    .map(|&sprite| &sprites[sprite]),
            ),
            (None, ..) => "These have no transparent pixel, so they are not on the grid.".into(),
        };
        draft.add_for_sprites(&reason, &rule.globs, &[Key::Base(*rule.value)]);
    }
}
