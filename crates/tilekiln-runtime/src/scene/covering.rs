//! Finds what hides a thing, so that a game can fade it, or draw a silhouette through it.

use std::collections::BTreeSet;

use super::pick::is_opaque_at;
use super::{Scene, Shown, ThingId};
use crate::{Cell, Manifest, PageId, PagePoint, ScreenPoint};

impl Scene {
    /// The things that are drawn over a part of this one, as of the last update, in no set order.
    /// [Parts of the ground](Scene::is_ground) are among them. There are none if the thing is gone.
    /// A [group](Scene::set_group) counts as one: all of it covers, if any of it does.
    ///
    /// As for [`Scene::pick`], a thing takes up the pixels that both its box and its sprite's
    /// rectangle cover.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let mut scene = Scene::new(manifest);
    /// let guest = scene.add(manifest.sprites.id("characters/guest").unwrap(), Cell::new(1, 1));
    /// let wall = scene.add(manifest.sprites.id("blocks/wall").unwrap(), Cell::new(2, 2));
    /// scene.update(manifest);
    /// assert!(scene.covering(manifest, guest).eq([wall]));
    /// assert_eq!(scene.covering(manifest, wall).count(), 0);
    /// # Ok::<(), ManifestError>(())
    /// ```
    pub fn covering(&self, manifest: &Manifest, thing: ThingId) -> impl Iterator<Item = ThingId> {
        self.covering_by(manifest, thing, |shown, pixel| self.has_box_at(shown, pixel, manifest))
    }

    /// Like [`Scene::covering`], but by the opaque pixels of the sprites. The game supplies
    /// `is_opaque`, as it does to [`Scene::pick_opaque`].
    pub fn covering_opaque(
        &self,
        manifest: &Manifest,
        thing: ThingId,
        is_opaque: impl Fn(PageId, PagePoint) -> bool,
    ) -> impl Iterator<Item = ThingId> {
        self.covering_by(manifest, thing, move |shown, pixel| {
            is_opaque_at(shown, pixel, manifest, &is_opaque)
        })
    }

    /// The opaque pixels of a thing that others are drawn over, as of the last update. Draw these
    /// above the scene to show its silhouette. A pixel comes once for each thing that covers it.
    pub fn covered_pixels(
        &self,
        manifest: &Manifest,
        thing: ThingId,
        is_opaque: impl Fn(PageId, PagePoint) -> bool + Copy,
    ) -> impl Iterator<Item = ScreenPoint> {
        let has_pixel = move |shown: &Shown, pixel| is_opaque_at(shown, pixel, manifest, is_opaque);
        let pairs = self.pairs_in_front(manifest, thing);
        pairs.flat_map(move |pair| self.shared_pixels(manifest, pair, has_pixel))
    }

    /// The groups in front of a thing's group that share a pixel with it. `has_pixel` tells whether
    /// a thing takes up a pixel.
    fn covering_by(
        &self,
        manifest: &Manifest,
        thing: ThingId,
        has_pixel: impl Fn(&Shown, ScreenPoint) -> bool,
    ) -> impl Iterator<Item = ThingId> {
        let mut leaders = BTreeSet::new();
        for pair in self.group(thing).flat_map(|member| self.pairs_in_front(manifest, member)) {
            let leader = self.leader(pair.front.thing);
            if !leaders.contains(&leader)
                && self.shared_pixels(manifest, pair, &has_pixel).next().is_some()
            {
                leaders.insert(leader);
            }
        }
        leaders.into_iter().flat_map(|leader| self.group(leader))
    }

    /// A pair of this thing and each that may cover it: a visible thing of another group, that is
    /// near it on the screen and is drawn later.
    fn pairs_in_front(&self, manifest: &Manifest, thing: ThingId) -> impl Iterator<Item = Pair> {
        let back = self.shown(thing).filter(|back| self.is_visible(back.thing));
        let bounds = back.map(|back| back.drawn.bounds(manifest)).unwrap_or_default();
        self.things.drawn_in(bounds).filter_map(move |other| {
            let (back, front) = (back?, self.shown(other.id)?);
            let can_cover = (front.depth, front.thing) > (back.depth, back.thing)
                && other.is_visible(self.cutaway)
                && !other.role.is_overlay
                && self.leader(other.id) != self.leader(thing);
            can_cover.then(|| Pair { back, front, hill: other.hill.map(|_| other.position.cell()) })
        })
    }

    /// The pixels that both things of a pair take up.
    fn shared_pixels(
        &self,
        manifest: &Manifest,
        Pair { back, front, hill }: Pair,
        has_pixel: impl Fn(&Shown, ScreenPoint) -> bool,
    ) -> impl Iterator<Item = ScreenPoint> {
        let shared = back.drawn.bounds(manifest).intersection(front.drawn.bounds(manifest));
        shared.pixels().filter(move |&pixel| {
            // A hill's box is only a rough one, so the hill itself is looked at.
            has_pixel(&front, pixel)
                && has_pixel(&back, pixel)
                && hill.is_none_or(|cell| self.pick_hills(pixel).0 == cell)
        })
    }
}

/// Two things, of which one may cover the other.
#[derive(Clone, Copy)]
struct Pair {
    back: Shown,
    front: Shown,
    /// The cell of the view that `front` is on, if that is a part of a hill.
    hill: Option<Cell>,
}
