//! A value of the settings, as the editor's page sends it and as TOML spells it.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tilekiln_model::config::writing::{list, quoted};

/// A table's keys in the order in which they are to be written. Equality ignores that order.
pub type Table = IndexMap<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Table(Table),
}

/// One step of the path from the top of the settings to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

/// Returns `path` with one more step.
pub fn child(path: &[Step], step: impl Into<Step>) -> Vec<Step> {
    [path, &[step.into()]].concat()
}

/// Spells the keys of a path with dots between them. TOML does not spell the indices.
pub fn dotted(path: &[Step]) -> String {
    let keys = path.iter().filter_map(|step| match step {
        Step::Key(name) => Some(key(name)),
        Step::Index(_) => None,
    });
    Vec::from_iter(keys).join(".")
}

/// Spells a key, in quotes if it needs them.
fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !name.is_empty() && name.chars().all(is_bare) { name.into() } else { quoted(name) }
}

impl Value {
    /// Returns the value at the end of `path`.
    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |value, step| match (value, step) {
            (Self::Table(table), Step::Key(key)) => table.get(key),
            (Self::List(items), Step::Index(index)) => items.get(*index),
            _ => None,
        })
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Returns the items of a list, or else the value itself as the only item.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// Returns the texts of a key that takes one text or a list of them.
    pub fn texts(&self) -> Vec<String> {
        let text =
            |item: &Self| if let Self::Text(text) = item { Some(text.clone()) } else { None };
        self.items().iter().filter_map(text).collect()
    }

    /// The inverse of [`Value::texts`].
    pub fn of_texts(texts: &[String]) -> Self {
        match texts {
            [text] => Self::Text(text.clone()),
            _ => Self::List(texts.iter().cloned().map(Self::Text).collect()),
        }
    }

    /// Spells the value to follow a key of this length. A long list takes several lines.
    pub fn after_key(&self, key_length: usize) -> String {
        match self {
            Self::List(items) if !items.is_empty() => {
                list(items.iter().map(ToString::to_string), key_length)
            }
            _ => self.to_string(),
        }
    }
}

/// Spells the value on one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::List(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Table(table) if table.is_empty() => f.write_str("{}"),
            Self::Table(table) => {
                let pairs = table.iter().map(|(name, value)| format!("{} = {value}", key(name)));
                write!(f, "{{ {} }}", Vec::from_iter(pairs).join(", "))
            }
        }
    }
}
