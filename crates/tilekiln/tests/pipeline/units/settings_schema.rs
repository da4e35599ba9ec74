use serde_json::Value;
use tilekiln_testkit::{assert_generated, repository};

fn schema() -> Value {
    tilekiln_model::config::schema(&tilekiln_export::export_names())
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
