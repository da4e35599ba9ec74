#![doc = include_str!("theme_orphan.md")]

use super::{Complaint, Evidence, Violation};
use crate::config::DEFAULT_THEME;
use crate::model::ProblemKind;
use crate::wording::{Suggestions, did_you_mean};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let settings = evidence.settings;
    let themes = || settings.themes.iter().map(|theme| &*theme.name);
    let originals = || evidence.inspections.iter().map(|inspection| &*inspection.artwork.name);
    let mut suggestions = Suggestions::default();

    let mut violations = Vec::new();
    for problem in &evidence.problems {
        let ProblemKind::Orphan { name } = &problem.kind else { continue };
        let complaint = match problem.origin.theme.as_deref() {
            None | Some(DEFAULT_THEME) => Complaint::new(
                "it is under `themes/`, but not in the folder of a theme that replaces art",
                "move it to `themes/<theme>/`, or out of `themes/` if it is the art as drawn",
            ),
            Some(theme) if themes().all(|declared| declared != theme) => Complaint::new(
                format!("there is no theme `{theme}`"),
                did_you_mean(theme, themes())
                    .unwrap_or_else(|| format!("add `[themes.{theme}]` to {}", settings.text.file)),
            ),
            Some(_) if evidence.mirror_images.iter().any(|image| image.name == *name) => {
                Complaint::new(
                    format!("`{name}` is a mirror image, which has no art of its own"),
                    "replace the facing that it is made from",
                )
            }
            Some(_)
                if settings.channels.iter().any(|channel| {
                    name.strip_suffix(&channel.suffix)
                        .is_some_and(|name| originals().any(|original| original == name))
                }) =>
            {
                Complaint::new(
                    format!("`{name}` is a channel, which all themes share"),
                    "remove this file",
                )
            }
            Some(_) => Complaint::new(
                format!("there is no original `{name}` for it to replace"),
                suggestions.nearest_or(name, originals(), "add the original, or remove this file"),
            ),
        };
        violations.push(complaint.of(problem));
    }
    violations
}
