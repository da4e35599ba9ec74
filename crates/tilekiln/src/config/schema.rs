//! Keeps `schemas/settings.json`, and the manual's list of keys, in step with the types.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;
use tilekiln_runtime::Direction;
use tilekiln_testkit::{assert_generated, repository};

use super::data::DataTable;
use super::glob::Glob;
use super::placement::{AnchorRule, BoxInCells, Side};
use super::terrains::{PieceKey, PieceTable};
use super::value::{FileName, Numbers, Spanned, Waiver, Within, Written};
use super::{Facings, Pattern, SettingsFile};
use crate::finding::Rule;
use crate::picture::Rgb;

macro_rules! written_as {
    ($([$($generics:tt)*] $type:ty => |$generator:pat_param| $schema:expr,)*) => {$(
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

written_as! {
    [T: JsonSchema] Spanned<T> => |generator| generator.subschema_for::<T>(),
    [L: JsonSchema, O: JsonSchema] Written<L, O> => |generator| json_schema!({
        "anyOf": [generator.subschema_for::<O>(), generator.subschema_for::<L>()]
    }),
    [const MIN: i32, const MAX: i32] Within<MIN, MAX> => |_| json_schema!({
        "type": "integer", "minimum": MIN, "maximum": MAX
    }),
    [const N: usize, const MIN: i32, const MAX: i32] Numbers<N, MIN, MAX> => |generator| json_schema!({
        "type": "array", "items": generator.subschema_for::<Within<MIN, MAX>>(),
        "minItems": N, "maxItems": N
    }),
    [] Glob => |_| json_schema!({ "type": "string" }),
    [] PieceKey => |generator| json_schema!({
        "anyOf": [{ "type": "string" }, generator.subschema_for::<PieceTable>()]
    }),
    [] Pattern => |_| json_schema!({ "type": "string" }),
    [] DataTable => |_| json_schema!({ "type": "object" }),
    [] Side => |_| json_schema!({ "type": "string", "enum": ["n", "e", "s", "w"] }),
    [] BoxInCells => |_| json_schema!({
        "type": "array", "items": { "type": "number" }, "minItems": 4, "maxItems": 4
    }),
    [] Facings => |_| json_schema!({
        "type": "object",
        "propertyNames": { "enum": Direction::ALL },
        "additionalProperties": { "type": ["string", "integer"] }
    }),
    [] AnchorRule => |_| json_schema!({
        "anyOf": [
            { "type": "string", "enum": ["centre", "center", "bottom"] },
            {
                "type": "object",
                "properties": { "bottom": { "type": "integer" } },
                "required": ["bottom"],
                "additionalProperties": false
            }
        ]
    }),
    [] FileName => |_| json_schema!({ "type": "string" }),
    [] Rgb => |_| json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }),
    [] Rule => |_| one_of(|_| true),
    [] Waiver => |_| one_of(|rule| rule.can_be_waived()),
}

fn one_of(wanted: fn(&&Rule) -> bool) -> Schema {
    json_schema!({ "type": "string", "enum": Vec::from_iter(Rule::ALL.iter().filter(wanted)) })
}

/// TOML has no null: an optional key is left out.
fn without_null(schema: &mut Schema) {
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
    for key in ["type", "anyOf", "enum"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| choice != "null" && choice["type"] != "null");
        }
    }
}

fn schema() -> Value {
    // Draft 7 is what editors' TOML plug-ins read.
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
    let mut schema = settings.into_generator().into_root_schema_for::<SettingsFile>();
    schema.insert("title".into(), "tilekiln.toml".into());
    schema.into()
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    assert_generated("schemas/settings.json", format!("{:#}\n", schema()));
}

#[test]
fn the_manual_has_every_key() {
    let manual = std::fs::read_to_string(repository().join("docs/settings.md")).unwrap();
    let schema = schema();
    let tables = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let keys = tables.filter_map(|table| table["properties"].as_object()).flat_map(|t| t.keys());
    let is_missing = |key: &&String| {
        !["`", "`[", "`[["].iter().any(|open| manual.contains(&format!("{open}{key}")))
    };
    assert_eq!(Vec::from_iter(keys.filter(is_missing)), [""; 0]);
}
