//! Sprites that look like the pieces of a terrain. They are only suggested, since their names don't
//! say what a terrain lies over.

use std::collections::{BTreeMap, BTreeSet};

use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Rule;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_core::wording::first_few;
use tilekiln_model::config::writing::literal;
use tilekiln_model::config::{PieceSettings, TerrainSettings};
use tilekiln_model::terrain::{Joins, TileMask};

use super::draft::{Draft, Hint, UNSURE};
use super::survey::{ArtProbe, Survey};

const SIDES: [char; 4] = ['N', 'E', 'S', 'W'];
/// What packs call the pieces of a coast or a road that are not `straight`.
const SHAPE_WORDS: [&str; 7] = ["bend", "corner", "crossing", "curve", "edge", "junction", "turn"];
/// A folder of this many combinations of the same few letters names the sides that each joins.
const LEAST_COMBINATIONS: usize = 5;

/// By the name that they share: each piece's own, and the sides that it names.
type Families = BTreeMap<String, Vec<(String, BTreeSet<usize>)>>;

/// A terrain whose pieces join by their sides.
#[derive(Clone)]
pub struct PieceTerrain {
    pub name: String,
    /// Each piece's sprite, and the slot that it fills.
    pub pieces: Vec<(String, TileMask)>,
}

impl PieceTerrain {
    pub const JOINS: Joins = Joins::Sides;

    /// The terrain of a family whose north is `turn` quarter turns clockwise from the grid's.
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

    fn settings(self) -> Result<TerrainSettings> {
        let mut settings = TerrainSettings::new(self.name, Self::JOINS);
        for (name, slot) in self.pieces {
            let glob = literal(&name).try_into().map_err(Error::usage)?;
            settings.pieces.push(PieceSettings { glob, span: 0..0, slot, weight: 1 });
        }
        Ok(settings)
    }
}

pub fn infer(probe: ArtProbe, draft: &Draft) -> Result<Draft> {
    let mut draft = draft.clone();
    if draft.grid.is_none() {
        return Ok(draft);
    }
    let (families, others) = probe
        .look(&probe.settings(&draft)?, |survey| Ok((families(survey), other_sets(survey))))?;
    let mut norths = Vec::new();
    for (stem, pieces) in &families {
        // A pack's north may be any of the grid's sides. Only under the right one do edges meet.
        let mut flaws = Vec::new();
        for turn in 0..4 {
            let mut settings = probe.settings(&draft)?;
            settings.terrains.push(PieceTerrain::new(stem, pieces, turn).settings()?);
            flaws.push(probe.look(&settings, |survey| Ok(count_flaws(survey)))?);
        }
        let turn = (0..4).min_by_key(|&turn| flaws[turn]).unwrap_or(0);
        let is_only_fit =
            flaws[turn] == 0 && flaws.iter().filter(|&&count| count == 0).count() == 1;
        norths.extend(is_only_fit.then_some(turn));

        let fit =
            if flaws[turn] == 0 { "and meet as listed" } else { "but some don't meet as listed" };
        let reason =
            format!("{UNSURE} these are named for their sides, {fit}. To make them a terrain:");
        draft.hints.push(Hint::Terrain { reason, terrain: PieceTerrain::new(stem, pieces, turn) });
    }
    draft.north = commonest(norths.into_iter()).first().copied();
    if !others.is_empty() {
        draft.hints.push(Hint::Remark(format!(
            "{UNSURE} by their names, the sprites of {} are pieces of terrains. The manual's page on those says how to list them.",
            first_few(others.iter().map(String::as_str))
        )));
    }
    Ok(draft)
}

/// `roadNS`, `roadEW` and `roadNE` make `road`. Facings have no two opposite sides.
fn families(survey: &Survey) -> Families {
    let piece = |name: &str| {
        let stem = name.trim_end_matches(SIDES);
        let side = |letter| SIDES.iter().position(|&side| side == letter);
        let sides = BTreeSet::from_iter(name[stem.len()..].chars().filter_map(side));
        let stem = stem.trim_end_matches(['_', '-', ' ', '/']);
        (!sides.is_empty() && !stem.is_empty()).then(|| (stem.to_owned(), (name.to_owned(), sides)))
    };
    let on_one_cell = survey
        .context
        .inspections
        .iter()
        .filter(|one| one.artwork.settings.base.footprint == [1, 1].into());
    let mut families = grouped(on_one_cell.filter_map(|one| piece(&one.artwork.name)));
    families.retain(|_, pieces| {
        let has = |sides: [usize; 2]| pieces.iter().any(|(_, own)| *own == sides.into());
        has([0, 2]) && has([1, 3]) && has([0, 1])
    });
    families
}

fn count_flaws(survey: &Survey) -> usize {
    let findings = survey.check().report.findings;
    findings
        .iter()
        .filter(|finding| matches!(finding.rule, Rule::PieceInWrongSlot | Rule::EdgeMismatch))
        .count()
}

/// The folders whose parts are named for several shapes of piece, or as `a`, `ab`, `abc` and so on.
fn other_sets(survey: &Survey) -> Vec<String> {
    let parts = survey.sprites.iter().flat_map(|sprite| {
        let starts = sprite.name.match_indices('/').map(|(slash, _)| slash);
        starts.filter_map(|slash| {
            Some((&sprite.name[..slash], sprite.name[slash + 1..].split('/').next()?))
        })
    });
    let is_set = |parts: &Vec<&str>| {
        let parts = BTreeSet::from_iter(parts.iter().map(|part| part.to_lowercase()));
        let shapes =
            SHAPE_WORDS.iter().filter(|word| parts.iter().any(|part| part.contains(*word)));
        let is_combination = |part: &&String| {
            part.bytes().is_sorted_by(|a, b| a < b)
                && part.bytes().all(|letter| matches!(letter, b'a'..=b'h'))
        };
        shapes.count() > 0 && parts.iter().any(|part| part.contains("straight"))
            || parts.iter().filter(is_combination).filter(|part| part.len() > 1).count()
                >= LEAST_COMBINATIONS
    };
    grouped(parts)
        .into_iter()
        .filter(|(_, parts)| is_set(parts))
        .map(|(folder, _)| folder.to_owned())
        .collect()
}
