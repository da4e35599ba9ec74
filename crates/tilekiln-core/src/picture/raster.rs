//! `Raster`, a rectangle of pixels with a position.

use std::ops::Range;

use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{Offset, Point, Rect};

use super::colour::{CLEAR, Rgba, is_visible, over};

/// A rectangle of pixels in the coordinate space `S`. Everything outside its bounds reads as
/// transparent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Raster<S> {
    bounds: Rect<S>,
    pixels: Vec<Rgba>,
}

impl<S: Copy> Raster<S> {
    pub fn new(bounds: Rect<S>, pixels: Vec<Rgba>) -> Self {
        assert_eq!(pixels.len(), bounds.size.area());
        Self { bounds, pixels }
    }

    /// Creates a fully transparent raster.
    pub fn clear(bounds: Rect<S>) -> Self {
        Self::new(bounds, vec![CLEAR; bounds.size.area()])
    }

    pub fn from_fn(bounds: Rect<S>, mut pixel: impl FnMut(Point<S>) -> Rgba) -> Self {
        let mut raster = Self::clear(bounds);
        raster.for_each_mut(|point, slot| *slot = pixel(point));
        raster
    }

    /// Crops `pixels`, which fill `bounds`, to the bounding box of the visible ones. Invisible
    /// pixels inside that box become `CLEAR`.
    pub fn visible_part(bounds: Rect<S>, pixels: &[Rgba]) -> Self {
        let rows = || pixels.chunks_exact(bounds.size.width.max(1) as usize).zip(bounds.rows());
        let visible_run = |(row, y): (&[Rgba], i32)| {
            let first = row.iter().position(|&pixel| is_visible(pixel))? as i32;
            let last = row.iter().rposition(|&pixel| is_visible(pixel))? as i32;
            Some(Rect::from_edges(bounds.origin.x + first, y, bounds.origin.x + last + 1, y + 1))
        };
        let nothing = Rect::from_edges(0, 0, 0, 0);
        let visible = rows().filter_map(visible_run).fold(nothing, Rect::union);

        let mut kept = Vec::with_capacity(visible.size.area());
        for (row, _) in rows().filter(|(_, y)| visible.rows().contains(y)) {
            let run = &row[indices_in_row(visible.columns(), bounds.origin.x)];
            kept.extend(run.iter().map(|&pixel| if is_visible(pixel) { pixel } else { CLEAR }));
        }
        Self::new(visible, kept)
    }

    pub fn bounds(&self) -> Rect<S> {
        self.bounds
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub fn get(&self, point: Point<S>) -> Rgba {
        if self.bounds.contains(point) { self.pixels[self.index(point.x, point.y)] } else { CLEAR }
    }

    /// Sets the pixel at `point`, which must be within the bounds.
    pub fn set(&mut self, point: Point<S>, pixel: Rgba) {
        let index = self.index(point.x, point.y);
        self.pixels[index] = pixel;
    }

    pub fn row(&self, y: i32) -> &[Rgba] {
        self.run(self.bounds.columns(), y)
    }

    /// Returns the given columns of row `y`. The columns and the row must be within the bounds.
    pub fn run(&self, columns: Range<i32>, y: i32) -> &[Rgba] {
        &self.pixels[self.indices(columns, y)]
    }

    pub fn run_mut(&mut self, columns: Range<i32>, y: i32) -> &mut [Rgba] {
        let run = self.indices(columns, y);
        &mut self.pixels[run]
    }

    /// Returns all pixels, in row order.
    pub fn as_mut_slice(&mut self) -> &mut [Rgba] {
        &mut self.pixels
    }

    pub fn for_each_mut(&mut self, mut visit: impl FnMut(Point<S>, &mut Rgba)) {
        let rows = self.pixels.chunks_exact_mut(self.bounds.size.width.max(1) as usize);
        for (row, y) in rows.zip(self.bounds.rows()) {
            for (pixel, x) in row.iter_mut().zip(self.bounds.columns()) {
                visit(Point::new(x, y), pixel);
            }
        }
    }

    /// Returns a copy that is cropped to the bounding box of the visible pixels.
    pub fn trimmed(&self) -> Self {
        Self::visible_part(self.bounds, &self.pixels)
    }

    /// Returns a copy with new bounds, cropped or padded with transparent pixels. No pixel moves.
    pub fn reframed(&self, bounds: Rect<S>) -> Self {
        let mut reframed = Self::clear(bounds);
        reframed.paste(self, self.bounds.origin);
        reframed
    }

    /// Moves the raster so that its top left is at `origin`, which may be in another space.
    pub fn placed<T: Copy>(self, origin: Point<T>) -> Raster<T> {
        Raster::new(Rect::new(origin, self.bounds.size), self.pixels)
    }

    /// Returns a copy rotated 90° clockwise, with the same top left.
    pub fn turned(&self) -> Self {
        self.flipped(Flip { diagonal: true, horizontal: true, vertical: false })
    }

    /// Returns a flipped copy, with the same top left.
    pub fn flipped(&self, flip: Flip) -> Self {
        let origin = self.bounds.origin;
        let size = if flip.diagonal { self.bounds.size.turned() } else { self.bounds.size };
        Self::from_fn(Rect::new(origin, size), |point| {
            let Offset { x, y } = point - origin;
            let x = if flip.horizontal { size.width - 1 - x } else { x };
            let y = if flip.vertical { size.height - 1 - y } else { y };
            self.get(origin + if flip.diagonal { Offset::new(y, x) } else { Offset::new(x, y) })
        })
    }

    /// Replaces pixels with those of `source`, whose top left goes at `origin`.
    pub fn paste<T: Copy>(&mut self, source: &Raster<T>, origin: Point<S>) {
        self.combine(source, origin, <[Rgba]>::copy_from_slice);
    }

    /// Composites `source` on top, with its top left at `origin`.
    pub fn draw<T: Copy>(&mut self, source: &Raster<T>, origin: Point<S>) {
        self.combine(source, origin, |below, above| {
            for (below, &above) in below.iter_mut().zip(above) {
                *below = over(above, *below);
            }
        });
    }

    /// Puts the top left of `source` at `origin`, and calls `combine_runs` for each row of the
    /// overlap, with this raster's pixels and then those of `source`.
    pub fn combine<T: Copy>(
        &mut self,
        source: &Raster<T>,
        origin: Point<S>,
        combine_runs: impl Fn(&mut [Rgba], &[Rgba]),
    ) {
        let overlap = self.bounds.intersection(Rect::new(origin, source.bounds.size));
        for y in overlap.rows() {
            let source_row = source.row(source.bounds.origin.y + y - origin.y);
            let run = self.indices(overlap.columns(), y);
            combine_runs(
                &mut self.pixels[run],
                &source_row[indices_in_row(overlap.columns(), origin.x)],
            );
        }
    }

    fn indices(&self, columns: Range<i32>, y: i32) -> Range<usize> {
        self.index(columns.start, y)..self.index(columns.end, y)
    }

    fn index(&self, x: i32, y: i32) -> usize {
        let Rect { origin, size } = self.bounds;
        (y - origin.y) as usize * size.width as usize + (x - origin.x) as usize
    }
}

/// Converts `columns` to indices into a row that starts at column `first`.
fn indices_in_row(columns: Range<i32>, first: i32) -> Range<usize> {
    (columns.start - first) as usize..(columns.end - first) as usize
}
