//! Finds sprites that look like the pieces of a terrain, such as a road: separate sprites, one for
//! each way that a tile joins its neighbours. These terrains are only suggested, because the names
//! don't say which other terrain each lies over.

use std::collections::{BTreeMap, BTreeSet};

use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Rule;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_core::wording::first_few;
use tilekiln_model::config::writing::literal;
use tilekiln_model::config::{PieceSettings, TerrainSettings};
use tilekiln_model::terrain::{Joins, TileMask};

use super::draft::{Draft, Hint, Question, UNSURE};
use super::survey::{ArtProbe, Survey};

const SIDES: [char; 4] = ['N', 'E', 'S', 'W'];
/// The words that asset packs use for the pieces of a coast or a road, other than `straight`.
const SHAPE_WORDS: [&str; 7] = ["bend", "corner", "crossing", "curve", "edge", "junction", "turn"];
/// A folder with this many names like `ab` and `abc` is taken for pieces named after their sides.
const MIN_COMBINATIONS: usize = 5;

/// The most terrains that are written out. Any others are only named.
const MAX_SUGGESTED: usize = 3;

/// Pieces grouped by the stem that their names share. Each piece has its full name, and the sides
/// that it joins as indices into `SIDES`.
type Families = BTreeMap<String, Vec<(String, BTreeSet<usize>)>>;

/// A terrain whose pieces join by their sides.
#[derive(Clone)]
pub struct PieceTerrain {
    pub name: String,
    /// Each piece's sprite name, and the slot (the combination of joined sides) that it fills.
    pub pieces: Vec<(String, TileMask)>,
}

impl PieceTerrain {
    pub const JOINS: Joins = Joins::Sides;

    /// Makes the terrain for pieces whose north is `turn` quarter turns clockwise from the grid's.
    fn new(stem: &str, pieces: &[(String, BTreeSet<usize>)], turn: usize) -> Self {
        let directions = Self::JOINS.directions();
        let pieces = pieces.iter().map(|(name, sides)| {
            let bits = sides.iter().map(|side| directions[(side + turn) % 4].1).sum();
            (name.clone(), Self::JOINS.slot(bits).expect("any sides make a slot"))
        });
        Self {
            name: format!("terrains/{}", stem.rsplit('/').next().unwrap_or(stem)),
            pieces: pieces.collect(),
        }
    }

    /// Returns the terrain as settings, for a trial check. They come from no file, so the pieces'
    /// spans are empty.
    fn settings(self) -> Result<TerrainSettings> {
        let mut settings = TerrainSettings::new(self.name, Self::JOINS);
        for (name, slot) in self.pieces {
            let glob = literal(&name).try_into().map_err(Error::usage)?;
            settings.pieces.push(PieceSettings { glob, span: 0..0, at: slot.bits(), weight: 1 });
        }
        Ok(settings)
    }
}

/// Returns the draft settings with a hint (a commented-out suggestion) for each likely terrain, and
/// with `north` if the pieces show it. Each terrain is checked in all four quarter turns, and shows
/// north if exactly one has no flaw.
pub fn infer(probe: ArtProbe, draft: &Draft) -> Result<Draft> {
    let mut draft = draft.clone();
    if draft.grid.is_none() {
        return Ok(draft);
    }
    let (mut families, mut others, paths) = probe.look(&probe.settings(&draft)?, |survey| {
        let paths =
            survey.sprites.iter().map(|sprite| (sprite.name.to_owned(), sprite.path.to_owned()));
        Ok((families(survey), other_piece_folders(survey), BTreeMap::from_iter(paths)))
    })?;
    while families.len() > MAX_SUGGESTED {
        others.extend(families.pop_last().map(|(stem, _)| stem));
    }
    let mut norths = Vec::new();
    for (stem, pieces) in &families {
        // An asset pack's north may be any side of the grid. Edges meet only under the right one.
        let mut flaws = Vec::new();
        for turn in 0..4 {
            let mut settings = probe.settings(&draft)?;
            settings.terrains.push(PieceTerrain::new(stem, pieces, turn).settings()?);
            flaws.push(probe.look(&settings, |survey| Ok(count_flaws(survey)))?);
        }
        let turn = (0..4).min_by_key(|&turn| flaws[turn]).unwrap_or(0);
        let is_only_fit =
            flaws[turn] == 0 && flaws.iter().filter(|&&count| count == 0).count() == 1;
        if is_only_fit {
            norths.push(turn);
        }

        let fit =
            if flaws[turn] == 0 { "and meet as listed" } else { "but some don't meet as listed" };
        let text = format!("these are named for their sides, {fit}. To make them a terrain:");
        let files = pieces.iter().filter_map(|(name, _)| paths.get(name).cloned()).collect();
        let reason = format!("{UNSURE} {text}");
        draft.questions.push(Question { text, files });
        draft.hints.push(Hint::Terrain { reason, terrain: PieceTerrain::new(stem, pieces, turn) });
    }
    draft.north = commonest(norths.into_iter()).first().copied();
    if !others.is_empty() {
        let text = format!(
            "by their names, the sprites of {} are pieces of terrains. The manual's page on those says how to list them.",
            first_few(others.iter().map(String::as_str))
        );
        draft.hints.push(Hint::Remark(format!("{UNSURE} {text}")));
        let of_others =
            paths.iter().filter(|(name, _)| others.iter().any(|stem| name.starts_with(stem)));
        draft
            .questions
            .push(Question { text, files: of_others.map(|(_, path)| path.clone()).collect() });
    }
    Ok(draft)
}

/// Groups one-cell sprites by stem: `roadNS`, `roadEW` and `roadNE` make `road`. A group needs all
/// three, which rules out one sprite facing several ways, since no direction names two opposite
/// sides.
fn families(survey: &Survey) -> Families {
    let on_one_cell = survey
        .context
        .inspections
        .iter()
        .filter(|inspection| inspection.artwork.settings.base.footprint == [1, 1].into());
    let mut families =
        grouped(on_one_cell.filter_map(|inspection| parse_piece(&inspection.artwork.name)));
    families.retain(|_, pieces| {
        let has =
            |sides: [usize; 2]| pieces.iter().any(|(_, piece_sides)| *piece_sides == sides.into());
        has([0, 2]) && has([1, 3]) && has([0, 1])
    });
    families
}

/// Splits a name such as `roadNS` into its stem, and its full name with the sides that it joins.
fn parse_piece(name: &str) -> Option<(String, (String, BTreeSet<usize>))> {
    let stem = name.trim_end_matches(SIDES);
    let side = |letter| SIDES.iter().position(|&side| side == letter);
    let sides = BTreeSet::from_iter(name[stem.len()..].chars().filter_map(side));
    let stem = stem.trim_end_matches(['_', '-', ' ', '/']);
    (!sides.is_empty() && !stem.is_empty()).then(|| (stem.to_owned(), (name.to_owned(), sides)))
}

/// Counts the findings about pieces that are in the wrong slot or whose edges don't match.
fn count_flaws(survey: &Survey) -> usize {
    let findings = survey.check().report.findings;
    findings
        .iter()
        .filter(|finding| matches!(finding.rule, Rule::PieceInWrongSlot | Rule::EdgeMismatch))
        .count()
}

/// Returns the folders whose entries are named for several shapes of piece, or as `a`, `ab`, `abc`
/// and so on.
fn other_piece_folders(survey: &Survey) -> Vec<String> {
    let parts = survey.sprites.iter().flat_map(|sprite| {
        let starts = sprite.name.match_indices('/').map(|(slash, _)| slash);
        starts.filter_map(|slash| {
            Some((&sprite.name[..slash], sprite.name[slash + 1..].split('/').next()?))
        })
    });
    grouped(parts)
        .into_iter()
        .filter(|(_, parts)| are_piece_names(parts))
        .map(|(folder, _)| folder.to_owned())
        .collect()
}

/// Whether the names of a folder's entries look like the pieces of a terrain.
fn are_piece_names(names: &[&str]) -> bool {
    let names = BTreeSet::from_iter(names.iter().map(|name| name.to_lowercase()));
    let has_word = |word: &str| names.iter().any(|name| name.contains(word));
    let is_combination = |name: &&String| {
        name.len() > 1
            && name.bytes().is_sorted_by(|a, b| a < b)
            && name.bytes().all(|letter| matches!(letter, b'a'..=b'h'))
    };
    // Names that count up, such as `ab`, `ac` and `ad`, all have one length.
    let lengths = Vec::from_iter(names.iter().filter(is_combination).map(String::len));
    (SHAPE_WORDS.into_iter().any(has_word) && has_word("straight"))
        || (lengths.len() >= MIN_COMBINATIONS && lengths.iter().any(|&length| length != lengths[0]))
}
