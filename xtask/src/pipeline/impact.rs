//! `--changed-only` and `--changed-since`: asks each language which of its tests the changes may affect.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use camino::Utf8PathBuf;

use super::builds::Builds;
use crate::host::changes::{Changes, Reach};
use crate::host::project::Project;
use crate::model::options::TestOptions;
use crate::model::status;
use crate::model::suite::Suite;
use crate::model::test_case::{LanguageId, TestCase};

pub struct Impact {
    reaches: HashMap<LanguageId, Reach>,
    root: Utf8PathBuf,
}

impl Impact {
    /// None unless the options ask for it. `listed` are all the tests that the engines listed.
    pub fn of(project: &Project, options: &TestOptions, builds: &Builds, listed: &[&TestCase]) -> Result<Option<Self>> {
        let Some(commit) = &options.changed_since else { return Ok(None) };
        let mut changes = Changes::since(commit, project, &builds.inputs(project)?)?;
        builds.iter().for_each(|(_, build)| build.claim_changes(&mut changes));
        let mut reaches = HashMap::new();
        for (id, build) in builds.iter() {
            let files = listed.iter().filter(|test| test.language == id).map(|test| &test.file).collect();
            reaches.insert(id, build.affected(&mut changes, &files)?);
        }
        Ok(Some(Impact { reaches, root: project.root.clone() }))
    }

    /// Also says how many test files are affected.
    pub fn keep_affected(&self, tests: &mut Vec<&TestCase>, suites: &mut Vec<&Suite>) {
        let count_files = |tests: &[&TestCase]| tests.iter().map(|test| &test.file).collect::<HashSet<_>>().len();
        let all = count_files(tests);
        tests.retain(|test| self.reaches[&test.host.language].includes(&test.file));
        suites.retain(|suite| self.reaches[&suite.host.language].includes(&suite.path));
        let cause = tests.iter().find_map(|test| match &self.reaches[&test.host.language] {
            Reach::Everything(cause) => Some(cause.strip_prefix(&self.root).unwrap_or(cause)),
            Reach::Files(_) => None,
        });
        let cause = cause.map(|file| format!("; {file} has a wide reach")).unwrap_or_default();
        status::note(format_args!("{} of {all} test files are affected{cause}", count_files(tests)));
    }
}
