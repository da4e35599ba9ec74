//! Writes users' custom `data` as Godot values, and as the custom data layers of a `TileSet`.

use std::collections::BTreeMap;

use serde_json::Value;
use tilekiln_runtime::manifest::Data;

use crate::property::PropertyType;

/// The custom data layers: each key of `data`, with its type, or `None` if its values differ in
/// type.
pub struct Layers<'a>(BTreeMap<&'a str, Option<PropertyType>>);

impl<'a> Layers<'a> {
    pub fn of(all: impl Iterator<Item = &'a Data>) -> Self {
        let mut layers = BTreeMap::new();
        for (key, value) in all.flat_map(|data| &data.0) {
            let kind = Some(PropertyType::of(value));
            let shared = layers.entry(&**key).or_insert(kind);
            if *shared != kind {
                *shared = None;
            }
        }
        Self(layers)
    }

    /// Returns the lines of the `TileSet` resource that declare the layers.
    pub fn declarations(&self) -> String {
        let declare = |(index, (key, kind)): (usize, (&&str, &Option<PropertyType>))| {
            let (name, kind) = (quoted(key), kind.map_or(0, variant_type));
            format!(
                "custom_data_layer_{index}/name = {name}\ncustom_data_layer_{index}/type = {kind}\n"
            )
        };
        self.0.iter().enumerate().map(declare).collect()
    }

    /// Returns the property lines for a tile with this data.
    pub fn values(&self, data: &Data) -> impl Iterator<Item = String> {
        let value = |(index, key): (usize, &&str)| {
            Some(format!("0/custom_data_{index} = {}", literal(data.0.get(*key)?)))
        };
        self.0.keys().enumerate().filter_map(value)
    }
}

/// Returns a type's number in Godot's `Variant.Type`. A layer of type 0 takes any value.
fn variant_type(kind: PropertyType) -> u8 {
    match kind {
        PropertyType::Bool => 1,
        PropertyType::Int => 2,
        PropertyType::Float => 3,
        PropertyType::Text => 4,
        PropertyType::Table => 27,
        PropertyType::List => 28,
    }
}

/// Formats a value as a Godot literal, whose syntax is the same as JSON's.
pub fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(literal)).join(", "))
        }
        Value::Object(table) => {
            let entries =
                table.iter().map(|(key, value)| format!("{}: {}", quoted(key), literal(value)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        _ => value.to_string(),
    }
}

/// Formats a string literal. Godot reads JSON's escapes, but its strings can't hold a NUL, so that
/// is replaced.
pub fn quoted(text: &str) -> String {
    Value::from(text.replace('\0', "\u{fffd}")).to_string()
}
