//! Plans how an image file is cut up: into *pieces*, the pictures that may become sprites, and
//! *clips*, the animations that play them. A *tag* is Aseprite's named range of frames.

mod regions;

use std::collections::HashMap;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::to_nfc;
use tilekiln_core::origin::Part;
use tilekiln_core::picture::{Region, divide_rounding};
use tilekiln_model::config::{CellGrid, CellNames, Cutting};
use tilekiln_runtime::manifest::Data;
use tilekiln_runtime::{Cell, Grid};

use super::cells::{Label, SheetCell, cells};
use crate::documents::{Document, Frame, MAX_FRAMES, MAX_PLAYED_FRAMES, Tag};
use crate::import::{ImageSource, MapUse, TilePart};
use crate::rules::slice_size;

/// An untagged file that plays several times is written out in full, up to this many frames.
const MAX_REPEATED_FRAMES: usize = 1024;

/// The pieces and clips of one file.
#[derive(Default)]
pub struct CutPlan {
    /// The pieces, in order of frame.
    pub pieces: Vec<Piece>,
    pub clips: Vec<Clip>,
    /// Problems that leave the rest of the file usable.
    pub diagnostics: Vec<Diagnostic>,
}

/// A picture that may become a sprite.
#[derive(Clone, Default)]
pub struct Piece {
    /// The text added to the file's name to make the sprite's name.
    pub suffix: Option<String>,
    /// The part of the file that diagnostics name. `None` for the whole file.
    pub part: Option<Part>,
    /// The index of the file's frame that the piece is cut from.
    pub frame: usize,
    /// The area that is cut out. `None` for the whole canvas.
    pub region: Option<Region>,
    /// The piece's column and row, if the file is cut by a grid.
    pub cell: Option<Cell>,
    /// The name of that grid, if it has one.
    pub grid_name: Option<Arc<str>>,
    /// The index of the settings' section for this piece alone, if it is a rectangle from there.
    pub section: Option<usize>,
    /// The game's own data that the file gives the piece.
    pub data: Data,
    /// The duration, pivot and nine-slice borders that the file gives the piece, if any.
    pub stated: Frame,
    pub grouping: Grouping,
    pub keep: Keep,
}

/// How a piece is grouped into an animation when the settings give it a `frame_ms`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Grouping {
    /// The piece is played only by the file's own clips.
    #[default]
    None,
    /// The piece joins those whose names differ from its own only in their last number.
    ByName,
    /// The piece joins all the other cells of its grid.
    WholeSheet,
}

/// When a piece becomes a sprite.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    Always,
    /// The piece is dropped if it is blank in the original and in every theme's replacement.
    IfDrawn,
    /// The piece is past the end of a list of names or of rows. It is always
    /// dropped, so any art in it is reported.
    MustBeBlank(ShortList),
}

/// A list in `slice` that ends before the sheet does, with its length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShortList {
    Names(usize),
    Rows(usize),
}

/// An animation that the file itself defines.
pub struct Clip {
    /// The text added to the file's name to make the animation's name.
    pub suffix: Option<String>,
    /// The frames and how they play. Each frame is an index into [`CutPlan::pieces`].
    pub tag: Tag,
    /// Whether the file has no tags, so that the clip just plays all its frames.
    pub is_implied: bool,
}

/// How the frames of a file play.
#[derive(Clone, Copy)]
struct Playback<'a> {
    tags: &'a [Tag],
    frames: usize,
    /// How many times all the frames are played if there are no tags, or 0 if they loop.
    plays: usize,
}

impl<'a> Playback<'a> {
    fn of(document: &'a Document) -> Self {
        Self { tags: &document.info.tags, frames: document.file.frames, plays: document.info.plays }
    }
}

impl CutPlan {
    /// Plans the cut that the file's tileset or settings ask for. Fails if the file can't be cut
    /// that way.
    pub fn of(
        source: &ImageSource,
        document: &Document,
        grid: Option<Grid>,
    ) -> Result<Self, Diagnostic> {
        if let Some(tileset) = source.tileset() {
            return Ok(Self::of_tileset(tileset));
        }
        let plan = match &source.settings.cutting {
            Cutting::Frames => Ok(Self::of_frames(document)),
            Cutting::Cells(grids) => Self::of_grids(grids, document),
            Cutting::ByFootprint => Self::of_strip(source, document, grid),
            Cutting::Rectangles(rectangles) => Self::of_rectangles(rectangles, document),
            Cutting::Regions if document.format.has_slices => {
                Self::of_slices(&document.info.slices, document)
            }
            // An error in a sidecar is located there, and not in the image.
            Cutting::Regions => return Self::of_sidecar(source, document),
        };
        plan.map_err(|diagnostic| source.locate(diagnostic))
    }

    /// Plans one piece for each frame of the file.
    fn of_frames(document: &Document) -> Self {
        let is_one_of_many = document.file.frames > 1;
        let mut plan = Self::default();
        for (frame, &stated) in document.info.frames.iter().enumerate() {
            plan.pieces.push(Piece {
                suffix: is_one_of_many.then(|| frame.to_string()),
                part: is_one_of_many.then_some(Part::Frame(frame)),
                frame,
                stated,
                grouping: if is_one_of_many { Grouping::None } else { Grouping::ByName },
                ..Piece::default()
            });
        }
        plan.add_clips(Playback::of(document), None, Some);
        plan
    }

    /// Plans one piece for each tile that a Tiled tileset takes from the image, and one for the
    /// whole image if a map shows that.
    fn of_tileset(tileset: &MapUse) -> Self {
        let mut plan = Self::default();
        for TilePart { name, rect, cell, .. } in &tileset.parts {
            let part = match name.parse() {
                Ok(index) => Part::Cell(index),
                Err(_) => Part::NamedCell(name.as_str().into()),
            };
            plan.pieces.push(Piece {
                suffix: Some(name.clone()),
                part: Some(part),
                region: Some((*rect).into()),
                cell: *cell,
                ..Piece::default()
            });
        }
        if tileset.is_whole {
            plan.pieces.push(Piece::default());
        }
        plan
    }

    /// Plans a row of cells that are as wide as the file's footprint, once they are scaled.
    fn of_strip(
        source: &ImageSource,
        document: &Document,
        grid: Option<Grid>,
    ) -> Result<Self, Diagnostic> {
        let (settings, canvas) = (&source.settings, document.info.canvas);
        let grid = grid.expect("the settings have a grid if they slice by footprint");
        let footprint = settings.footprint_of(&source.name);
        let width = i64::from(grid.bounds([footprint.x, footprint.y].into()).size.width);
        let scaled = settings.scale.map_or(canvas, |scale| scale.of(canvas));
        let stored_width = divide_rounding(width * i64::from(canvas.width), scaled.width.into());
        match CellGrid::strip(stored_width.max(1) as i32, canvas) {
            Some(strip) => Self::of_grids(&[strip], document),
            None => Ok(Self::of_frames(document)),
        }
    }

    /// Plans one piece for each cell of each grid in each frame.
    fn of_grids(grids: &[CellGrid], document: &Document) -> Result<Self, Diagnostic> {
        let (mut plan, mut cell_count) = (Self::default(), 0);
        for grid in grids {
            let cells = cells(grid, document)?;
            cell_count += cells.len();
            if cell_count * document.file.frames > MAX_FRAMES {
                return Err(slice_size::too_many_cells(
                    cell_count * document.file.frames,
                    MAX_FRAMES,
                ));
            }
            if exceeds_frame_limit(&document.info.tags, cell_count) {
                return Err(slice_size::too_many_frames(MAX_PLAYED_FRAMES));
            }
            plan.add_grid(grid, &cells, document);
        }
        Ok(plan)
    }

    fn add_grid(&mut self, grid: &CellGrid, cells: &[SheetCell], document: &Document) {
        let (info, frames) = (&document.info, document.file.frames);
        let plays_as_one = info.tags.is_empty() || cells.len() > 1;
        let grid_name = (!grid.name.is_empty()).then(|| Arc::<str>::from(&*grid.name));
        let in_grid = |name: String| match &grid_name {
            Some(grid_name) => format!("{grid_name}/{name}"),
            None => name,
        };

        let mut piece_indices = HashMap::new();
        for (frame, stated) in info.frames.iter().enumerate() {
            for (cell, SheetCell { at, rect, label }) in cells.iter().enumerate() {
                let index = frame * cells.len() + cell;
                let suffix = in_grid(match label {
                    Label::Skipped => continue,
                    Label::Index | Label::Unlisted => index.to_string(),
                    Label::Position(name) | Label::Listed(name) => {
                        name_in_frame(name, frame, frames)
                    }
                });
                let part = match (label, &grid_name) {
                    (Label::Unlisted, _) | (Label::Index, None) => Part::Cell(index),
                    _ => Part::NamedCell(suffix.as_str().into()),
                };
                piece_indices.insert((cell, frame), self.pieces.len());
                self.pieces.push(Piece {
                    suffix: Some(suffix),
                    part: Some(part),
                    frame,
                    region: Some((*rect).into()),
                    cell: Some(*at),
                    grid_name: grid_name.clone(),
                    // The pivot and borders of the whole canvas do not apply to a cell.
                    stated: Frame { ms: stated.ms, ..Frame::default() },
                    grouping: match label {
                        Label::Listed(_) if frames == 1 => Grouping::ByName,
                        Label::Index | Label::Position(_) if plays_as_one => Grouping::WholeSheet,
                        _ => Grouping::None,
                    },
                    keep: match (label, &grid.names) {
                        (Label::Unlisted, CellNames::Listed(names)) => {
                            Keep::MustBeBlank(ShortList::Names(names.len()))
                        }
                        (Label::Unlisted, CellNames::Rows(names)) => {
                            Keep::MustBeBlank(ShortList::Rows(names.len()))
                        }
                        _ if grid.skip_blank => Keep::IfDrawn,
                        _ => Keep::Always,
                    },
                    ..Piece::default()
                });
            }
        }

        // Each cell plays through the file's frames on its own.
        for (cell, SheetCell { label, .. }) in cells.iter().enumerate() {
            let name = match label {
                Label::Position(name) | Label::Listed(name) => Some(in_grid(name.clone())),
                _ if cells.len() > 1 => Some(in_grid(cell.to_string())),
                _ => grid_name.as_deref().map(str::to_owned),
            };
            self.add_clips(Playback::of(document), name.as_deref(), |frame| {
                piece_indices.get(&(cell, frame)).copied()
            });
        }
    }

    /// Adds a clip for each tag, or one clip of all frames if there are several and no tags.
    /// `part_name` names the cell or slice that plays, and is `None` for the whole file. `piece_at`
    /// maps a frame to the index of its piece.
    fn add_clips(
        &mut self,
        Playback { tags, frames, plays }: Playback,
        part_name: Option<&str>,
        piece_at: impl Fn(usize) -> Option<usize>,
    ) {
        for tag in tags {
            let name = to_nfc(&tag.name);
            let suffix = match part_name {
                Some(part_name) => format!("{name}/{part_name}"),
                None => name.to_string(),
            };
            let tag = Tag {
                frames: tag.frames.iter().copied().filter_map(&piece_at).collect(),
                ..tag.clone()
            };
            self.clips.push(Clip { suffix: Some(suffix), tag, is_implied: false });
        }
        if tags.is_empty() && frames > 1 {
            // Some programs write the largest count that they can, to mean a loop.
            let loops = plays == 0 || plays.saturating_mul(frames) > MAX_REPEATED_FRAMES;
            let once = Vec::from_iter((0..frames).filter_map(piece_at));
            let tag =
                Tag { frames: once.repeat(if loops { 1 } else { plays }), loops, ..Tag::default() };
            self.clips.push(Clip { suffix: part_name.map(str::to_owned), tag, is_implied: true });
        }
    }
}

/// Returns whether the clips would have over [`MAX_PLAYED_FRAMES`] frames in all, when each of
/// `parts` cells or slices plays every tag.
fn exceeds_frame_limit(tags: &[Tag], parts: usize) -> bool {
    tags.iter().map(|tag| tag.frames.len()).sum::<usize>() * parts > MAX_PLAYED_FRAMES
}

/// Returns `name`, with the frame's index added if the file has several frames.
fn name_in_frame(name: &str, frame: usize, frames: usize) -> String {
    if frames > 1 { format!("{name}/{frame}") } else { name.to_owned() }
}
