//! Sheets become terrains, and each `over` is looked up.

use std::collections::BTreeMap;
use std::{iter, mem};

use tilekiln_runtime::Shape;

use super::Resolver;
use super::sources::Source;
use crate::config::Scope;
use crate::error::Result;
use crate::finding::{Level, Rule};
use crate::model::{Artwork, Problem, ProblemKind, Terrain, Variant};
use crate::names::{composed, split_variant};
use crate::terrain::{Sheet, SheetLayout};

/// The variants that fit their layouts, by the name of their terrain.
pub type Sheets<'a> = BTreeMap<&'a str, Vec<(Variant, &'a Source<'a>)>>;

impl<'a> Resolver<'a> {
    /// `frames` are the file's.
    pub(super) fn add_sheets(
        &mut self,
        source: &'a Source,
        layout: SheetLayout,
        frames: impl Iterator<Item = Artwork>,
    ) -> Result<()> {
        let grid = self.settings.grid.expect("the settings refuse a terrain with no grid");
        let (terrain, number) = split_variant(&source.name).unwrap_or((&source.name, 0));
        let Some(settings) = self.matcher.named(&source.settings, &[terrain])? else {
            return Ok(());
        };
        // A terrain's tiles are laid out around a base even if that is not judged.
        let of_bases =
            [Scope::Bases, Scope::Margins].into_iter().filter(|_| grid.shape == Shape::Isometric);
        self.matcher.note(&settings, of_bases.chain([Scope::Pictures]));

        for (frame, mut artwork) in frames.enumerate() {
            artwork.settings = settings.art.clone();
            // Later frames are variants too, numbered apart from those that files give.
            artwork.name = match frame {
                0 => source.name.clone(),
                _ => format!("{terrain}~{}{frame:05}", number % 10_000),
            };
            match Sheet::fit(layout, artwork.canvas(), &artwork.settings.base, grid) {
                Some(sheet) => {
                    let variant = Variant { artwork, sheet: sheet.cut_at(source.settings.cut) };
                    self.sheets.entry(terrain).or_default().push((variant, source));
                }
                None => self.leave_out(terrain, layout, artwork),
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, terrain: &'a str, layout: SheetLayout, artwork: Artwork) {
        let Artwork { original, settings, .. } = artwork;
        if self.settings.level(Rule::TerrainSize, &settings.allow) == Level::Error {
            self.lost.insert(terrain);
        }
        self.problems.push(Problem {
            origin: original.origin.clone(),
            allow: settings.allow.clone(),
            kind: ProblemKind::SheetSize { layout, drawing: original.into(), settings },
        });
    }

    pub(super) fn add_terrains(&mut self) -> Result<()> {
        let (mut ids, mut overs) = (BTreeMap::new(), Vec::new());
        for (name, mut sheets) in mem::take(&mut self.sheets) {
            sheets.sort_by_key(|(variant, _)| split_variant(&variant.artwork.name).map(|(_, n)| n));
            let over = sheets[0].1.settings.over.as_ref();
            let variants = sheets.into_iter().map(|(variant, _)| variant).collect();
            let id =
                self.catalog.terrains.push(Terrain { name: name.into(), variants, over: None });
            ids.insert(name, id);
            overs.extend(over.map(|over| (id, over)));
        }

        for (id, over) in overs {
            let name = composed(over.get_ref());
            let Some(&beneath) = ids.get(&*name) else {
                self.report_missing(&name, over.span(), true);
                continue;
            };
            let terrains = &mut self.catalog.terrains;
            if iter::successors(Some(beneath), |&lower| terrains[lower].over)
                .any(|lower| lower == id)
            {
                let message = format!("`{}` would lie over itself", terrains[id].name);
                let error = self.settings.text.error(over.span(), message);
                return Err(error.help("the bottom terrain has no `over`: narrow the `match`"));
            }
            terrains[id].over = Some(beneath);
        }
        Ok(())
    }
}
