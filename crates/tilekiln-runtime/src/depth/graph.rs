//! Which boxes are behind which. A frame's links are laid over the still ones, and taken off again.

/// A box: the still ones come first, then the movers.
pub(super) type Node = usize;

/// A place in the list of what is behind one box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cursor(u32);

impl Cursor {
    const END: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug)]
struct Link {
    behind: u32,
    next: Cursor,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    heads: Vec<Cursor>,
    links: Vec<Link>,
    kept_heads: Vec<Cursor>,
    kept_links: usize,
}

impl Graph {
    /// Makes the present links the ones that [`Graph::reset`] keeps.
    pub fn keep(&mut self) {
        self.kept_heads.clone_from(&self.heads);
        self.kept_links = self.links.len();
    }

    pub fn reset(&mut self, nodes: usize) {
        self.links.truncate(self.kept_links);
        self.heads.clone_from(&self.kept_heads);
        self.heads.resize(nodes, Cursor::END);
    }

    pub fn link(&mut self, behind: Node, front: Node) {
        let next = std::mem::replace(&mut self.heads[front], Cursor(self.links.len() as u32));
        self.links.push(Link { behind: behind as u32, next });
    }

    /// Whether something has come behind a kept node since the last reset.
    pub fn has_new_links(&self, front: Node) -> bool {
        self.heads[front] != self.kept_heads[front]
    }

    pub fn first(&self, front: Node) -> Cursor {
        self.heads[front]
    }

    pub fn advance(&self, cursor: &mut Cursor) -> Option<Node> {
        let link = self.links.get(cursor.0 as usize)?;
        *cursor = link.next;
        Some(link.behind as Node)
    }

    pub fn behind(&self, front: Node) -> impl Iterator<Item = Node> {
        let mut cursor = self.first(front);
        std::iter::from_fn(move || self.advance(&mut cursor))
    }
}
