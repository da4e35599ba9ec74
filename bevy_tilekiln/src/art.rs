//! The manifest and the atlas pages that are in use, and the switch to a new build or theme. A
//! build is the output of one run of tilekiln, and its manifest is the file that lists its sprites,
//! maps and pages.
//!
//! A theme is another look for the same sprites, such as night. A channel is extra data for their
//! pixels, such as normals. Each has its own files for the pages.

use std::collections::HashMap;
use std::ops::Deref;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use tilekiln_runtime::{Embedded, Manifest, Map, MapId, PageId, Position, Scene, Team};

use crate::files::{Files, Published};
use crate::pages::{Preference, Textures};
use crate::sprites::Derived;
use crate::{MapScene, TileScene};

/// The art that is drawn. The resource exists once a build has loaded without an error, and it
/// derefs to the manifest.
#[derive(Resource)]
pub struct Art {
    build: Build,
    theme: String,
    pub(crate) textures: Pages,
    channel_pages: HashMap<String, Textures>,
    /// A material for each page, which the meshes of the ground are drawn with.
    pub(crate) materials: Vec<Handle<ColorMaterial>>,
}

/// The name of the theme to draw in. Set it to change theme.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Deref, DerefMut)]
pub struct ActiveTheme(pub String);

impl Default for ActiveTheme {
    fn default() -> Self {
        Self("default".into())
    }
}

impl<T: Embedded> From<T> for ActiveTheme {
    fn from(theme: T) -> Self {
        Self(theme.name().into())
    }
}

/// The output of one run of tilekiln: its manifest, and its files before they are decoded.
#[derive(Clone)]
pub struct Build {
    manifest: Manifest,
    files: Files,
    preference: Preference,
}

/// The decoded pages of one theme.
pub struct Pages {
    pub drawn: Textures,
    /// The textures whose alpha is read to find the sprite under the mouse. They are the same as
    /// `drawn`, unless `drawn` is in a compressed GPU format, whose pixels can't be read.
    pub picked: Textures,
}

/// Where builds come from.
#[derive(Resource)]
pub struct Sources {
    /// The build that the asset server loads, and reloads when its files change.
    pub published: Option<Handle<Published>>,
    /// The build that is embedded in the program. It is taken out of here in the first frame.
    pub embedded: Option<Build>,
}

impl Deref for Art {
    type Target = Manifest;

    fn deref(&self) -> &Manifest {
        &self.build.manifest
    }
}

impl Art {
    /// The texture of a page, in the active theme.
    pub fn page(&self, page: PageId) -> &Handle<Image> {
        &self.textures.drawn.images[usize::from(page)]
    }

    /// The texture of a page of a channel, such as `normal`, for a material of the game's own. Art
    /// that is embedded in the program has no channels.
    pub fn channel(&self, name: &str, page: PageId) -> Option<&Handle<Image>> {
        self.channel_pages.get(name)?.images.get(usize::from(page))
    }

    /// The point of Bevy's world where a position on the map is drawn, for example to have a camera
    /// follow it. It is the origin if the manifest has no grid, which gives the shape and the size
    /// of a cell. For a map that is moved, or a view that is turned, use
    /// [`Scenes::to_world`](crate::Scenes::to_world).
    pub fn to_world(&self, position: Position) -> Vec2 {
        self.grid
            .map(|grid| grid.to_screen(position))
            .map_or(Vec2::ZERO, |at| Vec2::new(at.x as f32, -at.y as f32))
    }

    /// Decodes the pages of another theme than the active one.
    pub(crate) fn decode_theme(
        &self,
        theme: &str,
        images: &mut Assets<Image>,
    ) -> Result<Pages, String> {
        self.build.pages(theme, images)
    }

    /// Decodes the channel that marks what takes a team's colour, for its pixels to be read.
    pub(crate) fn decode_mask(&self, images: &mut Assets<Image>) -> Result<Textures, String> {
        let Some(channel) = self.build.manifest.channels.get(Team::CHANNEL) else {
            return Err(
                "the art has no `[channels.team]`, or is embedded, which leaves channels out"
                    .into(),
            );
        };
        let Build { files, preference, .. } = &self.build;
        let usage = RenderAssetUsages::MAIN_WORLD;
        Textures::decode(&preference.to_pick(channel), channel.colour_space, files, usage, images)
    }

    /// Parses one of the build's maps. An error names the map's file.
    pub(crate) fn map(&self, map: MapId) -> Result<Map, String> {
        let file = &self.maps[map].file;
        Map::from_json(&String::from_utf8_lossy(self.build.files.get(file)?), self)
            .map_err(|cause| format!("{file}: {cause}"))
    }
}

impl Build {
    /// The build that is compiled into the program. It has no channels, and uses the PNG pages at
    /// their original size, not a scaled or GPU-compressed copy.
    pub fn embedded<T: Embedded>() -> Self {
        let (mut manifest, mut files) = (T::manifest().clone(), HashMap::new());
        manifest.channels.clear();
        for theme in T::THEMES {
            let pages = manifest.themes[theme.name()].pages.iter().zip(theme.pages());
            files.extend(pages.map(|(page, &bytes)| (page.file.clone(), bytes.into())));
        }
        files.extend(
            manifest
                .maps
                .iter()
                .zip(T::maps())
                .map(|((.., map), json)| (map.file.clone(), json.as_bytes().into())),
        );
        Self { manifest, files: Files(files.into()), preference: Preference::default() }
    }

    /// Decodes the pages of a theme, in the scale and file format that
    /// `preference` chooses. An error names the file at fault.
    fn pages(&self, theme: &str, images: &mut Assets<Image>) -> Result<Pages, String> {
        self.manifest.grid.ok_or("the manifest has no grid")?;
        let theme = self
            .manifest
            .themes
            .get(theme)
            .ok_or_else(|| format!("the manifest has no theme {theme}"))?;
        let mut decode =
            |copy, space, usage| Textures::decode(&copy, space, &self.files, usage, images);
        let (to_draw, to_pick) = (self.preference.to_draw(theme), self.preference.to_pick(theme));
        let is_readable = to_draw == to_pick;
        let drawn = decode(to_draw, theme.colour_space, RenderAssetUsages::all())?;
        let picked = if is_readable {
            drawn.clone()
        } else {
            decode(to_pick, theme.colour_space, RenderAssetUsages::MAIN_WORLD)?
        };
        Ok(Pages { drawn, picked })
    }

    /// Decodes the pages of every channel, as [`Build::pages`] does those of a theme.
    fn channels(&self, images: &mut Assets<Image>) -> Result<HashMap<String, Textures>, String> {
        let mut channels = HashMap::new();
        for (name, channel) in &self.manifest.channels {
            let (copy, usage) = (self.preference.to_draw(channel), RenderAssetUsages::all());
            channels.insert(
                name.clone(),
                Textures::decode(&copy, channel.colour_space, &self.files, usage, images)?,
            );
        }
        Ok(channels)
    }
}

/// Returns the embedded build on the first call, and otherwise the build that has just been loaded,
/// if there is one. A loaded build's sprites and other entries keep the ids that their names have
/// in the current art. If the loaded manifest can't be used, an error is logged.
pub fn poll_new_build(
    mut sources: ResMut<Sources>,
    mut events: MessageReader<AssetEvent<Published>>,
    published: Res<Assets<Published>>,
    art: Option<Res<Art>>,
) -> Option<Build> {
    if let Some(embedded) = sources.embedded.take() {
        return Some(embedded);
    }
    let handle = sources.published.as_ref()?;
    events.read().filter(|event| event.is_added(handle) || event.is_modified(handle)).last()?;
    let Published { manifest: json, files, preference } = published.get(handle)?;
    let manifest = art.map_or_else(|| Manifest::from_json(json), |art| art.reload(json));
    let manifest = manifest
        .inspect_err(|cause| error!("the art stays as it was: {:?}: {cause}", handle.path()))
        .ok()?;
    Some(Build { manifest, files: files.clone(), preference: preference.clone() })
}

/// Decodes the pages again when there is a new build or the theme has changed, and puts them to
/// use. The first build creates the `TileScene` resource, which holds the map and all that stands
/// on it. A later build keeps all that is in that scene. If the pages can't be decoded, it logs an
/// error and keeps the current art.
pub fn apply_build_and_theme(
    In(newer): In<Option<Build>>,
    (art, scene): (Option<ResMut<Art>>, Option<ResMut<TileScene>>),
    mut other_scenes: Query<&mut MapScene>,
    theme: Res<ActiveTheme>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    let rethemed = art.as_ref().filter(|art| theme.is_changed() && art.theme != **theme);
    let Some(build) = newer.as_ref().or(rethemed.map(|art| &art.build)) else { return };
    let (pages, channels) = match (build.pages(&theme, &mut images), build.channels(&mut images)) {
        (Ok(pages), Ok(channels)) => (pages, channels),
        (Err(cause), _) | (_, Err(cause)) => return error!("the art stays as it was: {cause}"),
    };
    commands.insert_resource(Derived::default());
    // The ground's meshes keep their materials through a change of theme.
    let mut old = art.iter().flat_map(|art| &art.materials).cloned();
    let material = |page: &Handle<Image>| match old.next() {
        Some(old) if materials.insert(&old, page.clone().into()).is_ok() => old,
        _ => materials.add(page.clone()),
    };
    let (materials, theme) = (pages.drawn.images.iter().map(material).collect(), theme.0.clone());
    match (art, newer) {
        (Some(mut art), None) => {
            (art.theme, art.textures, art.materials) = (theme, pages, materials);
        }
        (_, Some(build)) => {
            match scene {
                Some(mut scene) => scene.reload(&build.manifest),
                None => commands.insert_resource(TileScene(Scene::new(&build.manifest))),
            }
            other_scenes.iter_mut().for_each(|mut scene| scene.reload(&build.manifest));
            commands.insert_resource(Art {
                build,
                theme,
                textures: pages,
                channel_pages: channels,
                materials,
            });
        }
        (None, None) => {}
    }
}
