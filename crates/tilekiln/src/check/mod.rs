//! The fourth stage: the art is judged. Every rule runs, so that one run reports every fault.

mod boards;
mod layers;
mod rules;
mod shared_offset;
mod sighting;
mod survey;

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use tilekiln_runtime::Offset;
use tilekiln_runtime::manifest::Board;

pub use sighting::{Edges, Sighting};
pub use survey::Survey;

use crate::config::Settings;
use crate::error::Result;
use crate::load::{Art, Asset};
use crate::scan::Inventory;
use crate::terrain::Sheet;
use crate::{Finding, Level, Report, Rule, Summary};

pub struct Checked<'a> {
    pub report: Report,
    /// For each finding of the report, the asset that it is about.
    pub subjects: Vec<Option<&'a Asset<'a>>>,
    pub boards: BTreeMap<String, Board>,
}

/// A finding that the settings do not waive.
struct Fault<'a> {
    finding: Finding,
    subject: Option<&'a Asset<'a>>,
}

impl<'a> Fault<'a> {
    fn new(
        mut finding: Finding,
        subject: Option<&'a Asset<'a>>,
        allow: &[Rule],
        settings: &Settings,
    ) -> Option<Self> {
        finding.level = settings.level(finding.rule, allow);
        (finding.level != Level::Allow).then_some(Self { finding, subject })
    }

    fn about(asset: &'a Asset<'a>, mut finding: Finding, settings: &Settings) -> Option<Self> {
        if let Some(part) = asset.part {
            let noun = if asset.settings().slice.is_some() { "cell" } else { "frame" };
            finding.message = format!("in {noun} {part}, {}", finding.message);
        }
        Self::new(finding, Some(asset), &asset.settings().allow, settings)
    }
}

pub fn check<'a>(art: &'a Art, inventory: &Inventory, settings: &Settings) -> Result<Checked<'a>> {
    layers::validate(art, settings)?;
    let (boards, board_faults) = boards::measure(art, settings)?;

    let (in_place, faults): (Vec<bool>, Vec<Vec<Fault>>) =
        art.assets.par_iter().map(|asset| check_asset(asset, settings)).unzip();
    let mut faults: Vec<_> = faults.into_iter().flatten().collect();
    faults.extend(check_files(art, inventory, settings));
    faults.extend(board_faults);
    faults
        .sort_by(|a, b| (&a.finding.file, a.finding.line).cmp(&(&b.finding.file, b.finding.line)));

    let summary = summarise(art, &in_place, &faults);
    let notes = shared_offset::notes(&faults, settings);
    let (findings, subjects) = faults.into_iter().map(|f| (f.finding, f.subject)).unzip();
    Ok(Checked { report: Report { findings, notes, summary, html: None }, subjects, boards })
}

/// What is found in one asset alone, and not waived.
#[cfg(feature = "tools")]
pub fn findings_about(asset: &Asset, settings: &Settings) -> Vec<Finding> {
    check_asset(asset, settings).1.into_iter().map(|fault| fault.finding).collect()
}

/// Whether the asset's base is in its place, and its faults.
fn check_asset<'a>(asset: &'a Asset, settings: &Settings) -> (bool, Vec<Fault<'a>>) {
    let survey = Survey::new(asset.file(), asset.picture(), asset.settings(), settings.grid);
    // Sheets have spare cells, and animations blank frames.
    let survey =
        survey.filter(|_| asset.part.is_none() || !asset.picture().ink().bounds().is_empty());
    let of_base = rules::OF_BASES.iter().filter_map(|rule| rule(survey.as_ref()?));
    let findings = of_base
        .chain(rules::terrain_size::check(asset, settings.grid))
        .chain(rules::terrain_seam::check(asset, settings.grid))
        .chain(rules::slice_size::check(asset))
        .chain(rules::sprite_too_large::check(asset, settings))
        .chain(rules::theme_geometry::check(asset, survey.as_ref(), settings));
    let faults = findings.filter_map(|finding| Fault::about(asset, finding, settings)).collect();
    (survey.and_then(|survey| survey.misplacement()) == Some(Offset::ZERO), faults)
}

/// A sheet that does not fit either fails the build, or is waived and left out of it.
fn is_kept(asset: &Asset, settings: &Settings) -> bool {
    let theirs = asset.settings();
    theirs.terrain.is_none()
        || Sheet::of(asset.picture(), theirs, settings.grid).is_some()
        || settings.level(Rule::TerrainSize, &theirs.allow) == Level::Error
}

/// The faults that no one picture shows.
fn check_files<'a>(art: &'a Art, inventory: &Inventory, settings: &Settings) -> Vec<Fault<'a>> {
    let fault = |finding, allow: &[Rule]| Fault::new(finding, None, allow, settings);
    let collisions = rules::name_collision::check(&art.assets).into_iter();
    let collisions = collisions.map(|(asset, finding)| Fault::about(asset, finding, settings));
    let unreadable = art.unreadable.iter().map(|(source, unreadable)| {
        fault(rules::unreadable_image::finding(source, unreadable), &[])
    });
    let orphans = art.orphans.iter().map(|source| {
        fault(rules::theme_orphan::finding(source, art, settings), &source.settings.allow)
    });
    let unused = inventory.unused_globs.iter().map(|(glob, span)| {
        fault(rules::unused_match::finding(glob, span.clone(), &settings.text), &[])
    });
    let misfits = art.misfits.iter().map(|(source, misfit)| {
        fault(rules::slice_size::finding(source, *misfit), &source.settings.allow)
    });
    let unsupported = inventory
        .unsupported
        .iter()
        .map(|source| fault(rules::unsupported_format::finding(source), &source.settings.allow));
    let clips = rules::name_collision::of_clips(&art.clips);
    let clips = clips.map(|(source, finding)| fault(finding, &source.settings.allow));
    let of_sources = unreadable.chain(misfits).chain(orphans).chain(unsupported);
    collisions.chain(clips).chain(of_sources).chain(unused).flatten().collect()
}

fn summarise(art: &Art, in_place: &[bool], faults: &[Fault]) -> Summary {
    let errors = faults.iter().filter(|fault| fault.finding.fails());
    let failed: HashSet<_> =
        errors.filter_map(|fault| fault.subject).map(std::ptr::from_ref).collect();
    let misfits = art.misfits.iter().filter(|(source, _)| source.theme.is_none()).count();
    let mut summary = Summary { failed: art.unreadable.len() + misfits, ..Summary::default() };
    for (asset, in_place) in art.assets.iter().zip(in_place) {
        match (failed.contains(&std::ptr::from_ref(asset)), in_place) {
            (true, _) => summary.failed += 1,
            (false, true) => summary.verified += 1,
            (false, false) => summary.not_judged += 1,
        }
    }
    summary
}
