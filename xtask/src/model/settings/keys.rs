//! The config's keys as data, derived from its types.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::{Config, TestConfig};

/// Flat keys of earlier configs whose name changed when they moved into a table.
const RENAMED: [(&str, &str, &str); 7] = [
    ("test_sources", "gdextest.tests", "sources"),
    ("fixture_dir", "gdextest.fixture", "directory"),
    ("fixture_assets", "gdextest.fixture", "assets"),
    ("out_dir", "gdextest.output", "directory"),
    ("out_name", "gdextest.output", "name"),
    ("extension_library", "gdextest.consumer_extension", "library"),
    ("extension_manifest", "gdextest.consumer_extension", "manifest"),
];

/// The settings of gdextest.
#[derive(JsonSchema)]
#[schemars(title = ".gdextest.toml", deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct File {
    gdextest: Option<Config>,
    /// Overlays of `[gdextest.test]`, chosen with `--profile`.
    profile: Option<BTreeMap<String, TestConfig>>,
}

pub fn json_schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<File>().to_value()
}

pub struct Key {
    /// Such as `gdextest.test`.
    pub table: String,
    pub name: String,
    /// The JSON type, where there is just one.
    pub kind: String,
}

pub fn all() -> Vec<Key> {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut keys = Vec::new();
    collect("gdextest", settings.into_generator().into_root_schema_for::<Config>().as_value(), &mut keys);
    keys
}

fn collect(table: &str, schema: &Value, keys: &mut Vec<Key>) {
    for (name, schema) in schema["properties"].as_object().into_iter().flatten() {
        let kind = schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or_default();
        keys.push(Key { table: table.into(), name: name.clone(), kind: kind.into() });
        collect(&format!("{table}.{name}"), schema.get("items").unwrap_or(schema), keys);
    }
}

/// What the author of the unknown key `name` in `table` probably meant.
pub fn suggest(table: &str, name: &str) -> Option<String> {
    let place = |table: &str, name: &str| format!("`{name}` under [{table}]");
    if name == "profile" {
        return Some("a profile is a table of its own, [profile.NAME]".into());
    }
    if let Some((_, table, name)) = RENAMED.iter().find(|(old, ..)| *old == name) {
        return Some(format!("write {}", place(table, name)));
    }
    let keys = all();
    let homes: Vec<_> = keys.iter().filter(|key| key.name == name).map(|key| place(&key.table, name)).collect();
    if !homes.is_empty() {
        return Some(format!("write {}", homes.join(" or ")));
    }
    let distance = |key: &Key| strsim::damerau_levenshtein(&key.name, name);
    let near = keys.iter().filter(|key| distance(key) <= name.len().div_ceil(3));
    let nearest = near.min_by_key(|key| (key.table != table, distance(key)))?;
    let meant =
        if nearest.table == table { format!("`{}`", nearest.name) } else { place(&nearest.table, &nearest.name) };
    Some(format!("did you mean {meant}?"))
}
