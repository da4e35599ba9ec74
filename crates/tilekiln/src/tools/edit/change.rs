//! The changes that the editor's page can make to the settings.

use serde::Deserialize;
use tilekiln_core::error::{Error, Result};
use tilekiln_model::config::writing::literal;

use super::document::{Document, Step, Table, Value, child};
use super::questions;
use super::reach::{Art, Scope, Selector};
use super::sections::{Keys, assign};

/// The tables that the page may change, besides `[[assets]]`. The keys that name folders are not
/// among them, so no request can point the editor at other files.
pub const TABLES: [&str; 6] = ["grid", "rules", "animations", "terrains", "palette", "themes"];

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// Sets a key in one of [`TABLES`], or with no value removes it.
    Key { path: Vec<String>, value: Option<Value> },
    /// Gives keys of an `[[assets]]` section to some art.
    Art { scope: Scope, keys: Keys },
    /// Adds a sprite to a terrain's `pieces` or `slopes`, under a glob that matches only its name.
    Piece { terrain: String, table: String, sprite: String, value: Value },
    /// Takes in the settings that the report advises.
    Advice(String),
    /// Answers the question with this index among those that `init` left in the settings.
    Answer { question: usize, yes: bool },
}

impl Change {
    pub fn apply(&self, document: &mut Document, art: &Art) -> Result<()> {
        match self {
            Self::Key { path, value } => set_key(
                document,
                &Vec::from_iter(path.iter().cloned().map(Step::Key)),
                value.as_ref(),
            ),
            Self::Art { scope, keys } => {
                if keys.contains_key("match") || keys.contains_key("sprites") {
                    return Err(Error::usage(
                        "the art is chosen by the change's scope, not by its keys",
                    ));
                }
                assign(document, art, &art.selector(scope, document)?, keys)
            }
            Self::Piece { terrain, table, sprite, value } => {
                let path = ["terrains", terrain, table, &literal(sprite)].map(Step::from);
                set_key(document, &path, Some(value))
            }
            Self::Advice(text) => take_in(document, art, text),
            Self::Answer { question, yes } => questions::answer(document, art, *question, *yes),
        }
    }
}

fn set_key(document: &mut Document, path: &[Step], value: Option<&Value>) -> Result<()> {
    if !matches!(path.first(), Some(Step::Key(table)) if TABLES.contains(&&**table)) {
        return Err(Error::usage("the editor does not change that key").help("use a text editor"));
    }
    if let Some(value) = value {
        return document.set(path, value);
    }
    document.remove(path)?;
    // A terrain's last piece takes its `pieces` header with it.
    let parent = &path[..path.len() - 1];
    if parent.len() > 2 && document.get(parent) == Some(&Value::Table(Table::new())) {
        document.remove(parent)?;
    }
    Ok(())
}

/// Merges some settings into the document, key by key.
pub fn take_in(document: &mut Document, art: &Art, settings: &str) -> Result<()> {
    let settings = Document::parse(settings.into())?;
    for (key, value) in settings.get(&[]).and_then(Value::as_table).into_iter().flatten() {
        if key != "assets" {
            merge(document, &[Step::from(&**key)], value)?;
            continue;
        }
        for section in value.items().iter().filter_map(Value::as_table) {
            let selector =
                Selector::of(section).ok_or_else(|| Error::usage("missing key `match`"))?;
            let keys = section.iter().filter(|(key, _)| *key != selector.key());
            let keys = Keys::from_iter(keys.map(|(key, value)| (key.clone(), Some(value.clone()))));
            assign(document, art, &selector, &keys)?;
        }
    }
    Ok(())
}

fn merge(document: &mut Document, path: &[Step], value: &Value) -> Result<()> {
    match (document.get(path), value) {
        (Some(Value::Table(_)), Value::Table(table)) => {
            table.iter().try_for_each(|(key, value)| merge(document, &child(path, &**key), value))
        }
        _ => set_key(document, path, Some(value)),
    }
}
