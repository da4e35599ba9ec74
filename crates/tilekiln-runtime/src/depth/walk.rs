//! A topological sort that survives cycles: Tarjan's search for strongly connected components,
//! with a stack of its own so that no scene is too deep for it.

use std::cmp::Reverse;
use std::ops::Range;

use super::graph::{Cursor, Graph, Node};

const UNSEEN: u32 = u32::MAX;
const PLACED: u32 = u32::MAX - 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Walk {
    /// Back to front.
    pub order: Vec<Node>,
    /// The stretches of `order` that are cycles.
    pub cycles: Vec<Range<usize>>,
    /// `UNSEEN`, `PLACED`, or the node's index in `waiting`.
    marks: Vec<u32>,
    waiting: Vec<Node>,
    path: Vec<Visit>,
    /// For each node of the cycle in hand, how many unplaced ones are in front of it.
    fronts: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    mark: u32,
    /// The least mark that can be reached from here.
    low: u32,
    cursor: Cursor,
}

impl Walk {
    pub fn reset(&mut self, nodes: usize) {
        self.order.clear();
        self.cycles.clear();
        self.marks.clear();
        self.marks.resize(nodes, UNSEEN);
    }

    /// Places a node when everything behind it is known to be placed.
    pub fn place_alone(&mut self, node: Node) {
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

    fn enter(&mut self, node: Node, graph: &Graph) -> Visit {
        let mark = self.waiting.len() as u32;
        self.marks[node] = mark;
        self.waiting.push(node);
        Visit { mark, low: mark, cursor: graph.first(node) }
    }

    fn place_component(&mut self, first: usize, graph: &Graph) {
        let start = self.order.len();
        for node in self.waiting.drain(first..) {
            self.marks[node] = PLACED;
            self.order.push(node);
        }
        if self.order.len() > start + 1 {
            self.cycles.push(start..self.order.len());
            self.untangle(start, graph);
        }
    }

    /// Orders a cycle from the front, always taking the box that the fewest others should cover.
    /// The result does not depend on where the walk came in, so it holds from frame to frame.
    fn untangle(&mut self, start: usize, graph: &Graph) {
        let (cycle, fronts) = (&mut self.order[start..], &mut self.fronts);
        fronts.resize(self.marks.len(), 0);
        cycle.iter().for_each(|&node| fronts[node] = 0);
        // Nodes outside the cycle are counted too, and never read.
        for behind in cycle.iter().flat_map(|&node| graph.behind(node)) {
            fronts[behind] += 1;
        }
        for last in (0..cycle.len()).rev() {
            let frontmost = (0..=last).min_by_key(|&at| (fronts[cycle[at]], Reverse(cycle[at])));
            cycle.swap(frontmost.unwrap_or(last), last);
            graph.behind(cycle[last]).for_each(|behind| fronts[behind] -= 1);
        }
    }
}
