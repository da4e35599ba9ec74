//! A file's frames, and the cells that `slice` cuts them into, become assets.

use std::sync::Arc;

use tilekiln_runtime::{CanvasPoint, CanvasRect, MapSize, Size};

use super::image::{Frame, MAX_FRAMES};
use super::{Art, Asset, Drawing, Image, Loaded};
use crate::config::AssetSettings;
use crate::picture::Picture;
use crate::scan::{Source, split_variant};

/// Why a file can't be cut as its settings say.
#[derive(Clone, Copy, Debug)]
pub enum Misfit {
    /// The cells do not fill the canvas exactly.
    Remainder {
        canvas: Size,
        cell: Size,
    },
    TooManyCells {
        count: usize,
        most: usize,
    },
    /// A replacement has another number of cells or frames than its original.
    OtherCount {
        found: usize,
        wanted: usize,
    },
}

impl<'a> Art<'a> {
    pub(super) fn add_parts(
        &mut self,
        source: &'a Source,
        image: &Image,
        replacements: &[Loaded<'a>],
    ) {
        let slice = source.settings.slice;
        let pictures = match cut(image, slice) {
            Ok(pictures) => pictures,
            Err(misfit) => return self.misfits.push((source, misfit)),
        };
        let (first, wanted) = (self.assets.len(), pictures.len());
        for (index, picture) in pictures.into_iter().enumerate() {
            let part = (slice.is_some() || wanted > 1).then_some(index);
            self.assets.push(Asset {
                name: name_of(source, part),
                part,
                settings: match slice {
                    Some(_) => source.settings.clone(),
                    None => settings_of(source, &image.frames[index]),
                },
                original: Drawing { source, picture },
                replacements: Vec::new(),
            });
        }
        for &(source, ref image) in replacements {
            match cut(image, slice) {
                Ok(pictures) if pictures.len() == wanted => {
                    for (asset, picture) in self.assets[first..].iter_mut().zip(pictures) {
                        asset.replacements.push(Drawing { source, picture });
                    }
                }
                Ok(other) => {
                    self.misfits.push((source, Misfit::OtherCount { found: other.len(), wanted }));
                }
                Err(misfit) => self.misfits.push((source, misfit)),
            }
        }
    }
}

/// Frame by frame, then row by row.
fn cut(image: &Image, slice: Option<Size>) -> Result<Vec<Arc<Picture>>, Misfit> {
    let frames = image.frames.iter().map(|frame| &frame.picture);
    let Some(cell) = slice else { return Ok(frames.cloned().collect()) };
    let canvas = image.frames[0].picture.canvas();
    if canvas.width % cell.width != 0 || canvas.height % cell.height != 0 {
        return Err(Misfit::Remainder { canvas, cell });
    }
    let count = canvas.area() / cell.area() * frames.len();
    if count > MAX_FRAMES {
        return Err(Misfit::TooManyCells { count, most: MAX_FRAMES });
    }
    let cells = MapSize::new(canvas.width / cell.width, canvas.height / cell.height);
    let origins = || cells.rows().map(|at| CanvasPoint::new(at.x * cell.width, at.y * cell.height));
    let parts = frames.flat_map(|frame| origins().map(|at| frame.part(CanvasRect::new(at, cell))));
    Ok(parts.map(Arc::new).collect())
}

fn name_of(source: &Source, part: Option<usize>) -> String {
    match part {
        Some(index) if source.settings.terrain.is_none() => format!("{}/{index}", source.name),
        // A terrain's later frames are variants, numbered apart from those that files give.
        Some(index @ 1..) => {
            let (terrain, variant) = split_variant(&source.name).unwrap_or((&source.name, 0));
            format!("{terrain}~{}{index:05}", variant % 10_000)
        }
        _ => source.name.clone(),
    }
}

/// The settings override what the file says.
fn settings_of(source: &Source, frame: &Frame) -> Arc<AssetSettings> {
    let mut settings = source.settings.clone();
    if settings.terrain.is_none() && (frame.pivot.is_some() || frame.nine_slice.is_some()) {
        let own = Arc::make_mut(&mut settings);
        own.anchor = own.anchor.or(frame.pivot);
        own.nine_slice = own.nine_slice.or(frame.nine_slice);
    }
    settings
}
