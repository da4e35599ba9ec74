#![doc = include_str!("base_missing.md")]

use tilekiln_runtime::{CanvasPoint, Footprint};

use super::base_overhang::{levels_for, overhang};
use super::{Complaint, Evidence, Violation};
use crate::base::{Base, BaseDetection, BaseMode, BaseSettings, Edges};
use crate::check::BaseAnalysis;
use crate::config::MAX_FOOTPRINT;
use crate::wording::{movement, position};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_bases(|analysis| {
        if analysis.settings.mode != BaseMode::Full {
            return None;
        }
        describe(analysis)
    })
}

/// What was found in place of a whole base, and the remedy.
pub fn describe(analysis: &BaseAnalysis) -> Option<Complaint> {
    let (wanted, cells) = (analysis.base.size(), analysis.base.footprint);
    let needs = format!("a {}×{} footprint needs one of {wanted} px", cells.x, cells.y);
    let redraw = "redraw it over `tilekiln template`";
    let free = format!("`{}`", keys_of_a_prop(analysis).join("` and `"));
    let or_free = match analysis.is_terrain() {
        true => String::new(),
        false => format!(", or set {free} if it is a prop or a character"),
    };
    let canvas = analysis.art.canvas;
    let (message, help) = match analysis.detection {
        BaseDetection::Whole(_) => return None,
        _ if analysis.art.is_blank() => {
            ("it is blank".into(), "show its layers and save it again, or remove it".into())
        }
        _ if analysis.art.fills_canvas => (
            "no base was found, since no pixel is transparent".into(),
            "export it without its background, or set `base = \"none\"` if it is not on the grid"
                .into(),
        ),
        _ if analysis.settings.side.is_some() => (
            "no wall was found that stands along a whole side of its footprint".into(),
            format!("correct its `side`, or set {free} if its foot is ragged or hidden"),
        ),
        _ if !analysis.base.fills_footprint() => (
            format!(
                "no base was found that fits its `box`, which is {} px wide",
                analysis.base.width()
            ),
            format!("correct the `box`, or set {free} if that is only for the depth order"),
        ),
        _ if is_sheet(analysis) => (
            format!("no one base was found across its {} px; {needs}", canvas.width),
            format!("if it is a sheet, set `terrain` or `slice` for it; else {redraw}{or_free}"),
        ),
        BaseDetection::Nothing => {
            (format!("no base was found; {needs}"), format!("{redraw}{or_free}"))
        }
        BaseDetection::Cropped(offset) => (
            format!(
                "the canvas cuts off the base's tip: it is about {} its place",
                position(offset)
            ),
            format!("move the art {} and draw the tip again", movement(-offset)),
        ),
        BaseDetection::Other(edges) => {
            let (tile, width) = (analysis.base.grid.tile, edges.left + edges.right);
            let height = (width * tile.height + tile.width / 2) / tile.width;
            let message = match (width - wanted.width).abs() > 2 {
                true => format!("the base is {width}×{height} px; {needs}"),
                false => format!(
                    "the base is {width}×{height} px, but its edges are not those of a {}×{} footprint",
                    cells.x, cells.y
                ),
            };
            match footprint_found(analysis) {
                Some(found @ [x, y]) => {
                    let other = if x == y { "export it at 100% if it is scaled" } else { redraw };
                    (message, format!("set `footprint = {found:?}` for it, or {other}"))
                }
                _ => (message, format!("{redraw}{or_free}")),
            }
        }
    };
    Some(Complaint::new(message, help))
}

/// The keys that have the art judged as a prop or a character.
pub fn keys_of_a_prop(analysis: &BaseAnalysis) -> Vec<String> {
    let levels = overhang(analysis).map(|overhang| levels_for(analysis, overhang));
    ["base = \"free\"".into()].into_iter().chain(levels).collect()
}

/// Another footprint, with which a sprite's base would be in its place.
pub fn footprint_found(analysis: &BaseAnalysis) -> Option<[i32; 2]> {
    let BaseDetection::Other(edges) = analysis.detection else { return None };
    let found = footprint_of(edges, analysis.base.grid.tile.width)?;
    (!analysis.is_terrain() && would_verify(analysis, found.into())).then_some(found)
}

/// Whole tiles wide, with several tips on its lowest row.
pub fn is_sheet(analysis: &BaseAnalysis) -> bool {
    let tile = analysis.base.grid.tile;
    let lowest = analysis.art.ink.bottom();
    let tips = Vec::from_iter(analysis.art.underside().filter(|point| point.y == lowest));
    let are_apart = |pair: &[CanvasPoint]| pair[1].x - pair[0].x > tile.width / 2;
    let width = analysis.base.canvas.width;
    width > analysis.base.size().width && width % tile.width == 0 && tips.windows(2).any(are_apart)
}

/// Edges may be whole cells long by chance, as those of a building that fills part of its ground.
fn would_verify(analysis: &BaseAnalysis, footprint: Footprint) -> bool {
    let settings = BaseSettings { footprint, ..analysis.settings.clone() };
    analysis.against(Base::on(analysis.base.grid, analysis.base.canvas, &settings)).is_in_place()
}

/// The footprint that these edges fit, if they are about whole cells long.
fn footprint_of(edges: Edges, tile_width: i32) -> Option<[i32; 2]> {
    let cells = |length: i32| {
        let count = (2 * length + tile_width / 2) / tile_width;
        let is_whole = (2 * length - count * tile_width).abs() <= 4 + tile_width / 16;
        (is_whole && (1..=MAX_FOOTPRINT).contains(&count)).then_some(count)
    };
    Some([cells(edges.left)?, cells(edges.right)?])
}
