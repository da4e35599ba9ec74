//! Builds the terrains in the settings' `[terrains]` table from sprites and animations. Each of
//! those is a *piece*, and fills a *slot*: the tile for one arrangement of neighbours.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::names::{case_folded, to_nfc};
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::base::BaseSettings;
use tilekiln_model::catalog::{
    AnchoredArt, Catalog, Id, Piece, Pieces, Sprite, Terrain, TerrainArt, WholePiece, WholePieces,
};
use tilekiln_model::config::{ArtSettings, Glob, GlobSet, TerrainSettings};
use tilekiln_model::terrain::{
    Backdrop, Fit, Joins, PieceCanvas, PieceChoice, PieceId, PieceSet, TileMask,
};
use tilekiln_runtime::{CanvasRect, Footprint, Grid};

use super::Resolver;
use super::timeline::MAX_TERRAIN_FRAMES;
use super::timeline::Timeline;
use crate::rules::broken_reference::Wanted;
use crate::rules::{piece_missing, sprite_too_large};

/// The most pieces that one slot may have.
pub const MAX_VARIANTS: usize = 64;

/// The cache for [`fit`].
const FITS: Memo<Fit> = Memo::new("fits");

/// A sprite or an animation that the settings name.
#[derive(Clone)]
pub struct NamedArt {
    pub name: String,
    /// The animation's frames, or the single sprite.
    pub frames: Vec<Id<Sprite>>,
    /// The duration of each frame in milliseconds. Empty for a sprite.
    pub times: Vec<u32>,
}

impl<'a> Resolver<'a> {
    /// Adds the terrains in `[terrains]` to the catalog, and returns the id and settings of each
    /// one that could be built.
    pub(super) fn add_piece_terrains(&mut self) -> Result<Vec<(Id<Terrain>, &'a TerrainSettings)>> {
        let (terrains, Some(grid)) = (&self.settings.terrains, self.settings.grid) else {
            return Ok(Vec::new());
        };
        let globs = terrains.iter().flat_map(|terrain| &terrain.pieces).map(|piece| &piece.glob);
        let mut matches = match_globs(globs.collect(), &self.catalog).into_iter();
        let mut added = Vec::new();
        for settings in terrains.iter().filter(|settings| !settings.pieces.is_empty()) {
            let named = matches.by_ref().take(settings.pieces.len()).collect();
            match self.piece_terrain(settings, named, grid)? {
                Some(terrain) => added.push((self.catalog.terrains.push(terrain), settings)),
                None => {
                    self.lost.insert(&settings.name);
                }
            }
        }
        for settings in terrains.iter().filter(|settings| settings.pieces.is_empty()) {
            match self.borrowed_terrain(settings, &added) {
                Some(terrain) => added.push((self.catalog.terrains.push(terrain), settings)),
                None => {
                    self.report_about(settings, piece_missing::no_pieces(&settings.name));
                    self.lost.insert(&settings.name);
                }
            }
        }
        Ok(added)
    }

    /// Builds a terrain from `matches`, which lists the art that each of its globs matched. Returns
    /// `None` if a problem, already reported, leaves it with no tiles.
    fn piece_terrain(
        &mut self,
        settings: &TerrainSettings,
        matches: Vec<Vec<NamedArt>>,
        grid: Grid,
    ) -> Result<Option<Terrain>> {
        let (mut named, mut drawn) = (Vec::new(), Vec::new());
        for (piece, matches) in settings.pieces.iter().zip(matches) {
            if matches.is_empty() && self.may_have_lost(&piece.glob.typed) {
                // Without the piece that an error kept out, valid pieces would be blamed for the
                // slots that it fills.
                return Ok(None);
            } else if matches.is_empty() {
                self.report_missing(
                    &piece.glob.typed,
                    piece.span.clone(),
                    Wanted::Piece,
                    &settings.allow,
                );
            }
            for art in matches {
                self.refuse_large_piece(&art, piece.span.clone())?;
                drawn.push((piece.at, PieceId(named.len()), piece.weight));
                named.push(art);
            }
            if drawn.iter().filter(|(slot, ..)| *slot == piece.at).count() > MAX_VARIANTS {
                let message =
                    format!("this gives one slot over {MAX_VARIANTS} variants, the limit");
                return Err(self
                    .settings
                    .text
                    .error(piece.span.clone(), message)
                    .help("narrow the glob"));
            }
        }
        if named.is_empty() {
            return Ok(None);
        }
        let mut fallback = None;
        if let Some(art) = self.fallback(settings)? {
            fallback = Some(PieceId(named.len()));
            named.push(art);
        }

        if settings.joins.keeps_pieces_whole(grid) {
            return Ok(Some(self.whole_terrain(settings, named, &drawn, grid)));
        }
        let slot = |at| settings.joins.slot_on(at, grid).expect("the settings refuse any other");
        let drawn = drawn.into_iter().map(|(at, id, weight)| (slot(at), id, weight)).collect();
        self.assemble(settings, &named, drawn, fallback, grid)
    }

    /// Builds a terrain whose pieces are drawn as they are. `drawn` has the mask and the weight of each
    /// of `named`, except for a last one that is the fallback.
    fn whole_terrain(
        &self,
        settings: &TerrainSettings,
        named: Vec<NamedArt>,
        drawn: &[(u8, PieceId, u32)],
        grid: Grid,
    ) -> Terrain {
        let first = &self.catalog.sprites[named[0].frames[0]].artwork.settings;
        let block_height = self.median_height(&named, grid);
        let piece = |(index, art): (usize, NamedArt)| WholePiece {
            at: drawn.get(index).map(|&(at, ..)| at),
            weight: drawn.get(index).map_or(1, |&(.., weight)| weight),
            frames: art.frames,
            frame_ms: art.times,
        };
        let whole = WholePieces {
            joins: settings.joins,
            pieces: named.into_iter().enumerate().map(piece).collect(),
            choice: PieceChoice::new(settings.joins, &drawn.iter().map(|&(at, ..)| at).collect()),
        };
        self.terrain(settings, TerrainArt::Whole(whole), first, block_height, Vec::new())
    }

    fn median_height(&self, named: &[NamedArt], grid: Grid) -> i32 {
        let height =
            |art: &NamedArt| self.catalog.sprites[art.frames[0]].anchoring(Some(grid)).block_height;
        let mut heights = Vec::from_iter(named.iter().map(height));
        heights.sort_unstable();
        heights[heights.len() / 2]
    }

    /// Builds a terrain from its pieces. Each entry of `drawn` is a slot, an index into `named` and
    /// a weight. If the tiles are too large, reports that and returns `None`. Unless the settings
    /// give one, the terrain's height in blocks is the median of its pieces' heights.
    pub(super) fn assemble(
        &mut self,
        settings: &TerrainSettings,
        named: &[NamedArt],
        drawn: Vec<(TileMask, PieceId, u32)>,
        fallback: Option<PieceId>,
        grid: Grid,
    ) -> Result<Option<Terrain>> {
        let timeline = self.timeline(settings, named)?;
        let pieces = Vec::from_iter(named.iter().map(|art| self.piece(art, &timeline)));
        let inks = pieces.iter().flat_map(|piece| &piece.frames).flat_map(|art| {
            art.artwork.usable_drawings().map(|drawing| (drawing.measurements.ink, art.anchor))
        });
        // One canvas that holds a cell and every piece's visible pixels, with their anchors at one
        // point.
        let canvas = PieceCanvas::around(inks, settings.joins, grid);
        let atlas = &self.settings.atlas;
        // The room that a tile can take on an atlas page: the whole canvas, grown until its edges
        // are whole pixels from the anchor at every scale.
        let size =
            atlas.region_around(CanvasRect::of_size(canvas.size), canvas.size, canvas.anchor).size;
        if let Some(diagnostic) = sprite_too_large::of_tiles(&settings.name, size, atlas) {
            self.report_about(settings, diagnostic);
            return Ok(None);
        }

        // The bare tile is the dual-grid tile with the terrain on none of its corners. The backdrop
        // is what the pieces show where the terrain is absent.
        let has_bare_tile = drawn.iter().any(|(slot, ..)| *slot == TileMask::dual(0));
        let backdrop = match (settings.is_opaque || has_bare_tile, &settings.over, settings.joins) {
            (true, Some(_), _) => Backdrop::Beneath,
            (true, None, Joins::Corners) => Backdrop::Own,
            _ => Backdrop::Clear,
        };
        let mut set = PieceSet::new(settings.joins, backdrop, canvas, drawn.into_iter());
        // Fills each empty slot with a tile composed from parts of other pieces, or else with
        // `fallback`.
        set.complete(fit(&set, &pieces, self.store)?, fallback);
        let first = pieces[0].frames[0].artwork.settings.clone();
        let art = TerrainArt::Pieces(Pieces { set, pieces, is_borrowed: false }.into());
        Ok(Some(self.terrain(
            settings,
            art,
            &first,
            self.median_height(named, grid),
            timeline.frame_ms(),
        )))
    }

    /// Builds plain ground that has no pieces of its own from the pieces of an opaque terrain that
    /// lies over it. Returns `None` if there is no such terrain.
    fn borrowed_terrain(
        &self,
        settings: &TerrainSettings,
        others: &[(Id<Terrain>, &TerrainSettings)],
    ) -> Option<Terrain> {
        let lies_over = |upper: &TerrainSettings| {
            upper.over.as_ref().is_some_and(|over| to_nfc(over.get_ref()) == settings.name)
        };
        let uppers =
            others.iter().filter(|(_, upper)| settings.joins == Joins::None && lies_over(upper));
        uppers.map(|&(id, _)| &self.catalog.terrains[id]).find_map(|upper| {
            let upper_pieces = upper.pieces()?;
            let pieces = Pieces {
                // The ground is the upper terrain's tile with that terrain on no corner, if it has
                // one.
                set: upper_pieces.set.ground_beneath()?,
                pieces: upper_pieces.pieces.clone(),
                is_borrowed: true,
            };
            let first = &upper_pieces.pieces[0].frames[0].artwork.settings;
            Some(self.terrain(
                settings,
                TerrainArt::Pieces(pieces.into()),
                first,
                0,
                upper.frame_ms.clone(),
            ))
        })
    }

    /// Creates a terrain from finished pieces. `block_height`, its height in blocks of the grid's
    /// `block_px` pixels, is used unless the settings give one. The settings of its art come from
    /// `first`, the first piece's, apart from its waivers, its data, and all of its base but the thickness.
    fn terrain(
        &self,
        settings: &TerrainSettings,
        art: TerrainArt,
        first: &ArtSettings,
        block_height: i32,
        frame_ms: Vec<u32>,
    ) -> Terrain {
        let art_settings = ArtSettings {
            base: BaseSettings { thickness: first.base.thickness, ..BaseSettings::default() },
            allow: settings.allow.clone(),
            data: settings.data.clone(),
            ..ArtSettings::clone(first)
        };
        Terrain {
            name: settings.name.clone(),
            origin: self.matcher.origin_of(settings.span.clone()),
            settings: art_settings.into(),
            art,
            block_height: settings.block_height.unwrap_or(block_height),
            frame_ms,
            over: None,
            is_opaque: settings.is_opaque,
            connects: Vec::new(),
            blank_tiles: BTreeSet::new(),
            slopes: Vec::new(),
            cliff: None,
        }
    }

    /// Looks up the terrain's `fallback` piece. Returns `None` if it is not set, or if it is
    /// missing, which is reported unless its file already has an error.
    fn fallback(&mut self, settings: &TerrainSettings) -> Result<Option<NamedArt>> {
        let Some(key) = &settings.fallback else { return Ok(None) };
        let name = to_nfc(key.get_ref());
        let found = find_art(&self.catalog, |other| other == name).into_iter().next();
        match &found {
            Some(found) => self.refuse_large_piece(found, key.span())?,
            None => self.report_missing(&name, key.span(), Wanted::Piece, &settings.allow),
        }
        Ok(found)
    }

    /// Returns the timeline (one loop of frames that fits them all) of the animated pieces, or an
    /// error if it has too many frames.
    fn timeline(&self, settings: &TerrainSettings, named: &[NamedArt]) -> Result<Timeline> {
        let animated = named.iter().filter(|art| art.times.len() > 1);
        Timeline::of(&BTreeSet::from_iter(animated.map(|art| art.times.clone()))).ok_or_else(|| {
            let message = format!("its pieces have over {MAX_TERRAIN_FRAMES} frames, the limit, before they start again together");
            let error = self.settings.text.error(settings.span.clone(), message);
            error.help("give their animations the same times, and fewer frames")
        })
    }

    /// Creates a piece. An animated piece gets one frame for each frame of `timeline`.
    fn piece(&self, named: &NamedArt, timeline: &Timeline) -> Piece {
        let art = |&id: &Id<Sprite>| {
            let sprite = &self.catalog.sprites[id];
            AnchoredArt {
                artwork: Arc::new(sprite.artwork.clone()),
                anchor: sprite.anchoring(self.settings.grid).anchor,
            }
        };
        let mut frames = Vec::from_iter(named.frames.iter().map(art));
        if frames.len() > 1 {
            frames = timeline.frames_of(&named.times).map(|frame| frames[frame].clone()).collect();
        }
        Piece { name: named.name.clone(), frames }
    }

    /// Fails if any frame of the piece stands on more than one cell.
    pub(super) fn refuse_large_piece(&self, named: &NamedArt, span: Range<usize>) -> Result<()> {
        let is_large = |&id: &Id<Sprite>| {
            self.catalog.sprites[id].artwork.settings.base.footprint != Footprint::ONE
        };
        if named.frames.iter().any(is_large) {
            let error = self
                .settings
                .text
                .error(span, format!("`{}` stands on more than one cell", named.name));
            return Err(
                error.help("a piece is one cell: narrow the glob, or correct its `footprint`")
            );
        }
        Ok(())
    }

    /// Reports a diagnostic at a terrain's table in the settings.
    fn report_about(&mut self, settings: &TerrainSettings, diagnostic: Diagnostic) {
        self.diagnostics
            .push(diagnostic.at(self.matcher.origin_of(settings.span.clone()), &settings.allow));
    }
}

/// Measures how a terrain's pieces fit together, using the unthemed art of each piece's first
/// frame. The result is cached.
pub fn fit(set: &PieceSet, pieces: &[Piece], store: &Store) -> Result<Fit> {
    let first_frames =
        || pieces.iter().map(|piece| (&piece.frames[0].artwork.original, piece.frames[0].anchor));
    let keys = Vec::from_iter(
        first_frames().map(|(drawing, anchor)| (drawing.measurements.key(), anchor)),
    );
    store.memos.try_get_or_make(&FITS, Digest::of((set, keys)), || {
        let placed = first_frames().map(|(drawing, anchor)| {
            Ok(set.canvas.place(&*store.pixels.get(&drawing.art)?, anchor))
        });
        Ok(set.measure(&placed.collect::<Result<Vec<_>>>()?))
    })
}

/// Returns the art that each glob matches. A sprite is left out if the glob also
/// matches an animation that plays it.
pub fn match_globs(globs: Vec<&Glob>, catalog: &Catalog) -> Vec<Vec<NamedArt>> {
    let mut matches = vec![Vec::<NamedArt>::new(); globs.len()];
    if globs.is_empty() {
        return matches;
    }
    let set = GlobSet::new(globs);
    let mut played = HashMap::<usize, HashSet<usize>>::new();
    for named in find_art(catalog, |name| !set.matching(&case_folded(name)).is_empty()) {
        for glob in set.matching(&case_folded(&named.name)) {
            let played = played.entry(glob).or_default();
            if !named.times.is_empty() {
                played.extend(named.frames.iter().map(|id| id.index()));
            } else if played.contains(&named.frames[0].index()) {
                continue;
            }
            matches[glob].push(named.clone());
        }
    }
    matches
}

/// Returns the animations, and then the sprites, whose names `is_wanted` accepts.
fn find_art(catalog: &Catalog, is_wanted: impl Fn(&str) -> bool) -> Vec<NamedArt> {
    let mut found = Vec::new();
    for animation in catalog.animations.iter().filter(|animation| is_wanted(&animation.name)) {
        let (frames, times) = animation.frames.iter().copied().unzip();
        found.push(NamedArt { name: animation.name.clone(), frames, times });
    }
    for (id, sprite) in catalog.sprites.with_ids().filter(|(_, sprite)| is_wanted(sprite.name())) {
        found.push(NamedArt { name: sprite.name().into(), frames: vec![id], times: Vec::new() });
    }
    found
}
