//! Plans the cut of a file into named regions: its own slices, the rectangles in the settings, or
//! the regions in a packer's list.

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::to_nfc;
use tilekiln_core::origin::{Origin, Part};
use tilekiln_core::picture::Region;
use tilekiln_model::config::Rectangle;
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, CanvasRect};

use super::{CutPlan, Grouping, Piece, Playback, exceeds_frame_limit, name_in_frame};
use crate::documents::{
    Document, Frame, MAX_FRAMES, MAX_PLAYED_FRAMES, Slice, SliceKey, borders_around,
};
use crate::import::ImageSource;
use crate::rules::{name_collision, sheet_feature_ignored, slice_size, unreadable_regions};

impl CutPlan {
    /// Plans one piece for each of the settings' rectangles in each frame.
    pub(super) fn of_rectangles(
        rectangles: &[Rectangle],
        document: &Document,
    ) -> Result<Self, Diagnostic> {
        let (canvas, mut slices) = (CanvasRect::of_size(document.info.canvas), Vec::new());
        for Rectangle { name, rect, .. } in rectangles {
            if canvas.union(*rect) != canvas {
                return Err(slice_size::region_outside(name, *rect, canvas.size));
            }
            slices.push(Slice {
                name: name.clone(),
                keys: vec![SliceKey::new(0, *rect, None, None)],
            });
        }
        let mut plan = Self::of_slices(&slices, document)?;
        for (piece, rectangle) in plan.pieces.iter_mut().zip(rectangles.iter().cycle()) {
            piece.section = Some(rectangle.section);
        }
        Ok(plan)
    }

    /// Plans one piece for each slice in each frame where it is visible.
    pub(super) fn of_slices(slices: &[Slice], document: &Document) -> Result<Self, Diagnostic> {
        let (info, frames) = (&document.info, document.file.frames);
        if slices.is_empty() {
            let help = "mark them in Aseprite, or narrow the `match` that sets `regions`";
            return Err(unreadable("it has no slices", help));
        }
        if exceeds_frame_limit(&info.tags, slices.len()) {
            let cause = format!("its slices play over {MAX_PLAYED_FRAMES} frames, the limit");
            return Err(unreadable(cause, "split it into smaller files"));
        }
        if slices.len() * frames > MAX_FRAMES {
            let cause = format!("its slices make over {MAX_FRAMES} sprites, the limit");
            return Err(unreadable(cause, "split it into smaller files"));
        }

        let (mut plan, mut piece_indices) = (Self::default(), HashMap::new());
        let slices = Vec::from_iter(slices.iter().map(|slice| (to_nfc(&slice.name), slice)));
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
            plan.add_clips(Playback::of(document), Some(name), |frame| {
                piece_indices.get(&(index, frame)).copied()
            });
        }
        Ok(plan)
    }

    /// Plans one piece for each region in a sidecar: the file that a texture packer writes beside
    /// its sheet. A repeated name is reported and left out. The regions play as clips if there are
    /// tags, or if every region has a duration and the sidecar lists no animations.
    pub(super) fn of_sidecar(
        source: &ImageSource,
        document: &Document,
    ) -> Result<Self, Diagnostic> {
        let Some((listed, file)) = &source.sidecar else {
            let cause = "no `.json`, `.xml` or `.atlas` file beside it has its name, or lists it";
            let help = "put its packer's file there, or narrow the `match` that sets `regions`";
            return Err(source.locate(unreadable(cause, help)));
        };
        let in_sidecar = |cause| unreadable_regions::because(cause).in_file(file, source.allow());
        let sheet = listed.regions.clone().map_err(in_sidecar)?;
        sheet.validate(document.info.canvas).map_err(in_sidecar)?;

        let at_line = |line| Origin { line: Some(line), ..file.clone() };
        let (mut plan, mut lines, mut piece_indices) =
            (Self::default(), HashMap::new(), Vec::new());
        let mut report = |line, diagnostic: Diagnostic| {
            plan.diagnostics.push(diagnostic.at(at_line(line), source.allow()));
        };
        if let (Some(scale), None) =
            (sheet.scale.filter(|&scale| scale > 0.0 && scale != 1.0), source.settings.scale)
        {
            report(sheet.line, sheet_feature_ignored::scaled(scale));
        }
        if let Some(size) = sheet.size.filter(|&size| size != document.info.canvas) {
            report(sheet.line, sheet_feature_ignored::resized(size, document.info.canvas));
        }

        let is_animated = sheet.regions.iter().all(|region| region.frame.ms.is_some());
        for region in &sheet.regions {
            if let Some(&first) = lines.get(&region.name) {
                let what = format!("the region `{}`", region.name);
                report(region.line, name_collision::given_twice(&what, &at_line(first)));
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
                data: region.data.clone(),
                grouping: if is_animated { Grouping::None } else { Grouping::ByName },
                ..Piece::default()
            });
        }
        if is_animated && sheet.animations.is_empty() || !sheet.tags.is_empty() {
            let playback = Playback { tags: &sheet.tags, frames: piece_indices.len(), plays: 0 };
            plan.add_clips(playback, None, |frame| piece_indices[frame]);
        }
        Ok(plan)
    }
}

fn unreadable(cause: impl ToString, help: &str) -> Diagnostic {
    unreadable_regions::because(Diagnostic::unreadable(cause, help))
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
            flip: Flip::default(),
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
