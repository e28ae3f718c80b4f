//! `GDEXTEST_<KEY>` and `GDTEST_<KEY>`, for the plain keys of `[gdextest]` and `[gdextest.test]`.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::settings::Config;
use crate::model::settings::keys::{self, Key};

/// The later one wins.
const PREFIXES: [&str; 2] = ["GDTEST_", "GDEXTEST_"];

/// The value of the variable for `name`, such as `PROFILE`. An empty variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    let set = |prefix| std::env::var(format!("{prefix}{name}")).ok().filter(|text| !text.is_empty());
    PREFIXES.iter().rev().find_map(set)
}

pub fn is_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&value.as_str()))
}

/// A `[gdextest]` table for each variable that is set, weakest first.
pub fn overlays() -> Result<Vec<Value>> {
    let keys = std::cell::LazyCell::new(keys::all);
    let mut overlays = Vec::new();
    for prefix in PREFIXES {
        for (name, text) in std::env::vars_os() {
            let name = name.to_string_lossy();
            let Some(key_name) = name.strip_prefix(prefix) else { continue };
            let is_it = |key: &&Key| has_variable(key) && key.name.eq_ignore_ascii_case(key_name);
            if !text.is_empty()
                && let Some(key) = keys.iter().find(is_it)
            {
                let text = text.to_string_lossy();
                overlays.push(overlay(key, &text).with_context(|| format!("{name}={text}"))?);
            }
        }
    }
    Ok(overlays)
}

fn has_variable(key: &Key) -> bool {
    let is_table = key.kind == "object" || key.name == "external";
    matches!(&*key.table, "gdextest" | "gdextest.test") && !is_table
}

fn overlay(key: &Key, text: &str) -> Result<Value> {
    let value = match &*key.kind {
        "integer" => text.trim().parse::<u64>().ok().context("expected a whole number")?.into(),
        "boolean" => Value::Bool(match &*text.to_lowercase() {
            "1" | "true" | "yes" | "on" => true,
            "0" | "false" | "no" | "off" => false,
            _ => bail!("expected true or false"),
        }),
        "array" => text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect::<Vec<_>>().into(),
        _ => text.into(),
    };
    let entry = json!({ &key.name: value });
    let overlay = if key.table == "gdextest" { entry } else { json!({ "test": entry }) };
    Config::deserialize(&overlay)?;
    Ok(overlay)
}
