//! `tilekiln template`: guides to draw over.

mod block;
mod font;
mod sheet;

use std::fs;
use std::path::{Path, PathBuf};

use tilekiln_runtime::{Footprint, Grid, Shape, Size};

use super::write::create;
use crate::error::{Error, Result};
use crate::paths::displayed;
use crate::project::Project;
use crate::render::encode_png;
use crate::terrain::SheetLayout;

const MOST_PIXELS: usize = 1 << 26;

/// Which guide to draw. The default is a flat tile on the project's grid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Guide {
    /// The cells that it stands on, if more than one.
    pub footprint: Option<Footprint>,
    /// Its height in blocks.
    pub height: u8,
    /// The name of a terrain layout, for a whole sheet and its labelled key.
    pub terrain: Option<String>,
    /// An isometric tile to use in place of the project's grid.
    pub tile: Option<Size>,
}

/// Writes a guide into the project's `out` if it has one, or else its `templates/`, and returns
/// the files. Art that fills a guide passes the checks.
///
/// # Errors
///
/// If there is no grid, the guide can't exist on it, or another picture has its name.
pub fn template(project: &Project, guide: &Guide) -> Result<Vec<PathBuf>> {
    let grid = guide.tile.map(Grid::isometric).or(project.settings()?.grid).ok_or_else(|| {
        Error::usage("a template needs a grid")
            .help("add `[grid]` to the settings, or pass `--tile 32x16`")
    })?;
    let (footprint, height) = (guide.footprint.unwrap_or(Footprint::ONE), i32::from(guide.height));
    let layout = guide.terrain.as_deref().map(SheetLayout::named).transpose()?;
    if height > 0 && (grid.shape == Shape::Square || layout == Some(SheetLayout::DualPrototypes)) {
        return Err(Error::usage("square tiles and `dual-prototypes` are flat")
            .help("leave out `--height`"));
    }
    let cells = layout.map_or(1, |layout| layout.cells().rows().count());
    let size = block::canvas(grid, footprint, height);
    let key_cell = Size::new(size.width.max(sheet::KEY_CELL), size.height);
    if key_cell.area() * cells > MOST_PIXELS {
        return Err(Error::usage(format!("a guide of {size} px is too large"))
            .help("ask for a smaller one"));
    }

    let pictures = match layout {
        None => {
            let name = format!("block-{}x{}-h{height}", footprint.x, footprint.y);
            vec![(name, block::guide(grid, footprint, height))]
        }
        Some(layout) => {
            let (name, sheet) =
                (format!("{}-h{height}", layout.name()), sheet::guide(layout, grid, height));
            vec![(format!("{name}-key"), sheet::key(layout, &sheet)), (name, sheet)]
        }
    };
    let folder = project.out.clone().unwrap_or_else(|| project.root.join("templates"));
    let save_each = pictures.iter().map(|(name, pixels)| save(&folder, name, &encode_png(pixels)));
    save_each.collect()
}

fn save(folder: &Path, name: &str, png: &[u8]) -> Result<PathBuf> {
    let path = folder.join(format!("{name}.png"));
    // An artist may have drawn straight onto the last one.
    if create(&path, png)? || fs::read(&path).is_ok_and(|old| old == png) {
        return Ok(path);
    }
    Err(Error::usage(format!("another picture is at {}", displayed(&path)))
        .help("move it away, or pass `--out`"))
}
