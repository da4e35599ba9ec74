//! Turns a thing into the components that draw it. A thing is a sprite that a scene orders by depth.
//! A greater depth is drawn later.
//!
//! Most sprites are drawn from their atlas pages. One that is in a team's colour, or is an icon, is
//! cut out into an image of its own.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use tilekiln_runtime::scene::{Depth, Shown};
use tilekiln_runtime::{SpriteId, Team};

use crate::Art;
use crate::art::Pages;
use crate::pages::Textures;

/// A thing's depth is divided by this to give the `z` of its `Transform`. It is a power of two, so
/// that the division is exact and no two depths become the same `z`.
const DEPTHS_PER_Z: f32 = 32_768.0;

/// The most cut-out images that are kept for later. Those in use stay, however many they are.
const MAX_KEPT_IMAGES: usize = 4096;

pub fn z_of(depth: Depth) -> f32 {
    depth.0 as f32 / DEPTHS_PER_Z
}

pub fn colour([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color::srgba_u8(red, green, blue, alpha)
}

/// The transform in the world of something that has the transform `local` on a map.
pub fn place(local: Transform, placement: GlobalTransform) -> Transform {
    if placement == GlobalTransform::IDENTITY {
        local
    } else {
        (placement * local).compute_transform()
    }
}

/// An image for the GPU, from its sRGB pixels row by row.
pub fn image_of(size: UVec2, pixels: Vec<[u8; 4]>) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(
        size,
        TextureDimension::D2,
        pixels.into_flattened(),
        format,
        RenderAssetUsages::all(),
    )
}

/// What has been made from the current art, on first use. A `None` stands for an error that has been
/// logged.
#[derive(Resource, Default)]
pub struct Derived {
    themes: HashMap<String, Option<Pages>>,
    /// The pages of the channel that marks what takes a team's colour.
    mask: Option<Option<Textures>>,
    /// The cut-out images, each by its sprite, its team and whether it is turned upright.
    images: HashMap<(SpriteId, Option<Team>, bool), Handle<Image>>,
}

/// Makes the sprites and the images of things.
#[derive(SystemParam)]
pub struct Sprites<'w> {
    art: Res<'w, Art>,
    derived: ResMut<'w, Derived>,
    images: ResMut<'w, Assets<Image>>,
}

impl Sprites<'_> {
    /// The components that draw a thing on a map that has no transform.
    pub fn components(
        &mut self,
        shown: &Shown,
        team: Option<&Team>,
    ) -> (Sprite, Anchor, Transform) {
        let baked = &self.art.sprites[shown.drawn.sprite];
        let (page, rect) = (usize::from(baked.page), <[i32; 4]>::from(baked.rect));
        let [x, y, width, height] = rect.map(|pixels| pixels as f32);
        let (image, rect) = if let Some(Team::Colour(_)) = team {
            (self.cut_out(shown.drawn.sprite, team, false), None)
        } else {
            self.decode(team);
            let Textures { images, scale } = &self.pages(team).drawn;
            (
                images[page].clone(),
                Some(Rect::new(x * scale, y * scale, (x + width) * scale, (y + height) * scale)),
            )
        };
        let (custom_size, color) = (Some(Vec2::new(width, height)), colour(shown.drawn.style.tint));
        let (anchor, transform) = anchor_and_transform(shown, &self.art);
        (Sprite { image, rect, custom_size, color, ..default() }, anchor, transform)
    }

    /// An image of a sprite's trimmed pixels, in a team's colours. Unless it is to be `upright`, it
    /// lies as the sprite does on its page.
    pub fn cut_out(
        &mut self,
        sprite: SpriteId,
        team: Option<&Team>,
        upright: bool,
    ) -> Handle<Image> {
        let key = (sprite, team.cloned(), upright);
        if let Some(image) = self.derived.images.get(&key) {
            return image.clone();
        }
        self.decode(team);
        let (baked, pages) = (&self.art.sprites[sprite], &self.pages(team).picked);
        let [left, top, width, height] =
            <[i32; 4]>::from(baked.rect).map(|pixels| pixels as f32 * pages.scale);
        let (corner, on_page) =
            (Vec2::new(left, top).as_uvec2(), Vec2::new(width, height).ceil().as_uvec2());
        let is_turned = upright && baked.rotated;
        let size = if is_turned { on_page.yx() } else { on_page }.max(UVec2::ONE);

        let mask = self.derived.mask.as_ref().and_then(Option::as_ref);
        let read = |textures: &Textures, at| {
            textures.pixel(baked.page, at, &self.images).unwrap_or_default()
        };
        let mut pixels = Vec::new();
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
            let at =
                corner + if is_turned { UVec2::new(size.y - 1 - y, x) } else { UVec2::new(x, y) };
            pixels.push(match (team, mask) {
                _ if baked.rect.is_empty() => [0; 4],
                (Some(&Team::Colour(colour)), Some(mask)) => {
                    Team::recolour(read(pages, at), read(mask, at), colour)
                }
                _ => read(pages, at),
            });
        }
        if self.derived.images.len() >= MAX_KEPT_IMAGES {
            self.derived.images.clear();
        }
        let image = self.images.add(image_of(size, pixels));
        self.derived.images.insert(key, image.clone());
        image
    }

    /// Decodes the pages that a team needs, unless that has been tried. If they are missing, it logs
    /// an error, and the team is drawn as the art is.
    fn decode(&mut self, team: Option<&Team>) {
        let log = |cause: &String| error!("a team's sprites keep their own colours: {cause}");
        match team {
            Some(Team::Theme(name)) if !self.derived.themes.contains_key(name) => {
                let pages = self.art.decode_theme(name, &mut self.images).inspect_err(log).ok();
                self.derived.themes.insert(name.clone(), pages);
            }
            Some(Team::Colour(_)) if self.derived.mask.is_none() => {
                self.derived.mask =
                    Some(self.art.decode_mask(&mut self.images).inspect_err(log).ok());
            }
            _ => {}
        }
    }

    fn pages(&self, team: Option<&Team>) -> &Pages {
        let Some(Team::Theme(name)) = team else { return &self.art.textures };
        self.derived.themes.get(name).and_then(Option::as_ref).unwrap_or(&self.art.textures)
    }
}

/// Where a thing's anchor is on a map that has no transform.
pub fn translation(Shown { drawn, depth, .. }: &Shown) -> Vec3 {
    Vec3::new(drawn.anchor[0], -drawn.anchor[1], z_of(*depth))
}

/// The transform is at the sprite's anchor, the point of its image by which it is placed, and turns
/// the sprite upright if it lies rotated on its atlas page.
fn anchor_and_transform(shown: &Shown, art: &Art) -> (Anchor, Transform) {
    let (drawn, baked) = (shown.drawn, &art.sprites[shown.drawn.sprite]);
    let in_world = |[x, y]: [f32; 2]| Vec2::new(x, -y);
    // `axes` has the steps on the screen for one pixel across the sprite, and one pixel down it.
    let (right, up) = (in_world(drawn.style.axes[0]), -in_world(drawn.style.axes[1]));
    // `anchor_y_up` is in fractions of the sprite without its transparent margins, from the bottom
    // left. Bevy measures from the centre.
    let anchor = Vec2::from(baked.anchor_y_up()) - 0.5;
    let (axes, anchor) = if baked.rotated {
        (Mat2::from_cols(up, -right), -anchor.perp())
    } else {
        (Mat2::from_cols(right, up), anchor)
    };
    let transform = Transform {
        translation: translation(shown),
        rotation: Quat::from_rotation_z(axes.x_axis.to_angle()),
        scale: Vec3::new(
            axes.x_axis.length(),
            axes.y_axis.length().copysign(axes.determinant()),
            1.0,
        ),
    };
    (Anchor(anchor), transform)
}
