//! The JSON Schema of the settings, from which `schemas/settings.json` is written.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Direction;

use super::data::DataTable;
use super::glob::Glob;
use super::placement::{AnchorRule, BoxInCells, ScaleFactor, Side};
use super::slice::{SliceKey, SliceWord, WrittenSlice};
use super::terrains::TextOr;
use super::value::{FileName, Numbers, Spanned, TableOr, Waiver, Within, Written};
use super::{Facings, Pattern, SettingsFile};

/// Implements `JsonSchema` for each listed type with the given inline schema.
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
    [T: JsonSchema, O: JsonSchema] TableOr<T, O> => |generator| json_schema!({
        "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<O>()]
    }),
    [] SliceKey => |generator| generator.subschema_for::<WrittenSlice>(),
    [] SliceWord => |_| json_schema!({ "enum": ["footprint", false] }),
    [] ScaleFactor => |_| json_schema!({ "type": "number", "minimum": 1.0 / 64.0, "maximum": 64 }),
    [const MIN: i32, const MAX: i32] Within<MIN, MAX> => |_| json_schema!({
        "type": "integer", "minimum": MIN, "maximum": MAX
    }),
    [const N: usize, const MIN: i32, const MAX: i32] Numbers<N, MIN, MAX> => |generator| json_schema!({
        "type": "array", "items": generator.subschema_for::<Within<MIN, MAX>>(),
        "minItems": N, "maxItems": N
    }),
    [] Glob => |_| json_schema!({ "type": "string" }),
    [T: JsonSchema] TextOr<T> => |generator| json_schema!({
        "anyOf": [{ "type": "string" }, generator.subschema_for::<T>()]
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
    [] Waiver => |_| {
        let waivable = Vec::from_iter(Rule::ALL.iter().filter(|rule| rule.can_be_waived()));
        json_schema!({ "type": "string", "enum": waivable })
    },
}

/// Removes `null` from a schema. TOML has no null, so an optional key is just left out.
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

/// The schema of the settings file. `exports` are the names that its `exports` key may list.
pub fn schema(exports: &[&str]) -> Value {
    // Draft 7 is what editors' TOML plug-ins read.
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
    let mut schema = settings.into_generator().into_root_schema_for::<SettingsFile>();
    schema.insert("title".into(), "tilekiln.toml".into());
    let mut schema = Value::from(schema);
    schema["definitions"]["Export"]["enum"] = exports.into();
    schema
}
