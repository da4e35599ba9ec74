//! Draws art that tilekiln has packed into atlases, in Bevy: maps, autotiled terrain, animations
//! for each direction that a character faces, the right depth order and mouse picking.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_tilekiln::prelude::*;
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, TilekilnPlugin::new("baked/manifest.json")))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn(Camera2d);
//!         commands.spawn(TileMap::new("maps/island"));
//!         commands.spawn((TileSprite::new("props/tree"), GridPosition::new(Cell::new(3, 2))));
//!     })
//!     .run();
//! ```
//!
//! A pixel of the art is a unit of Bevy's world, with the centre of cell (0, 0) at the origin. The
//! flat ground has a `z` below −512, and the sprites that stand on it have a `z` from −512 to 512.
//! Silhouettes and overlays are above those.

#![warn(missing_docs)]

mod animation;
mod art;
mod cameras;
mod entities;
mod files;
mod ground;
#[cfg(feature = "ui")]
mod icon;
mod map;
mod named;
mod occlusion;
mod pages;
mod picking;
mod roles;
mod scene;
mod sprites;
mod stage;
mod things;

use bevy::asset::{AssetEventSystems, AssetServerMode};
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use tilekiln_runtime::Embedded;

pub use animation::{AnimationEnded, Clip, Facing, TileAnimation};
pub use art::{ActiveTheme, Art};
pub use entities::{InScene, Restored};
#[cfg(feature = "ui")]
pub use icon::TileIcon;
pub use map::{FromMap, LoadedMap, TileMap};
pub use named::Named;
pub use occlusion::{FadesCover, Silhouette};
pub use picking::{Hit, Hovered};
pub use roles::{InTeam, Overlay, PartOf, Parts, Unpickable};
pub use scene::{MapEntities, MapScene, OnMap, Scenes, TileScene};
pub use things::{GridPosition, TileSprite};
/// The runtime crate, whose types appear in this crate's API.
pub use tilekiln_runtime as runtime;

/// What most games need.
pub mod prelude {
    #[cfg(feature = "ui")]
    pub use crate::TileIcon;
    pub use crate::runtime::{Cell, Position, Shift, Turn};
    pub use crate::{
        ActiveTheme, AnimationEnded, Art, Facing, FadesCover, GridPosition, Hovered, InScene,
        InTeam, LoadedMap, MapScene, OnMap, Overlay, PartOf, Restored, Scenes, Silhouette,
        TileAnimation, TileMap, TileScene, TileSprite, TilekilnPlugin, TilekilnSystems, Unpickable,
    };
}

/// Loads the art, and draws the map, sprite or animation of every entity that has a [`TileMap`], a
/// [`TileSprite`] or a [`TileAnimation`].
#[derive(Clone, Debug)]
pub struct TilekilnPlugin {
    manifest: Option<String>,
    embedded: Option<fn() -> art::Build>,
    scale: f32,
}

/// When the plugin's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TilekilnSystems {
    /// In `PreUpdate`: switches to new art, a new theme (a look for all sprites, such as night) or
    /// a new map, and stores what is under the mouse in the [`Hovered`] resource.
    Load,
    /// In `PostUpdate`: plays animations, and gives sprites their transforms.
    Draw,
}

impl TilekilnPlugin {
    /// Loads the `manifest.json` at this path of the asset server, with the atlas pages and the
    /// maps that it lists. tilekiln writes that file each time that it builds the art. Where the
    /// server watches for changes, the plugin switches to each new build.
    pub fn new(manifest: impl Into<String>) -> Self {
        Self { manifest: Some(manifest.into()), embedded: None, scale: 1.0 }
    }

    /// Uses the art that `include_assets!` has put in the program. `T` is the `Theme` enum that the
    /// macro defines, which has a variant for each look of the art, such as night.
    pub fn embedded<T: Embedded>() -> Self {
        Self { manifest: None, embedded: Some(art::Build::embedded::<T>), scale: 1.0 }
    }

    /// Starts with the art that is embedded in the program, and switches to that of the
    /// `manifest.json` at this path once that has loaded. The id constants that `include_assets!`
    /// defines stay valid.
    #[must_use]
    pub fn reloading_from(self, manifest: impl Into<String>) -> Self {
        Self { manifest: Some(manifest.into()), ..self }
    }

    /// Loads the atlas pages at this scale, such as 2 for twice the resolution, if it is among the
    /// `scales` in tilekiln's settings file. The world stays the same size.
    #[must_use]
    pub fn at_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }
}

impl Plugin for TilekilnPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<files::Published>();
        let load = (
            art::poll_new_build.pipe(art::apply_build_and_theme),
            (map::assign_scenes, map::load, picking::hover).chain().run_if(resource_exists::<Art>),
        );
        let draw = (
            stage::follow_maps,
            entities::adopt_new_scenes,
            animation::play,
            things::sync_things_from_entities::<Without<PartOf>>,
            things::sync_things_from_entities::<With<PartOf>>,
            occlusion::fade,
            cameras::find_views.pipe(stage::draw),
            things::sync_entities_from_things,
            occlusion::draw_silhouettes,
        );
        app.insert_resource(art::Sources {
            published: None,
            embedded: self.embedded.map(|build| build()),
        })
        .init_resource::<ActiveTheme>()
        .init_resource::<Hovered>()
        .init_resource::<map::Maps>()
        .init_resource::<stage::Stages>()
        .init_resource::<sprites::Derived>()
        .add_observer(entities::on_remove_tile_sprite)
        .add_observer(entities::on_remove_in_scene)
        .add_observer(map::on_add_map)
        .add_observer(map::on_add_position)
        .add_observer(map::unload)
        .configure_sets(
            PostUpdate,
            TilekilnSystems::Draw
                .after(CameraUpdateSystems)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(VisibilitySystems::VisibilityPropagate),
        )
        .add_systems(PreUpdate, load.chain().in_set(TilekilnSystems::Load))
        .add_systems(
            PostUpdate,
            draw.chain().in_set(TilekilnSystems::Draw).run_if(resource_exists::<Art>),
        );
        #[cfg(feature = "ui")]
        app.add_systems(
            PostUpdate,
            icon::update
                .before(bevy::ui::UiSystems::Prepare)
                .before(AssetEventSystems)
                .run_if(resource_exists::<Art>),
        );
    }

    // The loader is registered here and not in `build`, because only now is it known which texture
    // formats the GPU supports.
    fn finish(&self, app: &mut App) {
        let preference = pages::Preference::new(self.scale, app.world());
        let is_processed =
            app.world().resource::<AssetServer>().mode() == AssetServerMode::Processed;
        let loader = files::PublishedLoader {
            preference,
            claims_json: is_processed && self.manifest.is_some(),
        };
        let world = app.register_asset_loader(loader).world_mut();
        world.resource_mut::<art::Sources>().published =
            self.manifest.clone().map(|path| world.resource::<AssetServer>().load(path));
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}
