//! The keys that say where a sprite stands: `anchor`, `footprint`, `side` and `box`, and the
//! `scale` that fits it to the grid.

use serde::Deserialize;
use tilekiln_runtime::manifest::WhenTurned;
use tilekiln_runtime::{CanvasPoint, Direction, Footprint, GroundBox, Position, Size};

use super::value::{Numbers, Within, Written};

/// The longest side of a footprint, in cells.
pub const MAX_FOOTPRINT: i32 = 64;

/// The `anchor` key: a point in canvas pixels, or an `AnchorRule`.
pub type Anchor = Written<Numbers<2, -16384, 16384>, AnchorRule>;

/// The `footprint` key: a size in cells, or a rule that finds one for each sprite.
pub type FootprintKey = Written<Numbers<2, 1, MAX_FOOTPRINT>, FootprintRule>;

/// An anchor that is computed from the size of the canvas.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum AnchorRule {
    Centre,
    /// Horizontally centred, and this many pixels above the bottom of the canvas.
    AboveBottom(i32),
}

impl TryFrom<toml::Value> for AnchorRule {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let lift = value.as_table().filter(|table| table.len() == 1).and_then(|t| t.get("bottom"));
        match (value.as_str(), lift) {
            (Some("centre" | "center"), _) => Ok(Self::Centre),
            (Some("bottom"), _) => Ok(Self::AboveBottom(0)),
            (_, Some(lift)) => Within::<-16384, 16384>::deserialize(lift.clone())
                .map(|lift| Self::AboveBottom(lift.0))
                .map_err(|cause| cause.message().to_owned()),
            _ => Err(r#"an anchor is [x, y], "centre", "bottom" or { bottom = 4 }"#.into()),
        }
    }
}

impl Anchor {
    /// Returns the anchor's position on a canvas of this size.
    pub fn on(self, canvas: Size) -> CanvasPoint {
        let y = match self {
            Self::List(point) => return point.0.into(),
            Self::Other(AnchorRule::Centre) => canvas.height / 2,
            Self::Other(AnchorRule::AboveBottom(lift)) => canvas.height - lift,
        };
        CanvasPoint::new(canvas.width / 2, y)
    }

    pub fn is_rule(self) -> bool {
        matches!(self, Self::Other(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum FootprintRule {
    /// As many cells as the canvas is wide. It is square unless the art shows a whole base of
    /// another shape.
    Canvas,
    /// The cells that the name states, as in `inn_2x3`. One cell if it states none.
    Name,
}

/// Finds the last footprint in a name, such as the `2x3` of `houses/inn_2x3_old`. Larger numbers
/// than a footprint can have are taken for something else, such as a size in pixels.
pub fn footprint_in_name(name: &str) -> Option<Footprint> {
    let is_other = |c: char| !c.is_ascii_digit();
    let side = |digits: &str| digits.parse().ok().filter(|side| (1..=MAX_FOOTPRINT).contains(side));
    name.rmatch_indices(['x', 'X', '×']).find_map(|(at, cross)| {
        let x = name[..at].rsplit(is_other).next()?;
        let y = name[at + cross.len()..].split(is_other).next()?;
        Some(Footprint::new(side(x)?, side(y)?))
    })
}

/// The `scale` key.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct ScaleFactor(f64);

impl TryFrom<f64> for ScaleFactor {
    type Error = &'static str;

    fn try_from(factor: f64) -> Result<Self, Self::Error> {
        if !(1.0 / 64.0..=64.0).contains(&factor) {
            return Err("a scale is a factor from 1/64 to 64, such as 1.32, and not a percentage");
        }
        Ok(Self(factor))
    }
}

impl ScaleFactor {
    /// Returns the size that a canvas is scaled to, in whole pixels.
    pub fn of(self, canvas: Size) -> Size {
        <[i32; 2]>::from(canvas)
            .map(|side| ((f64::from(side) * self.0).round() as i32).max(1))
            .into()
    }
}

/// The `side` key: the side of its cell that a thin wall stands on. It is never diagonal.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Direction")]
pub struct Side(pub Direction);

impl TryFrom<Direction> for Side {
    type Error = &'static str;

    fn try_from(direction: Direction) -> Result<Self, Self::Error> {
        if direction.is_diagonal() {
            return Err("that is a corner: a side is `n`, `e`, `s` or `w`");
        }
        Ok(Self(direction))
    }
}

/// The `box` key: the ground that a sprite occupies. It is written in cells, and stored with
/// [`Position::UNIT`] units to a cell.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct BoxInCells(pub GroundBox);

impl TryFrom<Vec<f64>> for BoxInCells {
    type Error = String;

    fn try_from(cells: Vec<f64>) -> Result<Self, String> {
        let reach = f64::from(MAX_FOOTPRINT);
        let Ok(cells @ [x0, y0, x1, y1]) = <[f64; 4]>::try_from(cells) else {
            return Err("a box is four numbers: x0, y0, x1, y1".into());
        };
        if !cells.iter().all(|edge| (-reach..=reach).contains(edge)) {
            return Err(format!("a box is measured in cells, from -{reach} to {reach}"));
        }
        if x1 < x0 || y1 < y0 {
            return Err("this box ends before it starts: write x0, y0, x1, y1".into());
        }
        Ok(Self(cells.map(|edge| (edge * f64::from(Position::UNIT)).round() as i32).into()))
    }
}

/// The value of `when_turned`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Turning {
    /// Flip the art from left to right, in the views where that stands for the turn.
    Mirror,
    /// Draw the art as it is.
    Keep,
}

impl From<Turning> for WhenTurned {
    fn from(turning: Turning) -> Self {
        match turning {
            Turning::Mirror => Self::Mirror,
            Turning::Keep => Self::Keep,
        }
    }
}
