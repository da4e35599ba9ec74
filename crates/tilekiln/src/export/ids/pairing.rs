//! Which of the lock's lines each sprite and terrain has, through renames.

use std::collections::HashMap;

use crate::finding::Rule;
use crate::lock::{IdEntry, ShortDigest};
use crate::model::{Artwork, Catalog, Origin};

/// A sprite or a terrain.
pub struct Holder<'a> {
    pub name: &'a str,
    pub is_terrain: bool,
    pub origin: &'a Origin,
    pub allow: &'a [Rule],
    pub pixels: Option<ShortDigest>,
    /// The name of its sheet, if its own name is only its place on that.
    sheet: Option<&'a str>,
}

impl<'a> Holder<'a> {
    /// The terrains first.
    pub fn all(catalog: &'a Catalog) -> Vec<Self> {
        let pixels = |artwork: &Artwork| {
            Some(&artwork.original.measurements)
                .filter(|art| !art.is_blank())
                .map(|art| art.pixels.into())
        };
        let terrains = catalog.terrains.iter().map(|terrain| Self {
            name: &terrain.name,
            is_terrain: true,
            origin: &terrain.origin,
            allow: &terrain.settings.allow,
            pixels: pixels(terrain.sources()[0][0].artworks()[0]),
            sheet: None,
        });
        let sprites = catalog.sprites.iter().map(|sprite| &sprite.artwork).map(|artwork| Self {
            name: &artwork.name,
            is_terrain: false,
            origin: artwork.origin(),
            allow: &artwork.settings.allow,
            pixels: pixels(artwork),
            sheet: artwork.origin().is_numbered_cell().then(|| folder(&artwork.name)),
        });
        let mut all = Vec::from_iter(terrains.chain(sprites));
        all.sort_by_key(|holder| (!holder.is_terrain, holder.name));
        all.dedup_by_key(|holder| (holder.is_terrain, holder.name));
        all
    }

    pub fn key(&self) -> (bool, &'a str) {
        (self.is_terrain, self.name)
    }
}

fn folder(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// For each holder, the place of its line. A line stays with its name, unless its pixels have gone
/// to a new name, or to another cell of their sheet, as when that is widened.
pub fn pair(holders: &[Holder], lines: &[IdEntry]) -> Vec<Option<usize>> {
    let by_name = HashMap::<_, _>::from_iter(holders.iter().map(Holder::key).zip(0..));
    let namesake = |line: &IdEntry| by_name.get(&(line.is_terrain(), &*line.ids_of)).copied();
    let mut is_named = vec![false; holders.len()];
    lines.iter().filter_map(namesake).for_each(|holder: usize| is_named[holder] = true);
    let mut by_pixels = HashMap::<_, Vec<usize>>::new();
    for (place, holder) in holders.iter().enumerate() {
        by_pixels.entry((holder.is_terrain, holder.pixels)).or_default().push(place);
    }

    let unchanged = |line: &IdEntry, _: &[Option<usize>]| {
        namesake(line).filter(|&holder| !line.retired && holders[holder].pixels == line.pixels)
    };
    let renamed = |line: &IdEntry, paired: &[Option<usize>]| {
        let is_heir = |&holder: &usize| {
            holders[holder].sheet == Some(folder(&line.ids_of))
                || namesake(line).is_none() && !is_named[holder]
        };
        let lookalikes = by_pixels.get(&(line.is_terrain(), Some(line.pixels?)))?.iter().copied();
        lookalikes.filter(|&holder| paired[holder].is_none()).find(is_heir)
    };
    let redrawn = |line: &IdEntry, _: &[Option<usize>]| namesake(line);

    let (mut paired, mut free) = (vec![None; holders.len()], Vec::from_iter(0..lines.len()));
    free.sort_by_key(|&line| lines[line].retired);
    for holder_of in
        [&unchanged as &dyn Fn(&IdEntry, &[Option<usize>]) -> Option<usize>, &renamed, &redrawn]
    {
        free.retain(|&line| {
            let holder =
                holder_of(&lines[line], &paired).filter(|&holder| paired[holder].is_none());
            holder.map(|holder| paired[holder] = Some(line)).is_none()
        });
    }
    paired
}
