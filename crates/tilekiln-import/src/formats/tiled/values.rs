//! Reads the kinds of value that any of Tiled's elements may have: colours, a class and custom
//! properties.

use serde_json::Value;

use crate::documents::{Properties, Property};
use crate::formats::tree::{Node, Parsed};

const PROPERTY_TYPES: [&str; 9] =
    ["string", "int", "float", "bool", "color", "file", "object", "class", "list"];

impl Node<'_> {
    /// Parses a `#AARRGGBB` or `#RRGGBB` attribute into RGBA. `None` if it is absent or empty.
    pub fn colour(&self, key: &str) -> Parsed<Option<[u8; 4]>> {
        let digits = self.get(key).unwrap_or_default().trim_start_matches('#');
        if digits.is_empty() {
            return Ok(None);
        }
        match (u32::from_str_radix(digits, 16).map(u32::to_be_bytes), digits.len()) {
            (Ok([_, red, green, blue]), 6) => Ok(Some([red, green, blue, u8::MAX])),
            (Ok([alpha, red, green, blue]), 8) => Ok(Some([red, green, blue, alpha])),
            _ => Err(self.invalid_attribute(key)),
        }
    }

    /// Returns the class of an object or a tile, which Tiled writes as `class` or `type`, depending
    /// on its version.
    pub fn class(&self) -> Option<String> {
        [self.get("class"), self.get("type")]
            .into_iter()
            .flatten()
            .find(|class| !class.is_empty())
            .map(String::from)
    }

    pub fn properties(&self) -> Parsed<Properties> {
        let property = |node: &Node| Ok((node.get_or_empty("name"), node.property()?));
        self.children_named("property").map(property).collect::<Parsed<_>>().map(Properties)
    }

    /// Reads a custom property's value, according to its `type`. A property from a JSON file has
    /// its value, as written, in the attribute `json`.
    fn property(&self) -> Parsed<Property> {
        let kind = self
            .get_if("type", |kind| PROPERTY_TYPES.contains(&kind).then_some(kind))
            .unwrap_or_default();
        // A project spells this key with a capital.
        let class = self.get("propertytype").or(self.get("propertyType")).unwrap_or_default();
        if let Some(json) = self.get("json") {
            let value = serde_json::from_str(json).map_err(|cause| self.error(cause))?;
            return Ok(property_from_json(&value, kind, class));
        }
        let text = || self.get("value").unwrap_or(&self.text);
        let plain: Value = match kind {
            "bool" => self.flag("value").unwrap_or(false).into(),
            "int" | "object" => self.parsed::<i64>("value")?.unwrap_or(0).into(),
            "float" => self.parsed::<f64>("value")?.unwrap_or(0.0).into(),
            "file" => return Ok(Property::File(text().into())),
            "class" => return Ok(Property::Class(class.into(), self.properties()?)),
            "list" => {
                return self
                    .children_named("item")
                    .map(Self::property)
                    .collect::<Parsed<_>>()
                    .map(Property::List);
            }
            _ => text().into(),
        };
        Ok(Property::Plain(plain.to_string()))
    }
}

/// Converts a value of Tiled's JSON. There the members of a class have no types, and each item of a
/// list is wrapped with its own.
fn property_from_json(value: &Value, kind: &str, class: &str) -> Property {
    let wrapped = |item: &Value| {
        let text = |key: &str| item[key].as_str();
        let class = text("propertytype").or(text("propertyType")).unwrap_or_default();
        property_from_json(
            item.get("value").unwrap_or(item),
            text("type").unwrap_or_default(),
            class,
        )
    };
    match value {
        Value::String(path) if kind == "file" => Property::File(path.clone()),
        Value::Array(items) => Property::List(items.iter().map(wrapped).collect()),
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(name, value)| (name.clone(), property_from_json(value, "", "")));
            Property::Class(class.into(), Properties(members.collect()))
        }
        // JSON has no way to tell 2.0 from 2.
        Value::Number(number) if kind == "float" => {
            Property::Plain(Value::from(number.as_f64()).to_string())
        }
        _ => Property::Plain(value.to_string()),
    }
}
