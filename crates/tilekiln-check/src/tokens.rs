//! Which of the palette's tokens the art is drawn in.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Picture, Rgb, is_visible};
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Catalog, Drawing};
use tilekiln_model::config::Palette;

/// The tokens in a picture, by their place in the palette.
const TOKENS: Memo<BTreeSet<usize>> = Memo::new("tokens").sharded();
/// The search ends once every token is found, so drawings are searched this many at a time.
const BATCH: usize = 64;

/// The tokens of which no themed art has a pixel.
pub fn unused<'a>(catalog: &Catalog, palette: &'a Palette, store: &Store) -> Result<Vec<&'a str>> {
    let mut owners = BTreeMap::new();
    for (token, ramp) in palette.values().enumerate() {
        owners.extend(ramp.colours.iter().map(|&colour| (colour, token)));
    }
    let palette_digest = Digest::of(&owners);
    let search = |drawing: &&Drawing| {
        let key = Digest::of((drawing.measurements.pixels, palette_digest));
        let search_pixels = || Ok(tokens_in(&*store.pixels.get(&drawing.art)?, &owners));
        store.memos.try_get_or_make(&TOKENS, key, search_pixels)
    };

    let themed = catalog.artworks().filter(|artwork| artwork.settings.themed);
    let drawings = Vec::from_iter(themed.flat_map(|artwork| artwork.drawings()));
    let mut used = BTreeSet::new();
    for batch in drawings.chunks(BATCH) {
        if used.len() == palette.len() {
            break;
        }
        used.extend(
            batch.par_iter().map(search).collect::<Result<Vec<_>>>()?.into_iter().flatten(),
        );
    }
    let unused = palette.keys().enumerate().filter(|(token, _)| !used.contains(token));
    Ok(unused.map(|(_, name)| &**name).collect())
}

fn tokens_in(picture: &Picture, owners: &BTreeMap<Rgb, usize>) -> BTreeSet<usize> {
    let ink = picture.ink();
    // Art is mostly runs of one colour.
    let runs = ink.bounds().rows().flat_map(|y| ink.row(y).chunk_by(|a, b| a == b));
    let colours = runs.map(|run| run[0]).filter(|&pixel| is_visible(pixel)).map(Rgb::of);
    let mut tokens = BTreeSet::new();
    tokens.extend(colours.filter_map(|colour| owners.get(&colour)));
    tokens
}
