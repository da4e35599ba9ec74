//! Builds terrains from sheets of tiles, and resolves every terrain's references to other terrains.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::{iter, mem};

use tilekiln_core::diagnostic::Subject;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Level, Rule};
use tilekiln_core::names::{split_variant, to_nfc};
use tilekiln_model::catalog::{Artwork, Id, Terrain, TerrainArt, Variant};
use tilekiln_model::config::{AssetSettings, Scope, Spanned, Written};
use tilekiln_model::terrain::{Sheet, SheetLayout};
use tilekiln_runtime::Grid;

use super::Resolver;
use crate::import::ImageSource;
use crate::rules::broken_reference::Wanted;
use crate::rules::{frame_times, terrain_size};

/// The sheets that fit their layouts (the arrangements of tiles that the settings name), by the
/// name of their terrain.
pub type Sheets<'a> = BTreeMap<&'a str, Vec<SheetFile>>;

/// One sheet of a terrain, with the settings that apply to it.
pub struct SheetFile {
    variant: Variant,
    settings: Arc<AssetSettings>,
}

/// A terrain's references to other terrains, which are looked up once all terrains exist.
struct Links<'a> {
    id: Id<Terrain>,
    /// The name of the terrain that this one lies over.
    over: Option<Spanned<String>>,
    /// The names of the terrains that this one connects to.
    connects: &'a [Spanned<String>],
}

impl<'a> Resolver<'a> {
    /// Collects each frame of a file as a sheet of its terrain. A frame that does not fit `layout`
    /// is reported instead.
    pub(super) fn add_sheets(
        &mut self,
        source: &'a ImageSource,
        layout: SheetLayout,
        frames: impl Iterator<Item = Artwork>,
    ) -> Result<()> {
        let grid = self.settings.grid.expect("the settings refuse a terrain with no grid");
        let (terrain, number) = split_variant(&source.name).unwrap_or((&source.name, 0));
        // Adds the settings that match the terrain's name, which may say to ignore it.
        let Some(settings) = self.matcher.named(&source.settings, &[terrain])? else {
            return Ok(());
        };
        // A terrain's tiles are laid out around a base (the shape that stands on the grid) even if
        // the base is not checked.
        if grid.has_bases() || grid.is_hexagonal() {
            self.matcher.note(&settings, [Scope::Bases, Scope::Margins]);
        }
        self.matcher.note(&settings, [Scope::Pictures]);

        for (frame, mut artwork) in frames.enumerate() {
            artwork.settings = settings.art.clone();
            // A file's later frames are variants (alternative sheets) of the terrain too. Their
            // variant numbers are kept apart from those in file names, such as the 2 in `grass~2`.
            artwork.name = match frame {
                0 => source.name.clone(),
                _ => format!("{terrain}~{}{frame:05}", number % 10_000),
            };
            match Sheet::fit(layout, artwork.canvas(), &artwork.settings.base, grid) {
                Some(sheet) => {
                    // The name that seeds a theme's noise. `cut_at` sets where the tiles' quarters
                    // meet, if the settings say.
                    let grain = artwork.name.clone();
                    let variant = Variant {
                        artwork,
                        sheet: sheet.cut_at(source.settings.cut),
                        grain,
                        has_siblings: false,
                    };
                    self.sheets
                        .entry(terrain)
                        .or_default()
                        .push(SheetFile { variant, settings: settings.clone() });
                }
                None => self.report_misfit(terrain, layout, artwork, grid),
            }
        }
        Ok(())
    }

    /// Reports a sheet whose size does not fit its layout. If that is an error, references to the
    /// terrain are not reported too.
    fn report_misfit(
        &mut self,
        terrain: &'a str,
        layout: SheetLayout,
        artwork: Artwork,
        grid: Grid,
    ) {
        let Artwork { original, settings, .. } = artwork;
        if self.settings.level(Rule::TerrainSize, &settings.allow) == Level::Error {
            self.lost.insert(terrain);
        }
        let diagnostic =
            terrain_size::misfit(layout, original.measurements.canvas, &settings.base, grid);
        self.diagnostics.push(
            diagnostic.at(original.origin, &settings.allow).showing(Subject::Picture(original.art)),
        );
    }

    /// Adds all terrains to the catalog, from sheets and from pieces (separate sprites as tiles),
    /// links them to each other, and gives them their slopes.
    pub(super) fn add_terrains(&mut self) -> Result<()> {
        let mut links = Vec::new();
        for (name, sheets) in mem::take(&mut self.sheets) {
            links.push(self.add_sheet_terrain(name, sheets));
        }
        for (id, settings) in self.add_piece_terrains()? {
            links.push(Links { id, over: settings.over.clone(), connects: &settings.connects });
        }
        let names =
            self.catalog.terrains.with_ids().rev().map(|(id, terrain)| (terrain.name.clone(), id));
        let ids = BTreeMap::from_iter(names);
        for Links { id, over, connects } in links {
            let connects =
                connects.iter().filter_map(|name| self.terrain_named(name, &ids)).collect();
            self.catalog.terrains[id].connects = connects;
            if let Some(over) = over
                && let Some(beneath) = self.terrain_named(&over, &ids)
            {
                self.lay_over(id, beneath, over.span())?;
            }
        }
        for hills in &self.settings.hills {
            if let Some(id) = self.terrain_named(&hills.terrain, &ids) {
                self.add_hill_art(id, hills)?;
            }
        }
        Ok(())
    }

    /// Adds the terrain made of these sheets, and returns its unresolved references. The sheets are
    /// its variants, or its frames if it is animated, in order of the numbers in their names. The
    /// first gives the terrain its settings.
    fn add_sheet_terrain(&mut self, name: &str, mut sheets: Vec<SheetFile>) -> Links<'a> {
        sheets.sort_by_key(|sheet| split_variant(&sheet.variant.artwork.name).map(|(_, n)| n));
        let frame_ms = self.frame_times(name, &sheets);
        let over = sheets[0].settings.over.clone();
        let mut variants = Vec::from_iter(sheets.into_iter().map(|sheet| sheet.variant));
        if !frame_ms.is_empty() {
            // All frames share one seed for a theme's noise, or the ground would flicker.
            for frame in &mut variants {
                frame.grain = name.into();
            }
        } else if variants.len() > 1 {
            for variant in &mut variants {
                variant.has_siblings = true;
            }
        }
        let Variant { artwork, sheet, .. } = &variants[0];
        let id = self.catalog.terrains.push(Terrain {
            name: name.into(),
            origin: artwork.origin().clone(),
            settings: artwork.settings.clone(),
            block_height: sheet.anchoring.block_height,
            art: TerrainArt::Sheets(variants),
            frame_ms,
            over: None,
            is_opaque: false,
            connects: Vec::new(),
            blank_tiles: BTreeSet::new(),
            slopes: Vec::new(),
            cliff: None,
        });
        Links { id, over, connects: &[] }
    }

    /// Returns each sheet's duration in milliseconds, if the settings make the sheets the frames of
    /// an animation. Otherwise the result is empty.
    fn frame_times(&mut self, name: &str, sheets: &[SheetFile]) -> Vec<u32> {
        let settings = &sheets[0].settings;
        let Some(key) = &settings.animation.frame_ms else { return Vec::new() };
        // A terrain moves only if `frame_ms` is set in a section with `terrain`, or in a later one.
        if !settings.is_moving_terrain || sheets.len() <= 1 {
            return Vec::new();
        }
        self.matcher.note(settings, [Scope::FrameTimes]);
        match key.get_ref() {
            Written::Other(ms) => vec![ms.0 as u32; sheets.len()],
            Written::List(times) if times.len() == sheets.len() => {
                times.iter().map(|ms| ms.0 as u32).collect()
            }
            Written::List(times) => {
                let diagnostic = frame_times::wrong_count(name, times.len(), sheets.len());
                self.diagnostics.push(diagnostic.at(self.matcher.origin_of(key.span()), &[]));
                Vec::new()
            }
        }
    }

    /// Looks up a terrain that the settings name, and reports the name if it is unknown.
    fn terrain_named(
        &mut self,
        name: &Spanned<String>,
        ids: &BTreeMap<String, Id<Terrain>>,
    ) -> Option<Id<Terrain>> {
        let (span, name) = (name.span(), to_nfc(name.get_ref()));
        let id = ids.get(&*name).copied();
        if id.is_none() {
            self.report_missing(&name, span, Wanted::Terrain, &[]);
        }
        id
    }

    /// Records that terrain `id` lies over `beneath`. Fails if that would make a cycle.
    fn lay_over(
        &mut self,
        id: Id<Terrain>,
        beneath: Id<Terrain>,
        span: Range<usize>,
    ) -> Result<()> {
        let terrains = &mut self.catalog.terrains;
        if iter::successors(Some(beneath), |&lower| terrains[lower].over).any(|lower| lower == id) {
            let message = format!("`{}` would lie over itself", terrains[id].name);
            let error = self.settings.text.error(span, message);
            return Err(
                error.help("the bottom terrain has no `over`: remove it, or narrow the `match`")
            );
        }
        terrains[id].over = Some(beneath);
        Ok(())
    }
}
