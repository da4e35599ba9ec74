//! What a file is cut into, whichever way that is done: pieces, and clips that play them.

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::composed;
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

#[derive(Default)]
pub struct CutPlan {
    /// Frame by frame.
    pub pieces: Vec<Piece>,
    pub clips: Vec<Clip>,
    /// Those that leave the rest of the file usable.
    pub diagnostics: Vec<Diagnostic>,
}

/// A picture that may become a sprite.
#[derive(Clone, Default)]
pub struct Piece {
    /// What follows the file's name in its own.
    pub suffix: Option<String>,
    pub part: Option<Part>,
    pub frame: usize,
    pub region: Option<Region>,
    /// Its column and its row, if the file is cut by a grid.
    pub cell: Option<Cell>,
    /// Its time, pivot and borders, as far as the file gives them.
    pub stated: Frame,
    pub series: Series,
    pub keep: Keep,
}

/// The animation that a `frame_ms` puts a piece in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Series {
    /// None but the file's own clips.
    #[default]
    None,
    /// That of the pieces whose names differ from its own only in their last number.
    ByName,
    /// That of all the sheet's cells.
    WholeSheet,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    Always,
    IfDrawn,
    /// It has no name, so art in it would be lost.
    MustBeBlank,
}

pub struct Clip {
    pub suffix: Option<String>,
    /// Its frames are places among the pieces.
    pub tag: Tag,
    /// Whether it is only the frames of a file that has no tags.
    pub is_implied: bool,
}

impl CutPlan {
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

    fn of_frames(document: &Document) -> Self {
        let is_one_of_many = document.file.frames > 1;
        let piece = |(frame, &stated): (usize, &Frame)| Piece {
            suffix: is_one_of_many.then(|| frame.to_string()),
            part: is_one_of_many.then_some(Part::Frame(frame)),
            frame,
            stated,
            series: if is_one_of_many { Series::None } else { Series::ByName },
            ..Piece::default()
        };
        let mut plan = Self {
            pieces: document.info.frames.iter().enumerate().map(piece).collect(),
            ..Self::default()
        };
        plan.add_clips(&document.info.tags, document.file.frames, None, Some);
        plan
    }

    fn of_tileset(tileset: &MapUse) -> Self {
        let piece = |part: &TilePart| Piece {
            suffix: Some(part.name.clone()),
            part: Some(
                part.name
                    .parse()
                    .map_or_else(|_| Part::NamedCell(part.name.as_str().into()), Part::Cell),
            ),
            region: Some(part.rect.into()),
            cell: part.cell,
            ..Piece::default()
        };
        let pieces = tileset.parts.iter().map(piece).chain(tileset.is_whole.then(Piece::default));
        Self { pieces: pieces.collect(), ..Self::default() }
    }

    fn of_cells(grid: &CellGrid, document: &Document) -> Result<Self, Diagnostic> {
        let (info, frames) = (&document.info, document.file.frames);
        let cells = cells(grid, info.canvas, frames)?;
        if plays_too_much(&info.tags, cells.len()) {
            return Err(slice_size::too_many_frames(MAX_PLAYED_FRAMES));
        }
        let plays_as_one = info.tags.is_empty() || cells.len() > 1;

        let (mut plan, mut places) = (Self::default(), HashMap::new());
        for (frame, stated) in info.frames.iter().enumerate() {
            for (cell, SheetCell { at, rect, label }) in cells.iter().enumerate() {
                let index = frame * cells.len() + cell;
                let (suffix, part) = match label {
                    Label::Skipped => continue,
                    Label::Index | Label::Unlisted => (index.to_string(), Part::Cell(index)),
                    Label::Position(name) | Label::Listed(name) => {
                        let name = in_frame(name, frame, frames);
                        (name.clone(), Part::NamedCell(name.into()))
                    }
                };
                places.insert((cell, frame), plan.pieces.len());
                plan.pieces.push(Piece {
                    suffix: Some(suffix),
                    part: Some(part),
                    frame,
                    region: Some((*rect).into()),
                    cell: Some(*at),
                    // What a file says of its whole canvas means nothing for a cell of it.
                    stated: Frame { ms: stated.ms, ..Frame::default() },
                    series: match label {
                        Label::Listed(_) if frames == 1 => Series::ByName,
                        Label::Index | Label::Position(_) if plays_as_one => Series::WholeSheet,
                        _ => Series::None,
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
                places.get(&(cell, frame)).copied()
            });
        }
        Ok(plan)
    }

    fn of_slices(source: &ImageSource, document: &Document) -> Result<Self, Diagnostic> {
        let (info, frames) = (&document.info, document.file.frames);
        let refusal = |cause: String, remedy: &str| {
            source.locate(unreadable_regions::because(Diagnostic::unreadable(cause, remedy)))
        };
        if info.slices.is_empty() {
            return Err(refusal(
                "it has no slices".into(),
                "mark them in Aseprite, or narrow the `match` that sets `regions`",
            ));
        }
        if plays_too_much(&info.tags, info.slices.len()) {
            let cause = format!("its slices play over {MAX_PLAYED_FRAMES} frames, the limit");
            return Err(refusal(cause, "split it into smaller files"));
        }
        if info.slices.len() * frames > MAX_FRAMES {
            let cause = format!("its slices make over {MAX_FRAMES} sprites, the limit");
            return Err(refusal(cause, "split it into smaller files"));
        }

        let (mut plan, mut places) = (Self::default(), HashMap::new());
        let slices = Vec::from_iter(info.slices.iter().map(|slice| (composed(&slice.name), slice)));
        for (frame, stated) in info.frames.iter().enumerate() {
            for (index, (name, slice)) in slices.iter().enumerate() {
                if let Some(piece) =
                    slice_piece(slice, in_frame(name, frame, frames), frame, document)
                {
                    places.insert((index, frame), plan.pieces.len());
                    let series = if frames == 1 { Series::ByName } else { Series::None };
                    plan.pieces.push(Piece {
                        series,
                        stated: Frame { ms: stated.ms, ..piece.stated },
                        ..piece
                    });
                }
            }
        }
        for (index, (name, _)) in slices.iter().enumerate() {
            plan.add_clips(&info.tags, frames, Some(name), |frame| {
                places.get(&(index, frame)).copied()
            });
        }
        Ok(plan)
    }

    fn of_sidecar(
        Sidecar { regions, tags }: &Sidecar,
        source: &ImageSource,
        file: &Origin,
    ) -> Self {
        let is_animated = regions.iter().all(|region| region.frame.ms.is_some());
        let at_line = |line| Origin { line: Some(line), ..file.clone() };

        let (mut plan, mut lines, mut places) = (Self::default(), HashMap::new(), Vec::new());
        for region in regions {
            if let Some(&first) = lines.get(&region.name) {
                let what = format!("the region `{}`", region.name);
                let diagnostic = name_collision::given_twice(&what, &at_line(first));
                plan.diagnostics.push(diagnostic.at(at_line(region.line), source.allow()));
                places.push(None);
                continue;
            }
            lines.insert(&region.name, region.line);
            places.push(Some(plan.pieces.len()));
            plan.pieces.push(Piece {
                suffix: Some(region.name.clone()),
                part: Some(Part::Region(region.name.as_str().into())),
                region: Some(region.region),
                stated: region.frame,
                series: if is_animated { Series::None } else { Series::ByName },
                ..Piece::default()
            });
        }
        if is_animated || !tags.is_empty() {
            plan.add_clips(tags, places.len(), None, |frame| places[frame]);
        }
        plan
    }

    /// A clip for each tag, or else one of all frames, for one cell or slice or for the whole file.
    fn add_clips(
        &mut self,
        tags: &[Tag],
        frames: usize,
        within: Option<&str>,
        piece_at: impl Fn(usize) -> Option<usize>,
    ) {
        for tag in tags {
            let name = composed(&tag.name);
            let suffix =
                within.map_or_else(|| name.to_string(), |within| format!("{name}/{within}"));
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
            self.clips.push(Clip { suffix: within.map(str::to_owned), tag, is_implied: true });
        }
    }
}

/// Each cell or slice plays every tag.
fn plays_too_much(tags: &[Tag], players: usize) -> bool {
    tags.iter().map(|tag| tag.frames.len()).sum::<usize>() * players > MAX_PLAYED_FRAMES
}

fn in_frame(name: &str, frame: usize, frames: usize) -> String {
    if frames > 1 { format!("{name}/{frame}") } else { name.to_owned() }
}

/// `None` in a frame where the slice is hidden. What it has beyond the canvas is clear.
fn slice_piece(slice: &Slice, name: String, frame: usize, document: &Document) -> Option<Piece> {
    let key = slice.at(frame)?;
    let rect = key.bounds.intersection(CanvasRect::of_size(document.info.canvas));
    let within = |point: CanvasPoint| CanvasPoint::new(0, 0) + (point - key.bounds.origin);
    Some(Piece {
        part: Some(Part::Region(name.as_str().into())),
        suffix: Some(name),
        frame,
        region: Some(Region {
            rect,
            rotated: false,
            canvas: key.bounds.size,
            offset: within(rect.origin),
        }),
        stated: Frame {
            ms: None,
            pivot: key.pivot.map(within),
            nine_slice: key.centre.map(|centre| borders_around(centre, key.bounds)),
        },
        ..Piece::default()
    })
}
