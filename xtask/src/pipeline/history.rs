//! Keeps the history of earlier runs in the build directory.

use crate::host::disk::{read_json, write_atomically};
use crate::host::project::Project;
use crate::model::history::History;
use crate::model::results::TestResult;
use crate::model::status;

const FILE_NAME: &str = "last-run.json";

pub fn load(project: &Project) -> History {
    project.build_dir().ok().and_then(|dir| read_json(&dir.join(FILE_NAME))).unwrap_or_default()
}

pub fn record(project: &Project, mut history: History, results: &[TestResult]) {
    history.add(results);
    let write = || write_atomically(&project.build_dir()?.join(FILE_NAME), serde_json::to_vec(&history)?);
    if let Err(error) = write() {
        status::warning(format_args!("cannot record this run for --failed: {error:#}"));
    }
}
