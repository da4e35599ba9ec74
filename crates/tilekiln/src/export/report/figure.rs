//! A sprite, zoomed, under the diamonds and anchors that a finding is about.

use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Offset, Size};

use crate::check::{Sighting, Survey};
use crate::export::encode_png;
use crate::export::markup::png_url;
use crate::load::Asset;
use crate::picture::Picture;
use crate::stance::Base;
use crate::{Finding, Rule};

/// The room for a figure, in CSS pixels.
const ROOM: i32 = 280;
/// Larger art would make the page slow to open, and is left out.
const MOST_PIXELS: usize = 1 << 23;

/// A diamond and its anchor.
struct Mark {
    /// The left, bottom, right and top tips.
    tips: [CanvasPoint; 4],
    anchor: Option<CanvasPoint>,
}

pub fn draw(finding: &Finding, asset: &Asset, grid: Option<Grid>) -> Option<String> {
    let drawing = asset.drawings().find(|drawing| drawing.source.file == finding.file);
    let picture = &drawing.unwrap_or(&asset.original).picture;
    let survey = Survey::new(&finding.file, picture, asset.settings(), grid);
    match survey.filter(|_| finding.rule != Rule::TerrainSeam) {
        Some(survey) => svg(&survey.picture, Some(expected(&survey, finding)), found(&survey)),
        None => svg(picture, None, None),
    }
}

fn expected(survey: &Survey, finding: &Finding) -> Mark {
    // A replacement belongs where its original is, and sunken ground on its nearest level.
    let shift = match survey.sighting {
        Sighting::Whole(found) if finding.rule == Rule::ThemeGeometry => {
            found - finding.offset.unwrap_or(found)
        }
        Sighting::Whole(found) => found - survey.misplacement().unwrap_or(found),
        _ => Offset::ZERO,
    };
    Mark { tips: tips(survey.base, shift, survey.base.edges()), anchor: Some(survey.stance.anchor) }
}

fn found(survey: &Survey) -> Option<Mark> {
    let (shift, edges) = match survey.sighting {
        Sighting::Whole(offset) | Sighting::Cropped(offset) => (offset, survey.base.edges()),
        Sighting::Other(edges) => (edges.offset, [edges.left, edges.right]),
        Sighting::Nothing => return None,
    };
    Some(Mark { tips: tips(survey.base, shift, edges), anchor: survey.anchor_found() })
}

/// The diamond whose bottom tip is `shift` from the base's, with lower edges this many pixels wide.
fn tips(base: Base, shift: Offset, [left, right]: [i32; 2]) -> [CanvasPoint; 4] {
    let rise = |run: i32| run * base.grid.tile.height / base.grid.tile.width;
    let (to_left, to_right) = (Offset::new(-left, -rise(left)), Offset::new(right, -rise(right)));
    let bottom = base.tip() + shift;
    [bottom + to_left, bottom, bottom + to_right, bottom + to_left + to_right]
}

fn svg(picture: &Picture, expected: Option<Mark>, found: Option<Mark>) -> Option<String> {
    let (canvas, ink) = (picture.canvas(), picture.ink());
    if ink.bounds().size.area() > MOST_PIXELS {
        return None;
    }
    let tips = expected.iter().chain(&found).flat_map(|mark| mark.tips);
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
    let mut caption = format!("Canvas: {canvas} px");
    let marks = [
        (expected, "expected", "◇ where the base belongs, + the anchor", [[1, 0], [0, 1]]),
        (found, "found", "◇ the base as drawn, × its centre", [[1, 1], [1, -1]]),
    ];
    for (mark, class, legend, arms) in marks {
        let Some(Mark { tips, anchor }) = mark else { continue };
        let mut path = format!("M{}Z", tips.map(|tip| format!("{},{}", tip.x, tip.y)).join(" "));
        for (at, arm) in anchor.into_iter().flat_map(|at| arms.map(|arm| (at, arm))) {
            let [x, y] = arm.map(|step| step * (longest / 32).max(1));
            path += &format!("M{},{}l{},{}", at.x - x, at.y - y, 2 * x, 2 * y);
        }
        shapes += &format!("<path class='{class}' d='{path}'/>");
        caption += &format!("<span class={class}>{legend}</span>");
    }
    let [x, y, width, height] = view.into();
    Some(format!(
        "<figure><svg role='img' aria-label='The sprite' viewBox='{x} {y} {width} {height}' \
         width='{}' height='{}'>{shapes}</svg><figcaption>{caption}</figcaption></figure>",
        zoomed(width),
        zoomed(height),
    ))
}
