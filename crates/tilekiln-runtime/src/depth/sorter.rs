//! The general sorter: any boxes, still or moving.

use super::Volume;
use super::buckets::Buckets;
use super::graph::{Graph, Node};
use super::silhouette::{self, Silhouette};
use super::walk::Walk;
use crate::Grid;

/// A box, by its place in the list that it was given in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    /// One of those given to [`Sorter::new`].
    Still(usize),
    /// One of those given to [`Sorter::sort`].
    Mover(usize),
}

/// Orders boxes of any size so that each is drawn after all that it covers.
///
/// The still boxes are prepared once. A frame then costs a pass over them and some work around
/// each mover, and allocates only if it is busier than every frame before it.
///
/// Boxes that intersect are ordered as if pulled apart the shortest way. Ties, as between two flat
/// boxes in one plane, go by [`Piece`]: so give a floor before its decals, and keep the movers in
/// the same order from frame to frame.
///
/// ```
/// use tilekiln_runtime::depth::{Piece, Sorter, Volume};
/// use tilekiln_runtime::{Cell, Grid, Position, Size};
///
/// let wall = Volume::standing(Cell::new(2, 2).into(), Position::UNIT, 2 * Position::UNIT);
/// let mut sorter = Sorter::new(Grid::isometric(Size::new(32, 16)), [wall]);
///
/// let hero = Volume::standing(Position::new(300, 500, 0), 96, 400);
/// assert!(sorter.sort([hero]).pieces().eq([Piece::Mover(0), Piece::Still(0)]));
/// ```
#[derive(Clone, Debug)]
pub struct Sorter {
    grid: Grid,
    volumes: Vec<Volume>,
    still: Buckets,
    movers: Buckets,
    /// The still boxes in their own right order.
    prepared: Vec<Prepared>,
    graph: Graph,
    walk: Walk,
}

#[derive(Clone, Copy, Debug)]
struct Prepared {
    node: u32,
    in_cycle: bool,
}

impl Sorter {
    /// Prepares the boxes that never move.
    pub fn new(grid: Grid, still: impl IntoIterator<Item = Volume>) -> Self {
        let mut sorter = Self {
            grid,
            volumes: Vec::from_iter(still),
            still: Buckets::new(grid),
            movers: Buckets::new(grid),
            prepared: Vec::new(),
            graph: Graph::default(),
            walk: Walk::default(),
        };
        sorter.link_from(0);
        sorter.graph.keep();
        std::mem::swap(&mut sorter.still, &mut sorter.movers);
        sorter.prepare();
        sorter
    }

    /// Orders the still boxes together with this frame's movers.
    pub fn sort(&mut self, movers: impl IntoIterator<Item = Volume>) -> Order<'_> {
        let still_count = self.prepared.len();
        self.volumes.truncate(still_count);
        self.volumes.extend(movers);
        self.link_from(still_count);

        self.walk.reset(self.volumes.len());
        for &Prepared { node, in_cycle } in &self.prepared {
            if in_cycle || self.graph.has_new_links(node as Node) {
                self.walk.place(node as Node, &self.graph);
            } else {
                self.walk.place_alone(node as Node);
            }
        }
        for mover in still_count..self.volumes.len() {
            self.walk.place(mover, &self.graph);
        }
        Order { walk: &self.walk, still_count }
    }

    /// Links each box from `first` on with every earlier one that it overlaps.
    fn link_from(&mut self, first: Node) {
        let Self { grid, volumes, still, movers, graph, .. } = self;
        let silhouettes = volumes[first..].iter().map(|&volume| Silhouette::new(*grid, volume));
        movers.fill(silhouettes.clone());
        graph.reset(volumes.len());
        for (node, silhouette) in (first..).zip(silhouettes) {
            let mut link = |earlier: Node| {
                if silhouette::compare(*grid, volumes[earlier], volumes[node]).is_le() {
                    graph.link(earlier, node);
                } else {
                    graph.link(node, earlier);
                }
            };
            still.each_overlapping(&silhouette, &mut link);
            movers.each_overlapping(&silhouette, |index| {
                if first + index < node {
                    link(first + index);
                }
            });
        }
    }

    /// Starts from far to near, so that a mover has few boxes to pull out of their turn.
    fn prepare(&mut self) {
        let mut nodes = Vec::from_iter(0..self.volumes.len());
        nodes.sort_by_key(|&node| {
            let corner = self.volumes[node].min();
            i64::from(corner.x) + i64::from(corner.y) + i64::from(corner.z)
        });
        self.walk.reset(nodes.len());
        nodes.into_iter().for_each(|node| self.walk.place(node, &self.graph));

        let prepared = |&node: &Node| Prepared { node: node as u32, in_cycle: false };
        self.prepared = self.walk.order.iter().map(prepared).collect();
        for at in self.walk.cycles.iter().cloned().flatten() {
            self.prepared[at].in_cycle = true;
        }
    }
}

/// One frame's draw order.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    walk: &'a Walk,
    still_count: usize,
}

impl<'a> Order<'a> {
    /// Every box once, back to front.
    pub fn pieces(self) -> impl ExactSizeIterator<Item = Piece> + DoubleEndedIterator + 'a {
        self.walk.order.iter().map(move |&node| self.piece(node))
    }

    /// Each group of boxes that cover one another in a ring, so that no order is right for them.
    /// They are still drawn, in an order that depends on the group alone, and every other pair is
    /// right. Cutting the longest box at cell borders nearly always ends a cycle.
    pub fn cycles(self) -> impl ExactSizeIterator<Item = impl Iterator<Item = Piece>> + 'a {
        self.walk.cycles.iter().map(move |cycle| {
            self.walk.order[cycle.clone()].iter().map(move |&node| self.piece(node))
        })
    }

    fn piece(self, node: Node) -> Piece {
        node.checked_sub(self.still_count).map_or(Piece::Still(node), Piece::Mover)
    }
}
