//! The pieces of a file become sprites, each with the settings for its own name.

use std::sync::Arc;

use tilekiln_core::error::Result;
use tilekiln_core::origin::Part;
use tilekiln_model::base::{Base, BaseMode, footprint_of_canvas};
use tilekiln_model::catalog::{Artwork, Sprite};
use tilekiln_model::config::{AssetSettings, CellGrid, CellNames, Cutting, MAX_FOOTPRINT, Scope};
use tilekiln_model::lock::SheetCell;

use super::Resolver;
use super::animations::Still;
use super::plan::{Clip, Keep, Piece};
use crate::documents::{Document, Slice};
use crate::import::ImageSource;
use crate::rules::{ambiguous_pivot, slice_size};

impl<'a> Resolver<'a> {
    pub(super) fn add_sprites(
        &mut self,
        (source, document): (&'a ImageSource, &Document),
        pieces: Vec<(Piece, Artwork)>,
        clips: Vec<Clip>,
    ) -> Result<()> {
        let (mut stills, mut last_unlisted) = (Vec::with_capacity(pieces.len()), None);
        for (piece, mut artwork) in pieces {
            self.replace_piece(&mut artwork)?;
            let is_drawn = artwork.drawings().any(|drawing| !drawing.measurements.is_blank());
            let settings = match piece.keep {
                Keep::IfDrawn if !is_drawn => None,
                Keep::MustBeBlank => {
                    last_unlisted = piece.part.clone().filter(|_| is_drawn).or(last_unlisted);
                    None
                }
                _ => self.matcher.named(&source.settings, &[&artwork.name])?,
            };
            stills
                .push(settings.map(|settings| self.add_sprite(source, &piece, artwork, settings)));
        }
        if let Some(Part::Cell(last)) = last_unlisted {
            self.report_short_list(source, last + 1);
        }
        if stills.iter().flatten().any(|still| still.settings.anchor.is_none()) {
            self.report_ambiguous_pivot(source, &document.info.slices);
        }
        clips.into_iter().try_for_each(|clip| self.add_clip(source, clip, &stills))
    }

    fn add_sprite(
        &mut self,
        source: &ImageSource,
        piece: &Piece,
        mut artwork: Artwork,
        settings: Arc<AssetSettings>,
    ) -> Still {
        let grid = self.settings.grid;
        let stated_anchor =
            settings.anchor.map(|anchor| anchor.on(artwork.canvas())).or(piece.stated.pivot);
        let on_map =
            source.map_use.as_deref().filter(|_| stated_anchor.is_none() && !settings.places_base);
        let on_map = on_map.and_then(|used| used.anchor_of(piece.region, artwork.canvas()));
        let declared_anchor = stated_anchor.or(on_map);
        artwork.settings = settings.art.clone();
        if let Some(used) = source.map_use.as_deref().filter(|_| !settings.states_base) {
            Arc::make_mut(&mut artwork.settings).base.mode =
                if used.has_tiles() { BaseMode::Auto } else { BaseMode::None };
        }

        // A packed or cropped canvas says nothing of where its base belongs.
        let is_placed_by_anchor = declared_anchor.is_some()
            && (settings.anchor.is_some_and(|anchor| anchor.is_rule())
                || matches!(piece.part, Some(Part::Region(_)))
                || on_map.is_some());
        if is_placed_by_anchor {
            Arc::make_mut(&mut artwork.settings).base.placed_by = declared_anchor;
        }
        if let Some(grid) = grid.filter(|_| settings.has_footprint_of_canvas) {
            let base = &mut Arc::make_mut(&mut artwork.settings).base;
            base.footprint =
                footprint_of_canvas(&artwork.original.measurements, base, grid, MAX_FOOTPRINT);
        }

        let has_base = Base::exists(&artwork.settings.base, grid);
        let scopes = [
            grid.map(|_| Scope::OnGrid),
            has_base.then_some(Scope::Bases),
            (has_base && !is_placed_by_anchor).then_some(Scope::Margins),
        ];
        self.matcher.note(
            &settings,
            [Scope::Pictures, Scope::Sprites].into_iter().chain(scopes.into_iter().flatten()),
        );

        let nine_slice = settings.nine_slice.or(piece.stated.nine_slice);
        let cell = piece.cell.map(|cell| SheetCell {
            sheet: source.name.clone(),
            at: [cell.x as u32, cell.y as u32, piece.frame as u32],
        });
        let id = self.catalog.sprites.push(Sprite {
            artwork,
            cell,
            declared_anchor,
            anchor_setting: settings.anchor,
            nine_slice,
            is_mirror_image: false,
        });
        let mut still = Still { id, settings, ms: piece.stated.ms, is_numbered: false };
        still.is_numbered = self.file_under_its_animation(source, piece.series, &still);
        still
    }

    fn report_short_list(&mut self, source: &ImageSource, cells: usize) {
        if let Cutting::Cells(CellGrid { names: CellNames::Listed(names), .. }) =
            &source.settings.cutting
        {
            self.diagnostics.push(source.locate(slice_size::name_count(names.len(), cells)));
        }
    }

    fn report_ambiguous_pivot(&mut self, source: &ImageSource, slices: &[Slice]) {
        if !matches!(source.settings.cutting, Cutting::Frames) || Slice::of_canvas(slices).is_some()
        {
            return;
        }
        let with_pivot =
            slices.iter().filter(|slice| slice.keys.iter().any(|key| key.pivot.is_some()));
        let slices = Vec::from_iter(with_pivot.map(|slice| slice.name.clone()));
        if !slices.is_empty() {
            self.diagnostics.push(source.locate(ambiguous_pivot::among(&slices)));
        }
    }
}
