//! Turns the *pieces* of a file (the pictures cut from it, such as frames or cells) into sprites,
//! each with the settings that match its own name.

use std::sync::Arc;

use tilekiln_core::art::Art;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::origin::Part;
use tilekiln_model::base::{Base, BaseMode, footprint_of_canvas};
use tilekiln_model::catalog::{Artwork, Sprite};
use tilekiln_model::config::{AssetSettings, Cutting, FootprintRule, MAX_FOOTPRINT, Scope};
use tilekiln_model::lock::SheetCell;
use tilekiln_runtime::Grid;
use tilekiln_runtime::manifest::Borders;

use super::Resolver;
use super::animations::FrameSprite;
use super::plan::{Clip, Keep, Piece, ShortList};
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
        let (mut sprites, mut short_list) = (Vec::with_capacity(pieces.len()), None);
        for (piece, mut artwork) in pieces {
            // Adds the themes' files that replace this one sprite, and not its whole file.
            self.replace_piece(&mut artwork)?;
            let is_drawn = artwork.drawings().any(|drawing| !drawing.measurements.is_blank());
            let settings = match piece.keep {
                Keep::IfDrawn if !is_drawn => None,
                Keep::MustBeBlank(list) => {
                    if is_drawn {
                        short_list = Some(short_list_fault(list, &piece));
                    }
                    None
                }
                // `None` if the settings for the sprite's name ignore it.
                _ => self.matcher.of_piece(&source.settings, piece.section, &artwork.name)?,
            };
            sprites
                .push(settings.map(|settings| self.add_sprite(source, &piece, artwork, settings)));
        }
        self.diagnostics.extend(short_list.map(|fault| source.locate(fault)));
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
        let pivot = piece.stated.pivot.map(|pivot| artwork.original.art.scaled_point(pivot));
        let stated_anchor = settings.anchor.map(|anchor| anchor.on(artwork.canvas())).or(pivot);
        let map_anchor = match source.map_use.as_deref() {
            Some(map_use) if stated_anchor.is_none() && !settings.has_margin_or_footprint_key => {
                map_use.anchor_of(piece.region, artwork.canvas())
            }
            _ => None,
        };
        let declared_anchor = stated_anchor.or(map_anchor);
        artwork.settings = settings.art.clone();
        for (key, value) in &piece.data.0 {
            Arc::make_mut(&mut artwork.settings).data.0.entry(key).or_insert_with(|| value.clone());
        }
        if let Some(map_use) = source.map_use.as_deref()
            && !settings.has_base_key
        {
            Arc::make_mut(&mut artwork.settings).base.mode =
                if map_use.is_on_grid { BaseMode::Auto } else { BaseMode::None };
        }

        // A packed or cropped canvas does not show where the base belongs, so the anchor decides.
        let is_placed_by_anchor = declared_anchor.is_some()
            && (settings.anchor.is_some_and(|anchor| anchor.is_rule())
                || matches!(piece.part, Some(Part::Region(_)))
                || map_anchor.is_some());
        if is_placed_by_anchor {
            Arc::make_mut(&mut artwork.settings).base.placed_by = declared_anchor;
        }
        if settings.footprint_rule == Some(FootprintRule::Name) {
            Arc::make_mut(&mut artwork.settings).base.footprint =
                settings.footprint_of(&artwork.name);
        } else if let (Some(FootprintRule::Canvas), Some(grid)) = (settings.footprint_rule, grid) {
            // A square as wide as the canvas, unless the pixels show a whole base of another shape.
            let base = &mut Arc::make_mut(&mut artwork.settings).base;
            base.footprint =
                footprint_of_canvas(&artwork.original.measurements, base, grid, MAX_FOOTPRINT);
        }

        let has_base =
            Base::exists(&artwork.settings.base, grid) || grid.is_some_and(Grid::is_hexagonal);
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

        let nine_slice = settings.nine_slice.or(piece
            .stated
            .nine_slice
            .map(|borders| scaled_borders(borders, &artwork.original.art)));
        let cell = piece.cell.map(|cell| SheetCell {
            sheet: source.name_of(piece.grid_name.as_deref()),
            at: [cell.x as u32, cell.y as u32, piece.frame as u32],
        });
        let id = self.catalog.sprites.push(Sprite {
            artwork,
            cell,
            declared_anchor,
            anchor_setting: settings.anchor,
            nine_slice,
            slope: None,
            is_copy: false,
        });
        let mut sprite = FrameSprite { id, settings, ms: piece.stated.ms, is_numbered: false };
        sprite.is_numbered = self.assign_to_animation(source, piece, &sprite);
        self.frames.push(sprite.clone());
        sprite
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

/// Returns the diagnostic for a list of names or of rows that ends before this drawn piece.
fn short_list_fault(list: ShortList, piece: &Piece) -> Diagnostic {
    let index = if let Some(Part::Cell(index)) = piece.part { index } else { 0 };
    match list {
        ShortList::Names(names) => slice_size::name_count(names, index + 1),
        ShortList::Rows(names) => {
            slice_size::row_count(names, piece.cell.map_or(0, |cell| cell.y as usize) + 1)
        }
    }
}

/// Scales the nine-slice borders that a file states along with its art.
fn scaled_borders(Borders { left, top, right, bottom }: Borders, art: &Art) -> Borders {
    let [near, far] = [[left, top], [right, bottom]].map(|widths| art.scaled_point(widths.into()));
    [near.x, near.y, far.x, far.y].into()
}
