#![doc = include_str!("theme_orphan.md")]

use crate::config::{DEFAULT_THEME, Settings};
use crate::load::Art;
use crate::scan::Source;
use crate::wording::did_you_mean;
use crate::{Finding, Rule};

pub fn finding(orphan: &Source, art: &Art, settings: &Settings) -> Finding {
    let themes = || settings.themes.iter().map(|theme| &*theme.name);
    let (message, help) = match orphan.theme.as_deref().unwrap_or_default() {
        "" | DEFAULT_THEME => (
            "it is under `themes/`, but not in the folder of a theme that replaces art".into(),
            "move it to `themes/<theme>/`, or out of `themes/` if it is the art as drawn".into(),
        ),
        theme if !themes().any(|declared| declared == theme) => (
            format!("there is no theme `{theme}`"),
            did_you_mean(theme, themes())
                .unwrap_or_else(|| format!("add `[themes.{theme}]` to {}", settings.text.file)),
        ),
        _ => (
            format!("there is no original `{}` for it to replace", orphan.name),
            did_you_mean(&orphan.name, art.assets.iter().map(|asset| &*asset.name))
                .unwrap_or_else(|| "add the original, or remove this file".into()),
        ),
    };
    let theme = orphan.theme.clone().filter(|theme| !theme.is_empty());
    Finding { theme, ..Finding::new(Rule::ThemeOrphan, &orphan.file, message, help) }
}
