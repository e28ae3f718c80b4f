//! Keeps the list of what the last build compiled, for `--changed-only`.

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::execute;
use crate::host::disk;
use crate::host::project::Project;

const FILE: &str = "units.json";

/// One of the project's sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompiledUnit {
    pub source: Utf8PathBuf,
    pub object: Utf8PathBuf,
    /// The source and its headers, absolute.
    #[serde(skip)]
    pub inputs: Vec<Utf8PathBuf>,
    /// It is one of the extension's own sources.
    pub in_extension: bool,
}

pub(super) fn save(context: &Context, units: &[CompiledUnit]) -> Result<()> {
    disk::write_if_changed(&context.dir.join(FILE), &serde_json::to_string(units)?)
}

/// The units of the test library and of the extensions, as of the last `build` that made one.
pub fn load(project: &Project) -> Result<Vec<CompiledUnit>> {
    let dir = project.build_dir()?.join("cpp");
    let _lock = disk::lock(&dir.join(".lock"))?;
    let damaged = || format!("the records in {dir} are damaged; run `gdextest clean`");
    let mut units: Vec<CompiledUnit> = disk::read_json(&dir.join(FILE)).with_context(damaged)?;
    for unit in &mut units {
        unit.inputs = execute::inputs_of(&unit.object).with_context(damaged)?;
    }
    Ok(units)
}
