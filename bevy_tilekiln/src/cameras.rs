//! What the game's cameras see of the scene, which is the map and all that stands on it.
//!
//! The world is Bevy's 2D space. The scene's pixels have the same origin and unit, but their y
//! points down.

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::window::{PrimaryWindow, WindowRef};
use tilekiln_runtime::ScreenRect;

/// Views, the rectangles that cameras see, are clamped to this distance from the origin. It is far
/// beyond any map, and near enough that arithmetic on a view can't overflow.
const MAX_COORDINATE: f32 = (1 << 28) as f32;

/// The components of a camera that decide what it sees.
#[derive(QueryData)]
pub struct Viewer {
    entity: Entity,
    camera: &'static Camera,
    target: &'static RenderTarget,
    projection: &'static Projection,
    layers: Option<&'static RenderLayers>,
}

impl ViewerItem<'_, '_> {
    /// Whether the camera is active, and shares a render layer with an entity that has these
    /// layers.
    fn sees(&self, layers: Option<&RenderLayers>) -> bool {
        self.camera.is_active
            && self.layers.unwrap_or_default().intersects(layers.unwrap_or_default())
    }

    /// Whether the camera sees the default render layer, which the scene is on. A HUD's camera does
    /// not.
    fn sees_scene(&self) -> bool {
        self.sees(None)
    }
}

/// The corners of what each camera sees of the world.
pub type Views = Vec<[Vec3; 4]>;

/// Finds what the orthographic cameras see, however they are rotated.
pub fn find_views(viewers: Query<Viewer, With<Camera2d>>, transforms: TransformHelper) -> Views {
    let view_of = |viewer: ViewerItem| {
        let Projection::Orthographic(OrthographicProjection { area, .. }) = viewer.projection
        else {
            return None;
        };
        let transform = transforms.compute_global_transform(viewer.entity).ok()?;
        let corners =
            [area.min, area.max, area.min.with_x(area.max.x), area.max.with_x(area.min.x)];
        Some(corners.map(|corner| transform.transform_point(corner.extend(0.0))))
    };
    viewers.iter().filter(ViewerItem::sees_scene).filter_map(view_of).collect()
}

/// The rectangle around each view, in the pixels of a scene whose map has this transform.
pub fn in_scene(views: &Views, placement: GlobalTransform) -> Vec<ScreenRect> {
    let (to_scene, limit) = (placement.affine().inverse(), Vec2::splat(MAX_COORDINATE));
    let rect_of = |corners: &[Vec3; 4]| {
        let corners = corners.map(|corner| to_scene.transform_point3(corner).truncate());
        let seen = corners.into_iter().fold(Rect::EMPTY, |seen, corner| seen.union_point(corner));
        let [min, max] =
            [seen.min.floor(), seen.max.ceil()].map(|at| at.clamp(-limit, limit).as_ivec2());
        // Bevy's y points up, and the scene's y points down.
        (!seen.is_empty()).then(|| ScreenRect::from_edges(min.x, -max.y, max.x, -min.y))
    };
    views.iter().filter_map(rect_of).collect()
}

/// A sprite, which may show the image that a camera draws to.
#[derive(QueryData)]
struct Canvas {
    sprite: &'static Sprite,
    anchor: &'static Anchor,
    transform: &'static GlobalTransform,
    layers: &'static RenderLayers,
}

/// The mouse, and the cameras through which it may point at the scene.
#[derive(SystemParam)]
pub struct Cursor<'w, 's> {
    windows: Query<'w, 's, (Entity, &'static Window), With<PrimaryWindow>>,
    viewers: Query<'w, 's, (Viewer, &'static GlobalTransform), With<Camera2d>>,
    canvases: Query<'w, 's, Canvas>,
    images: Res<'w, Assets<Image>>,
    atlases: Res<'w, Assets<TextureAtlasLayout>>,
}

impl Cursor<'_, '_> {
    /// The point of the world that is seen under the mouse, through the camera that is on top
    /// there.
    pub fn in_world(&self) -> Option<Vec2> {
        let (window, cursor) = self
            .windows
            .iter()
            .find_map(|(entity, window)| Some((entity, window.cursor_position()?)))?;
        let is_window = |target: &RenderTarget| match *target {
            RenderTarget::Window(WindowRef::Primary) => true,
            RenderTarget::Window(WindowRef::Entity(entity)) => entity == window,
            _ => false,
        };
        // If no camera draws to the window, the game must present an image itself. That image then
        // stands in for the window.
        let is_offscreen = !self.viewers.iter().any(|(viewer, _)| is_window(viewer.target));
        let is_presented = |target: &RenderTarget| {
            is_window(target) || is_offscreen && target.as_image().is_some()
        };
        self.topmost(is_presented, cursor, |viewer, point| {
            if viewer.sees_scene() { Some(point) } else { self.through_canvas(viewer, point) }
        })
    }

    /// Finds the canvas, a sprite that shows another camera's image, that the camera `outer` sees
    /// at `point`. Returns the point of the world that the other camera has drawn there. This is
    /// needed because pixel art is often drawn to a small image, which a second camera shows
    /// enlarged.
    fn through_canvas(&self, outer: &ViewerItem, point: Vec2) -> Option<Vec2> {
        self.canvases.iter().filter(|canvas| outer.sees(Some(canvas.layers))).find_map(|canvas| {
            let CanvasItem { sprite, anchor, transform, .. } = canvas;
            let local = transform.affine().inverse().transform_point3(point.extend(0.0)).truncate();
            let pixel =
                sprite.compute_pixel_space_point(local, *anchor, &self.images, &self.atlases);
            let is_shown = |target: &RenderTarget| target.as_image() == Some(&sprite.image);
            self.topmost(is_shown, pixel.ok()?, |inner, point| inner.sees_scene().then_some(point))
        })
    }

    /// Calls `ask` for each camera that draws to a render target that `is_target` accepts, and
    /// whose viewport holds the point `at` of that target. `ask` is given the point of the world
    /// that the camera sees there. Of the cameras for which `ask` returns a point, the one that
    /// draws last wins.
    fn topmost(
        &self,
        is_target: impl Fn(&RenderTarget) -> bool,
        at: Vec2,
        ask: impl Fn(&ViewerItem, Vec2) -> Option<Vec2>,
    ) -> Option<Vec2> {
        let answers = self.viewers.iter().filter_map(|(viewer, transform)| {
            if !is_target(viewer.target) || !viewer.camera.logical_viewport_rect()?.contains(at) {
                return None;
            }
            let point = viewer.camera.viewport_to_world_2d(transform, at).ok()?;
            Some((viewer.camera.order, ask(&viewer, point)?))
        });
        answers.max_by_key(|&(order, _)| order).map(|(_, point)| point)
    }
}
