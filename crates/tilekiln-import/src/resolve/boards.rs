//! Turns *boards*, the small maps written as rows of symbols in the settings, into maps like those
//! read from files. A board's *legend* says which sprites and terrains each symbol stands for.

use std::collections::{BTreeMap, HashMap};

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Catalog, Map, MapContent, Stacks};
use tilekiln_model::config::{BoardSettings, Spanned};
use tilekiln_runtime::Footprint;

use super::Resolver;
use crate::rules::broken_reference::Wanted;

/// For each name in any legend, the footprint (the cells it stands on) of that sprite or terrain.
/// `None` if nothing has the name.
type Footprints<'a> = HashMap<&'a str, Option<Footprint>>;

impl Resolver<'_> {
    pub(super) fn add_boards(&mut self) -> Result<()> {
        let settings = self.settings;
        let footprints = look_up_footprints(&settings.boards, &self.catalog);
        for board in &settings.boards {
            let mut legend = BTreeMap::new();
            for (&symbol, names) in &board.legend {
                legend.insert(symbol, self.stack(names, &footprints)?);
            }
            let symbols =
                Vec::from_iter(board.symbols.size().rows().map(|cell| board.symbols[cell]));
            let heights = board
                .corner_heights
                .iter()
                .flat_map(|all| all.size().rows().map(|corner| all[corner]));
            self.catalog.maps.push(Map {
                name: board.name.clone(),
                origin: Origin::line(&settings.text.file, board.line),
                allow: board.allow.clone(),
                max_occlusion: board.max_occlusion,
                digest: Digest::of((
                    board.symbols.size().width,
                    symbols,
                    &legend,
                    Vec::from_iter(heights),
                )),
                content: MapContent::Stacks(Stacks {
                    symbols: board.symbols.clone(),
                    corner_heights: board.corner_heights.clone(),
                    legend,
                    row_lines: board.row_lines.clone(),
                }),
            });
        }
        Ok(())
    }

    /// Returns the names that a legend stacks on one symbol. An unknown name is reported and left
    /// out. A sprite that stands on more than one cell is an error.
    fn stack(
        &mut self,
        names: &Spanned<Vec<String>>,
        footprints: &Footprints,
    ) -> Result<Vec<String>> {
        let mut stack = Vec::new();
        for name in names.get_ref() {
            match footprints[&**name] {
                Some(footprint) if footprint == Footprint::ONE => stack.push(name.clone()),
                Some(_) => {
                    let error = self
                        .settings
                        .text
                        .error(names.span(), format!("`{name}` stands on more than one cell"));
                    return Err(
                        error.help("a board holds 1×1 sprites: place this one from the game")
                    );
                }
                // Nothing is reported if the name's file already has an error.
                None => self.report_missing(name, names.span(), Wanted::SpriteOrTerrain, &[]),
            }
        }
        Ok(stack)
    }
}

/// Looks up every name in the boards' legends. If `name-collision` is waived, a shared name means
/// what it does in the game: the terrain, or else the first sprite.
fn look_up_footprints<'a>(boards: &'a [BoardSettings], catalog: &Catalog) -> Footprints<'a> {
    let stacks = boards.iter().flat_map(|board| board.legend.values());
    let mut footprints =
        Footprints::from_iter(stacks.flat_map(Spanned::get_ref).map(|name| (&**name, None)));
    let terrains = catalog.terrains.iter().map(|terrain| (&*terrain.name, Footprint::ONE));
    let sprites = catalog
        .sprites
        .iter()
        .map(|sprite| (sprite.name(), sprite.artwork.settings.base.footprint));
    for (name, footprint) in terrains.chain(sprites) {
        if let Some(found) = footprints.get_mut(name) {
            found.get_or_insert(footprint);
        }
    }
    footprints
}
