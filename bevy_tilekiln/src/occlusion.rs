//! Shows an entity that is hidden behind something: by fading what covers it, or by its silhouette.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use tilekiln_runtime::{ScreenPoint, ThingId};

use crate::entities::Link;
use crate::scene::SceneKey;
use crate::sprites::{image_of, place};
use crate::stage::Stages;
use crate::{Art, Scenes};

/// The `z` of silhouettes, which is above all things and below overlays.
const SILHOUETTE_Z: f32 = 528.0;
/// How long a fade from opaque to clear takes.
const FADE_SECONDS: f32 = 0.25;

/// Fades whatever is drawn over this entity, down to this opacity from 0 to 1. A
/// [whole and its parts](crate::PartOf) fade together.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct FadesCover(pub f32);

impl Default for FadesCover {
    fn default() -> Self {
        Self(0.4)
    }
}

/// Draws the pixels of this entity that something covers in this colour, on top of that cover.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Silhouette(pub Color);

impl Default for Silhouette {
    fn default() -> Self {
        Self(Color::srgba(0.6, 0.85, 1.0, 0.75))
    }
}

/// Moves the opacity of each thing a step toward what it should be.
pub fn fade(
    watched: Query<(&Link, &FadesCover)>,
    (art, images, time): (Res<Art>, Res<Assets<Image>>, Res<Time<Real>>),
    (mut scenes, mut stages): (Scenes, ResMut<Stages>),
) {
    let is_opaque = |page, at| art.textures.picked.is_opaque(page, at, &images);
    let mut wanted = HashMap::<(SceneKey, ThingId), f32>::new();
    for (link, &FadesCover(opacity)) in &watched {
        let Some(scene) = scenes.by_key_mut(link.key).filter(|scene| link.holds_in(scene)) else {
            continue;
        };
        scene.update(&art);
        for thing in scene.covering_opaque(&art, link.thing, is_opaque) {
            let least = wanted.entry((link.key, thing)).or_insert(1.0);
            *least = least.min(opacity.max(0.0));
            stages.entry(link.key).or_default().fades.entry(thing).or_insert(1.0);
        }
    }
    let step = time.delta_secs() / FADE_SECONDS;
    for (&key, stage) in stages.iter_mut() {
        let Some(scene) = scenes.by_key_mut(key) else { continue };
        stage.fades.retain(|&thing, opacity| {
            let wanted = wanted.get(&(key, thing)).copied().unwrap_or(1.0);
            *opacity = wanted.clamp(*opacity - step, *opacity + step);
            scene.set_opacity(thing, (*opacity * 255.0).round() as u8);
            *opacity < 1.0
        });
    }
}

/// The entity that draws a silhouette, and the pixels of the scene that its image shows.
pub struct DrawnSilhouette {
    entity: Entity,
    pixels: Vec<ScreenPoint>,
    image: Handle<Image>,
}

/// Gives each covered entity that has a [`Silhouette`] a sprite of its covered pixels.
pub fn draw_silhouettes(
    watched: Query<(Entity, &Link, &Silhouette)>,
    (art, scenes, stages): (Res<Art>, Scenes, Res<Stages>),
    mut images: ResMut<Assets<Image>>,
    mut drawn: Local<HashMap<Entity, DrawnSilhouette>>,
    mut commands: Commands,
) {
    let mut last_drawn = std::mem::take(&mut *drawn);
    for (owner, link, &Silhouette(color)) in &watched {
        let scene = scenes.by_key(link.key).filter(|scene| link.holds_in(scene));
        let stage = stages.get(&link.key).filter(|stage| stage.is_visible);
        let (Some(scene), Some(stage)) = (scene, stage) else { continue };
        let is_opaque = |page, at| art.textures.picked.is_opaque(page, at, &images);
        let parts = scene.group(link.thing);
        let pixels =
            Vec::from_iter(parts.flat_map(|part| scene.covered_pixels(&art, part, is_opaque)));
        let points = pixels.iter().map(|pixel| IVec2::new(pixel.x, pixel.y));
        let Some(min) = points.clone().reduce(IVec2::min) else { continue };

        let last = last_drawn.remove(&owner);
        let entity = last.as_ref().map_or_else(|| commands.spawn_empty().id(), |last| last.entity);
        let image = match last {
            Some(last) if last.pixels == pixels => last.image,
            _ => images.add(mask_of(points.map(|point| (point - min).as_uvec2()))),
        };
        let corner = Transform::from_xyz(min.x as f32, -min.y as f32, SILHOUETTE_Z);
        let sprite = Sprite { image: image.clone(), color, ..default() };
        commands.entity(entity).try_insert((
            sprite,
            Anchor::TOP_LEFT,
            place(corner, stage.placement),
        ));
        drawn.insert(owner, DrawnSilhouette { entity, pixels, image });
    }
    for gone in last_drawn.values() {
        commands.entity(gone.entity).try_despawn();
    }
}

/// A white image that is opaque at these points, and clear elsewhere.
fn mask_of(points: impl Iterator<Item = UVec2> + Clone) -> Image {
    let size = points.clone().fold(UVec2::ZERO, UVec2::max) + 1;
    let mut pixels = vec![[255, 255, 255, 0]; size.element_product() as usize];
    points.for_each(|at| pixels[(at.y * size.x + at.x) as usize][3] = 255);
    image_of(size, pixels)
}
