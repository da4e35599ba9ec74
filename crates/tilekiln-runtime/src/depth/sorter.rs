//! Finds the draw order of any 3D boxes on the map, still or moving. A box is the room that a
//! sprite takes up. A still box is given once, and a mover is given anew in each frame. A cycle is
//! a ring of boxes that each cover the next on the screen.

use std::cmp::Ordering;

use super::Volume;
use super::graph::{Graph, Node};
use super::overlaps::{Contact, Overlaps};
use super::topological::TopologicalSort;
use crate::{Grid, ScreenRect};

/// A box, by its index in the list that it was given in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    /// One of the boxes given to [`Sorter::new`].
    Still(usize),
    /// One of the boxes given to [`Sorter::sort`].
    Mover(usize),
}

/// Orders boxes of any size so that each is drawn after all that it covers.
///
/// The still boxes are prepared once. A frame then costs a pass over them and some work around
/// each mover. It allocates nothing once the buffers have grown.
///
/// Boxes that intersect are ordered as if pulled apart the shortest way. Ties, as between two boxes
/// of no height in one plane, go by the order of [`Piece`]: still boxes are drawn before movers,
/// and each kind in the order of its list. So give a floor before its decals, and keep the movers
/// in the same order from frame to frame.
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
    /// All boxes, by their nodes in `graph`, whose edges say which box is behind which: first the
    /// still ones, and then this frame's movers.
    overlaps: Overlaps,
    /// The still boxes, in the order in which they are drawn when there are no movers.
    still: Vec<StillBox>,
    graph: Graph,
    sort: TopologicalSort,
}

#[derive(Clone, Copy, Debug)]
struct StillBox {
    node: u32,
    /// Whether it forms a cycle with other still boxes.
    in_cycle: bool,
}

impl Sorter {
    /// Prepares the boxes that never move.
    pub fn new(grid: Grid, still: impl IntoIterator<Item = Volume>) -> Self {
        let mut sorter = Self {
            overlaps: Overlaps::new(grid),
            still: Vec::new(),
            graph: Graph::default(),
            sort: TopologicalSort::default(),
        };
        sorter.add_boxes(still);
        sorter.graph.make_permanent();
        sorter.sort_still_boxes();
        sorter
    }

    /// Orders the still boxes together with this frame's movers.
    pub fn sort(&mut self, movers: impl IntoIterator<Item = Volume>) -> Order<'_> {
        let still_count = self.still.len();
        // These two calls drop the last frame's movers, and keep the still boxes.
        self.overlaps.truncate(still_count);
        self.graph.reset();
        self.add_boxes(movers);

        self.sort.reset(self.graph.node_count());
        for &StillBox { node, in_cycle } in &self.still {
            // A temporary edge is one that was added in this frame, and means that a mover is
            // behind this box. `place` first appends all that is behind a box, and skips a box that
            // is in the order already.
            if in_cycle || self.graph.has_temporary_edges(node as Node) {
                self.sort.place(node as Node, &self.graph);
            } else {
                // Only still boxes are behind this one, and they all came earlier in this loop.
                self.sort.place_without_search(node as Node);
            }
        }
        for mover in still_count..self.graph.node_count() {
            self.sort.place(mover, &self.graph);
        }
        Order { sort: &self.sort, still_count }
    }

    /// Adds each box to the graph, with an edge between it and every earlier box that it overlaps
    /// on the screen. The edge says which of the two is behind, and in a tie the earlier one is.
    fn add_boxes(&mut self, volumes: impl IntoIterator<Item = Volume>) {
        let Self { overlaps, graph, .. } = self;
        for volume in volumes {
            let node = graph.add_node();
            overlaps.insert(node, volume, ScreenRect::default(), node as u64);
            overlaps.neighbours(node).for_each(|earlier| {
                match overlaps.compare(earlier, node, Contact::Boxes) {
                    Some(Ordering::Less) => graph.add_edge(earlier, node),
                    Some(_) => graph.add_edge(node, earlier),
                    None => {}
                }
            });
        }
    }

    /// Fills `self.still`, while the graph has no movers yet.
    fn sort_still_boxes(&mut self) {
        // The topological sort visits the boxes far from the viewer first. A mover makes all that
        // is behind it be drawn before it, and in such an order few of those boxes have to be
        // brought earlier.
        let mut nodes = Vec::from_iter(0..self.graph.node_count());
        nodes.sort_by_key(|&node| {
            let corner = self.overlaps.volume(node).min();
            i64::from(corner.x) + i64::from(corner.y) + i64::from(corner.z)
        });
        self.sort.reset(nodes.len());
        for node in nodes {
            self.sort.place(node, &self.graph);
        }

        for &node in &self.sort.order {
            self.still.push(StillBox { node: node as u32, in_cycle: false });
        }
        for index in self.sort.cycles.iter().cloned().flatten() {
            self.still[index].in_cycle = true;
        }
    }
}

/// One frame's draw order.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    sort: &'a TopologicalSort,
    still_count: usize,
}

impl<'a> Order<'a> {
    /// Every box once, back to front.
    pub fn pieces(self) -> impl ExactSizeIterator<Item = Piece> + DoubleEndedIterator + 'a {
        self.sort.order.iter().map(move |&node| self.piece(node))
    }

    /// Each group of boxes that cover one another in a ring, so that no order is right for them.
    /// They are still drawn, in an order that depends on the group alone, and every other pair is
    /// right. Splitting the longest box into one box for each cell nearly always ends a cycle.
    pub fn cycles(self) -> impl ExactSizeIterator<Item = impl Iterator<Item = Piece>> + 'a {
        self.sort.cycles.iter().map(move |cycle| {
            self.sort.order[cycle.clone()].iter().map(move |&node| self.piece(node))
        })
    }

    fn piece(self, node: Node) -> Piece {
        if node < self.still_count {
            Piece::Still(node)
        } else {
            Piece::Mover(node - self.still_count)
        }
    }
}
