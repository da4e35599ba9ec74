//! Where on its canvas each sprite's anchor is: by a margin under its base, or by a rule.

use std::collections::BTreeMap;

use rayon::prelude::*;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_model::base::{Base, BaseDetection, BaseSettings, Edges};
use tilekiln_model::config::{Key, MAX_MARGIN};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Footprint, Grid, Offset};

use super::draft::{Draft, UNSURE};
use super::generalise::{Choices, cost};
use super::survey::{SpriteStats, names};

/// A height above the canvas's bottom is a convention if this share of all bases as wide have it.
const CONVENTION_PERCENT: usize = 90;
/// A base that ends further below its canvas is sunken, and not outlined.
const THICKEST_OUTLINE: i32 = 2;
/// No more different anchors than this are looked for.
const MOST_ANCHORS: usize = 16;

/// A sprite, against a base at the very bottom of its canvas.
struct Bare<'a> {
    sprite: &'a SpriteStats<'a>,
    base: Base,
    detection: BaseDetection,
}

/// For each sprite, the settings so far.
pub fn infer(
    sprites: &[SpriteStats],
    footprints: Vec<Footprint>,
    grid: Grid,
    draft: &mut Draft,
) -> Vec<BaseSettings> {
    let bare = sprites.par_iter().zip(footprints).map(|(sprite, footprint)| {
        let base = Base::bare(grid, sprite.art.canvas, footprint);
        Bare { sprite, base, detection: BaseDetection::of(sprite.art, base) }
    });
    let bare = Vec::from_par_iter(bare);
    let margins = margins(&bare, &names(sprites), draft);
    let lifts = lifts(&bare, &margins, &names(sprites), draft);

    let settings = |((one, margin), lift): ((&Bare, i32), Option<i32>)| {
        let canvas = one.base.canvas;
        let by_rule = lift.map(|lift| CanvasPoint::new(canvas.width / 2, canvas.height - lift));
        BaseSettings {
            footprint: one.base.footprint,
            margin: margin.max(0),
            outline: (-margin).max(0),
            placed_by: by_rule.or(one.sprite.placed_by),
            ..BaseSettings::default()
        }
    };
    bare.iter().zip(margins).zip(lifts).map(settings).collect()
}

impl Bare<'_> {
    /// How far above the canvas's bottom the tip of a whole base is. An outline makes it negative.
    fn tip_height(&self) -> Option<i32> {
        match self.detection {
            BaseDetection::Whole(Offset { x: -1..=1, y }) if self.sprite.placed_by.is_none() => {
                Some(-y)
            }
            _ => None,
        }
        .filter(|height| (-THICKEST_OUTLINE..=MAX_MARGIN).contains(height))
    }
}

fn margins(bare: &[Bare], names: &[&str], draft: &mut Draft) -> Vec<i32> {
    let by_width = grouped(bare.iter().map(|one| (one.base.canvas.width, one.tip_height())));
    let conventions =
        BTreeMap::from_iter(by_width.iter().map(|(width, heights)| (*width, convention(heights))));
    let folders = grouped(bare.iter().map(|one| (one.sprite.folder(), one)));
    let of_folders =
        folders.iter().map(|(folder, members)| (*folder, margin_of(members, &conventions)));
    let of_folders = BTreeMap::from_iter(of_folders);

    let mut values = vec![0];
    values.extend(commonest(of_folders.values().flatten().copied().filter(|&margin| margin != 0)));
    let cost = |sprite: usize, &margin: &i32| match of_folders[bare[sprite].sprite.folder()] {
        Some(wanted) if wanted == margin => 0,
        Some(_) => cost::WRONG,
        None => cost::DOUBTFUL * u64::from(margin != 0),
    };
    let found = Choices { values: &values, can_restore: true, cost: &cost }.generalise(names);
    for rule in &found.rules {
        let margin = *rule.value;
        let has = |is_key: fn(&i32) -> bool| values.iter().any(is_key);
        let keys = [
            has(|&margin| margin > 0).then_some(Key::Margin(margin.max(0))),
            has(|&margin| margin < 0).then_some(Key::Outline((-margin).max(0))),
        ];
        let agreeing = rule
            .sprites
            .iter()
            .filter(|&&sprite| bare[sprite].tip_height() == Some(margin))
            .count();
        let reason = match margin {
            ..0 => format!(
                "The bases of {agreeing} of these reach {} px further than a plain one.",
                -margin
            ),
            _ if agreeing == 0 => format!(
                "{UNSURE} their bases lie at several heights, near this one on the canvas's half-rows."
            ),
            _ => format!(
                "The bases of {agreeing} of these end {margin} px above the canvas's bottom."
            ),
        };
        draft.add_for_sprites(&reason, &rule.globs, &Vec::from_iter(keys.into_iter().flatten()));
    }
    found.values.into_iter().copied().collect()
}

/// The height that nearly all bases have, among sprites that mostly show one.
fn convention(heights: &[Option<i32>]) -> Option<i32> {
    let shown = || heights.iter().flatten().copied();
    let usual = *commonest(shown()).first()?;
    let agreeing = shown().filter(|&height| height == usual).count();
    (100 * agreeing >= CONVENTION_PERCENT * shown().count() && 3 * agreeing >= heights.len())
        .then_some(usual)
}

/// Ground that lies at several levels still has one anchor, which a folder's own level can't tell.
/// The canvas's half-rows do.
fn margin_of(folder: &[&Bare], conventions: &BTreeMap<i32, Option<i32>>) -> Option<i32> {
    let height = *commonest(folder.iter().filter_map(|one| one.tip_height())).first()?;
    let usual = Vec::from_iter(folder.iter().filter(|one| one.tip_height() == Some(height)));
    if usual.iter().any(|one| conventions[&one.base.canvas.width] == Some(height)) {
        return Some(height);
    }
    let half_row = usual[0].base.grid.half_row();
    let on_half_rows = commonest(usual.iter().map(|one| {
        let above = (one.base.canvas.height - height).rem_euclid(half_row);
        if 2 * above < half_row { height + above } else { height + above - half_row }
    }));
    let margin = match on_half_rows[..] {
        [margin] if margin >= 0 && (margin - height).abs() < height.abs() => margin,
        [_] => 0,
        // Canvases that are cut to their art have no half-rows to go by.
        _ => height,
    };
    // One base that is found by chance must not move the anchors of a whole folder.
    Some(if 4 * usual.len() >= folder.len() || usual.len() >= 4 { margin } else { 0 })
}

/// For each sprite that is not drawn on the canvas of its cell, how high its anchor is.
fn lifts(bare: &[Bare], margins: &[i32], names: &[&str], draft: &mut Draft) -> Vec<Option<i32>> {
    let gaps = bare
        .iter()
        .filter_map(|one| Some((<[i32; 2]>::from(one.base.canvas), one.sprite.gap_below()?)));
    let mut gaps = grouped(gaps);
    gaps.values_mut().for_each(|gaps| gaps.sort_unstable());

    let wish = |(one, &margin): (&Bare, &i32)| -> AnchorPreference {
        let (art, base) = (one.sprite.art, Base { margin: margin.max(0), ..one.base });
        let has_base = matches!(
            one.detection,
            BaseDetection::Whole(_) | BaseDetection::Other(Edges { are_firm: true, .. })
        );
        let is_cropped = art.ink == CanvasRect::of_size(art.canvas);
        let is_narrow = art.canvas.width + 1 < base.grid.tile.width;
        match gaps.get(&<[i32; 2]>::from(art.canvas)).map(|gaps| gaps[gaps.len() / 2]) {
            _ if one.sprite.pivot.is_some() || has_base && base.centre().y >= 0 => {
                AnchorPreference::None(cost::FORBIDDEN)
            }
            _ if art.fills_canvas || art.is_blank() => AnchorPreference::None(cost::DOUBTFUL),
            _ if is_cropped && (is_narrow || art.canvas.width % (base.grid.tile.width / 2) > 1) => {
                AnchorPreference::Lift(0)
            }
            feet if base.centre().y < 0 => AnchorPreference::Lift(feet.unwrap_or(0)),
            Some(feet)
                if is_narrow
                    && (art.canvas.height - feet - base.centre().y).abs()
                        > base.grid.half_row() / 4 =>
            {
                AnchorPreference::Lift(feet)
            }
            _ => AnchorPreference::None(if is_narrow { cost::DOUBTFUL } else { cost::WRONG }),
        }
    };
    let wishes = Vec::from_iter(bare.iter().zip(margins).map(wish));
    let wished = wishes.iter().filter_map(|wish| {
        if let AnchorPreference::Lift(lift) = wish { Some(Some(*lift)) } else { None }
    });
    let mut values = vec![None];
    values.extend(commonest(wished).into_iter().take(MOST_ANCHORS));

    let cost = |sprite: usize, lift: &Option<i32>| match (wishes[sprite], *lift) {
        (AnchorPreference::None(_), None) => 0,
        (AnchorPreference::None(cost), Some(_)) => cost,
        (AnchorPreference::Lift(_), None) => cost::WRONG,
        (AnchorPreference::Lift(wished), Some(lift)) => {
            (u64::from(wished.abs_diff(lift)) * cost::DOUBTFUL).min(cost::WRONG)
        }
    };
    let found = Choices { values: &values, can_restore: false, cost: &cost }.generalise(names);
    for rule in &found.rules {
        let (reason, anchor) = match rule.value {
            Some(lift @ 1..) => (
                "are narrower than a tile, and their feet mostly end this high",
                Key::AnchorAboveBottom(*lift),
            ),
            _ => (
                "are cropped, with no room for a base, so they stand on their lowest row",
                Key::AnchorOnBottom,
            ),
        };
        draft.add_for_sprites(&format!("{UNSURE} these {reason}."), &rule.globs, &[anchor]);
    }
    found.values.into_iter().copied().collect()
}

/// The anchor rule that suits a sprite.
#[derive(Clone, Copy)]
enum AnchorPreference {
    /// With the cost of any.
    None(u64),
    /// This far above the canvas's bottom.
    Lift(i32),
}
