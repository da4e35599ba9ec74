//! What each exporter asks of the atlas and what it would refuse, stated before anything is written.

use std::collections::HashMap;
use std::ops::Range;

use super::{Atlas, Plan, board_picture, godot, phaser, pixi, tiled};
use crate::config::{Export, Settings};
use crate::error::Result;
use crate::model::{Catalog, Origin, Problem, ProblemKind};
use crate::names::is_windows_device;
use crate::pack::Constraints;
use crate::store::{OutputFile, Store};

pub struct Exporter {
    /// What reads its files, as messages name it.
    pub reader: &'static str,
    pub draws_rotated_sprites: bool,
    pub needs_each_animation_on_one_page: bool,
    /// Lists what it can't write. `None` if it can write anything.
    pub refusals: Option<for<'a> fn(&'a Plan) -> Vec<Refusal<'a>>>,
    /// Stages one theme's files.
    pub write: fn(&Atlas) -> Result<Vec<OutputFile>>,
}

/// Something that an exporter can't write, or not for every system.
pub struct Refusal<'a> {
    /// The sprite, terrain or animation.
    pub name: &'a str,
    pub kind: ProblemKind,
}

impl<'a> Refusal<'a> {
    pub fn new(name: &'a str, cause: String, remedy: impl Into<String>) -> Self {
        Self { name, kind: ProblemKind::ExportRefused { cause, remedy: remedy.into() } }
    }

    /// A refusal, if Windows can't hold the path that this name is exported to.
    pub fn of_reserved(name: &'a str, path: String) -> Option<Self> {
        let is_reserved =
            path.split('/').any(|part| is_windows_device(part) || part.ends_with(' '));
        is_reserved.then_some(Self { name, kind: ProblemKind::ReservedName { path } })
    }
}

/// Each with its place in the settings.
pub fn chosen(settings: &Settings) -> impl Iterator<Item = (&'static Exporter, Range<usize>)> {
    settings.exports.iter().map(|(export, span)| {
        let exporter = match export {
            Export::Preview => &board_picture::EXPORTER,
            Export::Tiled => &tiled::EXPORTER,
            Export::Godot => &godot::EXPORTER,
            Export::Pixi => &pixi::EXPORTER,
            Export::Phaser => &phaser::EXPORTER,
        };
        (exporter, span.clone())
    })
}

/// Refuses settings that an export can't work with, whatever the art.
pub fn validate(settings: &Settings) -> Result<()> {
    for (exporter, span) in chosen(settings) {
        if settings.atlas.rotate && !exporter.draws_rotated_sprites {
            let message = format!("{} can't draw rotated sprites", exporter.reader);
            let help = "set `rotate = false` under `[atlas]`, or take this export out";
            return Err(settings.text.error(span, message).help(help));
        }
    }
    Ok(())
}

pub fn constraints(catalog: &Catalog, settings: &Settings) -> Constraints {
    let mut constraints = Constraints::default();
    if chosen(settings).any(|(exporter, _)| exporter.needs_each_animation_on_one_page) {
        let frames = catalog.animations.iter().map(|animation| animation.frames.iter());
        constraints.together.extend(frames.map(|all| all.map(|(id, _)| id.index()).collect()));
    }
    constraints
}

/// Whether a check has to plan the build, to find all that a build would.
pub fn can_refuse(catalog: &Catalog, settings: &Settings) -> bool {
    !catalog.maps.is_empty() || chosen(settings).any(|(exporter, _)| exporter.refusals.is_some())
}

/// All that only the plan shows.
#[cfg_attr(not(feature = "maps"), expect(unused_variables))]
pub fn problems(plan: &Plan, settings: &Settings, store: &Store) -> Result<Vec<Problem>> {
    let problems = refusals(plan, settings).into_iter();
    #[cfg(feature = "maps")]
    let problems = problems.chain(super::maps::problems(plan, store)?);
    Ok(problems.collect())
}

fn refusals(plan: &Plan, settings: &Settings) -> Vec<Problem> {
    let (catalog, mut problems) = (plan.catalog, Vec::new());
    for (exporter, span) in chosen(settings) {
        let refusals = exporter.refusals.map(|list| list(plan)).unwrap_or_default();
        if refusals.is_empty() {
            continue;
        }
        let sprites = catalog.sprites.iter().map(|sprite| &sprite.artwork);
        let sprites = sprites.map(|art| (&*art.name, (art.origin(), &art.settings.allow)));
        let terrains =
            catalog.terrains.iter().map(|one| (&*one.name, (&one.origin, &one.settings.allow)));
        let animations =
            catalog.animations.iter().map(|one| (&*one.name, (&one.origin, &one.allow)));
        let places = HashMap::<_, _>::from_iter(animations.chain(sprites).chain(terrains));

        problems.extend(refusals.into_iter().map(
            |Refusal { name, kind }| match places.get(name) {
                Some(&(origin, allow)) => {
                    Problem { origin: origin.clone(), allow: allow.clone(), kind }
                }
                None => Problem::new(
                    Origin::line(&settings.text.file, settings.text.line(span.clone())),
                    kind,
                ),
            },
        ));
    }
    problems
}
