//! Settings in the making, and their text.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use tilekiln_runtime::{Footprint, Grid, Offset, Shape};

use super::Specimen;
use super::folders::{self, Folder, Footing};
use crate::config::{
    DEFAULT_THEME, FileName, LATEST_EDITION, MAX_MARGIN, MAX_OUTLINE, MAX_PAGE_SIDE,
};
use crate::finding::{Report, Rule};
use crate::model::{Problem, ProblemKind};
use crate::wording::{counted, position};

const PREVIEW_HINT: &str =
    "# To see the art in out/preview.html:\n# out = \"out\"\n# exports = [\"preview\"]\n";
const TERRAIN_HINT: &str = "# Terrain sheets are packed as sprites until their layout is named:\n\
    # [[assets]]\n# match = \"terrains/*\"\n# terrain = \"minitiles\"\n";

#[derive(Clone, Default)]
pub struct Draft {
    /// The folder of art, if it is not the usual one.
    source: Option<String>,
    grid: Option<Grid>,
    folders: Vec<Folder>,
    themes: BTreeSet<String>,
    max_size: Option<u32>,
    relaxed: BTreeSet<Rule>,
    /// For each file, the rules that it breaks, and how far off the grid it is.
    waivers: BTreeMap<String, (BTreeSet<Rule>, Option<Offset>)>,
}

impl Draft {
    pub fn of(art: &[Specimen], problems: &[Problem], grid: Option<Grid>) -> Self {
        let isometric = grid.filter(|grid| grid.shape == Shape::Isometric);
        let orphans = problems.iter().filter(|one| matches!(one.kind, ProblemKind::Orphan { .. }));
        let themes = orphans.filter_map(|orphan| orphan.origin.theme.as_deref().map(str::to_owned));
        let is_usable =
            |name: &String| name != DEFAULT_THEME && FileName::try_from(name.clone()).is_ok();
        Self {
            grid,
            folders: isometric.map(|grid| folders::survey(art, grid)).unwrap_or_default(),
            themes: themes.filter(is_usable).collect(),
            ..Self::default()
        }
    }

    /// The draft for art in this folder, from the project's.
    pub fn for_art_in(self, folder: String) -> Self {
        let can_be_written = !folder.contains(|c: char| c.is_control() || c == '\\');
        Self { source: (folder != "assets" && can_be_written).then_some(folder), ..self }
    }

    /// The draft with what the report found excused, as narrowly as possible.
    pub fn excusing(&self, report: &Report, art: &[Specimen]) -> Self {
        let by_file: HashMap<_, _> = art.iter().map(|specimen| (specimen.file, specimen)).collect();
        let mut draft = self.clone();
        for finding in &report.findings {
            let Some(specimen) = by_file.get(&*finding.file) else { continue };
            match finding.rule {
                Rule::CanvasOffGrid | Rule::OddWidth => _ = draft.relaxed.insert(finding.rule),
                Rule::BaseOffGrid | Rule::BaseMissing | Rule::BaseSuspect | Rule::BaseOverhang => {
                    let waiver = draft.waivers.entry(specimen.path.to_owned()).or_default();
                    waiver.0.insert(finding.rule);
                    waiver.1 =
                        finding.offset.filter(|_| finding.rule == Rule::BaseOffGrid).or(waiver.1);
                }
                Rule::SpriteTooLarge => {
                    let size = specimen.art.canvas;
                    let enough = (size.width.max(size.height) as u32 + 2).next_power_of_two();
                    draft.max_size = draft.max_size.max(Some(enough.min(MAX_PAGE_SIDE as u32)));
                }
                _ => {}
            }
        }
        draft
    }

    pub fn summary(&self) -> String {
        let Some(grid) = self.grid else {
            return "There is no `[grid]`, so the art is packed, and its alignment is not checked."
                .into();
        };
        format!(
            "The tile is {} px. Rules are waived for {}.",
            grid.tile,
            counted(self.waivers.len(), "file")
        )
    }

    pub fn text(&self) -> String {
        let source = self
            .source
            .as_ref()
            .map_or(String::new(), |folder| format!("source = {}\n", quoted(folder)));
        let mut parts = vec![
            format!("edition = {LATEST_EDITION}\n{source}"),
            PREVIEW_HINT.into(),
            self.grid_table(),
        ];
        parts.extend(self.max_size.map(|size| format!("[atlas]\nmax_size = {size}\n")));
        if !self.relaxed.is_empty() {
            let lines: String =
                self.relaxed.iter().map(|rule| format!("{rule} = \"allow\"\n")).collect();
            parts.push(format!("# This art breaks these rules, and still draws correctly by its anchors.\n[rules]\n{lines}"));
        }
        parts.extend(self.folders.iter().flat_map(folder_sections));
        parts.extend(self.waiver_sections());
        parts.extend(self.grid.map(|_| TERRAIN_HINT.into()));
        parts.extend(self.themes.iter().map(|theme| format!("[themes.{}]\n", quoted(theme))));
        parts.join("\n")
    }

    fn grid_table(&self) -> String {
        let Some(grid) = self.grid else {
            return "# Without a grid this is a plain atlas packer. For base checks and terrains:\n\
                    # [grid]\n# shape = \"isometric\"\n# tile = [32, 16]\n".into();
        };
        let shape = if grid.shape == Shape::Square { "square" } else { "isometric" };
        format!("[grid]\nshape = \"{shape}\"\ntile = {:?}\n", <[i32; 2]>::from(grid.tile))
    }

    fn waiver_sections(&self) -> impl Iterator<Item = String> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (file, waiver) in &self.waivers {
            groups.entry(waiver).or_default().push(file.clone());
        }
        groups.into_iter().map(|((rules, offset), files)| {
            let comment = match offset {
                Some(offset) => format!(
                    "Waived: the base is {} its place. Remove this, then run `tilekiln fix`\n\
                     # or, for ground that is sunken or raised on purpose, set `levels`.",
                    position(*offset)
                ),
                None if rules.contains(&Rule::BaseOverhang) => {
                    "Waived: it hangs below its base. Check its `margin` and `footprint`.".into()
                }
                None => {
                    "Waived: no whole base of this size. Fine for props; check any that are tiles."
                        .into()
                }
            };
            let rules: Vec<_> = rules.iter().map(|rule| rule.name()).collect();
            section(&comment, &file_list(&files), &format!("allow = {rules:?}\n"))
        })
    }
}

fn folder_sections(folder: &Folder) -> Vec<String> {
    let base = if folder.with_base == folder.sprites { "full" } else { "auto" };
    let comment =
        format!("{} of {} fill a base.", folder.with_base, counted(folder.sprites, "sprite"));
    let plain = Footing { footprint: Footprint::ONE, margin: 0 };
    let usual = folder.footing.unwrap_or(plain);
    let keys = format!("base = \"{base}\"\n{}", footing_keys(usual, plain));
    let mut sections = vec![section(&comment, &quoted(&(literal(&folder.path) + "*")), &keys)];
    sections.extend(folder.exceptions.iter().map(|(footing, files)| {
        section("These stand on other cells.", &file_list(files), &footing_keys(*footing, usual))
    }));
    sections
}

/// The keys in which a footing differs from the one that it inherits.
fn footing_keys(own: Footing, inherited: Footing) -> String {
    let keys = |Footing { footprint, margin }| {
        [
            format!("footprint = {:?}\n", <[i32; 2]>::from(footprint)),
            format!("margin = {}\n", margin.clamp(0, MAX_MARGIN)),
            format!("outline = {}\n", (-margin).clamp(0, MAX_OUTLINE)),
        ]
    };
    keys(own).into_iter().zip(keys(inherited)).filter(|(a, b)| a != b).map(|(own, _)| own).collect()
}

fn section(comment: &str, globs: &str, keys: &str) -> String {
    format!("# {comment}\n[[assets]]\nmatch = {globs}\n{keys}")
}

fn file_list(files: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for glob in files.iter().map(|file| quoted(&literal(file))) {
        match lines.last_mut() {
            Some(line) if line.len() + glob.len() < 96 => *line += &format!(" {glob},"),
            _ => lines.push(format!("    {glob},")),
        }
    }
    format!("[\n{}\n]", lines.join("\n"))
}

/// A glob that matches this path.
fn literal(path: &str) -> String {
    let escape = |c: char| match c {
        '*' | '?' | '[' | '{' | '}' => format!("[{c}]"),
        // These can't be written in a glob.
        _ if c == '!' || c == '\\' || c.is_control() => "?".repeat(c.len_utf8()),
        _ => c.into(),
    };
    path.chars().map(escape).collect()
}

/// JSON's strings are TOML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
