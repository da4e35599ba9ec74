//! Keeps the JSON Schemas in `schemas/`, of `manifest.json` and of the map files that a build
//! writes, in step with the Rust types.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{env, fs};

use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator, schema_for};
use serde_json::Value;

use super::{Borders, Manifest, PageId, Table};
use crate::map::Cells;
use crate::{Cell, CellMap, Footprint, GroundBox, Map, MapSize, Offset, Point, Rect, Size};

/// Gives each type on the left the schema of the type on the right, which it is stored as.
macro_rules! stored_as {
    ($([$($generics:tt)*] $type:ty => $stored:ty,)*) => {$(
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                <$stored>::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$stored>::json_schema(generator)
            }
        }
    )*};
}

stored_as! {
    [] Borders => [i32; 4],
    [] Cell => [i32; 2],
    [] Footprint => [i32; 2],
    [] GroundBox => [i32; 4],
    [] MapSize => [i32; 2],
    [] PageId => u32,
    [] Offset => [i32; 2],
    [] Cells => Vec<i32>,
    [] Size => [i32; 2],
    [S] Point<S> => [i32; 2],
    [S] Rect<S> => [i32; 4],
    [T: JsonSchema] CellMap<T> => Vec<Vec<T>>,
    [Id, T: JsonSchema] Table<Id, T> => BTreeMap<String, T>,
}

/// Cuts the Rust examples off a description, as they are of no use to a reader of the JSON.
fn remove_examples(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description")
        && let Some(start) = description.find("\n\n# Examples")
    {
        description.truncate(start);
    }
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    for (name, mut schema) in [("manifest", schema_for!(Manifest)), ("map", schema_for!(Map))] {
        RecursiveTransform(remove_examples).transform(&mut schema);
        let (path, schema) =
            (format!("../../schemas/{name}.json"), format!("{:#}\n", schema.as_value()));
        if env::var_os("TILEKILN_BLESS").is_some() {
            fs::write(&path, &schema).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == schema, "run the tests with TILEKILN_BLESS=1");
    }
}
