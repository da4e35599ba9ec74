//! Reads LDtk's entities as objects, and its fields as properties.

use std::collections::HashMap;

use serde_json::{Value, json};
use tilekiln_runtime::CanvasRect;

use super::tilesets::Tilesets;
use crate::documents::{ObjectDocument, Outline, Properties, Property};
use crate::formats::tree::{Node, Parsed};

/// The level and the object id of every entity of a project, by its `iid`. The objects of a level are
/// numbered from 1, in the order of its file.
pub struct Addresses<'a>(HashMap<&'a str, (String, u32)>);

impl<'a> Addresses<'a> {
    pub fn of(levels: impl Iterator<Item = (impl AsRef<str>, &'a Node<'a>)>) -> Self {
        let mut addresses = HashMap::new();
        for (name, level) in levels {
            let entities =
                level.list("layerInstances").flat_map(|layer| layer.list("entityInstances"));
            for (entity, id) in entities.zip(1..) {
                addresses
                    .extend(entity.get("iid").map(|iid| (iid, (name.as_ref().to_owned(), id))));
            }
        }
        Self(addresses)
    }
}

/// Reads an entity. If it has an icon, that is its object's tile, and the object is hidden, since it is
/// for the game to show what an entity stands for.
pub fn read(
    entity: &Node,
    id: u32,
    tilesets: &mut Tilesets,
    addresses: &Addresses,
) -> Parsed<ObjectDocument> {
    let (at, pivot) = (entity.json::<[i32; 2]>("px")?, entity.json::<[f64; 2]>("__pivot")?);
    let size = entity.pair(["width", "height"], 0.0)?;
    let icon = match entity.child("__tile") {
        Some(tile) => {
            let number = |key| tile.integer(key, 0..=16_384, None);
            let rect = CanvasRect::from([number("x")?, number("y")?, number("w")?, number("h")?]);
            tilesets.tile(tile.required("tilesetUid")?, rect)
        }
        None => None,
    };
    let mut properties = fields(entity, addresses)?;
    properties.0.insert("__pivot".into(), plain(&json!(pivot)));
    if let Ok(tags) = entity.json::<Value>("__tags") {
        properties.0.insert("__tags".into(), plain(&tags));
    }
    Ok(ObjectDocument {
        line: entity.line,
        id,
        name: entity.get("iid").map(String::from),
        class: Some(entity.required("__identifier")?),
        point: [0, 1].map(|axis| {
            f64::from(at[axis].clamp(-1 << 20, 1 << 20)) - pivot[axis].clamp(0.0, 1.0) * size[axis]
        }),
        size: size.map(Some),
        is_visible: Some(icon.is_none()),
        outline: icon.map(|(gid, _)| Outline::Tile(gid)),
        properties,
        ..ObjectDocument::default()
    })
}

pub fn plain(value: &Value) -> Property {
    Property::Plain(value.to_string())
}

/// Reads the fields of a level or of an entity.
pub fn fields(owner: &Node, addresses: &Addresses) -> Parsed<Properties> {
    let mut properties = Properties::default();
    for field in owner.list("fieldInstances") {
        // The tree does not tell the text "1" from the number, so the value is parsed from the JSON.
        let mut whole: Value =
            serde_json::from_str(&field.text).map_err(|cause| field.error(cause))?;
        let mut value = whole["__value"].take();
        field.get("__value");
        field.child("__value").map(Node::accept_all);
        if field.get("__type").is_some_and(|kind| kind.contains("EntityRef")) {
            match &mut value {
                Value::Array(references) => {
                    references.iter_mut().for_each(|one| resolve(one, addresses));
                }
                one => resolve(one, addresses),
            }
        }
        properties.0.insert(field.required("__identifier")?, plain(&value));
    }
    Ok(properties)
}

/// Adds to a reference the `level` and the `id` of the object that it refers to.
fn resolve(reference: &mut Value, addresses: &Addresses) {
    if let Some((level, id)) = reference["entityIid"].as_str().and_then(|iid| addresses.0.get(iid))
    {
        (reference["level"], reference["id"]) = (json!(level), json!(id));
    }
}
