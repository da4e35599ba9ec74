//! A topological sort that survives cycles. It is Tarjan's search for strongly connected
//! components, with an explicit stack, so that a long chain of boxes can't overflow the call stack.
//!
//! Each node is the 3D box of a sprite, and its edges lead to the boxes that are drawn before it.
//! Those are behind it. To place a node is to append it to the draw order. A cycle here is a whole
//! component of more than one node, for which no order is right.

use std::cmp::Reverse;
use std::ops::Range;

use super::graph::{Cursor, Graph, Node};

/// The mark of a node that the search has not reached.
const UNSEEN: u32 = u32::MAX;
/// The mark of a node that is in the order. It exceeds every index, so it never lowers a low-link.
const PLACED: u32 = u32::MAX - 1;

/// The draw order so far, and the memory that the search uses again in each frame.
#[derive(Clone, Debug, Default)]
pub(super) struct TopologicalSort {
    /// The nodes that have been placed, from back to front.
    pub order: Vec<Node>,
    /// The ranges of `order` that are cycles.
    pub cycles: Vec<Range<usize>>,
    /// For each node: `UNSEEN`, `PLACED`, or its index in `waiting`.
    marks: Vec<u32>,
    /// Tarjan's stack: the nodes that have been reached, but whose component is not complete yet.
    waiting: Vec<Node>,
    /// The visits that are suspended while the search is deeper in the graph.
    path: Vec<Visit>,
    /// For each node of the cycle that is being ordered, how many nodes of that cycle are in front
    /// of it and have yet to be ordered.
    front_counts: Vec<u32>,
}

/// The state of the search at one node.
#[derive(Clone, Copy, Debug)]
struct Visit {
    /// The node's index in `waiting`.
    mark: u32,
    /// The node's low-link: the least mark that can be reached from it.
    low: u32,
    /// The next of the node's edges to follow.
    cursor: Cursor,
}

impl TopologicalSort {
    /// Starts an empty order for a graph of this many nodes.
    pub fn reset(&mut self, nodes: usize) {
        self.order.clear();
        self.cycles.clear();
        self.marks.clear();
        self.marks.resize(nodes, UNSEEN);
    }

    /// Appends a node to the order, unless it is there already. The caller must know that
    /// everything behind the node has been placed.
    pub fn place_without_search(&mut self, node: Node) {
        if std::mem::replace(&mut self.marks[node], PLACED) == UNSEEN {
            self.order.push(node);
        }
    }

    /// Places everything behind the node, and then the node.
    pub fn place(&mut self, node: Node, graph: &Graph) {
        if self.marks[node] != UNSEEN {
            return;
        }
        let mut visit = self.enter(node, graph);
        loop {
            while let Some(behind) = graph.advance(&mut visit.cursor) {
                if self.marks[behind] == UNSEEN {
                    self.path.push(visit);
                    visit = self.enter(behind, graph);
                } else {
                    visit.low = visit.low.min(self.marks[behind]);
                }
            }
            if visit.low == visit.mark {
                self.place_component(visit.mark as usize, graph);
            }
            let Some(parent) = self.path.pop() else { return };
            visit = Visit { low: parent.low.min(visit.low), ..parent };
        }
    }

    /// Starts the visit of a node that has not been seen yet.
    fn enter(&mut self, node: Node, graph: &Graph) -> Visit {
        let mark = self.waiting.len() as u32;
        self.marks[node] = mark;
        self.waiting.push(node);
        Visit { mark, low: mark, cursor: graph.first(node) }
    }

    /// Moves a complete component, which is all of `waiting` from `first` on, into the order.
    fn place_component(&mut self, first: usize, graph: &Graph) {
        let start = self.order.len();
        for node in self.waiting.drain(first..) {
            self.marks[node] = PLACED;
            self.order.push(node);
        }
        if self.order.len() > start + 1 {
            self.cycles.push(start..self.order.len());
            self.order_cycle(start, graph);
        }
    }

    /// Reorders the cycle that fills `order` from `start` on. It works from front to back, and
    /// always takes the box that has the fewest remaining boxes in front of it. The result does not
    /// depend on where the search entered the cycle, so it is the same in every frame.
    fn order_cycle(&mut self, start: usize, graph: &Graph) {
        let (cycle, counts) = (&mut self.order[start..], &mut self.front_counts);
        counts.resize(self.marks.len(), 0);
        for &node in cycle.iter() {
            counts[node] = 0;
        }
        // Nodes outside the cycle are counted too, but their counts are never read.
        for behind in cycle.iter().flat_map(|&node| graph.behind(node)) {
            counts[behind] += 1;
        }
        for last in (0..cycle.len()).rev() {
            let frontmost = (0..=last).min_by_key(|&at| (counts[cycle[at]], Reverse(cycle[at])));
            cycle.swap(frontmost.unwrap_or(last), last);
            for behind in graph.behind(cycle[last]) {
                counts[behind] -= 1;
            }
        }
    }
}
