//! Helpers that the tests share. This crate draws and reads images with its own arithmetic, so that
//! it can serve as an independent oracle for the pipeline.

mod art;
mod built;
mod editors;
mod ground;
mod hills;
mod screen;
mod studio;
mod tmx;

use std::path::PathBuf;

pub use art::*;
pub use built::{Built, Set};
pub use editors::{GodotCell, TiledCell, godot_cells, tiled_cells};
pub use ground::{Ground, coast, diamond, road};
pub use hills::{SLOPES, corners_of, slope, surface};
pub use image::{Rgba, RgbaImage};
pub use screen::{Screen, View};
pub use studio::{Studio, files_under, snapshot};
pub use tmx::{collection, tile_layer, tmx};

/// The settings of the grid that [`block`] draws for.
pub const ISO: &str = "[grid]\ntile = [32, 16]\n";

/// The name of every layout that a terrain's sheet of tiles can have.
pub const LAYOUTS: [&str; 8] = [
    "minitiles",
    "rpgmaker-a2",
    "block-5x3",
    "dual-4x4",
    "dual-prototypes",
    "blob-12x4",
    "blob-7x7",
    "single",
];

/// Returns the path of a file or folder in the corpus of third-party art, which `TILEKILN_CORPUS`
/// points to. Only `#[ignore]` tests use it.
pub fn corpus(path: &str) -> PathBuf {
    let root = std::env::var_os("TILEKILN_CORPUS").expect("TILEKILN_CORPUS names the corpus");
    PathBuf::from(root).join(path)
}

/// Returns the root folder of the repository.
pub fn repository() -> &'static std::path::Path {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Asserts that the committed `file` has these generated contents. If `TILEKILN_BLESS` is set,
/// writes the file first.
#[track_caller]
pub fn assert_generated(file: &str, contents: impl AsRef<[u8]>) {
    let path = repository().join(file);
    if std::env::var_os("TILEKILN_BLESS").is_some() {
        std::fs::write(&path, &contents).unwrap();
    }
    let is_current = std::fs::read(path).is_ok_and(|stored| stored == contents.as_ref());
    assert!(is_current, "{file} is out of date: run the tests with TILEKILN_BLESS=1");
}
