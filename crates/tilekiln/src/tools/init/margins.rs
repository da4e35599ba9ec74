//! Infers where each sprite's anchor is on its canvas: from the margin under its base (the diamond
//! of ground that it stands on), or from an `anchor` setting.
//!
//! The margin is the distance from the base's bottom tip to the canvas's bottom. An outline is a
//! stroke drawn outside the base. Half-rows are lines half a tile's height apart, counted from the
//! canvas's top.

use std::collections::BTreeMap;

use rayon::prelude::*;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_model::base::{Base, BaseDetection, BaseSettings, Edges};
use tilekiln_model::config::{Key, MAX_MARGIN};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Footprint, Grid, Offset};

use super::draft::Draft;
use super::generalise::{Choices, cost};
use super::survey::{SpriteStats, names};

/// A height of the bottom tip is a convention if at least this percentage of the bases on canvases
/// of one width have it.
const CONVENTION_PERCENT: usize = 90;
/// The thickest outline, in pixels. A base that ends further below its canvas counts as sunken.
const MAX_OUTLINE: i32 = 2;
/// The maximum number of different anchor heights that are tried.
const MAX_ANCHORS: usize = 16;

/// A sprite, compared with a base that has no margin and so ends at the bottom of the canvas.
struct MeasuredSprite<'a> {
    sprite: &'a SpriteStats<'a>,
    base: Base,
    detection: BaseDetection,
}

/// Adds margin, outline and anchor sections to the draft settings. Returns each sprite's base
/// settings.
pub fn infer(
    sprites: &[SpriteStats],
    footprints: Vec<Footprint>,
    grid: Grid,
    draft: &mut Draft,
) -> Vec<BaseSettings> {
    let measured = sprites.par_iter().zip(footprints).map(|(sprite, footprint)| {
        let base = Base::bare(grid, sprite.art.canvas, footprint);
        MeasuredSprite { sprite, base, detection: BaseDetection::of(sprite.art, base) }
    });
    let measured = Vec::from_par_iter(measured);
    let margins = margins(&measured, &names(sprites), draft);
    let lifts = lifts(&measured, &margins, &names(sprites), draft);

    let settings = |((item, margin), lift): ((&MeasuredSprite, i32), Option<i32>)| {
        let canvas = item.base.canvas;
        let anchor = lift.map(|lift| CanvasPoint::new(canvas.width / 2, canvas.height - lift));
        BaseSettings {
            footprint: item.base.footprint,
            margin: margin.max(0),
            outline: (-margin).max(0),
            placed_by: anchor.or(item.sprite.placed_by),
            ..BaseSettings::default()
        }
    };
    measured.iter().zip(margins).zip(lifts).map(settings).collect()
}

impl MeasuredSprite<'_> {
    /// Returns the height of a whole base's bottom tip above the canvas's bottom, in pixels. An
    /// outline makes it negative. Returns `None` if the base is over 1 px off centre, is placed by
    /// an anchor that its file declares, or lies beyond what a margin or an outline can explain.
    fn tip_height(&self) -> Option<i32> {
        let BaseDetection::Whole(Offset { x: -1..=1, y }) = self.detection else { return None };
        if self.sprite.placed_by.is_some() {
            return None;
        }
        (-MAX_OUTLINE..=MAX_MARGIN).contains(&-y).then_some(-y)
    }

    /// Chooses the sprite's anchor setting. `median_gap` is the median number of empty rows under
    /// the sprites that have the same canvas size.
    fn anchor_preference(&self, margin: i32, median_gap: Option<i32>) -> AnchorPreference {
        let (art, base) = (self.sprite.art, Base { margin: margin.max(0), ..self.base });
        let has_base = matches!(
            self.detection,
            BaseDetection::Whole(_) | BaseDetection::Other(Edges { are_firm: true, .. })
        );
        let is_cropped = art.ink == CanvasRect::of_size(art.canvas);
        let is_narrow = art.canvas.width + 1 < base.grid.tile.width;
        if self.sprite.pivot.is_some() || has_base && base.centre().y >= 0 {
            AnchorPreference::None(cost::FORBIDDEN)
        } else if art.fills_canvas || art.is_blank() {
            AnchorPreference::None(cost::DOUBTFUL)
        } else if is_cropped && (is_narrow || art.canvas.width % (base.grid.tile.width / 2) > 1) {
            AnchorPreference::Lift(0)
        } else if base.centre().y < 0 {
            AnchorPreference::Lift(median_gap.unwrap_or(0))
        } else if let Some(gap) = median_gap
            && is_narrow
            && (art.canvas.height - gap - base.centre().y).abs() > base.grid.half_row() / 4
        {
            AnchorPreference::Lift(gap)
        } else {
            AnchorPreference::None(if is_narrow { cost::DOUBTFUL } else { cost::WRONG })
        }
    }
}

/// Adds margin and outline sections, and returns each sprite's margin. An outline is negative.
fn margins(measured: &[MeasuredSprite], names: &[&str], draft: &mut Draft) -> Vec<i32> {
    let by_width = grouped(measured.iter().map(|item| (item.base.canvas.width, item.tip_height())));
    let conventions =
        BTreeMap::from_iter(by_width.iter().map(|(width, heights)| (*width, convention(heights))));
    let folders = grouped(measured.iter().map(|item| (item.sprite.folder(), item)));
    let folder_margins =
        folders.iter().map(|(folder, members)| (*folder, margin_of(members, &conventions)));
    let folder_margins = BTreeMap::from_iter(folder_margins);

    let mut values = vec![0];
    values.extend(commonest(
        folder_margins.values().flatten().copied().filter(|&margin| margin != 0),
    ));
    let cost = |sprite: usize, &margin: &i32| match folder_margins[measured[sprite].sprite.folder()]
    {
        Some(wanted) if wanted == margin => 0,
        Some(_) => cost::WRONG,
        None => cost::DOUBTFUL * u64::from(margin != 0),
    };
    let found =
        Choices { values: &values, can_restore: true, cost: &cost }.generalise(names, draft.thrift);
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
            .filter(|&&sprite| measured[sprite].tip_height() == Some(margin))
            .count();
        let reason = match margin {
            ..0 => format!(
                "The bases of {agreeing} of these reach {} px further than a plain one.",
                -margin
            ),
            _ if agreeing == 0 => draft.guess_place(
                "their bases lie at several heights, near this one on the canvas's half-rows.",
                &sprites_at(&rule.sprites, measured),
            ),
            _ => format!(
                "The bases of {agreeing} of these end {margin} px above the canvas's bottom."
            ),
        };
        draft.add_for_sprites(&reason, &rule.globs, &Vec::from_iter(keys.into_iter().flatten()));
    }
    found.values.into_iter().copied().collect()
}

/// Returns the tip height that nearly all the bases share, if at least a third of the sprites have
/// it.
fn convention(heights: &[Option<i32>]) -> Option<i32> {
    let shown = || heights.iter().flatten().copied();
    let usual = *commonest(shown()).first()?;
    let agreeing = shown().filter(|&height| height == usual).count();
    (100 * agreeing >= CONVENTION_PERCENT * shown().count() && 3 * agreeing >= heights.len())
        .then_some(usual)
}

/// Returns the margin for a folder's sprites, or `None` if none has a tip height. Ground at several
/// vertical offsets still shares one anchor, so the folder's commonest tip height is not enough:
/// unless that is a convention, the margin is found from the grid's half-rows on the canvas.
/// `conventions` is keyed by canvas width.
fn margin_of(folder: &[&MeasuredSprite], conventions: &BTreeMap<i32, Option<i32>>) -> Option<i32> {
    let height = *commonest(folder.iter().filter_map(|item| item.tip_height())).first()?;
    let usual = Vec::from_iter(folder.iter().filter(|item| item.tip_height() == Some(height)));
    if usual.iter().any(|item| conventions[&item.base.canvas.width] == Some(height)) {
        return Some(height);
    }
    let half_row = usual[0].base.grid.half_row();
    let on_half_rows = commonest(usual.iter().map(|item| {
        let above = (item.base.canvas.height - height).rem_euclid(half_row);
        if 2 * above < half_row { height + above } else { height + above - half_row }
    }));
    let margin = match on_half_rows[..] {
        [margin] if margin >= 0 && (margin - height).abs() < height.abs() => margin,
        [_] => 0,
        // Canvases that are cropped to their art have no half-rows to go by.
        _ => height,
    };
    // One base that is found by chance must not move the anchors of a whole folder.
    Some(if 4 * usual.len() >= folder.len() || usual.len() >= 4 { margin } else { 0 })
}

/// Adds anchor sections for sprites that are not drawn on a tile's canvas. Returns each sprite's
/// lift: its anchor's height above the canvas's bottom, or `None` if it needs no anchor setting.
fn lifts(
    measured: &[MeasuredSprite],
    margins: &[i32],
    names: &[&str],
    draft: &mut Draft,
) -> Vec<Option<i32>> {
    let gaps = measured
        .iter()
        .filter_map(|item| Some((<[i32; 2]>::from(item.base.canvas), item.sprite.gap_below()?)));
    let mut gaps = grouped(gaps);
    gaps.values_mut().for_each(|gaps| gaps.sort_unstable());

    let preferences = Vec::from_iter(measured.iter().zip(margins).map(|(item, &margin)| {
        let canvas = <[i32; 2]>::from(item.sprite.art.canvas);
        let median_gap = gaps.get(&canvas).map(|gaps| gaps[gaps.len() / 2]);
        item.anchor_preference(margin, median_gap)
    }));
    let preferred = preferences.iter().filter_map(|preference| match preference {
        AnchorPreference::Lift(lift) => Some(Some(*lift)),
        AnchorPreference::None(_) => None,
    });
    let mut values = vec![None];
    values.extend(commonest(preferred).into_iter().take(MAX_ANCHORS));

    let cost = |sprite: usize, lift: &Option<i32>| match (preferences[sprite], *lift) {
        (AnchorPreference::None(_), None) => 0,
        (AnchorPreference::None(cost), Some(_)) => cost,
        (AnchorPreference::Lift(_), None) => cost::WRONG,
        (AnchorPreference::Lift(preferred), Some(lift)) => {
            (u64::from(preferred.abs_diff(lift)) * cost::DOUBTFUL).min(cost::WRONG)
        }
    };
    let found = Choices { values: &values, can_restore: false, cost: &cost }
        .generalise(names, draft.thrift);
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
        let reason =
            draft.guess_place(&format!("these {reason}."), &sprites_at(&rule.sprites, measured));
        draft.add_for_sprites(&reason, &rule.globs, &[anchor]);
    }
    found.values.into_iter().copied().collect()
}

fn sprites_at<'a>(indices: &[usize], measured: &[MeasuredSprite<'a>]) -> Vec<&'a SpriteStats<'a>> {
    indices.iter().map(|&index| measured[index].sprite).collect()
}

/// The `anchor` setting that suits a sprite.
#[derive(Clone, Copy)]
enum AnchorPreference {
    /// The sprite needs no setting. The number is the cost (a penalty in the choice of globs) of
    /// giving it one.
    None(u64),
    /// The anchor belongs this many pixels above the canvas's bottom.
    Lift(i32),
}
