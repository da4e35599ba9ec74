//! Plans how an image file is cut up: into *pieces*, the pictures that may become sprites, and
//! *clips*, the animations that play them. A *tag* is Aseprite's named range of frames.

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::to_nfc;
use tilekiln_core::origin::{Origin, Part};
use tilekiln_core::picture::Region;
use tilekiln_model::config::{CellGrid, Cutting};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell};

use super::cells::{Label, SheetCell, cells};
use crate::documents::{
    Document, Frame, MAX_FRAMES, MAX_PLAYED_FRAMES, Sidecar, Slice, Tag, borders_around,
};
use crate::import::{ImageSource, MapUse, TilePart};
use crate::rules::{name_collision, slice_size, unreadable_regions};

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
    /// The piece joins all the other cells of its sheet.
    WholeSheet,
}

/// When a piece becomes a sprite.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    Always,
    /// The piece is dropped if it is blank in the original and in every theme's replacement.
    IfDrawn,
    /// The piece is past the end of the list of names. It is always dropped, so any art in it is
    /// reported.
    MustBeBlank,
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

impl CutPlan {
    /// Plans the cut that the file's tileset or settings ask for. Fails if the file can't be cut
    /// that way.
    pub fn of(source: &ImageSource, document: &Document) -> Result<Self, Diagnostic> {
        if let Some(tileset) = source.tileset() {
            return Ok(Self::of_tileset(tileset));
        }
        match &source.settings.cutting {
            Cutting::Frames => Ok(Self::of_frames(document)),
            Cutting::Cells(grid) => {
                Self::of_cells(grid, document).map_err(|diagnostic| source.locate(diagnostic))
            }
            Cutting::Regions if source.format.has_slices => Self::of_slices(source, document),
            Cutting::Regions => match (&document.sidecar, &source.sidecar) {
                (Some(Ok(sidecar)), Some((_, origin))) => {
                    Ok(Self::of_sidecar(sidecar, source, origin))
                }
                (Some(Err(cause)), Some((_, origin))) => {
                    Err(unreadable_regions::because(cause.clone()).in_file(origin, source.allow()))
                }
                _ => {
                    let cause = "no `.json` or `.xml` file of the same name is beside it";
                    let help =
                        "put its packer's file there, or narrow the `match` that sets `regions`";
                    Err(source
                        .locate(unreadable_regions::because(Diagnostic::unreadable(cause, help))))
                }
            },
        }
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
        plan.add_clips(&document.info.tags, document.file.frames, None, Some);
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

    /// Plans one piece for each grid cell in each frame.
    fn of_cells(grid: &CellGrid, document: &Document) -> Result<Self, Diagnostic> {
        let (info, frames) = (&document.info, document.file.frames);
        let cells = cells(grid, info.canvas, frames)?;
        if exceeds_frame_limit(&info.tags, cells.len()) {
            return Err(slice_size::too_many_frames(MAX_PLAYED_FRAMES));
        }
        let plays_as_one = info.tags.is_empty() || cells.len() > 1;

        let (mut plan, mut piece_indices) = (Self::default(), HashMap::new());
        for (frame, stated) in info.frames.iter().enumerate() {
            for (cell, SheetCell { at, rect, label }) in cells.iter().enumerate() {
                let index = frame * cells.len() + cell;
                let (suffix, part) = match label {
                    Label::Skipped => continue,
                    Label::Index | Label::Unlisted => (index.to_string(), Part::Cell(index)),
                    Label::Position(name) | Label::Listed(name) => {
                        let name = name_in_frame(name, frame, frames);
                        (name.clone(), Part::NamedCell(name.into()))
                    }
                };
                piece_indices.insert((cell, frame), plan.pieces.len());
                plan.pieces.push(Piece {
                    suffix: Some(suffix),
                    part: Some(part),
                    frame,
                    region: Some((*rect).into()),
                    cell: Some(*at),
                    // The pivot and borders of the whole canvas do not apply to a cell.
                    stated: Frame { ms: stated.ms, ..Frame::default() },
                    grouping: match label {
                        Label::Listed(_) if frames == 1 => Grouping::ByName,
                        Label::Index | Label::Position(_) if plays_as_one => Grouping::WholeSheet,
                        _ => Grouping::None,
                    },
                    keep: match label {
                        Label::Unlisted => Keep::MustBeBlank,
                        _ if grid.skip_blank => Keep::IfDrawn,
                        _ => Keep::Always,
                    },
                });
            }
        }

        // Each cell plays through the file's frames on its own.
        for (cell, SheetCell { label, .. }) in cells.iter().enumerate() {
            let name = match label {
                Label::Position(name) | Label::Listed(name) => Some(name.clone()),
                _ => (cells.len() > 1).then(|| cell.to_string()),
            };
            plan.add_clips(&info.tags, frames, name.as_deref(), |frame| {
                piece_indices.get(&(cell, frame)).copied()
            });
        }
        Ok(plan)
    }

    /// Plans one piece for each Aseprite slice in each frame where it is visible.
    fn of_slices(source: &ImageSource, document: &Document) -> Result<Self, Diagnostic> {
        let (info, frames) = (&document.info, document.file.frames);
        let unreadable = |cause: String, help: &str| {
            source.locate(unreadable_regions::because(Diagnostic::unreadable(cause, help)))
        };
        if info.slices.is_empty() {
            return Err(unreadable(
                "it has no slices".into(),
                "mark them in Aseprite, or narrow the `match` that sets `regions`",
            ));
        }
        if exceeds_frame_limit(&info.tags, info.slices.len()) {
            let cause = format!("its slices play over {MAX_PLAYED_FRAMES} frames, the limit");
            return Err(unreadable(cause, "split it into smaller files"));
        }
        if info.slices.len() * frames > MAX_FRAMES {
            let cause = format!("its slices make over {MAX_FRAMES} sprites, the limit");
            return Err(unreadable(cause, "split it into smaller files"));
        }

        let (mut plan, mut piece_indices) = (Self::default(), HashMap::new());
        let slices = Vec::from_iter(info.slices.iter().map(|slice| (to_nfc(&slice.name), slice)));
        for (frame, stated) in info.frames.iter().enumerate() {
            for (index, (name, slice)) in slices.iter().enumerate() {
                if let Some(piece) =
                    slice_piece(slice, name_in_frame(name, frame, frames), frame, document)
                {
                    piece_indices.insert((index, frame), plan.pieces.len());
                    let grouping = if frames == 1 { Grouping::ByName } else { Grouping::None };
                    plan.pieces.push(Piece {
                        grouping,
                        stated: Frame { ms: stated.ms, ..piece.stated },
                        ..piece
                    });
                }
            }
        }
        for (index, (name, _)) in slices.iter().enumerate() {
            plan.add_clips(&info.tags, frames, Some(name), |frame| {
                piece_indices.get(&(index, frame)).copied()
            });
        }
        Ok(plan)
    }

    /// Plans one piece for each region in a sidecar: the `.json` or `.xml` file that a texture
    /// packer writes beside its sheet. A repeated name is reported and left out. The regions play
    /// as clips if there are tags, or if every region has a duration.
    fn of_sidecar(
        Sidecar { regions, tags }: &Sidecar,
        source: &ImageSource,
        file: &Origin,
    ) -> Self {
        let is_animated = regions.iter().all(|region| region.frame.ms.is_some());
        let at_line = |line| Origin { line: Some(line), ..file.clone() };

        let (mut plan, mut lines, mut piece_indices) =
            (Self::default(), HashMap::new(), Vec::new());
        for region in regions {
            if let Some(&first) = lines.get(&region.name) {
                let what = format!("the region `{}`", region.name);
                let diagnostic = name_collision::given_twice(&what, &at_line(first));
                plan.diagnostics.push(diagnostic.at(at_line(region.line), source.allow()));
                piece_indices.push(None);
                continue;
            }
            lines.insert(&region.name, region.line);
            piece_indices.push(Some(plan.pieces.len()));
            plan.pieces.push(Piece {
                suffix: Some(region.name.clone()),
                part: Some(Part::Region(region.name.as_str().into())),
                region: Some(region.region),
                stated: region.frame,
                grouping: if is_animated { Grouping::None } else { Grouping::ByName },
                ..Piece::default()
            });
        }
        if is_animated || !tags.is_empty() {
            plan.add_clips(tags, piece_indices.len(), None, |frame| piece_indices[frame]);
        }
        plan
    }

    /// Adds a clip for each tag, or one clip of all frames if there are several and no tags.
    /// `part_name` names the cell or slice that plays, and is `None` for the whole file. `piece_at`
    /// maps a frame to the index of its piece.
    fn add_clips(
        &mut self,
        tags: &[Tag],
        frames: usize,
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
            let tag = Tag {
                frames: (0..frames).filter_map(piece_at).collect(),
                loops: true,
                ..Tag::default()
            };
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

/// Returns the piece for a slice in one frame, or `None` if the slice is hidden there. Any part of
/// the slice outside the canvas is transparent.
fn slice_piece(slice: &Slice, name: String, frame: usize, document: &Document) -> Option<Piece> {
    let key = slice.at(frame)?;
    let rect = key.bounds.intersection(CanvasRect::of_size(document.info.canvas));
    let relative_to_slice =
        |point: CanvasPoint| CanvasPoint::new(0, 0) + (point - key.bounds.origin);
    Some(Piece {
        part: Some(Part::Region(name.as_str().into())),
        suffix: Some(name),
        frame,
        region: Some(Region {
            rect,
            rotated: false,
            canvas: key.bounds.size,
            offset: relative_to_slice(rect.origin),
        }),
        stated: Frame {
            ms: None,
            pivot: key.pivot.map(relative_to_slice),
            nine_slice: key.centre.map(|centre| borders_around(centre, key.bounds)),
        },
        ..Piece::default()
    })
}
