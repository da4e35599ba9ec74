//! The figure beside a finding in the report: a sprite overlaid with the bases (floor diamonds) and
//! anchors that the finding is about, or a map's cell that others hide from view.

use std::ptr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use tilekiln_atlas::render::encode_png;
use tilekiln_check::{BaseAnalysis, CheckContext, Checked, InspectedDrawing, Move, Role};
use tilekiln_core::diagnostic::Subject;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Finding, Rule};
use tilekiln_core::picture::{Picture, Raster};
use tilekiln_core::sightline::Sightline;
use tilekiln_core::store::Pixels;
use tilekiln_model::base::{Base, BaseDetection};
use tilekiln_model::catalog::Drawing;
use tilekiln_model::terrain::{Misfit, TileMask, Tileset};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Heights, Offset, Size};

/// Larger art is scaled down to at most this many pixels a side.
const MAX_IMAGE_SIDE: i32 = 320;
/// How many pixels the magnified view shows around both ends of a [`Slip`].
const SLIP_MARGIN: i32 = 8;
/// A slip of more pixels than this is easy to see, so it gets no magnified view.
const MAX_MAGNIFIED_SLIP: i32 = 24;

/// The data from which `pages/report/figure.js` draws a figure.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Figure {
    Art(Box<Art>),
    Sightline(Sightline),
}

/// A picture, and the marks to draw over it.
#[derive(Serialize)]
pub struct Art {
    canvas: Size,
    /// The art's pixels, or `None` if it is blank.
    image: Option<Image>,
    /// Where the base or the art should be.
    expected: Option<Mark>,
    /// Where the base or the art is.
    found: Option<Mark>,
    slip: Option<Slip>,
}

/// A PNG as a data URL, and the part of the canvas that it covers.
#[derive(Serialize)]
struct Image {
    rect: CanvasRect,
    url: String,
}

/// A diamond or a box to outline, and its anchor.
#[derive(Serialize)]
struct Mark {
    /// The corners, in order round the outline.
    tips: [CanvasPoint; 4],
    anchor: Option<CanvasPoint>,
    /// The mark's caption.
    legend: &'static str,
}

/// A misplaced point of the art: it is at `from`, and belongs at `to`.
#[derive(Serialize)]
struct Slip {
    from: CanvasPoint,
    to: CanvasPoint,
    /// Whether the art was once at `to`.
    has_moved: bool,
    /// The region to magnify, and an image of the pixels that are in it before or after the move.
    detail: Option<(CanvasRect, Image)>,
}

/// Returns the figure for the finding at `index` in the report, or `None` if it has no figure.
pub fn of(checked: &Checked, index: usize, pixels: &Pixels) -> Result<Option<Figure>> {
    let finding = &checked.report.findings[index];
    Ok(match (checked.drawings[index], checked.subjects[index].as_deref()) {
        (Some(drawing), _) if finding.rule == Rule::SlopeMismatch => {
            Some(Figure::Art(slope_art(drawing.drawing, checked.context, pixels)?.into()))
        }
        (Some(drawing), _) => Some(Figure::Art(marked_art(finding, drawing, pixels)?.into())),
        (None, Some(Subject::Picture(art))) => {
            Some(Figure::Art(Art::of(&*pixels.get(art)?).into()))
        }
        (None, Some(Subject::HiddenCell(sightline))) => Some(Figure::Sightline(sightline.clone())),
        (None, _) => None,
    })
}

/// Builds the figure for a finding about a drawing (a sprite's or terrain sheet's original picture,
/// or another version of it), with the marks that suit the finding's rule.
fn marked_art(finding: &Finding, subject: InspectedDrawing, pixels: &Pixels) -> Result<Art> {
    if let Some(flawed) = subject.tile {
        let (pair, flawed_bounds) = super::tile_pair::draw(flawed, pixels)?;
        let legend = "the tile, beside one that it should meet";
        return Ok(Art {
            found: Some(Mark { tips: corners(flawed_bounds), anchor: None, legend }),
            ..Art::of(&pair)
        });
    }
    if finding.rule == Rule::ArtMoved
        && let Some(moved) = move_of(finding, subject)
    {
        return moved_art(moved, pixels);
    }
    let picture = pixels.get(&subject.drawing.art)?;
    if finding.rule == Rule::TerrainSeam {
        return Ok(seam_art(&picture, subject));
    }
    let Some(analysis) = subject.base() else { return Ok(Art::of(&picture)) };
    // A terrain's base is measured on its fill tile (with terrain on every side), so that tile is
    // shown instead of the whole sheet.
    let fill = analysis.sheet.map(|sheet| sheet.fill(&picture));
    let shown = fill.as_ref().unwrap_or(&picture);
    let (expected, found) = (expected_mark(analysis, finding), found_mark(analysis));
    // The slip runs from the drawn base's bottom tip (`tips[1]`) to the expected one, or from the
    // anchor to the drawn base's centre.
    let ends = found.as_ref().and_then(|found| match finding.rule {
        Rule::BaseOffGrid | Rule::ThemeGeometry => Some((found.tips[1], expected.tips[1])),
        Rule::AnchorOffCentre => expected.anchor.zip(found.anchor),
        _ => None,
    });
    let slip = ends.filter(|(from, to)| from != to).map(|(from, to)| Slip::new(shown, from, to));
    Ok(Art { expected: Some(expected), found, slip, ..Art::of(shown) })
}

/// Builds the figure of the tile in which two quarters of a `sheet` leave a hole, with the hole marked.
fn seam_art(sheet: &Picture, subject: InspectedDrawing) -> Art {
    let seam = subject.inspection.and_then(|inspection| {
        let (_, seam) =
            inspection.seams.iter().find(|(drawing, _)| ptr::eq(*drawing, subject.drawing))?;
        let Role::Sheet(_, layout) = inspection.role else { return None };
        Some((seam, TileMask::all().nth(seam.tile)?, Tileset::new(layout, sheet, |_, art| art)))
    });
    let Some((seam, tile, tileset)) = seam else { return Art::of(sheet) };
    let legend = "the hole, in a tile that is made from the sheet";
    Art {
        found: Some(Mark { tips: corners(seam.hole.grown(1)), anchor: None, legend }),
        ..Art::of(&tileset.tile(tile))
    }
}

/// Builds the figure of a slope, with the surface that the settings say and the one that is drawn.
fn slope_art(drawing: &Drawing, context: &CheckContext, pixels: &Pixels) -> Result<Art> {
    let art = Art::of(&*pixels.get(&drawing.art)?);
    let wrong = context.wrong_slopes.iter().find(|wrong| ptr::eq(wrong.drawing, drawing));
    let (Some(wrong), Some(grid)) = (wrong, context.settings.grid) else { return Ok(art) };
    let anchor = context.catalog.sprites[wrong.sprite].anchoring(Some(grid)).anchor;
    let mark = |slope: Heights, rise: i32, legend| {
        let mut tips = [anchor; 4];
        for ((tip, corner), height) in tips.iter_mut().zip(grid.outline()).zip(slope.corners()) {
            *tip = *tip + corner + Offset::new(0, -rise * i32::from(height));
        }
        Mark { tips, anchor: None, legend }
    };
    let drawn = match wrong.misfit {
        Misfit::Corners(slope) => Some((slope, grid.block_px)),
        Misfit::Rise(rise) => Some((wrong.raised, rise)),
        Misfit::Shape | Misfit::FlatTileLifted(_) => None,
        Misfit::Crosswise(_) | Misfit::SlopingCliff => return Ok(art),
    };
    Ok(Art {
        expected: Some(mark(wrong.raised, grid.block_px, "the slope that is listed")),
        found: drawn.map(|(slope, rise)| mark(slope, rise, "the slope as drawn")),
        ..art
    })
}

/// Looks up the movement that an [`Rule::ArtMoved`] finding reports.
fn move_of<'a>(finding: &Finding, subject: InspectedDrawing<'a>) -> Option<Move<'a>> {
    let matches_finding = |moved: &Move| {
        ptr::eq(moved.picture.drawing, subject.drawing) && Some(moved.offset) == finding.offset
    };
    subject.inspection?.moves().find(matches_finding)
}

/// Builds a figure that shows the art's bounding box where `tilekiln accept` recorded it and where
/// it is now.
fn moved_art(Move { picture, offset, .. }: Move, pixels: &Pixels) -> Result<Art> {
    let (shown, ink) = (pixels.get(&picture.source())?, picture.art.ink);
    let accepted = Mark {
        tips: corners(CanvasRect::new(ink.origin - offset, ink.size)),
        anchor: Some(picture.anchor),
        legend: "where the art was accepted, + the anchor",
    };
    // The slip starts under the lowest opaque pixel, the nearest to the anchor among equals.
    let foot =
        picture.art.underside().max_by_key(|point| (point.y, -(point.x - picture.anchor.x).abs()));
    let foot = foot.unwrap_or(ink.origin);
    Ok(Art {
        expected: Some(accepted),
        found: Some(Mark { tips: corners(ink), anchor: None, legend: "where it is" }),
        slip: Some(Slip { has_moved: true, ..Slip::new(&shown, foot, foot - offset) }),
        ..Art::of(&shown)
    })
}

impl Art {
    /// Returns a figure of the picture with no marks.
    fn of(picture: &Picture) -> Self {
        let image = (!picture.ink().bounds().is_empty()).then(|| Image::of(picture.ink()));
        Self { canvas: picture.canvas(), image, expected: None, found: None, slip: None }
    }
}

impl Image {
    /// Encodes the pixels, scaled down by a whole factor if they exceed [`MAX_IMAGE_SIDE`].
    fn of(pixels: &Raster<Canvas>) -> Self {
        let CanvasRect { origin, size } = pixels.bounds();
        let step = (size.width.max(size.height) - 1) / MAX_IMAGE_SIDE + 1;
        let scaled = Size::new((size.width - 1) / step + 1, (size.height - 1) / step + 1);
        let sampled = Raster::from_fn(CanvasRect::of_size(scaled), |point| {
            pixels.get(origin + Offset::new(point.x * step + step / 2, point.y * step + step / 2))
        });
        Self {
            rect: CanvasRect::new(origin, Size::new(scaled.width * step, scaled.height * step)),
            url: data_url(&sampled),
        }
    }
}

/// Encodes pixels as a PNG in a URL.
pub fn data_url(pixels: &Raster<Canvas>) -> String {
    format!("data:image/png;base64,{}", STANDARD.encode(encode_png(pixels)))
}

impl Slip {
    fn new(picture: &Picture, from: CanvasPoint, to: CanvasPoint) -> Self {
        let length = (to.x - from.x).abs().max((to.y - from.y).abs());
        let detail = (length <= MAX_MAGNIFIED_SLIP).then(|| {
            let [start, end] =
                [from, to].map(|point| CanvasRect::new(point, Size::new(0, 0)).grown(SLIP_MARGIN));
            let view = start.union(end);
            (view, Image::of(&picture.ink().reframed(view.grown(length))))
        });
        Self { from, to, has_moved: false, detail }
    }
}

fn corners(rect: CanvasRect) -> [CanvasPoint; 4] {
    let (left, top, right, bottom) = (rect.origin.x, rect.origin.y, rect.right(), rect.bottom());
    [[left, top], [left, bottom], [right, bottom], [right, top]].map(CanvasPoint::from)
}

/// Returns the mark that shows where the base belongs.
fn expected_mark(analysis: &BaseAnalysis, finding: &Finding) -> Mark {
    // A theme's replacement art belongs where the original is, and sunken ground belongs at the
    // nearest vertical offset that the `levels` setting allows.
    let shift = match analysis.detection {
        BaseDetection::Whole(found) if finding.rule == Rule::ThemeGeometry => {
            found - finding.offset.unwrap_or(found)
        }
        BaseDetection::Whole(found) => found - analysis.misplacement().unwrap_or(found),
        _ => Offset::ZERO,
    };
    Mark {
        tips: tips(analysis.base, shift, analysis.base.edges()),
        anchor: Some(analysis.anchoring.anchor),
        legend: "where the base belongs, + the anchor",
    }
}

/// Returns the mark that shows the base as it is drawn, or `None` if no base was detected.
fn found_mark(analysis: &BaseAnalysis) -> Option<Mark> {
    let (shift, edges) = match analysis.detection {
        BaseDetection::Whole(offset) | BaseDetection::Cropped(offset) => {
            (offset, analysis.base.edges())
        }
        BaseDetection::Other(edges) => (edges.offset, [edges.left, edges.right]),
        BaseDetection::Nothing => return None,
    };
    Some(Mark {
        tips: tips(analysis.base, shift, edges),
        anchor: analysis.anchor_found(),
        legend: "the base as drawn, × its centre",
    })
}

/// Returns the corners of the diamond whose bottom tip is `shift` from the base's, and whose lower
/// edges are `left` and `right` pixels wide.
fn tips(base: Base, shift: Offset, [left, right]: [i32; 2]) -> [CanvasPoint; 4] {
    let rise = |run: i32| run * base.grid.tile.height / base.grid.tile.width;
    let (to_left, to_right) = (Offset::new(-left, -rise(left)), Offset::new(right, -rise(right)));
    let bottom = base.tip() + shift;
    [bottom + to_left, bottom, bottom + to_right, bottom + to_left + to_right]
}
