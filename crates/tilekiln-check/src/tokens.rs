//! Finds the palette's tokens (named sets of colours that themes replace) that the art never uses.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Picture, Rgb, is_visible};
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Catalog, Drawing};
use tilekiln_model::config::Palette;

/// A cache of the tokens in each picture, as indices into the palette.
const TOKENS: Memo<BTreeSet<usize>> = Memo::new("tokens").sharded();
/// The search ends once every token is found, so pictures are searched this many at a time.
const BATCH: usize = 64;

/// Returns the names of the tokens whose colours appear in none of the art that themes may
/// recolour.
pub fn unused<'a>(catalog: &Catalog, palette: &'a Palette, store: &Store) -> Result<Vec<&'a str>> {
    let mut token_by_colour = BTreeMap::new();
    for (token, ramp) in palette.values().enumerate() {
        token_by_colour.extend(ramp.colours.iter().map(|&colour| (colour, token)));
    }
    let palette_digest = Digest::of(&token_by_colour);
    let search = |drawing: &&Drawing| {
        let key = Digest::of((drawing.measurements.pixels, palette_digest));
        let search_pixels = || Ok(tokens_in(&*store.pixels.get(&drawing.art)?, &token_by_colour));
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

/// The palette indices of the tokens that a picture uses.
fn tokens_in(picture: &Picture, token_by_colour: &BTreeMap<Rgb, usize>) -> BTreeSet<usize> {
    let ink = picture.ink();
    // Art is mostly runs of one colour, so look up each run once.
    let runs = ink.bounds().rows().flat_map(|y| ink.row(y).chunk_by(|a, b| a == b));
    let colours = runs.map(|run| run[0]).filter(|&pixel| is_visible(pixel)).map(Rgb::of);
    let mut tokens = BTreeSet::new();
    tokens.extend(colours.filter_map(|colour| token_by_colour.get(&colour)));
    tokens
}
