//! An archive holds all that a run needs except the engine, so that one machine builds and many run.

mod contents;
mod needs;
mod pack;
mod unpack;

use std::collections::BTreeMap;
use std::env::consts;

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::pack::pack;
pub use self::unpack::{source_digest, unpack};
use crate::model::census::Sighting;

/// What a run takes from an archive in place of building.
#[derive(Serialize, Deserialize)]
pub struct Packed {
    pub builds: Vec<Value>,
    /// The census of the checkout, since the archive lacks its native sources.
    pub sightings: Vec<Sighting>,
}

/// The first entry.
const INDEX: &str = "gdextest-archive.json";
/// Stands for the project root.
const PROJECT: &str = "project";
/// Shared libraries of the project that the built ones link to.
const LINKED: &str = "linked";

#[derive(Serialize, Deserialize)]
struct Index {
    /// Built libraries speak the protocol of the tool that built them, on its kind of machine.
    made_by: String,
    /// The project root at the time.
    root: Utf8PathBuf,
    /// Relative to the root.
    godot_dir: Option<Utf8PathBuf>,
    /// Where each built library was, and its entry.
    libraries: BTreeMap<String, String>,
    /// What the builders returned, with the paths of that machine.
    builds: Value,
    /// The digest of the sources at the time.
    sources: String,
}

fn this_tool() -> String {
    let (version, framework) = (env!("CARGO_PKG_VERSION"), env!("GDEXTEST_EMBEDDED_HASH"));
    format!("gdextest {version} ({framework}) on {} {}", consts::OS, consts::ARCH)
}

/// Calls `visit` with every string below `value`, and the name of the field that holds it.
fn visit_strings(field: &str, value: &mut Value, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => visit(field, text),
        Value::Array(items) => items.iter_mut().for_each(|item| visit_strings(field, item, visit)),
        Value::Object(fields) => fields.iter_mut().for_each(|(field, value)| visit_strings(field, value, visit)),
        _ => {}
    }
}
