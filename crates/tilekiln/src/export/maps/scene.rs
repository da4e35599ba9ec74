//! A map for the preview.

use std::time::Duration;

use super::{PlannedMap, picture_path};
use crate::error::Result;
use crate::export::Atlas;
use crate::export::preview::{Drawing, Faults, Placed, Scene};

impl<'a> PlannedMap<'a> {
    pub(super) fn scene(&self, atlas: &Atlas) -> Result<Scene<'a>> {
        let (manifest, outline) = (atlas.manifest, &self.outline);
        let floor = outline.bounds(manifest.grid.expect("the settings refuse a map with no grid"));
        let placed = || {
            let map = self.whole()?;
            Ok(map.sprites_where(manifest, Duration::ZERO, |_| true).map(move |one| Placed {
                sprite: one.drawn.sprite,
                animation: one.tile.animation.as_ref(),
                style: one.drawn.style,
                layer: one.layer_index,
                anchor: one.drawn.anchor,
                bounds: one.drawn.bounds(manifest),
                cell: one.position.cell(),
            }))
        };
        let sprites = self.sprites(atlas.plan).into_iter().collect();
        Ok(Scene {
            name: &self.source.name,
            file: &self.source.origin.file,
            origin: outline.origin,
            size: outline.size,
            layers: outline.layers.iter().map(|layer| (layer.name.clone(), layer.hidden)).collect(),
            picture: picture_path(&self.source.name),
            drawing: Drawing::of(atlas, self.key_of_order(atlas.plan), sprites, floor, placed)?,
            board: None,
            faults: Faults::default(),
        })
    }
}
