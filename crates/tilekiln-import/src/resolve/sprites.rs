//! Turns the *pieces* of a file (the pictures cut from it, such as frames or cells) into sprites,
//! each with the settings that match its own name.

use std::sync::Arc;

use tilekiln_core::error::Result;
use tilekiln_core::origin::Part;
use tilekiln_model::base::{Base, BaseMode, footprint_of_canvas};
use tilekiln_model::catalog::{Artwork, Sprite};
use tilekiln_model::config::{AssetSettings, CellGrid, CellNames, Cutting, MAX_FOOTPRINT, Scope};
use tilekiln_model::lock::SheetCell;

use super::Resolver;
use super::animations::FrameSprite;
use super::plan::{Clip, Keep, Piece};
use crate::documents::{Document, Slice};
use crate::import::ImageSource;
use crate::rules::{ambiguous_pivot, slice_size};

impl<'a> Resolver<'a> {
    /// Adds a file's pieces to the catalog as sprites, and the animations that the file itself
    /// defines (its clips).
    pub(super) fn add_sprites(
        &mut self,
        (source, document): (&'a ImageSource, &Document),
        pieces: Vec<(Piece, Artwork)>,
        clips: Vec<Clip>,
    ) -> Result<()> {
        let (mut sprites, mut last_unlisted) = (Vec::with_capacity(pieces.len()), None);
        for (piece, mut artwork) in pieces {
            // Adds the themes' files that replace this one sprite, and not its whole file.
            self.replace_piece(&mut artwork)?;
            let is_drawn = artwork.drawings().any(|drawing| !drawing.measurements.is_blank());
            let settings = match piece.keep {
                Keep::IfDrawn if !is_drawn => None,
                Keep::MustBeBlank => {
                    if is_drawn && piece.part.is_some() {
                        last_unlisted = piece.part.clone();
                    }
                    None
                }
                // `None` if the settings for the sprite's name ignore it.
                _ => self.matcher.named(&source.settings, &[&artwork.name])?,
            };
            sprites
                .push(settings.map(|settings| self.add_sprite(source, &piece, artwork, settings)));
        }
        if let Some(Part::Cell(last)) = last_unlisted {
            self.report_short_list(source, last + 1);
        }
        if sprites.iter().flatten().any(|sprite| sprite.settings.anchor.is_none()) {
            self.report_ambiguous_pivot(source, &document.info.slices);
        }
        for clip in clips {
            self.add_clip(source, clip, &sprites)?;
        }
        Ok(())
    }

    /// Works out a sprite's anchor and base (the part that stands on the grid), and adds it to the
    /// catalog. The anchor comes from the settings, or else the file's pivot, or else the point
    /// that a map's tileset puts on the centre of a cell. With none of these, it is worked out
    /// later. The sprite also joins any animation or facing set that its name or its cell puts it
    /// in.
    fn add_sprite(
        &mut self,
        source: &ImageSource,
        piece: &Piece,
        mut artwork: Artwork,
        settings: Arc<AssetSettings>,
    ) -> FrameSprite {
        let grid = self.settings.grid;
        let stated_anchor =
            settings.anchor.map(|anchor| anchor.on(artwork.canvas())).or(piece.stated.pivot);
        let map_anchor = match source.map_use.as_deref() {
            Some(map_use) if stated_anchor.is_none() && !settings.has_margin_or_footprint_key => {
                map_use.anchor_of(piece.region, artwork.canvas())
            }
            _ => None,
        };
        let declared_anchor = stated_anchor.or(map_anchor);
        artwork.settings = settings.art.clone();
        if let Some(map_use) = source.map_use.as_deref()
            && !settings.has_base_key
        {
            Arc::make_mut(&mut artwork.settings).base.mode =
                if map_use.has_tiles() { BaseMode::Auto } else { BaseMode::None };
        }

        // A packed or cropped canvas does not show where the base belongs, so the anchor decides.
        let is_placed_by_anchor = declared_anchor.is_some()
            && (settings.anchor.is_some_and(|anchor| anchor.is_rule())
                || matches!(piece.part, Some(Part::Region(_)))
                || map_anchor.is_some());
        if is_placed_by_anchor {
            Arc::make_mut(&mut artwork.settings).base.placed_by = declared_anchor;
        }
        if let Some(grid) = grid
            && settings.has_footprint_of_canvas
        {
            // A square as wide as the canvas, unless the pixels show a whole base of another shape.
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
        // Keeps the keys that apply to such a sprite from being reported as unused.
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
        let mut sprite = FrameSprite { id, settings, ms: piece.stated.ms, is_numbered: false };
        sprite.is_numbered = self.assign_to_animation(source, piece.grouping, &sprite);
        sprite
    }

    /// Reports that the list of cell names is too short for a sheet whose art takes `cells` cells.
    fn report_short_list(&mut self, source: &ImageSource, cells: usize) {
        if let Cutting::Cells(CellGrid { names: CellNames::Listed(names), .. }) =
            &source.settings.cutting
        {
            self.diagnostics.push(source.locate(slice_size::name_count(names.len(), cells)));
        }
    }

    /// Reports a file whose Aseprite slices have pivots, if it is unclear which one is for the
    /// whole canvas.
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
