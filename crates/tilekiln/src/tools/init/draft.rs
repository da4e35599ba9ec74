//! Settings in the making, and their text.

use std::collections::BTreeSet;

use tilekiln_runtime::{Grid, Shape};

use super::source::Source;
use crate::config::writing::{comment, quoted, section};
use crate::finding::Rule;
use crate::wording::{counted, first_few};

const PREVIEW_HINT: &str =
    "# To see the art in out/preview.html:\n# out = \"out\"\n# exports = [\"preview\"]\n";
const TERRAIN_HINT: &str = "# Terrain sheets are packed as sprites until their layout is named:\n\
                            # [[assets]]\n# match = \"terrains/*\"\n# terrain = \"minitiles\"\n";
/// It starts each reason that is a guess.
pub const UNSURE: &str = "Unsure:";

#[derive(Clone, Default)]
pub struct Draft {
    source: Source,
    pub grid: Option<Grid>,
    pub max_size: Option<u32>,
    pub relaxed: BTreeSet<Rule>,
    /// The section for maps, if there is anything to say of any.
    pub maps: String,
    /// The files that have their regions beside them.
    pub packed_sheets: Vec<String>,
    /// Each is a section under its reason.
    sections: Vec<String>,
    /// Each is all comment.
    pub terrain_hints: Vec<String>,
    /// How many quarters clockwise from the grid's north that of the names is, if pieces show it.
    pub north: Option<usize>,
    pub themes: BTreeSet<String>,
    /// How many sprites a rule is waived for.
    pub waived: usize,
}

impl Draft {
    pub fn for_art_in(source: Source) -> Self {
        Self { source, ..Self::default() }
    }

    pub fn add_for_files(&mut self, reason: &str, globs: &[String], keys: &[String]) {
        if !globs.is_empty() {
            self.sections.push(comment(reason) + &section("match", globs, keys));
        }
    }

    pub fn add_for_sprites(&mut self, reason: &str, globs: &[String], keys: &[String]) {
        self.sections.push(comment(reason) + &section("sprites", globs, keys));
    }

    pub fn summary(&self) -> String {
        let mut sentences = vec![match self.grid {
            Some(grid) => format!(
                "The tile is {} px. Rules are waived for {}.",
                grid.tile,
                counted(self.waived, "sprite")
            ),
            None => "There is no `[grid]`, so the art is packed, and its alignment is not checked."
                .into(),
        }];
        if !self.relaxed.is_empty() {
            sentences.push(format!(
                "`[rules]` turns off {} for all art.",
                first_few(self.relaxed.iter().map(|rule| rule.name()))
            ));
        }
        if self.text().contains(&format!("# {UNSURE}")) {
            sentences
                .push(format!("Read the comments that start with `{UNSURE}`, which are guesses."));
        }
        sentences.join(" ")
    }

    pub fn text(&self) -> String {
        let mut parts = vec![
            format!("ids = \"small\"\n{}", self.source.key()),
            PREVIEW_HINT.into(),
            self.grid_table(),
        ];
        parts.extend(self.max_size.map(|size| format!("[atlas]\nmax_size = {size}\n")));
        if !self.relaxed.is_empty() {
            let lines =
                String::from_iter(self.relaxed.iter().map(|rule| format!("{rule} = \"allow\"\n")));
            let reason =
                comment("This art breaks these rules, and still draws correctly by its anchors.");
            parts.push(format!("{reason}[rules]\n{lines}"));
        }
        parts.extend(Some(self.maps.clone()).filter(|maps| !maps.is_empty()));
        if !self.packed_sheets.is_empty() {
            let reason = comment("Each has a packer's list of its regions beside it.");
            parts.push(reason + &section("match", &self.packed_sheets, &["regions = true".into()]));
        }
        parts.extend(self.sections.iter().chain(&self.terrain_hints).cloned());
        parts.extend(
            self.grid.filter(|_| self.terrain_hints.is_empty()).map(|_| TERRAIN_HINT.into()),
        );
        parts.extend(self.themes.iter().map(|theme| format!("[themes.{}]\n", quoted(theme))));
        parts.join("\n")
    }

    fn grid_table(&self) -> String {
        let Some(grid) = self.grid else {
            return "# Without a grid this is a plain atlas packer. For base checks and terrains:\n\
                    # [grid]\n# shape = \"isometric\"\n# tile = [32, 16]\n"
                .into();
        };
        let shape = if grid.shape == Shape::Square { "square" } else { "isometric" };
        format!("[grid]\nshape = \"{shape}\"\ntile = {:?}\n", <[i32; 2]>::from(grid.tile))
    }
}

/// Settings as a comment, for the user to switch on.
pub fn commented_out(settings: &str) -> String {
    settings.lines().map(|line| format!("# {line}\n")).collect()
}
