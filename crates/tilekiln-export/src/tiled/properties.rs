//! Writes users' custom `data` as Tiled's custom properties.

use serde_json::Value;
use tilekiln_model::stable::TILED_PROPERTIES;
use tilekiln_runtime::Offset;
use tilekiln_runtime::manifest::Data;

use super::xml::Element;
use crate::property::PropertyType;

/// Returns a sprite's `<properties>` element: its anchor, its name and its `data`.
pub fn of_sprite(name: &str, anchor: Offset, data: &Data) -> Element {
    let values = [anchor.x.into(), anchor.y.into()];
    let anchor = TILED_PROPERTIES.into_iter().zip(&values).map(|(key, value)| property(key, value));
    let name = Element::new("property").with("name", TILED_PROPERTIES[2]).with("value", name);
    Element::new("properties")
        .with_children(anchor)
        .with_children([name])
        .with_children(properties(data))
}

/// Returns a `<properties>` element, or `None` if `data` is empty.
pub fn of_data(data: &Data) -> Option<Element> {
    (!data.is_empty()).then(|| Element::new("properties").with_children(properties(data)))
}

/// Returns a key of a sprite's `data` that clashes with a built-in property, if there is one.
pub fn taken_key(data: &Data) -> Option<&'static str> {
    TILED_PROPERTIES.into_iter().find(|&key| data.0.contains_key(key))
}

fn properties(data: &Data) -> impl Iterator<Item = Element> {
    data.0.iter().map(|(key, value)| property(key, value))
}

/// Returns a `<property>` element. Lists and tables are written as JSON text, since they would need
/// types that only a Tiled project can declare. An integer that needs more than 32 bits is written
/// as text too.
fn property(key: &str, value: &Value) -> Element {
    let element = Element::new("property").with("name", key);
    let fits_int = value.as_i64().is_some_and(|number| i32::try_from(number).is_ok());
    let kind = match (PropertyType::of(value), value) {
        (_, Value::String(text)) if text.contains(['\n', '\t']) => return element.with_lines(text),
        (_, Value::String(text)) => return element.with("value", text),
        (PropertyType::Bool, _) => "bool",
        (PropertyType::Int, _) if fits_int => "int",
        (PropertyType::Float, _) => "float",
        _ => return element.with("value", value),
    };
    element.with("type", kind).with("value", value)
}
