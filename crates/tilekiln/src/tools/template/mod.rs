//! `tilekiln template`: writes guide images for artists to draw over.

mod block;
mod font;
mod pieces;
mod sheet;
mod slopes;

use std::fs;
use std::path::{Path, PathBuf};

use tilekiln_atlas::render::encode_png;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::paths::displayed;
use tilekiln_model::terrain::{Joins, SheetLayout};
use tilekiln_runtime::{Footprint, Grid, Size};

use super::write::create;
use crate::project::Project;
use sheet::Chart;

/// The largest total area of a guide's cells. Each counts as at least as wide as a cell of the key.
const MAX_PIXELS: usize = 1 << 26;

/// Which guide to draw. The default is a flat tile on the project's grid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Guide {
    /// The grid cells that the guide covers. `None` means one cell.
    pub footprint: Option<Footprint>,
    /// The guide's height, in blocks of the grid's `block_px` pixels.
    pub height: u8,
    /// The name of a terrain sheet layout, or of a way for pieces (a terrain's separately drawn
    /// tiles) to join. If set, the guide is a whole sheet, with a labelled key. `slopes` gives
    /// a sheet of slopes.
    pub terrain: Option<String>,
    /// An isometric tile to use in place of the project's grid.
    pub tile: Option<Size>,
}

/// Writes a guide into the project's `out` if it has one, or else its `templates/`, and returns
/// the files. Art that fills a guide passes the checks.
///
/// # Errors
///
/// Fails if there is no grid, the guide is impossible on the grid, or a different file has the
/// guide's name.
pub fn template(project: &Project, guide: &Guide) -> Result<Vec<PathBuf>> {
    let settings = project.settings()?;
    let grid = guide.tile.map(Grid::isometric).or(settings.grid).ok_or_else(|| {
        Error::usage("a template needs a grid")
            .help("add `[grid]` to the settings, or pass `--tile 32x16`")
    })?;
    let files = if guide.terrain.as_deref() == Some(slopes::NAME) {
        slope_files(guide, grid)?
    } else {
        guide_files(guide, grid)?
    };
    // If the whole project folder is art, a guide outside the output folder would be packed.
    let parent = if project.keeps_output_beside_art(&settings) {
        project.out_folder(&settings)
    } else {
        project.root.clone()
    };
    let folder = project.out.clone().unwrap_or_else(|| parent.join("templates"));
    files.iter().map(|(name, bytes)| save(&folder, name, bytes)).collect()
}

/// A file's name, and its contents.
type NamedFile = (String, Vec<u8>);

/// Returns the guide for a block or a terrain, after any files that go with it.
fn guide_files(guide: &Guide, grid: Grid) -> Result<Vec<NamedFile>> {
    let (footprint, height) = (guide.footprint.unwrap_or(Footprint::ONE), i32::from(guide.height));
    let terrain =
        guide.terrain.as_deref().map(|name| TerrainGuide::named(name, grid)).transpose()?;
    let layout = terrain.as_ref().and_then(|terrain| terrain.layout);
    if height > 0 && (!grid.shows_sides() || layout == Some(SheetLayout::DualPrototypes)) {
        return Err(Error::usage("square tiles, hexagons and `dual-prototypes` are flat")
            .help("leave out `--height`"));
    }
    let cells = terrain.as_ref().map_or(1, |terrain| terrain.chart.cells.rows().count());
    let size = block::canvas(grid, footprint, height);
    let key_cell = Size::new(size.width.max(sheet::KEY_CELL), size.height);
    if key_cell.area() * cells > MAX_PIXELS {
        return Err(Error::usage(format!("a guide of {size} px is too large"))
            .help("ask for a smaller one"));
    }

    let mut files = Vec::new();
    match terrain {
        None => {
            let name = format!("block-{}x{}-h{height}.png", footprint.x, footprint.y);
            files.push((name, encode_png(&block::guide(grid, footprint, height))));
        }
        Some(TerrainGuide { name, chart, joins, .. }) => {
            let (name, sheet) = (format!("{name}-h{height}"), sheet::guide(&chart, grid, height));
            files.push((format!("{name}-key.png"), encode_png(&sheet::key(&chart, &sheet))));
            if let Some(joins) = joins {
                let size = sheet.bounds().size;
                let cell =
                    Size::new(size.width / chart.cells.width, size.height / chart.cells.height);
                let text = pieces::settings(&name, joins, &chart, cell, height);
                files.push((format!("{name}.toml"), text.into()));
            }
            files.push((format!("{name}.png"), encode_png(&sheet)));
        }
    }
    Ok(files)
}

/// Returns the settings for the guide for slopes, and then that guide.
fn slope_files(guide: &Guide, grid: Grid) -> Result<Vec<NamedFile>> {
    if guide.height > 0 || !grid.shows_sides() {
        return Err(Error::usage("slopes are flat ground on an isometric grid")
            .help("leave out `--height`, and use such a grid"));
    }
    let size = slopes::cell_size(grid);
    if size.area() * slopes::CELLS > MAX_PIXELS {
        return Err(Error::usage(format!("a guide of {size} px is too large"))
            .help("ask for a smaller one"));
    }
    Ok(vec![
        (format!("{}.toml", slopes::NAME), slopes::settings(grid).into()),
        (format!("{}.png", slopes::NAME), encode_png(&slopes::guide(grid))),
    ])
}

/// A kind of terrain guide: a sheet with a `layout`, or separate pieces with `joins`.
struct TerrainGuide {
    name: &'static str,
    chart: Chart,
    layout: Option<SheetLayout>,
    joins: Option<Joins>,
}

impl TerrainGuide {
    fn all(grid: Grid) -> impl Iterator<Item = Self> {
        let of_layout = |layout: SheetLayout| Self {
            name: layout.name(),
            chart: layout.into(),
            layout: Some(layout),
            joins: None,
        };
        let of_pieces = move |joins: Joins| Self {
            name: joins.name(),
            chart: pieces::chart(joins, grid),
            layout: None,
            joins: Some(joins),
        };
        SheetLayout::ALL
            .into_iter()
            .filter(move |layout| layout.fits(grid))
            .map(of_layout)
            .chain(pieces::KINDS.map(of_pieces))
    }

    fn named(name: &str, grid: Grid) -> Result<Self> {
        if !grid.can_cut_tiles() {
            return Err(Error::usage("there is no terrain's guide for tiles with an odd side")
                .help("draw its pieces over the guide for one tile"));
        }
        Self::all(grid).find(|guide| guide.name == name).ok_or_else(|| {
            let names =
                Vec::from_iter(Self::all(grid).map(|guide| guide.name).chain([slopes::NAME]));
            Error::usage(format!("there is no layout `{name}`"))
                .help(format!("choose from {}", names.join(", ")))
        })
    }
}

/// Writes a file and returns its path. Fails if a file with different content is already there.
fn save(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let path = folder.join(name);
    // Never overwrite: an artist may have drawn directly on the previous guide.
    if create(&path, bytes)? || fs::read(&path).is_ok_and(|old| old == bytes) {
        return Ok(path);
    }
    Err(Error::usage(format!("another file is at {}", displayed(&path)))
        .help("move it away, or pass `--out`"))
}
