//! The settings that `init` has inferred so far. Each inference step inspects the art under
//! [`Draft::settings`], and nothing is printed until the last step is done.

use std::collections::BTreeSet;

use serde::Serialize;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::first;
use tilekiln_model::config::{self, Key, MapSection, Section, Settings, Target, ThemeSettings};
use tilekiln_runtime::Grid;

use super::pieces::PieceTerrain;
use super::source::ArtSource;
use super::survey::SpriteStats;

/// The prefix of a comment in the generated settings that marks it as a guess.
pub const UNSURE: &str = "Unsure:";

#[derive(Clone, Default)]
pub struct Draft {
    pub source: ArtSource,
    pub grid: Option<Grid>,
    /// The maximum side of an atlas page, in pixels, if a sprite needs more than the default.
    pub max_size: Option<u32>,
    /// The rules that are turned off for all art.
    pub relaxed: BTreeSet<Rule>,
    /// Globs for the maps that are to be baked.
    pub maps: BTreeSet<String>,
    /// The paths of the maps that are on another grid or can't be read.
    pub maps_left_out: Vec<String>,
    pub sections: Vec<DraftSection>,
    pub hints: Vec<Hint>,
    /// Everything that is a guess, or that is left undecided.
    pub questions: Vec<Question>,
    /// The names of the sprites whose cut, footprint or anchor is a guess. No rule is waived for
    /// them, since a finding may show that the guess is wrong.
    pub guessed: BTreeSet<String>,
    /// How many times the price of a glob is doubled. More makes the settings shorter and coarser.
    pub thrift: u32,
    /// The number of image files that the settings take.
    pub files: usize,
    /// The north that the art's names use, in quarter turns clockwise from the grid's north. `None`
    /// unless the pieces of a terrain (separate sprites, such as a road's bends) show it.
    pub north: Option<usize>,
    pub themes: BTreeSet<String>,
    /// The number of sprites for which at least one rule is waived.
    pub waived: usize,
}

/// Something that `init` can't tell from the art.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// What is in doubt, and what was done about it.
    pub text: String,
    /// The files that it is about, relative to the art folder.
    pub files: BTreeSet<String>,
}

/// An `[[assets]]` section, with the reason that is printed above it.
#[derive(Clone)]
pub struct DraftSection {
    pub reason: String,
    pub target: Target,
    pub globs: Vec<String>,
    pub keys: Vec<Key>,
}

/// Something that `init` only suggests. It is printed as a comment, for the user to switch on.
#[derive(Clone)]
pub enum Hint {
    Section(DraftSection),
    Terrain {
        reason: String,
        terrain: PieceTerrain,
    },
    /// Settings that are already text.
    Text {
        reason: String,
        settings: String,
    },
    Remark(String),
}

impl DraftSection {
    pub fn for_files(reason: &str, globs: &[String], keys: &[Key]) -> Self {
        Self {
            reason: reason.into(),
            target: Target::Paths,
            globs: globs.into(),
            keys: keys.into(),
        }
    }
}

impl Draft {
    /// Adds a section that matches paths, unless there is no glob for it.
    pub fn add_for_files(&mut self, reason: &str, globs: &[String], keys: &[Key]) {
        if !globs.is_empty() {
            self.sections.push(DraftSection::for_files(reason, globs, keys));
        }
    }

    /// Adds a section that matches the names of sprites.
    pub fn add_for_sprites(&mut self, reason: &str, globs: &[String], keys: &[Key]) {
        self.sections.push(DraftSection {
            target: Target::Names,
            ..DraftSection::for_files(reason, globs, keys)
        });
    }

    /// Records a guess about these sprites. Returns its text for the comment above the section that
    /// makes it.
    pub fn guess<'a>(
        &mut self,
        text: &str,
        sprites: impl IntoIterator<Item = &'a SpriteStats<'a>>,
    ) -> String {
        let files = sprites.into_iter().map(|sprite| sprite.path.to_owned()).collect();
        self.questions.push(Question { text: text.into(), files });
        format!("{UNSURE} {text}")
    }

    /// Like [`Draft::guess`], for a guess at how the sprites are cut or where they stand.
    pub fn guess_place(&mut self, text: &str, sprites: &[&SpriteStats]) -> String {
        self.guessed.extend(sprites.iter().map(|sprite| sprite.name.to_owned()));
        self.guess(text, sprites.iter().copied())
    }

    /// Asks about sprites that no section speaks of, unless there are none. The settings get a
    /// comment that names the first few files.
    pub fn ask(&mut self, text: &str, sprites: &[&SpriteStats]) {
        self.guessed.extend(sprites.iter().map(|sprite| sprite.name.to_owned()));
        self.mention(text, sprites);
    }

    /// Like [`Draft::ask`], for a doubt that is too slight to keep a rule from being waived.
    pub fn mention(&mut self, text: &str, sprites: &[&SpriteStats]) {
        if sprites.is_empty() {
            return;
        }
        let text = self.guess(text, sprites.iter().copied());
        let files = BTreeSet::from_iter(sprites.iter().map(|sprite| sprite.path));
        self.hints.push(Hint::Remark(format!("{text} See {}.", first(3, files.into_iter()))));
    }

    /// Returns the settings to inspect the art under. `file` is their path, as messages show it.
    /// `max_size` and `relaxed` are left out, because only the last step sets them.
    pub fn settings(&self, file: String) -> Result<Settings> {
        let mut settings = config::defaults(file)?;
        settings.source = Some(self.source.folder.clone());
        settings.grid = self.grid;
        settings.themes.extend(self.themes.iter().map(|name| ThemeSettings::plain(name)));
        for DraftSection { target, globs, keys, .. } in &self.sections {
            settings.sections.push(Section::new(*target, globs, keys).map_err(Error::usage)?);
        }
        if !self.maps.is_empty() {
            let globs = Vec::from_iter(self.maps.iter().cloned());
            settings.maps.push(MapSection::new(&globs).map_err(Error::usage)?);
        }
        Ok(settings)
    }
}
