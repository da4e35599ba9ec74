//! Points and rectangles in pixels, each tagged with the space that it is measured in.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Add, Neg, Range, Sub};

use serde::{Deserialize, Serialize};

use crate::pair::pair;

/// The spaces that pixels are measured in. They tag [`Point`] and [`Rect`].
pub mod space {
    /// The whole map as it is drawn, before any camera scrolls or zooms it. The origin is the
    /// centre of cell (0, 0).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Screen;

    /// One sprite's canvas: its image before transparent margins are trimmed off. The origin is its
    /// top left.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Canvas;

    /// One atlas page. The origin is its top left.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Page;
}

/// A point on the map as it is drawn, in pixels from the centre of cell (0, 0).
pub type ScreenPoint = Point<space::Screen>;
/// A rectangle on the map as it is drawn, in pixels from the centre of cell (0, 0).
pub type ScreenRect = Rect<space::Screen>;
/// A point on a sprite's untrimmed canvas.
pub type CanvasPoint = Point<space::Canvas>;
/// A rectangle on a sprite's untrimmed canvas.
pub type CanvasRect = Rect<space::Canvas>;
/// A point on an atlas page.
pub type PagePoint = Point<space::Page>;
/// A rectangle on an atlas page.
pub type PageRect = Rect<space::Page>;

pair! {
    /// A movement in pixels, in any space.
    Offset {
        /// The number of pixels to the right.
        x,
        /// The number of pixels down.
        y,
    }
}

impl Offset {
    /// No movement.
    pub const ZERO: Self = Self::new(0, 0);
}

impl Add for Offset {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Offset {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Offset {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

pair! {
    /// An extent in pixels.
    Size {
        /// The number of columns.
        width,
        /// The number of rows.
        height,
    }
}

impl Size {
    /// The number of pixels, which is 0 if a side is not positive.
    pub const fn area(self) -> usize {
        if self.width <= 0 || self.height <= 0 {
            return 0;
        }
        self.width as usize * self.height as usize
    }

    /// The size after a quarter turn.
    pub const fn turned(self) -> Self {
        Self::new(self.height, self.width)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// A point where four pixels meet, in the space `S`. It also names the pixel below and right of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]", bound = "S: Copy")]
pub struct Point<S> {
    /// The distance to the right of the origin.
    pub x: i32,
    /// The distance below the origin.
    pub y: i32,
    space: PhantomData<S>,
}

impl<S> Point<S> {
    /// Creates a point from its coordinates.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y, space: PhantomData }
    }
}

impl<S> fmt::Debug for Point<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

impl<S> From<[i32; 2]> for Point<S> {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl<S> From<Point<S>> for [i32; 2] {
    fn from(point: Point<S>) -> Self {
        [point.x, point.y]
    }
}

impl<S> Add<Offset> for Point<S> {
    type Output = Self;
    fn add(self, offset: Offset) -> Self {
        Self::new(self.x + offset.x, self.y + offset.y)
    }
}

impl<S> Sub<Offset> for Point<S> {
    type Output = Self;
    fn sub(self, offset: Offset) -> Self {
        Self::new(self.x - offset.x, self.y - offset.y)
    }
}

impl<S> Sub for Point<S> {
    type Output = Offset;
    fn sub(self, other: Self) -> Offset {
        Offset::new(self.x - other.x, self.y - other.y)
    }
}

/// A rectangle of pixels in the space `S`, stored as `[x, y, width, height]`.
///
/// ```
/// use tilekiln_runtime::{ScreenPoint, ScreenRect, Size};
///
/// let view = ScreenRect::from_edges(-160, 0, 160, 180);
/// assert_eq!(view.size, Size::new(320, 180));
/// assert!(view.contains(ScreenPoint::new(-160, 0)));
/// assert!(!view.contains(ScreenPoint::new(160, 0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]", bound = "S: Copy")]
pub struct Rect<S> {
    /// The top left corner.
    pub origin: Point<S>,
    /// The width and the height.
    pub size: Size,
}

impl<S: Copy> Rect<S> {
    /// Creates a rectangle from its top left corner and its size.
    pub const fn new(origin: Point<S>, size: Size) -> Self {
        Self { origin, size }
    }

    /// Creates a rectangle with its top left corner at the origin.
    pub const fn of_size(size: Size) -> Self {
        Self::new(Point::new(0, 0), size)
    }

    /// Creates a rectangle from its edges. The column `right` and the row `bottom` lie outside it.
    pub const fn from_edges(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self::new(Point::new(left, top), Size::new(right - left, bottom - top))
    }

    /// The x of each column of the rectangle.
    pub const fn columns(self) -> Range<i32> {
        self.origin.x..self.right()
    }

    /// The y of each row of the rectangle.
    pub const fn rows(self) -> Range<i32> {
        self.origin.y..self.bottom()
    }

    /// The x of the first column to the right of the rectangle.
    pub const fn right(self) -> i32 {
        self.origin.x + self.size.width
    }

    /// The y of the first row below the rectangle.
    pub const fn bottom(self) -> i32 {
        self.origin.y + self.size.height
    }

    /// Whether the rectangle holds no pixel.
    pub const fn is_empty(self) -> bool {
        self.size.area() == 0
    }

    /// Whether the rectangle holds this pixel.
    pub fn contains(self, pixel: Point<S>) -> bool {
        self.columns().contains(&pixel.x) && self.rows().contains(&pixel.y)
    }

    /// The rectangle's pixels, row by row.
    pub fn pixels(self) -> impl Iterator<Item = Point<S>> {
        self.rows().flat_map(move |y| self.columns().map(move |x| Point::new(x, y)))
    }

    /// The smallest rectangle that holds the pixels of both.
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::from_edges(
                self.origin.x.min(other.origin.x),
                self.origin.y.min(other.origin.y),
                self.right().max(other.right()),
                self.bottom().max(other.bottom()),
            ),
        }
    }

    /// The rectangle of the pixels that both hold. It is empty if they do not overlap.
    pub fn intersection(self, other: Self) -> Self {
        let shared = Self::from_edges(
            self.origin.x.max(other.origin.x),
            self.origin.y.max(other.origin.y),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        if shared.is_empty() { Self::of_size(Size::default()) } else { shared }
    }

    /// Whether the two share a pixel.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        // `&` is faster here than `&&`, whose branches could not be predicted.
        (self.origin.x.max(other.origin.x) < self.right().min(other.right()))
            & (self.origin.y.max(other.origin.y) < self.bottom().min(other.bottom()))
    }

    /// The rectangle with `margin` more pixels on every side.
    pub const fn grown(self, margin: i32) -> Self {
        let Point { x, y, .. } = self.origin;
        Self::from_edges(x - margin, y - margin, self.right() + margin, self.bottom() + margin)
    }
}

impl<S: Copy> From<[i32; 4]> for Rect<S> {
    fn from([x, y, width, height]: [i32; 4]) -> Self {
        Self::new(Point::new(x, y), Size::new(width, height))
    }
}

impl<S> From<Rect<S>> for [i32; 4] {
    fn from(rect: Rect<S>) -> Self {
        [rect.origin.x, rect.origin.y, rect.size.width, rect.size.height]
    }
}
