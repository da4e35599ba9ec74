//! Finds what hides a thing, so that a game can fade it, or draw a silhouette through it.

use super::pick::is_opaque_at;
use super::{Scene, Shown, ThingId};
use crate::{Manifest, PageId, PagePoint, ScreenPoint};

impl Scene {
    /// The things that are drawn over a part of this one, as of the last update, in no set order.
    /// [Parts of the ground](Scene::is_ground) are among them. There are none if the thing is gone.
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

    /// The things in front of this one that share a pixel with it. `has_pixel` tells whether a thing
    /// takes up a pixel.
    fn covering_by(
        &self,
        manifest: &Manifest,
        thing: ThingId,
        has_pixel: impl Fn(&Shown, ScreenPoint) -> bool,
    ) -> impl Iterator<Item = ThingId> {
        let hidden = self.shown(thing);
        let bounds = hidden.map(|hidden| hidden.drawn.bounds(manifest)).unwrap_or_default();
        self.things.visible_in(bounds).filter_map(move |other| {
            let (hidden, front) = (hidden?, self.shown(other.id)?);
            if (front.depth, front.thing) <= (hidden.depth, hidden.thing) {
                return None;
            }
            // A hill's box is only a rough one, so the hill itself is looked at.
            let is_seen = |pixel| {
                other.hill.is_none() || self.pick_hills(pixel).cell == other.position.cell()
            };
            let mut shared = bounds.intersection(front.drawn.bounds(manifest)).pixels();
            shared
                .any(|pixel| {
                    has_pixel(&front, pixel) && has_pixel(&hidden, pixel) && is_seen(pixel)
                })
                .then_some(front.thing)
        })
    }
}
