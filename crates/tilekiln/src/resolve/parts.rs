//! A file's frames, and the cells that `slice` cuts them into, become artworks.

use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_runtime::{CanvasPoint, CanvasRect, MapSize, Size};

use super::replacements::{Group, ReadSource};
use crate::digest::Digest;
use crate::error::Result;
use crate::import::{Document, Format, MAX_FRAMES};
use crate::model::{Art, Artwork, Drawing, Origin, Part, Problem, ProblemKind, SliceError};
use crate::picture::Measurements;
use crate::store::{Memo, Store};

/// The measurements of a frame's regions, by its file's content and the regions.
const REGIONS: Memo<Vec<Arc<Measurements>>> = Memo::new("regions").sharded();

#[derive(Default)]
pub struct Cut {
    /// Frame by frame, then row by row. None if the original can't be cut.
    pub artworks: Vec<Artwork>,
    pub problems: Vec<Problem>,
}

pub fn cut_with_replacements(group: &Group, store: &Store) -> Result<Cut> {
    let (source, _) = group.original;
    let slice = source.settings.slice;
    let mut cut = Cut::default();

    let Some(originals) = cut.drawings(group.original, slice, store)? else { return Ok(cut) };
    let artwork = |(index, original): (usize, Drawing)| Artwork {
        name: match original.origin.part {
            Some(_) => format!("{}/{index}", source.name),
            None => source.name.clone(),
        },
        may_be_blank: original.origin.part.is_some(),
        original,
        replacements: Vec::new(),
        settings: source.settings.art.clone(),
    };
    cut.artworks = originals.into_iter().enumerate().map(artwork).collect();

    for &replacement in &group.replacements {
        let Some(drawings) = cut.drawings(replacement, slice, store)? else { continue };
        let (found, wanted) = (drawings.len(), cut.artworks.len());
        if found != wanted {
            cut.problems.push(replacement.0.problem(ProblemKind::PartCount { found, wanted }));
            continue;
        }
        for (artwork, drawing) in cut.artworks.iter_mut().zip(drawings) {
            artwork.replacements.push(drawing);
        }
    }
    Ok(cut)
}

impl Cut {
    /// `None`, and a problem, if the file can't be cut.
    fn drawings(
        &mut self,
        (source, document): ReadSource,
        slice: Option<Size>,
        store: &Store,
    ) -> Result<Option<Vec<Drawing>>> {
        let parts = match slice.map(|cell| cells(document, cell)) {
            None => whole_frames(document),
            Some(Ok(cells)) => regions_of_frames(document, &cells, store)?,
            Some(Err(error)) => {
                self.problems.push(source.problem(ProblemKind::Slice(error)));
                return Ok(None);
            }
        };
        let immovable = match (source.found.format, slice) {
            (Format::Png, None) => None,
            (Format::Png, Some(_)) => {
                Some("is a sheet of many sprites: move the art within its cell")
            }
            _ => Some("is an Aseprite file, which is never rewritten: move the art there"),
        };
        let has_frames = document.file.frames > 1;
        let drawing = |(index, (art, measurements))| {
            let part = match slice {
                Some(_) => Some(Part::Cell(index)),
                None => has_frames.then_some(Part::Frame(index)),
            };
            let origin = Origin { part, ..source.origin.clone() };
            Drawing { origin, art, measurements, immovable }
        };
        Ok(Some(parts.into_iter().enumerate().map(drawing).collect()))
    }
}

fn cells(document: &Document, cell: Size) -> Result<Vec<CanvasRect>, SliceError> {
    let canvas = document.info.canvas;
    if canvas.width % cell.width != 0 || canvas.height % cell.height != 0 {
        return Err(SliceError::Remainder { canvas, cell });
    }
    let count = canvas.area() / cell.area() * document.file.frames;
    if count > MAX_FRAMES {
        return Err(SliceError::TooManyCells { count, most: MAX_FRAMES });
    }
    let cells = MapSize::new(canvas.width / cell.width, canvas.height / cell.height);
    let origins = cells.rows().map(|at| CanvasPoint::new(at.x * cell.width, at.y * cell.height));
    Ok(origins.map(|origin| CanvasRect::new(origin, cell)).collect())
}

fn whole_frames(document: &Document) -> Vec<(Art, Arc<Measurements>)> {
    let art = |frame| Art { file: document.file.clone(), frame, region: None };
    (0..).map(art).zip(document.measurements.iter().cloned()).collect()
}

fn regions_of_frames(
    document: &Document,
    regions: &[CanvasRect],
    store: &Store,
) -> Result<Vec<(Art, Arc<Measurements>)>> {
    let mut parts = Vec::new();
    for frame in 0..document.file.frames {
        let whole = Art { file: document.file.clone(), frame, region: None };
        let key = Digest::of((document.file.content, frame, regions));
        let measurements = store.memos.try_get_or_make(&REGIONS, key, || {
            let picture = store.pixels.get(&whole)?;
            let measure = |&region: &CanvasRect| Arc::new(Measurements::of(&picture.part(region)));
            Result::<_>::Ok(regions.par_iter().map(measure).collect())
        })?;
        let arts = regions.iter().map(|&region| Art { region: Some(region), ..whole.clone() });
        parts.extend(arts.zip(measurements));
    }
    Ok(parts)
}
