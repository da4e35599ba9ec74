//! What the tests share. It draws and reads pictures by its own arithmetic, so that it can be an
//! oracle for the pipeline.

mod art;
mod built;
mod studio;

use std::path::PathBuf;

pub use art::*;
pub use built::{Built, Set};
pub use image::{Rgba, RgbaImage};
pub use studio::{Studio, files_under, snapshot};

/// The settings of the grid that [`block`] draws for.
pub const ISO: &str = "[grid]\ntile = [32, 16]\n";

/// A file or folder of other people's art, for ignored tests.
pub fn corpus(path: &str) -> PathBuf {
    let root = std::env::var_os("TILEKILN_CORPUS").expect("TILEKILN_CORPUS names the corpus");
    PathBuf::from(root).join(path)
}
