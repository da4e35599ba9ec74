//! Composes a hexagonal tile that was not drawn from twelve sectors of those that were. A sector
//! reaches from the centre to half of a side.

use std::array;

use tilekiln_core::picture::Picture;
use tilekiln_runtime::{Offset, Top};

use super::sides;
use crate::terrain::{Face, PieceId};

/// The piece that gives each sector, clockwise from the first half of the first side.
#[derive(Clone, Debug, Hash)]
pub struct Sectors([PieceId; 12]);

impl Sectors {
    /// Chooses among the `drawn` pieces, each with its mask. A piece must agree with `wanted` on the
    /// sector's own side, and it is the better the nearer the other sides are on which it does.
    pub fn choose(wanted: u8, top: Top, drawn: &[(u8, PieceId)]) -> Option<Self> {
        let bits = Vec::from_iter(sides(top).map(|(bit, _)| bit));
        let mut pieces = [PieceId(0); 12];
        for (sector, piece) in pieces.iter_mut().enumerate() {
            let nearest_first =
                if sector % 2 == 0 { [0, 5, 1, 4, 2, 3] } else { [0, 1, 5, 2, 4, 3] };
            let differences = |mask: u8| {
                nearest_first.map(|turns| (mask ^ wanted) & bits[(sector / 2 + turns) % 6] != 0)
            };
            let candidates = drawn.iter().map(|&(mask, piece)| (differences(mask), piece));
            *piece = candidates.filter(|(differences, _)| !differences[0]).min()?.1;
        }
        Some(Self(pieces))
    }

    /// `pictures` are indexed by [`PieceId`], and lie on the canvas of `face`.
    pub fn draw(&self, pictures: &[Picture], face: &Face) -> Picture {
        let corners = Vec::from_iter(face.grid.outline());
        // Each sector starts at a corner or at the middle of a side, both in half pixels.
        let starts: [[i32; 2]; 13] = array::from_fn(|sector| {
            let [a, b] = [sector / 2, sector.div_ceil(2)].map(|corner| corners[corner % 6]);
            [a.x + b.x, a.y + b.y]
        });
        Picture::from_fn(face.canvas, |pixel| {
            let Offset { x, y } = pixel - face.centre;
            let is_past = |[across, down]: [i32; 2]| across * (2 * y + 1) >= down * (2 * x + 1);
            let sector =
                starts.array_windows().position(|&[start, end]| is_past(start) && !is_past(end));
            pictures[self.0[sector.unwrap_or(0)].0].get(pixel)
        })
    }
}
