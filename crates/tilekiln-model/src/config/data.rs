//! The `data` key: the user's own tables, which are converted to JSON and passed on to the game.

use serde::Deserialize;
use serde_json::{Map, Number, Value};

#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Table")]
pub struct DataTable(Map<String, Value>);

impl DataTable {
    /// Merges this table into `earlier`, overriding it key by key, in nested tables too.
    pub fn merge_into(&self, earlier: &mut Map<String, Value>) {
        merge(&self.0, earlier);
    }
}

fn merge(later: &Map<String, Value>, earlier: &mut Map<String, Value>) {
    for (key, value) in later {
        match (value, earlier.get_mut(key)) {
            (Value::Object(later), Some(Value::Object(earlier))) => merge(later, earlier),
            _ => _ = earlier.insert(key.clone(), value.clone()),
        }
    }
}

/// The deepest nesting allowed. JSON parsers limit depth, and the game must be able to load its
/// manifest.
const MAX_DEPTH: usize = 32;

impl TryFrom<toml::Table> for DataTable {
    type Error = String;

    fn try_from(table: toml::Table) -> Result<Self, String> {
        table_to_json(table, 1).map(Self)
    }
}

fn table_to_json(table: toml::Table, depth: usize) -> Result<Map<String, Value>, String> {
    table.into_iter().map(|(key, value)| Ok((key, value_to_json(value, depth)?))).collect()
}

fn value_to_json(value: toml::Value, depth: usize) -> Result<Value, String> {
    if depth > MAX_DEPTH {
        return Err(format!("`data` may be nested {MAX_DEPTH} deep, and no more"));
    }
    Ok(match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => Number::from_f64(number)
            .ok_or_else(|| format!("the manifest is JSON, which has no number {number}"))?
            .into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items
            .into_iter()
            .map(|item| value_to_json(item, depth + 1))
            .collect::<Result<_, _>>()?,
        toml::Value::Table(table) => table_to_json(table, depth + 1)?.into(),
    })
}
