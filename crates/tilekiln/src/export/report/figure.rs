//! A sprite, zoomed, under the diamonds and anchors that a finding is about.

use std::ptr;

use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use crate::base::{Base, BaseDetection};
use crate::check::{BaseAnalysis, Move, Subject};
use crate::error::Result;
use crate::export::markup::png_url;
use crate::finding::{Finding, Rule};
use crate::picture::Picture;
use crate::render::encode_png;
use crate::store::Pixels;

/// The room for a figure, in CSS pixels.
const ROOM: i32 = 280;
/// Larger art would make the page slow to open, and is left out.
const MOST_PIXELS: usize = 1 << 23;

/// A diamond or a box, and its anchor.
struct Mark {
    /// Its corners, in order.
    tips: [CanvasPoint; 4],
    anchor: Option<CanvasPoint>,
    style: Style,
}

struct Style {
    class: &'static str,
    legend: &'static str,
    /// The two strokes that mark its anchor.
    arms: [[i32; 2]; 2],
}

const EXPECTED: Style = Style {
    class: "expected",
    legend: "◇ where the base belongs, + the anchor",
    arms: [[1, 0], [0, 1]],
};
const FOUND: Style =
    Style {
        class: "found", legend: "◇ the base as drawn, × its centre", arms: [[1, 1], [1, -1]]
    };

/// `None` for art that is too large for a figure.
pub fn pixel_count(subject: Subject) -> Option<usize> {
    Some(subject.drawing.measurements.ink.size.area()).filter(|&count| count <= MOST_PIXELS)
}

pub fn draw(finding: &Finding, subject: Subject, pixels: &Pixels) -> Result<String> {
    if let Some(flawed) = subject.tile {
        let (pair, own) = super::tile_pair::draw(flawed, pixels)?;
        let tips = corners(own);
        let legend = "□ the tile, beside one that it should meet";
        return Ok(svg(
            &pair,
            "",
            [Some(Mark { tips, anchor: None, style: Style { legend, ..FOUND } }), None],
        ));
    }
    if finding.rule == Rule::ArtMoved
        && let Some(moved) = move_of(finding, subject)
    {
        return draw_move(moved, pixels);
    }
    let picture = pixels.get(&subject.drawing.art)?;
    let caption = |picture: &Picture| format!("Canvas: {} px", picture.canvas());
    let Some(analysis) = subject.base().filter(|_| finding.rule != Rule::TerrainSeam) else {
        return Ok(svg(&picture, &caption(&picture), [None, None]));
    };
    let fill = analysis.sheet.map(|sheet| sheet.fill(&picture));
    let shown = fill.as_ref().unwrap_or(&picture);
    Ok(svg(shown, &caption(shown), [Some(expected(analysis, finding)), found(analysis)]))
}

fn move_of<'a>(finding: &Finding, subject: Subject<'a>) -> Option<Move<'a>> {
    let is_meant = |moved: &Move| {
        ptr::eq(moved.picture.drawing, subject.drawing) && Some(moved.offset) == finding.offset
    };
    subject.inspection?.moves().find(is_meant)
}

fn draw_move(Move { picture, offset, .. }: Move, pixels: &Pixels) -> Result<String> {
    let ink = picture.art.ink;
    let accepted = Mark {
        tips: corners(CanvasRect::new(ink.origin - offset, ink.size)),
        anchor: Some(picture.anchor),
        style: Style { legend: "□ where the art was accepted, + the anchor", ..EXPECTED },
    };
    let now = Mark {
        tips: corners(ink),
        anchor: None,
        style: Style { legend: "□ where it is", ..FOUND },
    };
    Ok(svg(
        &*pixels.get(&picture.source())?,
        &format!("Canvas: {} px", picture.art.canvas),
        [Some(accepted), Some(now)],
    ))
}

fn corners(rect: CanvasRect) -> [CanvasPoint; 4] {
    let (left, top, right, bottom) = (rect.origin.x, rect.origin.y, rect.right(), rect.bottom());
    [[left, top], [left, bottom], [right, bottom], [right, top]].map(CanvasPoint::from)
}

fn expected(analysis: &BaseAnalysis, finding: &Finding) -> Mark {
    // A replacement belongs where its original is, and sunken ground on its nearest level.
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
        style: EXPECTED,
    }
}

fn found(analysis: &BaseAnalysis) -> Option<Mark> {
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
        style: FOUND,
    })
}

/// The diamond whose bottom tip is `shift` from the base's, with lower edges this many pixels wide.
fn tips(base: Base, shift: Offset, [left, right]: [i32; 2]) -> [CanvasPoint; 4] {
    let rise = |run: i32| run * base.grid.tile.height / base.grid.tile.width;
    let (to_left, to_right) = (Offset::new(-left, -rise(left)), Offset::new(right, -rise(right)));
    let bottom = base.tip() + shift;
    [bottom + to_left, bottom, bottom + to_right, bottom + to_left + to_right]
}

fn svg(picture: &Picture, caption: &str, marks: [Option<Mark>; 2]) -> String {
    let (canvas, ink) = (picture.canvas(), picture.ink());
    let tips = marks.iter().flatten().flat_map(|mark| mark.tips);
    let dots = tips.map(|tip| CanvasRect::new(tip, Size::new(1, 1)));
    let view = dots.fold(CanvasRect::of_size(canvas), CanvasRect::union).grown(2);
    // A strip of tiles may take the whole width of its card.
    let is_strip = view.size.width > 3 * view.size.height;
    let longest = view.size.height.max(view.size.width / if is_strip { 2 } else { 1 });
    // Whole zooms keep pixels even.
    let zoomed =
        |side: i32| if longest > ROOM { side * ROOM / longest } else { ROOM / longest * side };

    let mut shapes = format!("<rect width='{}' height='{}'/>", canvas.width, canvas.height);
    if !ink.bounds().is_empty() {
        let [x, y, width, height] = ink.bounds().into();
        let url = png_url(&encode_png(ink));
        shapes +=
            &format!("<image x='{x}' y='{y}' width='{width}' height='{height}' href='{url}'/>");
    }
    let mut caption = caption.to_owned();
    for Mark { tips, anchor, style: Style { class, legend, arms } } in marks.into_iter().flatten() {
        let mut path = format!("M{}Z", tips.map(|tip| format!("{},{}", tip.x, tip.y)).join(" "));
        for (at, arm) in anchor.into_iter().flat_map(|at| arms.map(|arm| (at, arm))) {
            let [x, y] = arm.map(|step| step * (longest / 32).max(1));
            path += &format!("M{},{}l{},{}", at.x - x, at.y - y, 2 * x, 2 * y);
        }
        shapes += &format!("<path class='{class}' d='{path}'/>");
        caption += &format!("<span class={class}>{legend}</span>");
    }
    let [x, y, width, height] = view.into();
    format!(
        "<figure><svg role='img' aria-label='The sprite' viewBox='{x} {y} {width} {height}' \
         width='{}' height='{}'>{shapes}</svg><figcaption>{caption}</figcaption></figure>",
        zoomed(width),
        zoomed(height),
    )
}
