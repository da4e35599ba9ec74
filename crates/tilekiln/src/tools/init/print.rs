//! Formats a finished draft (the settings that `init` has inferred) as a settings file, and as a
//! summary for the user.

use std::collections::BTreeSet;

use tilekiln_core::wording::{counted, first_few};
use tilekiln_model::config::writing::{comment, literal, quoted, section, wrapped};
use tilekiln_runtime::Grid;

use super::draft::{Draft, DraftSection, Hint, UNSURE};
use super::pieces::PieceTerrain;

const PREVIEW_HINT: &str =
    "# To see the art in out/preview.html:\n# out = \"out\"\n# exports = [\"preview\"]\n";
const GRID_HINT: &str = "# Without a grid this is a plain atlas packer. For base checks and terrains:\n\
    # [grid]\n# shape = \"isometric\"\n# tile = [32, 16]\n";
const TERRAIN_HINT: &str = "# Terrain sheets are packed as sprites until their layout is named:\n\
    # [[assets]]\n# match = \"terrains/*\"\n# terrain = \"minitiles\"\n";
/// The maximum length of a line in the `pieces` table, which lists a terrain's sprites, not
/// counting indentation.
const PIECES_WIDTH: usize = 90;

const IDS: &str = "# This keeps the ids of a Tiled export small.\nids = \"small\"\n";

/// Returns the text of the settings file, with the draft's hints commented out.
pub fn settings_text(draft: &Draft) -> String {
    let mut parts = vec![format!("{IDS}{}", draft.source.key()), PREVIEW_HINT.into()];
    parts.push(match draft.grid {
        Some(grid) => grid_text(grid),
        None => GRID_HINT.into(),
    });
    parts.extend(draft.max_size.map(|size| format!("[atlas]\nmax_size = {size}\n")));
    if !draft.relaxed.is_empty() {
        let reason =
            comment("This art breaks these rules, and still draws correctly by its anchors.");
        let lines =
            String::from_iter(draft.relaxed.iter().map(|rule| format!("{rule} = \"allow\"\n")));
        parts.push(format!("{reason}[rules]\n{lines}"));
    }
    if !draft.maps.is_empty() || !draft.maps_left_out.is_empty() {
        parts.push(maps_text(draft));
    }
    parts.extend(
        draft.sections.iter().map(|section| comment(&section.reason) + &section_text(section)),
    );
    parts.extend(draft.hints.iter().map(hint_text));
    if draft.grid.is_some() && draft.hints.is_empty() {
        parts.push(TERRAIN_HINT.into());
    }
    parts.extend(draft.themes.iter().map(|theme| format!("[themes.{}]\n", quoted(theme))));
    parts.join("\n")
}

/// Summarises the draft in a few sentences.
pub fn summary(draft: &Draft) -> String {
    let mut sentences = vec![match draft.grid {
        Some(grid) if draft.waived == 0 => {
            format!("The tile is {} px. No rule is waived.", grid.tile)
        }
        Some(grid) => format!(
            "The tile is {} px. Rules are waived for {}.",
            grid.tile,
            counted(draft.waived, "sprite")
        ),
        None => {
            "There is no `[grid]`, so the art is packed, and its alignment is not checked.".into()
        }
    }];
    if !draft.relaxed.is_empty() {
        let rules = first_few(draft.relaxed.iter().map(|rule| rule.name()));
        sentences.push(format!("`[rules]` turns off {rules} for all art."));
    }
    let open =
        BTreeSet::from_iter(draft.questions.iter().flat_map(|question| &question.files)).len();
    if open > 0 {
        sentences.push(format!(
            "Of {}, {} are settled and {open} are open, in {}. Each is a comment that starts with `{UNSURE}`, and `--format json` lists all its files.",
            counted(draft.files, "file"),
            draft.files.saturating_sub(open),
            counted(draft.questions.len(), "question")
        ));
    } else if draft.files > 0 {
        sentences.push(format!(
            "There are no open questions about the {}.",
            counted(draft.files, "file")
        ));
    }
    sentences.join(" ")
}

fn grid_text(grid: Grid) -> String {
    let (shape, tile) = (grid.shape.name(), <[i32; 2]>::from(grid.tile));
    let hexagon = grid
        .top
        .map_or(String::new(), |top| format!("side = {}\ntop = \"{}\"\n", grid.side, top.name()));
    format!("[grid]\nshape = \"{shape}\"\ntile = {tile:?}\n{hexagon}")
}

fn maps_text(draft: &Draft) -> String {
    let mut text = String::new();
    if !draft.maps_left_out.is_empty() {
        let paths = first_few(draft.maps_left_out.iter().map(String::as_str));
        text += &comment(&format!("These maps are left out, as they can't be read: {paths}."));
    }
    if !draft.maps.is_empty() {
        let globs = Vec::from_iter(draft.maps.iter().map(|glob| quoted(glob)));
        text += &format!("[[maps]]\nmatch = [{}]\n", globs.join(", "));
    }
    text
}

fn section_text(draft: &DraftSection) -> String {
    section(draft.target, &draft.globs, &draft.keys)
}

fn hint_text(hint: &Hint) -> String {
    match hint {
        Hint::Section(section) => comment(&section.reason) + &commented_out(&section_text(section)),
        Hint::Terrain { reason, terrain } => {
            comment(reason) + &commented_out(&terrain_text(terrain))
        }
        Hint::Text { reason, settings } => comment(reason) + &commented_out(settings),
        Hint::Remark(remark) => comment(remark),
    }
}

fn terrain_text(terrain: &PieceTerrain) -> String {
    let pieces = terrain.pieces.iter().map(|(name, slot)| {
        format!("{} = {},", quoted(&literal(name)), quoted(&PieceTerrain::JOINS.words(*slot)))
    });
    let lines = wrapped(pieces, PIECES_WIDTH).join("\n    ");
    let (name, joins) = (quoted(&terrain.name), PieceTerrain::JOINS.name());
    format!("[terrains.{name}]\njoins = \"{joins}\"\npieces = {{\n    {lines}\n}}\n")
}

fn commented_out(settings: &str) -> String {
    settings.lines().map(|line| format!("# {line}\n")).collect()
}
