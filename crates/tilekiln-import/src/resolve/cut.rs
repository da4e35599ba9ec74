//! Cuts an image file, its theme replacements and its channels into pieces as its [`CutPlan`] says,
//! and measures each piece.
//!
//! A *piece* is a picture that may become a sprite, such as one frame or one cell of a sheet. A
//! *replacement* is a theme's version of the *original* file, and a *channel* is an extra image,
//! such as a normal map.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_core::art::Art;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::origin::{Origin, Part};
use tilekiln_core::picture::Measurements;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::config::Cutting;
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{Grid, Size};

use super::plan::{Clip, CutPlan, Piece};
use super::replacements::{ImageGroup, LoadedImage};
use crate::documents::{Document, canvas_within_limits};
use crate::import::ImageSource;
use crate::rules::theme_orphan::Orphan;
use crate::rules::{channel_size, slice_size, theme_geometry};

/// Caches the measurements of a frame's regions, keyed by the file's content hash and the regions.
const REGIONS: Memo<Vec<Arc<Measurements>>> = Memo::new("regions").sharded();

/// Why scaled art is [immovable](Drawing::immovable).
pub const IS_SCALED: &str = "is scaled";

/// The result of cutting one file.
#[derive(Default)]
pub struct Cut {
    /// Each piece with its pictures from all those files. Empty if the original can't be cut.
    pub pieces: Vec<(Piece, Artwork)>,
    pub clips: Vec<Clip>,
    pub diagnostics: Vec<Diagnostic>,
    /// The pieces of replacements that match no piece of the original.
    pub orphans: Vec<Orphan>,
    /// Whether the original could not be cut. `diagnostics` then says why.
    pub is_lost: bool,
}

pub fn cut_with_replacements(group: &ImageGroup, grid: Option<Grid>, store: &Store) -> Result<Cut> {
    let (source, document) = group.original;
    let CutPlan { pieces, clips, diagnostics } = match plan_within_limits(group.original, grid) {
        Ok(plan) => plan,
        Err(diagnostic) => {
            return Ok(Cut { diagnostics: vec![diagnostic], is_lost: true, ..Cut::default() });
        }
    };
    let originals = drawings(group.original, &pieces, store)?;
    let mut artworks = Vec::with_capacity(pieces.len());
    for (piece, original) in pieces.into_iter().zip(originals) {
        let artwork = Artwork {
            name: source.name_of(piece.suffix.as_deref()),
            may_be_blank: piece.part.is_some(),
            original,
            replacements: Vec::new(),
            channels: Vec::new(),
            settings: source.settings.art.clone(),
        };
        artworks.push((piece, artwork));
    }

    let mut cut = Cut { pieces: artworks, clips, diagnostics, orphans: Vec::new(), is_lost: false };
    for &replacement in &group.replacements {
        match cut.plan_for(replacement, group.original, grid) {
            Ok(pieces) => cut.replace(replacement, &pieces, store)?,
            Err(diagnostic) => cut.diagnostics.push(diagnostic),
        }
    }
    for &channel in &group.channels {
        cut.add_channel(channel, document, store)?;
    }
    Ok(cut)
}

/// Plans the cut of a file, and fails if its `scale` would take the pieces over an image's limits.
fn plan_within_limits(
    (source, document): LoadedImage,
    grid: Option<Grid>,
) -> Result<CutPlan, Diagnostic> {
    let plan = CutPlan::of(source, document, grid)?;
    let sizes = plan.pieces.iter().filter_map(|piece| scaled_size(piece, (source, document)));
    if let Some(largest) =
        sizes.reduce(|a, b| Size::new(a.width.max(b.width), a.height.max(b.height)))
    {
        canvas_within_limits(largest.width as u64, largest.height as u64, plan.pieces.len())
            .map_err(|cause| source.locate(slice_size::scaled_too_far(&cause)))?;
    }
    Ok(plan)
}

/// Returns the size of a piece after its file's `scale`, or `None` if that leaves it as it is.
fn scaled_size(piece: &Piece, (source, document): LoadedImage) -> Option<Size> {
    let canvas = piece.region.map_or(document.info.canvas, |region| region.canvas);
    Some(source.settings.scale?.of(canvas)).filter(|&size| size != canvas)
}

impl Cut {
    /// Cuts a channel file, such as a normal map, exactly as the original is cut. Reports it
    /// instead if its size or frame count differs.
    fn add_channel(
        &mut self,
        channel @ (source, document): LoadedImage,
        original: &Document,
        store: &Store,
    ) -> Result<()> {
        let [found, wanted] =
            [document, original].map(|document| (document.info.canvas, document.file.frames));
        if found != wanted {
            self.diagnostics.push(source.locate(channel_size::differs(found, wanted)));
            return Ok(());
        }
        let pieces = Vec::from_iter(self.pieces.iter().map(|(piece, _)| piece.clone()));
        for ((_, artwork), drawing) in
            self.pieces.iter_mut().zip(drawings(channel, &pieces, store)?)
        {
            artwork.channels.extend(source.channel.map(|channel| (channel, drawing)));
        }
        Ok(())
    }

    /// Returns the pieces to cut a replacement into, or a diagnostic if it does not fit the
    /// original.
    fn plan_for(
        &mut self,
        (source, document): LoadedImage,
        (_, original): LoadedImage,
        grid: Option<Grid>,
    ) -> Result<Vec<Piece>, Diagnostic> {
        let has_own_regions = source.sidecar.is_some() || !document.info.slices.is_empty();
        let is_cut_by_regions = matches!(source.settings.cutting, Cutting::Regions);

        // A repainted sheet has its regions where the original has them. `tileset` is set if a
        // map's tileset cuts the image, and the settings do not.
        let has_rectangles = matches!(source.settings.cutting, Cutting::Rectangles(_));
        if is_cut_by_regions && !has_own_regions || has_rectangles || source.tileset().is_some() {
            let (found, wanted) = (document.info.canvas, original.info.canvas);
            if found != wanted {
                return Err(source.locate(theme_geometry::other_sheet_size(found, wanted)));
            }
            check_same_count(source, document.file.frames, original.file.frames)?;
            return Ok(self.pieces.iter().map(|(piece, _)| piece.clone()).collect());
        }
        let plan = plan_within_limits((source, document), grid)?;
        self.diagnostics.extend(plan.diagnostics);
        if !is_cut_by_regions {
            check_same_count(source, plan.pieces.len(), self.pieces.len())?;
        }
        Ok(plan.pieces)
    }

    /// Adds a replacement's pieces to the original's. Pieces are paired by name, so a theme may
    /// pack its regions differently, or replace only some. A piece with no partner becomes an
    /// orphan. A region whose pivot differs from the original's is reported, unless the settings
    /// give an anchor, and is still used.
    fn replace(&mut self, replacement: LoadedImage, pieces: &[Piece], store: &Store) -> Result<()> {
        let (source, _) = replacement;
        let suffixes = self.pieces.iter().map(|(piece, _)| piece.suffix.clone());
        let by_suffix = HashMap::<_, usize>::from_iter(suffixes.zip(0..));

        for (piece, drawing) in pieces.iter().zip(drawings(replacement, pieces, store)?) {
            let Some(&index) = by_suffix.get(&piece.suffix) else {
                let name = source.name_of(piece.suffix.as_deref());
                self.orphans.push(Orphan {
                    name,
                    origin: drawing.origin,
                    allow: source.allow().into(),
                });
                continue;
            };
            let (original, artwork) = &mut self.pieces[index];
            if let (Some(Part::Region(_)), None) = (&piece.part, source.settings.anchor)
                && let (Some(found), Some(wanted)) = (piece.stated.pivot, original.stated.pivot)
                && found != wanted
            {
                let diagnostic = theme_geometry::other_pivot(found - wanted);
                self.diagnostics.push(diagnostic.at(drawing.origin.clone(), source.allow()));
            }
            artwork.replacements.push(drawing);
        }
        Ok(())
    }
}

/// Fails if a replacement has a different number of frames or pieces than its original.
fn check_same_count(source: &ImageSource, found: usize, wanted: usize) -> Result<(), Diagnostic> {
    if found != wanted {
        return Err(source.locate(theme_geometry::other_count(found, wanted)));
    }
    Ok(())
}

/// Returns the picture, with its origin and measurements, for each of `pieces`, in the same order.
pub fn drawings(
    (source, document): LoadedImage,
    pieces: &[Piece],
    store: &Store,
) -> Result<Vec<Drawing>> {
    let mut drawings = Vec::with_capacity(pieces.len());
    for pieces in
        pieces.chunk_by(|a, b| (a.frame, a.region.is_some()) == (b.frame, b.region.is_some()))
    {
        let frame = pieces[0].frame;
        let colour_key = source.map_use.as_ref().and_then(|map_use| map_use.colour_key);
        let art_of = |piece: &Piece| Art {
            file: document.file.clone(),
            frame,
            region: piece.region,
            size: scaled_size(piece, (source, document)),
            flip: Flip::default(),
            colour_key,
        };
        let arts = Vec::from_iter(pieces.iter().map(art_of));
        let measurements = match &arts[..] {
            [Art { region: None, size: None, colour_key: None, .. }] => {
                vec![document.measurements[frame].clone()]
            }
            _ => measure(&arts, store)?,
        };
        let immovable = why_immovable(&arts[0], document);
        for ((piece, art), measurements) in pieces.iter().zip(arts).zip(measurements) {
            let origin = Origin { part: piece.part.clone(), ..source.origin.clone() };
            drawings.push(Drawing { origin, art, measurements, immovable });
        }
    }
    Ok(drawings)
}

/// Returns why `tilekiln fix` can't move this art in its file, worded to follow the file's name.
fn why_immovable(art: &Art, document: &Document) -> Option<&'static str> {
    let reasons = [
        (art.region.is_some(), "is a sheet of many sprites"),
        (document.file.frames > 1, "is an animated PNG"),
        (document.file.is_stored_turned, "is stored turned"),
        (art.size.is_some(), IS_SCALED),
        (art.colour_key.is_some(), "has a colour key"),
    ];
    let first = reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason);
    document.format.why_not_rewritten.or(first)
}

/// Measures pictures from one frame of one file, or returns the cached measurements.
pub fn measure(arts: &[Art], store: &Store) -> Result<Vec<Arc<Measurements>>> {
    let Art { file, frame, colour_key, .. } = &arts[0];
    let shapes = Vec::from_iter(arts.iter().map(|art| (art.region, art.size, art.flip)));
    let key = Digest::of((file.content, file.values, frame, colour_key, shapes));
    store.memos.try_get_or_make(&REGIONS, key, || {
        // The frame is held here, so that it is decoded once however full the cache of pixels gets.
        let whole = store.pixels.whole_frame(&arts[0])?;
        Ok(arts
            .par_iter()
            .map(|art| Arc::new(Measurements::of(&art.picture_from(whole.clone()))))
            .collect())
    })
}
