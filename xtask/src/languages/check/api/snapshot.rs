//! The committed copy of the API. Like any snapshot, it is created on first use except in CI, and replaced on request.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

use super::compare::{Difference, differences};
use super::{Api, Bound};
use crate::host::config::is_ci;
use crate::host::disk::write_atomically;
use crate::host::godot::syntax::read_source;
use crate::host::project::Project;
use crate::languages::check::findings::Findings;
use crate::model::paths::SNAPSHOT_FOLDER;

#[derive(Debug)]
pub struct ApiSnapshot {
    path: Utf8PathBuf,
    /// The path from the project's root.
    pub shown: String,
    may_update: bool,
}

impl ApiSnapshot {
    pub fn of(project: &Project) -> ApiSnapshot {
        let shown = format!("{SNAPSHOT_FOLDER}/api.json");
        ApiSnapshot { path: project.root.join(&shown), shown, may_update: project.config.test.update_snapshots }
    }

    pub fn examine(&self, classes: &[Bound]) -> Result<Findings> {
        let api: Api = classes.iter().map(|bound| (bound.name.clone(), bound.class())).collect();
        let (shown, mut findings) = (&self.shown, Findings::default());
        if !self.path.exists() {
            if is_ci() && !self.may_update {
                let advice = "run `gdextest check` and commit it";
                findings.fault(0, format!("the snapshot {shown} is missing, and CI creates none: {advice}"));
            } else {
                self.store(&api)?;
                findings.notes.push(format!("created the snapshot {shown}; commit it"));
            }
            return Ok(findings);
        }
        let stored = serde_json::from_str(&read_source(&self.path)?);
        let stored: Api = if self.may_update {
            stored.unwrap_or_default()
        } else {
            stored.with_context(|| format!("cannot read {shown}; --update-snapshots writes it anew"))?
        };
        let ancestors: BTreeMap<_, _> = classes.iter().map(|bound| (&*bound.name, &bound.ancestors[..])).collect();
        let differences = differences(&stored, &api, &ancestors);
        let Some(worst) = differences.first() else { return Ok(findings) };
        let list: String = differences.iter().map(line).collect();
        if self.may_update {
            self.store(&api)?;
            findings.notes.push(format!("updated the snapshot {shown}{list}"));
        } else {
            let verdict = if worst.breaks_callers { "and that breaks callers" } else { "but breaks no caller" };
            let advice = "if it is right, run with --update-snapshots";
            findings.fault(0, format!("the API differs from {shown}, {verdict}; {advice}{list}"));
        }
        Ok(findings)
    }

    fn store(&self, api: &Api) -> Result<()> {
        write_atomically(&self.path, serde_json::to_string_pretty(api)? + "\n")
    }
}

fn line(difference: &Difference) -> String {
    format!("\n{} {}", if difference.breaks_callers { "breaking:  " } else { "compatible:" }, difference.text)
}
