//! A board's legend is looked up in the catalog, which gives its heights and occlusion.

use std::collections::{BTreeMap, HashMap};

use tilekiln_runtime::{CellMap, Footprint, Occlusion};

use super::Resolver;
use crate::config::{BoardSettings, Spanned};
use crate::error::Result;
use crate::model::{Board, Catalog, Occupant, Origin};

/// What each name in a legend stands for, if anything.
type Occupants<'a> = HashMap<&'a str, Option<Occupant>>;

impl Resolver<'_> {
    pub(super) fn add_boards(&mut self) -> Result<()> {
        let boards = &self.settings.boards;
        let occupants = look_up(boards, &self.catalog);
        for board in boards {
            let mut legend = BTreeMap::new();
            for (&symbol, names) in &board.legend {
                legend.insert(symbol, self.stack(names, &occupants)?);
            }
            let board = self.board(board, legend);
            self.catalog.boards.push(board);
        }
        Ok(())
    }

    /// A name that stands for nothing is a problem, and is left out.
    fn stack(
        &mut self,
        names: &Spanned<Vec<String>>,
        occupants: &Occupants,
    ) -> Result<Vec<Occupant>> {
        let mut stack = Vec::new();
        for name in names.get_ref() {
            match occupants[&**name] {
                Some(Occupant::Sprite(id))
                    if self.catalog.sprites[id].artwork.settings.base.footprint
                        != Footprint::ONE =>
                {
                    let message = format!("`{name}` stands on more than one cell");
                    let error = self.settings.text.error(names.span(), message);
                    return Err(
                        error.help("a board holds 1×1 sprites: place this one from the game")
                    );
                }
                Some(occupant) => stack.push(occupant),
                None => self.report_missing(name, names.span(), false),
            }
        }
        Ok(stack)
    }

    fn board(&self, board: &BoardSettings, legend: BTreeMap<char, Vec<Occupant>>) -> Board {
        let height = |occupant: &Occupant| match *occupant {
            Occupant::Sprite(id) => {
                self.catalog.sprites[id].anchoring(self.settings.grid).block_height
            }
            Occupant::Terrain(id) => self.catalog.terrains[id].block_height,
        };
        let heights: BTreeMap<char, i32> = legend
            .iter()
            .map(|(&symbol, stack)| (symbol, stack.iter().map(height).sum()))
            .collect();
        let heights = CellMap::from_fn(board.symbols.size(), |cell| heights[&board.symbols[cell]]);
        Board {
            name: board.name.clone(),
            origin: Origin::line(&self.settings.text.file, board.line),
            row_lines: board.row_lines.clone(),
            allow: board.allow.clone(),
            symbols: board.symbols.clone(),
            legend,
            occlusion: Occlusion::new(heights),
            max_occlusion: board.max_occlusion,
        }
    }
}

/// Where `name-collision` is waived, a name means what it does in the game: the terrain, or else
/// the first sprite.
fn look_up<'a>(boards: &'a [BoardSettings], catalog: &Catalog) -> Occupants<'a> {
    let stacks = boards.iter().flat_map(|board| board.legend.values());
    let mut occupants =
        Occupants::from_iter(stacks.flat_map(Spanned::get_ref).map(|name| (&**name, None)));

    let terrains = catalog.terrains.with_ids().map(|(id, _)| Occupant::Terrain(id));
    let sprites = catalog.sprites.with_ids().map(|(id, _)| Occupant::Sprite(id));
    for occupant in terrains.chain(sprites) {
        if let Some(found) = occupants.get_mut(catalog.name_of(occupant)) {
            found.get_or_insert(occupant);
        }
    }
    occupants
}
