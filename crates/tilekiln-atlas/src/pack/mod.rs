//! The pack stage gives every atlas item a position on a page. All themes share one layout.
//!
//! An atlas item is a sprite or a terrain's tile. Its slot is its rectangle plus the gap to the
//! next item, and a tie is a set of items that should share a page.

mod arrange;
mod lattice;
mod shrink;
mod strategy;
mod together;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use tilekiln_core::digest::Digest;
use tilekiln_core::store::{Memo, Memos};
use tilekiln_model::config::AtlasSettings;
use tilekiln_runtime::PageRect;
use tilekiln_runtime::manifest::{Page, PageId};

use crate::bake::AtlasItem;
use arrange::PagePlan;
use lattice::Lattice;
use strategy::Item;
use together::{Tie, arrange_tied};

/// Caches the pages of a group, by its slot sizes, ties and page rules.
const PLANS: Memo<Vec<PagePlan>> = Memo::new("layouts").counted();

/// What the exporters require of the layout.
#[derive(Default)]
pub struct Constraints {
    /// Sets of items, by index, that should each share a page.
    pub together: Vec<Vec<usize>>,
}

pub struct AtlasLayout {
    pub pages: Vec<Page>,
    /// For each page, the items to paint on it. Duplicates of them are not listed.
    pub contents: Vec<Vec<usize>>,
    /// The placement of each item, by the item's index.
    pub placements: Vec<Placement>,
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Placement {
    pub page: PageId,
    /// The item's pixels on the page, without extrusion.
    pub rect: PageRect,
    pub rotated: bool,
}

/// Packs the items, with separate pages for each value of their `atlas` setting. Every item must
/// fit on a page by itself.
pub fn pack(
    items: &[AtlasItem],
    constraints: &Constraints,
    atlas: &AtlasSettings,
    memos: &Memos,
) -> AtlasLayout {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut first = 0;
    for run in items.chunk_by(|a, b| Arc::ptr_eq(a.settings(), b.settings())) {
        groups.entry(&run[0].settings().atlas).or_default().extend(first..first + run.len());
        first += run.len();
    }
    let placements = vec![Placement::default(); items.len()];
    let mut layout = AtlasLayout { pages: Vec::new(), contents: Vec::new(), placements };
    for (name, members) in groups {
        let group = Group::new(name, members, items, atlas);
        let lattice =
            Lattice::new(atlas, group.painted.iter().map(|&index| items[index].region.size));
        layout.add_group(&group, group.arrange(constraints, atlas.rotate, lattice, memos), lattice);
    }
    layout
}

/// The items that have the same `atlas` setting, and so share pages.
struct Group<'a> {
    name: &'a str,
    items: &'a [AtlasItem<'a>],
    /// The indices in `items` of the group's items, in ascending order.
    members: Vec<usize>,
    /// For each member, the first member that looks the same in every theme, usually itself.
    originals: Vec<usize>,
    /// The members that take up space, being neither blank nor duplicates, in ascending order.
    painted: Vec<usize>,
}

impl<'a> Group<'a> {
    fn new(
        name: &'a str,
        members: Vec<usize>,
        items: &'a [AtlasItem],
        atlas: &AtlasSettings,
    ) -> Self {
        // `has_other_sizes` is true if the pages have mipmaps or a scale other than 1.
        let originals = if atlas.dedupe {
            find_originals(&members, items, atlas.has_other_sizes())
        } else {
            members.clone()
        };
        let distinct =
            members.iter().zip(&originals).filter(|(member, original)| member == original);
        let painted =
            distinct.map(|(&member, _)| member).filter(|&member| !items[member].region.is_empty());
        Self { name, items, painted: painted.collect(), members, originals }
    }

    /// Packs the group. The item indices in the returned plans are positions in `painted`.
    fn arrange(
        &self,
        constraints: &Constraints,
        may_turn: bool,
        lattice: Lattice,
        memos: &Memos,
    ) -> Vec<PagePlan> {
        // Slots and plans are measured in the lattice's steps of `align` pixels.
        let slot = |&index: &usize| {
            let AtlasItem { region, nine_slice, .. } = &self.items[index];
            Item {
                size: lattice.slot(region.size),
                may_turn: may_turn
                    && nine_slice.is_none()
                    && lattice.stays_aligned_if_turned(region.size),
            }
        };
        let rules = lattice.rules();
        let slots = Vec::from_iter(self.painted.iter().map(slot));

        let slot_of = |item: &usize| {
            let original = self.originals[self.members.binary_search(item).ok()?];
            self.painted.binary_search(&original).ok()
        };
        let ties =
            constraints.together.iter().map(|items| items.iter().filter_map(slot_of).collect());
        let ties: Vec<Tie> = ties.collect();
        memos.get_or_make(&PLANS, Digest::of((&slots, &ties, rules)), || {
            arrange_tied(&slots, &ties, rules)
        })
    }
}

impl AtlasLayout {
    /// Appends the group's pages and places its members, converting the plans from steps of `align`
    /// pixels to pixels. A duplicate gets its original's placement.
    fn add_group(&mut self, group: &Group, plans: Vec<PagePlan>, lattice: Lattice) {
        // Blank items take no space, so they keep this empty placement on the group's first page.
        let blank = Placement { page: PageId::new(self.pages.len()), ..Placement::default() };
        for &member in &group.members {
            self.placements[member] = blank;
        }

        for plan in plans {
            for spot in &plan.spots {
                let index = group.painted[spot.item];
                let upright = group.items[index].region.size;
                let size = if spot.turned { upright.turned() } else { upright };
                self.placements[index] = Placement {
                    page: PageId::new(self.pages.len()),
                    rect: PageRect::new(lattice.place(spot.origin), size),
                    rotated: spot.turned,
                };
            }
            let mut page = Page::default();
            page.atlas = group.name.to_owned();
            page.size = lattice.page(plan.size);
            self.pages.push(page);
            self.contents.push(plan.spots.iter().map(|spot| group.painted[spot.item]).collect());
        }
        for (&member, &original) in group.members.iter().zip(&group.originals) {
            self.placements[member] = self.placements[original];
        }
    }
}

/// Returns, for each member, the first member whose pixels it can share, which may be itself.
fn find_originals(members: &[usize], items: &[AtlasItem], is_resampled: bool) -> Vec<usize> {
    let mut first = HashMap::with_capacity(members.len());
    let mut originals = Vec::with_capacity(members.len());
    for &member in members {
        let item = &items[member];
        // A nine-slice can't share pixels that may be rotated, and ground that meets a neighbouring
        // tile is resampled differently.
        let key = (
            Vec::from_iter(item.appearances()),
            item.nine_slice.is_some(),
            is_resampled.then(|| item.ground_key()),
        );
        originals.push(*first.entry(key).or_insert(member));
    }
    originals
}
