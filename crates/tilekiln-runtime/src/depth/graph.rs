//! A directed graph that records which sprites' 3D bounding boxes are behind which.
//!
//! The nodes and edges of the still boxes, which never move, are permanent. Those of the movers,
//! the boxes that are given anew in each frame, are added on top of them, and are taken off again
//! by [`Graph::reset`].

/// The index of a box. The still boxes come first, and then the movers.
pub(super) type Node = usize;

/// A position in the linked list of the edges of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cursor(u32);

impl Cursor {
    const END: Self = Self(u32::MAX);
}

/// An edge says that the box `behind` is drawn before another. It is in the list of that other box.
#[derive(Clone, Copy, Debug)]
struct Edge {
    behind: u32,
    next: Cursor,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    /// The first edge of each node.
    heads: Vec<Cursor>,
    edges: Vec<Edge>,
    /// What `heads` was at the call of [`Graph::make_permanent`].
    permanent_heads: Vec<Cursor>,
    permanent_edge_count: usize,
}

impl Graph {
    /// Makes the present nodes and edges the ones that [`Graph::reset`] keeps.
    pub fn make_permanent(&mut self) {
        self.permanent_heads.clone_from(&self.heads);
        self.permanent_edge_count = self.edges.len();
    }

    /// Removes all nodes and edges that are not permanent.
    pub fn reset(&mut self) {
        self.edges.truncate(self.permanent_edge_count);
        self.heads.clone_from(&self.permanent_heads);
    }

    pub fn node_count(&self) -> usize {
        self.heads.len()
    }

    pub fn add_node(&mut self) -> Node {
        self.heads.push(Cursor::END);
        self.heads.len() - 1
    }

    /// Records that `behind` must be drawn before `front`.
    pub fn add_edge(&mut self, behind: Node, front: Node) {
        let next = std::mem::replace(&mut self.heads[front], Cursor(self.edges.len() as u32));
        self.edges.push(Edge { behind: behind as u32, next });
    }

    /// Whether a box has been put behind this permanent node since the last reset.
    pub fn has_temporary_edges(&self, front: Node) -> bool {
        self.heads[front] != self.permanent_heads[front]
    }

    /// A cursor at the start of the list of the boxes that are behind a node.
    pub fn first(&self, front: Node) -> Cursor {
        self.heads[front]
    }

    /// Returns the box at a cursor, and moves the cursor on. Returns `None` at the end of the list.
    pub fn advance(&self, cursor: &mut Cursor) -> Option<Node> {
        let edge = self.edges.get(cursor.0 as usize)?;
        *cursor = edge.next;
        Some(edge.behind as Node)
    }

    /// The boxes that are behind a node by a single edge.
    pub fn behind(&self, front: Node) -> impl Iterator<Item = Node> {
        let mut cursor = self.first(front);
        std::iter::from_fn(move || self.advance(&mut cursor))
    }
}
