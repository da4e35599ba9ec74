//! Works out which art an `[[assets]]` section reaches, and which globs name the art that the user
//! has chosen.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Deserialize;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::names::{case_folded, folders_above, split_extension, split_variant, to_nfc};
use tilekiln_import::ArtFolder;
use tilekiln_import::scan::FoundFile;
use tilekiln_model::catalog::Catalog;
use tilekiln_model::config::writing::literal;
use tilekiln_model::config::{Glob, GlobSet, Target};

use super::document::{Document, Step, Table, Value};
use crate::tools::init::globs_for;

/// The keys that a section may give to an animation or a facing set by its name.
pub const GROUP_KEYS: [&str; 3] = ["frame_ms", "play", "mirror"];

/// The art that a change is for.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Sprites(Vec<String>),
    /// The sprites whose names start with this folder, which is empty or ends with `/`.
    Folder(String),
    /// An animation or a facing set.
    Group(String),
    /// An image, by its path in the art folder.
    File(String),
    /// All that the `[[assets]]` section with this index reaches.
    Section(usize),
}

/// The `match` or the `sprites` of a section.
#[derive(Clone, Debug)]
pub struct Selector {
    pub target: Target,
    pub globs: Vec<String>,
}

impl Selector {
    pub fn of(section: &Table) -> Option<Self> {
        let of = |key, target| Some(Self { target, globs: section.get(key)?.texts() });
        of("match", Target::Paths).or_else(|| of("sprites", Target::Names))
    }

    pub fn key(&self) -> &'static str {
        if self.target == Target::Paths { "match" } else { "sprites" }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let folded =
            |globs: &[String]| BTreeSet::from_iter(globs.iter().map(|glob| case_folded(glob)));
        self.target == other.target && folded(&self.globs) == folded(&other.globs)
    }
}

/// Whether a glob spells out its names, so that it can't take in art that is added later.
pub fn is_literal(glob: &str) -> bool {
    !glob.replace("[*]", "").replace("[?]", "").contains(['*', '?'])
}

pub fn section_path(index: usize) -> [Step; 2] {
    ["assets".into(), Step::Index(index)]
}

/// Returns the `[[assets]]` sections, each with its selector.
pub fn sections(document: &Document) -> Vec<(Selector, Table)> {
    let tables = document.get(&["assets".into()]).map_or(&[][..], Value::items).iter();
    let with_selector = |table: &Table| Some((Selector::of(table)?, table.clone()));
    tables.filter_map(Value::as_table).filter_map(with_selector).collect()
}

/// A sprite, a terrain's sheet, or an image that gave neither.
pub struct Member<'a> {
    pub name: Option<&'a str>,
    /// The path of its file in the art folder.
    pub file: &'a str,
    /// The animations and the facing sets that show it.
    groups: Vec<&'a str>,
}

/// The index of a [`Member`] in [`Art::members`].
pub type MemberId = usize;

/// All the art that sections can reach.
pub struct Art<'a> {
    pub members: Vec<Member<'a>>,
}

impl<'a> Art<'a> {
    pub fn new(catalog: &'a Catalog, files: &'a [FoundFile], folder: &ArtFolder) -> Self {
        let mut members = Vec::from_iter(catalog.artworks().map(|artwork| Member {
            name: Some(&artwork.name),
            file: folder.path_of(artwork.origin()),
            groups: Vec::new(),
        }));
        for animation in &catalog.animations {
            for (sprite, _) in &animation.frames {
                members[sprite.index()].groups.push(&animation.name);
            }
        }
        for set in &catalog.facing_sets {
            for sprite in set.frames.values().flatten() {
                members[sprite.index()].groups.push(&set.name);
            }
        }
        // The artworks start with the sprites. Those that are copies take no settings.
        let mut are_copies = catalog.sprites.iter().map(|sprite| sprite.is_copy);
        members.retain(|_| are_copies.next() != Some(true));

        let mut is_used = vec![false; files.len()];
        for member in &members {
            if let Ok(index) = files.binary_search_by(|file| (*file.relative).cmp(member.file)) {
                is_used[index] = true;
            }
        }
        for (file, is_used) in files.iter().zip(is_used) {
            if !is_used && file.format.image().is_some() {
                members.push(Member { name: None, file: &file.relative, groups: Vec::new() });
            }
        }
        Self { members }
    }

    /// Returns the shortest selector for a scope.
    pub fn selector(&self, scope: &Scope, document: &Document) -> Result<Selector> {
        let names = |globs| Selector { target: Target::Names, globs };
        Ok(match scope {
            Scope::Sprites(chosen) => {
                let all = Vec::from_iter(self.members.iter().filter_map(|member| member.name));
                let mut globs = globs_for(&Vec::from_iter(chosen.iter().map(String::as_str)), &all);
                // A folder that has all the art today should not speak for folders that come later.
                if globs == ["**"] {
                    let holds_all =
                        |folder: &&str| chosen.iter().all(|name| name.starts_with(folder));
                    globs[0].insert_str(
                        0,
                        &literal(folders_above(&chosen[0]).filter(holds_all).last().unwrap_or("")),
                    );
                }
                names(globs)
            }
            Scope::Folder(folder) => names(vec![literal(folder) + "**"]),
            Scope::Group(name) => names(vec![literal(name)]),
            Scope::File(path) => {
                Selector { target: Target::Paths, globs: vec![literal(&to_nfc(path))] }
            }
            Scope::Section(index) => {
                let section = sections(document).into_iter().nth(*index);
                section.ok_or_else(|| Error::usage("the settings have no such section"))?.0
            }
        })
    }

    /// Returns the members that a selector reaches, in order. The names of animations and facing
    /// sets count only if `with_groups` is set.
    pub fn reach(&self, selector: &Selector, with_groups: bool) -> Vec<MemberId> {
        self.reach_among(selector, with_groups, &Vec::from_iter(0..self.members.len()))
    }

    pub fn reach_among(
        &self,
        selector: &Selector,
        with_groups: bool,
        among: &[MemberId],
    ) -> Vec<MemberId> {
        let globs = Vec::from_iter(
            selector.globs.iter().filter_map(|glob| Glob::try_from(glob.clone()).ok()),
        );
        let set = GlobSet::new(globs.iter().collect());
        let matches = |text: &str| !set.matching(&case_folded(text)).is_empty();
        let is_reached = |member: &Member| match selector.target {
            Target::Paths => {
                // The settings for `grass.png` also apply to its variant `grass~2.png`.
                let (stem, extension) = split_extension(member.file);
                matches(member.file)
                    || split_variant(stem)
                        .is_some_and(|(stem, _)| matches(&format!("{stem}.{extension}")))
            }
            Target::Names => {
                member.name.is_some_and(matches)
                    || with_groups && member.groups.iter().any(|name| matches(name))
            }
        };
        among.par_iter().copied().filter(|&id| is_reached(&self.members[id])).collect()
    }
}
