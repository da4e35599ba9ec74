//! The game's art: the manifest (the file that lists the sprites, maps and atlas pages), the map
//! and the textures of each theme (a look, such as night). It starts as the art that is embedded in
//! the executable, and is replaced whenever tilekiln publishes a newer build: that is, writes the
//! files of one run to `out/`.

use std::error::Error;
use std::fs;
use std::path::Path;

use macroquad::prelude::*;
use tilekiln_runtime::{Drawn, Grid, Manifest, Map, Scene};

use crate::{Theme, maps};

/// The folder that tilekiln writes the built art to.
const PUBLISHED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/out");
const POLL_SECONDS: f64 = 0.1;

pub struct Art {
    pub manifest: Manifest,
    pub island: Map,
    pub theme: Theme,
    /// The textures, indexed by theme and then by atlas page.
    textures: Vec<Vec<Texture2D>>,
    /// The text of the manifest that was last read from `out/`.
    published_json: String,
    /// The time, in seconds since the start, at which to look at `out/` again.
    next_poll: f64,
}

impl Art {
    pub fn embedded() -> Self {
        let pages = |theme: Theme| theme.pages().iter().map(|png| texture(png)).collect();
        let textures: Result<_, _> = Theme::ALL.into_iter().map(pages).collect();
        Self {
            manifest: crate::manifest().clone(),
            island: maps::load(maps::ISLAND),
            theme: Theme::default(),
            textures: textures.expect("tilekiln bakes PNG files"),
            published_json: String::new(),
            next_poll: 0.0,
        }
    }

    /// Reloads the art if `tilekiln watch` or `cargo build` has published a new manifest.
    pub fn follow_published(&mut self, scene: &mut Scene) {
        if get_time() < self.next_poll {
            return;
        }
        self.next_poll = get_time() + POLL_SECONDS;
        // The manifest is published last, so its atlas pages are there when it is.
        let json = fs::read_to_string(Path::new(PUBLISHED).join("manifest.json"));
        if let Ok(json) = json
            && json != self.published_json
        {
            self.published_json = json;
            if let Err(error) = self.reload(scene) {
                eprintln!("the art stays as it was: {error}");
            }
        }
    }

    /// Loads the build that `published_json` describes. If a file of it can't be read, nothing
    /// changes.
    fn reload(&mut self, scene: &mut Scene) -> Result<(), Box<dyn Error>> {
        // Each sprite, terrain and map keeps its id. So the id constants that tilekiln generated,
        // such as `maps::ISLAND`, stay valid, as do the ids held by the scene, which is all that is
        // drawn.
        let manifest = self.manifest.reload(&self.published_json)?;
        let island =
            fs::read_to_string(Path::new(PUBLISHED).join(&manifest.maps[maps::ISLAND].file))?;
        let island = Map::from_json(&island, &manifest)?;
        let textures = Theme::ALL.into_iter().map(|theme| published_textures(&manifest, theme));
        self.textures = textures.collect::<Result<_, _>>()?;
        scene.reload(&manifest);
        // The terrain, such as sand or water, that the player has painted stays, unless the map
        // itself has changed.
        if island != self.island {
            scene.load(&manifest, &island);
        }
        (self.manifest, self.island) = (manifest, island);
        Ok(())
    }

    pub fn grid(&self) -> Grid {
        self.manifest.grid.expect("the settings have a grid")
    }

    pub fn draw(&self, drawn: Drawn) {
        let texture = &self.textures[self.theme as usize]
            [usize::from(self.manifest.sprites[drawn.sprite].page)];
        // Each corner of the sprite comes with its place on the screen and on the atlas page, both
        // in pixels.
        let vertices = drawn.vertices(&self.manifest).map(|([x, y], page)| {
            let uv = vec2(page.x as f32, page.y as f32) / texture.size();
            Vertex::new(x, y, 0.0, uv.x, uv.y, drawn.style.tint.into())
        });
        let indices = vec![0, 1, 2, 0, 2, 3];
        draw_mesh(&Mesh { vertices: vertices.into(), indices, texture: Some(texture.clone()) });
    }
}

/// Reads the atlas pages of one theme from `out/`.
fn published_textures(manifest: &Manifest, theme: Theme) -> Result<Vec<Texture2D>, Box<dyn Error>> {
    let files = manifest.themes.get(theme.name()).ok_or("a theme is gone")?;
    let mut textures = Vec::new();
    for page in &files.pages {
        textures.push(texture(&fs::read(Path::new(PUBLISHED).join(&page.file))?)?);
    }
    Ok(textures)
}

/// Decodes a PNG file into a texture that keeps its pixels sharp.
fn texture(png: &[u8]) -> Result<Texture2D, Box<dyn Error>> {
    let texture =
        Texture2D::from_image(&Image::from_file_with_format(png, Some(ImageFormat::Png))?);
    texture.set_filter(FilterMode::Nearest);
    Ok(texture)
}
