//! `base-missing`: art that must have a whole base (the diamond it stands on) has none.
//!
//! A base is whole if it is found in the pixels at the size that the settings expect.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};
use tilekiln_model::base::{Base, BaseDetection, BaseMode, BaseSettings, Edges, hexagon};
use tilekiln_model::config::{Key, MAX_FOOTPRINT};
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Top};

use super::base_overhang::{levels_for, overhang};
use crate::subject::About;
use crate::{BaseAnalysis, CheckContext, Inspection};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = context.check_bases(|analysis| {
        if analysis.settings.mode != BaseMode::Full {
            return None;
        }
        describe(Rule::BaseMissing, analysis)
    });
    diagnostics.extend(hexagons_of_another_grid(context));
    diagnostics
}

/// Reports ground that is drawn for other hexagons than those of `[grid]`. Art that lacks the grid's
/// hexagon passes as a prop, so without this check a wrong `[grid]` would give no finding.
fn hexagons_of_another_grid(context: &CheckContext) -> Vec<Diagnostic> {
    let inspections = &context.inspections;
    let Some(grid) = context.settings.grid.filter(|grid| grid.is_hexagonal()) else {
        return Vec::new();
    };
    if inspections.iter().any(|inspection| !inspection.hexagons.is_empty()) {
        return Vec::new();
    }
    let mut ground = Vec::from_iter(inspections.iter().filter(|inspection| {
        inspection.artwork.settings.base.mode == BaseMode::Full && !inspection.is_blank_cell()
    }));
    let art =
        Vec::from_iter(ground.iter().map(|inspection| &*inspection.artwork.original.measurements));
    let Some(drawn) = hexagon::infer_grid(&art, &[Top::Flat, Top::Pointy]) else {
        return Vec::new();
    };
    ground.retain(|inspection| hexagon::has_base(&inspection.artwork.original.measurements, drawn));
    if ground.len() < hexagon::MIN_AGREEING {
        return Vec::new();
    }

    let top = |grid: Grid| grid.top.map_or("", Top::name);
    let shape = |grid: Grid| {
        format!("{} px, with a {} top and sides of {} px", grid.tile, top(grid), grid.side)
    };
    let message = format!("the hexagon is {}; the grid's is {}", shape(drawn), shape(grid));
    let help = format!(
        "set `tile = {:?}`, `side = {}` and `top = \"{}\"` under `[grid]`, or set `base = \"free\"` if it is not ground",
        <[i32; 2]>::from(drawn.tile),
        drawn.side,
        top(drawn)
    );
    let report = |inspection: &Inspection| {
        Diagnostic::new(Rule::BaseMissing, message.clone(), help.clone())
            .about(inspection, &inspection.artwork.original)
    };
    ground.into_iter().map(report).collect()
}

/// Says what was found instead of a whole base, and what to do. `None` if the base is whole.
pub fn describe(rule: Rule, analysis: &BaseAnalysis) -> Option<Diagnostic> {
    let (wanted, cells) = (analysis.base.size(), analysis.base.footprint);
    let needs = format!("a {}×{} footprint needs one of {wanted} px", cells.x, cells.y);
    let redraw = "redraw it over `tilekiln template`";
    let free = Key::list(&prop_keys(analysis));
    let or_free = if analysis.is_terrain() {
        String::new()
    } else if analysis.likely_footprint.is_some() {
        format!(", or set {free} if it stands on that many cells without filling them")
    } else {
        format!(", or set {free} if it is a prop or a character")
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
        // Two lower edges were found, of other lengths. Each is measured in columns.
        BaseDetection::Other(edges) => {
            let (tile, width) = (analysis.base.grid.tile, edges.left + edges.right);
            let height = (width * tile.height + tile.width / 2) / tile.width;
            let message = if (width - wanted.width).abs() > 2 {
                format!("the base is {width}×{height} px; {needs}")
            } else {
                format!(
                    "the base is {width}×{height} px, but its edges are not those of a {}×{} footprint",
                    cells.x, cells.y
                )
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
    Some(Diagnostic::new(rule, message, help))
}

/// The settings keys that mark art as a prop, a character or a building that does not fill its lot:
/// `base = "free"`, with `footprint` if it seems to cover several cells, and `levels` if it hangs
/// below its base.
pub fn prop_keys(analysis: &BaseAnalysis) -> Vec<Key> {
    let mut keys = Vec::new();
    if let Some(Footprint { x, y }) = analysis.likely_footprint {
        keys.push(Key::Footprint([x, y]));
    }
    keys.push(Key::Base(BaseMode::Free));
    keys.extend(overhang(analysis).map(|overhang| levels_for(analysis, overhang)));
    keys
}

/// Finds another footprint with which the sprite would have a whole base. Each candidate is tested,
/// because the edges of a building that fills part of its ground may be whole cells long by chance.
pub fn footprint_found(analysis: &BaseAnalysis) -> Option<[i32; 2]> {
    if let BaseDetection::Other(edges) = analysis.detection
        && let Some(found) = footprint_of(edges, analysis.base.grid.tile.width)
        && !analysis.is_terrain()
        && with_footprint(analysis, found.into()).is_in_place()
    {
        return Some(found);
    }
    // Allow a base at another vertical offset, such as sunken water. It gets its own advice once
    // the footprint is set.
    let likely = analysis.likely_footprint?;
    let offset = with_footprint(analysis, likely).misplacement()?;
    (offset.x == 0 && offset.y.abs() < analysis.base.grid.half_row()).then_some(likely.into())
}

/// Whether the art looks like a sheet of tiles: its canvas is wider than its base and a whole
/// number of tiles wide, and its lowest row has tips that are over half a tile apart.
pub fn is_sheet(analysis: &BaseAnalysis) -> bool {
    let tile = analysis.base.grid.tile;
    let lowest = analysis.art.ink.bottom();
    let tips = Vec::from_iter(analysis.art.underside().filter(|point| point.y == lowest));
    let are_apart = |pair: &[CanvasPoint]| pair[1].x - pair[0].x > tile.width / 2;
    let width = analysis.base.canvas.width;
    width > analysis.base.size().width && width % tile.width == 0 && tips.windows(2).any(are_apart)
}

/// Analyses the same art as if it had this footprint.
fn with_footprint<'a>(analysis: &BaseAnalysis<'a>, footprint: Footprint) -> BaseAnalysis<'a> {
    let settings = BaseSettings { footprint, ..analysis.settings.clone() };
    analysis.against(Base::on(analysis.base.grid, analysis.base.canvas, &settings))
}

/// The footprint that these edges fit, if they are about whole cells long. An edge of one cell
/// spans half a tile's width in columns.
fn footprint_of(edges: Edges, tile_width: i32) -> Option<[i32; 2]> {
    let cells = |length: i32| {
        let count = (2 * length + tile_width / 2) / tile_width;
        let is_whole = (2 * length - count * tile_width).abs() <= 4 + tile_width / 16;
        (is_whole && (1..=MAX_FOOTPRINT).contains(&count)).then_some(count)
    };
    Some([cells(edges.left)?, cells(edges.right)?])
}
