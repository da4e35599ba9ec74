//! A sprite that is cut along straight lines, to draw a part of a slope or a cliff.

use super::FrontEdge;
use crate::{Drawn, Manifest, ScreenPoint, ScreenRect};

/// Each cut adds one corner at most, and no sprite is cut more than eight times.
const MAX_CORNERS: usize = 12;
/// Two halves of a sprite overlap by this many pixels, so that no crack opens between them.
pub(super) const OVERLAP: f32 = 1.0;

/// A convex part of a drawn sprite. The sprite's place is relative to the centre of its cell's
/// floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cutout {
    pub(super) drawn: Drawn,
    /// The first `count` are the part's corners, clockwise, in pixels from the sprite's anchor.
    corners: [[f32; 2]; MAX_CORNERS],
    count: usize,
    is_cut: bool,
}

impl Cutout {
    /// The whole of a sprite.
    pub fn new(drawn: Drawn, manifest: &Manifest) -> Self {
        let art = manifest.sprites[drawn.sprite].quad(ScreenPoint::new(0, 0)).destination;
        Self { is_cut: false, ..Self::of_rect(drawn, art) }
    }

    /// A rectangle of a sprite, which is given relative to the sprite's anchor.
    pub(super) fn of_rect(drawn: Drawn, rect: ScreenRect) -> Self {
        let [left, top, right, bottom] =
            [rect.origin.x, rect.origin.y, rect.right(), rect.bottom()].map(|edge| edge as f32);
        let mut corners = [[0.0; 2]; MAX_CORNERS];
        corners[..4].copy_from_slice(&[[left, top], [right, top], [right, bottom], [left, bottom]]);
        Self { drawn, corners, count: if rect.is_empty() { 0 } else { 4 }, is_cut: true }
    }

    /// The same part, this many pixels further down the screen.
    pub fn moved_down(mut self, pixels: f32) -> Self {
        self.drawn.anchor[1] += pixels;
        self
    }

    fn on_screen(&self) -> impl Iterator<Item = [f32; 2]> {
        self.corners[..self.count].iter().map(|&corner| self.drawn.to_screen(corner))
    }

    /// Keeps the side of a line on which `distance`, a linear function of a point of the screen, is
    /// not negative.
    pub(super) fn keep(self, distance: impl Fn([f32; 2]) -> f32) -> Self {
        let mut kept = Self { count: 0, ..self };
        for index in 0..self.count {
            let (from, to) = (self.corners[index], self.corners[(index + 1) % self.count]);
            let [at_from, at_to] = [from, to].map(|corner| distance(self.drawn.to_screen(corner)));
            if at_from >= 0.0 {
                kept.push(from);
            } else {
                kept.is_cut = true;
            }
            if at_from * at_to < 0.0 {
                let share = at_from / (at_from - at_to);
                kept.push([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share));
            }
        }
        kept
    }

    fn push(&mut self, corner: [f32; 2]) {
        if self.count < MAX_CORNERS {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    /// The parts that lie above a cell's left and right front edges. `None` is an edge that cuts
    /// nothing.
    pub fn above(self, [left, right]: [Option<FrontEdge>; 2]) -> impl Iterator<Item = Self> {
        let is_above = |point: [f32; 2]| {
            let edge = if point[0] <= 0.0 { left } else { right };
            edge.is_none_or(|edge| edge.clearance(point) >= 0.0)
        };
        let half = |edge: Option<FrontEdge>, side: f32, overlap: f32| {
            let half = self.keep(|[x, _]| side * x + overlap);
            edge.map_or(half, |edge| half.keep(|point| edge.clearance(point)))
        };
        let is_left = self.on_screen().all(|[x, _]| x <= OVERLAP);
        let is_right = self.on_screen().all(|[x, _]| x >= 0.0);
        let parts = if (is_left || is_right) && self.on_screen().all(is_above) {
            [Some(self), None]
        } else {
            [
                (!is_right).then(|| half(left, -1.0, OVERLAP)),
                (!is_left).then(|| half(right, 1.0, 0.0)),
            ]
        };
        parts.into_iter().flatten()
    }

    /// The sprites that draw the part. Each has four corners, on whole pixels of the sprite.
    pub fn sprites(self) -> impl Iterator<Item = Drawn> {
        let last = self.count.saturating_sub(1);
        (1..last).step_by(2).map(move |second| {
            let corners = [0, second, second + 1, last.min(second + 2)];
            let outline =
                corners.map(|index| self.corners[index].map(|pixels| pixels.round() as i16));
            Drawn { outline: self.is_cut.then_some(outline), ..self.drawn }
        })
    }
}
