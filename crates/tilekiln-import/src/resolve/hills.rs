//! Gives a terrain the sprites that the settings name for its slopes and its cliffs.

use std::ops::Range;

use tilekiln_core::error::Result;
use tilekiln_core::names::to_nfc;
use tilekiln_model::catalog::{Id, Slope, Terrain};
use tilekiln_model::config::{HillSettings, SlopeSettings, Spanned};
use tilekiln_model::terrain::FLAT_PIXELS;
use tilekiln_runtime::manifest::Cliff;

use super::Resolver;
use super::pieces::{NamedArt, match_globs};
use crate::rules::broken_reference::Wanted;

impl Resolver<'_> {
    pub(super) fn add_hill_art(&mut self, id: Id<Terrain>, hills: &HillSettings) -> Result<()> {
        let globs = hills.slopes.iter().map(|slope| &slope.glob).collect();
        for (settings, matches) in hills.slopes.iter().zip(match_globs(globs, &self.catalog)) {
            if matches.is_empty() && !self.may_have_lost(&settings.glob.typed) {
                self.report_missing(
                    &settings.glob.typed,
                    settings.span.clone(),
                    Wanted::Piece,
                    &[],
                );
            }
            for art in matches {
                let slope = self.slope(art, settings, id)?;
                self.catalog.terrains[id].slopes.push(slope);
            }
        }
        if let Some(name) = &hills.cliff {
            self.catalog.terrains[id].cliff = self.cliff(name)?;
        }
        Ok(())
    }

    /// Marks the sprites of `art` as a slope. Fails if they are something else already.
    fn slope(
        &mut self,
        art: NamedArt,
        settings: &SlopeSettings,
        terrain: Id<Terrain>,
    ) -> Result<Slope> {
        let span = || settings.span.clone();
        self.refuse_large_piece(&art, span())?;
        let pieces = self.catalog.terrains[terrain].pieces();
        if pieces.is_some_and(|all| all.pieces.iter().any(|piece| piece.name == art.name)) {
            return self.refuse_second_use(&art.name, "a flat piece", span());
        }
        for &frame in &art.frames {
            match self.catalog.sprites[frame].slope.replace(settings.raised) {
                Some(other) if other != settings.raised => {
                    return self.refuse_second_use(
                        &art.name,
                        &format!("the slope \"{other}\""),
                        span(),
                    );
                }
                _ => {}
            }
        }
        Ok(Slope {
            raised: settings.raised,
            masks: settings.masks.clone(),
            weight: settings.weight,
            frames: art.frames,
            frame_ms: art.times,
        })
    }

    fn refuse_second_use(&self, name: &str, first_use: &str, span: Range<usize>) -> Result<Slope> {
        let error = self.settings.text.error(span, format!("`{name}` is {first_use} already"));
        Err(error.help("narrow one of the two globs"))
    }

    /// Measures the sides of the sprite that is named as a `cliff`. Returns `None` if it is missing,
    /// which is reported.
    fn cliff(&mut self, key: &Spanned<String>) -> Result<Option<Cliff>> {
        let (name, grid) =
            (to_nfc(key.get_ref()), self.settings.grid.expect("a terrain has a grid"));
        let Some(sprite) = self.catalog.sprites.iter().find(|sprite| sprite.name() == name) else {
            self.report_missing(&name, key.span(), Wanted::Frame, &[]);
            return Ok(None);
        };
        let (art, anchor) =
            (sprite.artwork.original.measurements.core, sprite.anchoring(Some(grid)).anchor);
        let mut cliff = Cliff::default();
        cliff.height = art.size.height - grid.tile.height;
        cliff.top = anchor.y - grid.half_row() - art.origin.y;
        if cliff.height <= FLAT_PIXELS
            || (art.size.width - grid.tile.width).abs() > grid.tile.width / 4
        {
            let message = format!(
                "`{name}` is {} px, which is no block on a tile of {} px",
                art.size, grid.tile
            );
            let help = "name a block or a slab of one cell, whose sides show";
            return Err(self.settings.text.error(key.span(), message).help(help));
        }
        cliff.sprite = name.into_owned();
        Ok(Some(cliff))
    }
}
