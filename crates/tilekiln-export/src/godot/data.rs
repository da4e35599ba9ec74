//! `data` as Godot's values, and as the custom data layers of a `TileSet`.

use std::collections::BTreeMap;

use serde_json::Value;
use tilekiln_runtime::manifest::Data;

use crate::property::PropertyType;

/// Each key's type, where all its values have one.
pub struct Layers<'a>(BTreeMap<&'a str, Option<PropertyType>>);

impl<'a> Layers<'a> {
    pub fn of(all: impl Iterator<Item = &'a Data>) -> Self {
        let mut layers = BTreeMap::new();
        for (key, value) in all.flat_map(|data| &data.0) {
            let kind = Some(PropertyType::of(value));
            let shared = layers.entry(&**key).or_insert(kind);
            *shared = shared.filter(|_| *shared == kind);
        }
        Self(layers)
    }

    pub fn declarations(&self) -> String {
        let declare = |(index, (key, kind)): (usize, (&&str, &Option<PropertyType>))| {
            let (name, kind) = (quoted(key), kind.map_or(0, variant_type));
            format!(
                "custom_data_layer_{index}/name = {name}\ncustom_data_layer_{index}/type = {kind}\n"
            )
        };
        self.0.iter().enumerate().map(declare).collect()
    }

    /// The properties of a tile with this data.
    pub fn values(&self, data: &Data) -> impl Iterator<Item = String> {
        let value = |(index, key): (usize, &&str)| {
            Some(format!("0/custom_data_{index} = {}", literal(data.0.get(*key)?)))
        };
        self.0.keys().enumerate().filter_map(value)
    }
}

/// Its number in `Variant.Type`, where 0 is a layer that takes any.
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

/// Godot writes values as JSON does.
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

/// Godot reads JSON's escapes, but its strings can't hold a NUL.
pub fn quoted(text: &str) -> String {
    Value::from(text.replace('\0', "\u{fffd}")).to_string()
}
