//! The seventh stage: every sprite gets a place on a page. One layout serves all themes.

mod arrange;
mod shrink;
mod strategy;
mod together;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use tilekiln_runtime::manifest::{Page, PageId};
use tilekiln_runtime::{Offset, PageRect, Size};

use crate::bake::{Baked, Sprite};
use crate::cache::Memo;
use crate::config::{AtlasSettings, Export, Settings};
use crate::digest::Digest;
pub use arrange::PagePlan;
use arrange::PageRules;
use strategy::Item;
use together::{Tie, arrange_tied};

pub struct Layout {
    pub pages: Vec<Page>,
    /// For each page, the sprites to paint on it. Duplicates of them are not listed.
    pub contents: Vec<Vec<usize>>,
    /// By sprite.
    pub placements: Vec<Placement>,
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Placement {
    pub page: PageId,
    /// Without extrusion.
    pub rect: PageRect,
    pub rotated: bool,
}

pub fn pack(baked: &Baked, settings: &Settings, memo: &Memo<Vec<PagePlan>>) -> Layout {
    let sprites = &baked.sprites;
    let tied = baked.animations.iter().filter(|_| settings.exports.contains(&Export::Pixi));
    let tied = Vec::from_iter(tied.map(|(_, animation)| &animation.frames[..]));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, sprite) in sprites.iter().enumerate() {
        groups.entry(&sprite.asset.settings().atlas).or_default().push(index);
    }
    let placements = vec![Placement::default(); sprites.len()];
    let mut layout = Layout { pages: Vec::new(), contents: Vec::new(), placements };
    for (name, members) in groups {
        layout.add_group(name, &members, sprites, &tied, &settings.atlas, memo);
    }
    layout
}

impl Layout {
    fn add_group(
        &mut self,
        name: &str,
        members: &[usize],
        sprites: &[Sprite],
        tied_names: &[&[String]],
        atlas: &AtlasSettings,
        memo: &Memo<Vec<PagePlan>>,
    ) {
        // Blank sprites take no room, and keep this.
        let blank = Placement { page: PageId::new(self.pages.len()), ..Placement::default() };
        let twins = first_twins(members, sprites, atlas.dedupe);
        let painted = members.iter().zip(&twins).filter(|(member, twin)| member == twin);
        let painted: Vec<_> =
            painted.map(|(&i, _)| i).filter(|&i| !sprites[i].region.is_empty()).collect();
        members.iter().for_each(|&member| self.placements[member] = blank);

        // Each slot has the gap on its right and bottom, where the last may hang over the page.
        let border = 2 * atlas.extrude + atlas.padding;
        let slot = |size: Size| Size::new(size.width + border, size.height + border);
        let item = |&index: &usize| Item {
            size: slot(sprites[index].region.size),
            may_turn: atlas.rotate && sprites[index].asset.settings().nine_slice.is_none(),
        };
        let items: Vec<_> = painted.iter().map(item).collect();
        let AtlasSettings { max_size, padding, power_of_two, .. } = *atlas;

        let rules = PageRules { max_size, padding, power_of_two };
        let named_items = (members.iter().zip(&twins))
            .filter_map(|(&i, twin)| Some((&sprites[i].name, painted.binary_search(twin).ok()?)));
        // Most builds have no ties, and never need it.
        let item_by_name = LazyCell::new(|| HashMap::<_, _>::from_iter(named_items));
        let ties: Vec<Tie> = (tied_names.iter())
            .map(|names| names.iter().filter_map(|name| item_by_name.get(name).copied()).collect())
            .collect();
        let make = || arrange_tied(&items, &ties, rules);
        for plan in memo.get_or_make(Digest::of((&items, &ties, rules)), make) {
            for spot in &plan.spots {
                let upright = sprites[painted[spot.item]].region.size;
                let origin = spot.origin + Offset::new(atlas.extrude, atlas.extrude);
                self.placements[painted[spot.item]] = Placement {
                    page: PageId::new(self.pages.len()),
                    rect: PageRect::new(
                        origin,
                        if spot.turned { upright.turned() } else { upright },
                    ),
                    rotated: spot.turned,
                };
            }
            let mut page = Page::default();
            page.atlas = name.to_owned();
            page.size = plan.size;
            self.pages.push(page);
            self.contents.push(plan.spots.iter().map(|spot| painted[spot.item]).collect());
        }
        for (&member, twin) in members.iter().zip(twins) {
            self.placements[member] = self.placements[twin];
        }
    }
}

/// For each member, the first that looks the same in every theme: mostly itself.
fn first_twins(members: &[usize], sprites: &[Sprite], dedupe: bool) -> Vec<usize> {
    if !dedupe {
        return members.to_vec();
    }
    let mut first = HashMap::with_capacity(members.len());
    let first_twin = |&member: &usize| {
        let sprite = &sprites[member];
        let looks: Vec<_> = (0..sprite.looks.len()).map(|theme| sprite.likeness(theme)).collect();
        // A nine-slice can't share pixels that may be turned.
        *first.entry((looks, sprite.asset.settings().nine_slice.is_some())).or_insert(member)
    };
    members.iter().map(first_twin).collect()
}
