//! C and C++, as the pipeline sees them.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::{CppBuild, HOST, changes, coverage, diagnosis, finder, fixture, sanitize, sources, units};
use crate::host::changes::{Changes, Reach};
use crate::host::coverage::Coverage;
use crate::host::engine::Engine;
use crate::host::godot::Features;
use crate::host::language::{Build, Language, Staging};
use crate::host::project::Project;
use crate::model::census::Census;
use crate::model::coverage::FileCoverage;
use crate::model::diagnosis::Check;
use crate::model::file_kinds::{NATIVE_SOURCES, has_suffix};
use crate::model::host::{Extension, Host};
use crate::model::options::BuildOptions;
use crate::model::status;
use crate::model::test_case::{LanguageId, TestCase};

impl LanguageId {
    pub const CPP: LanguageId = LanguageId("cpp");
}

pub struct Cpp;

impl Language for Cpp {
    fn id(&self) -> LanguageId {
        HOST.language
    }

    fn suffixes(&self) -> &[&str] {
        &NATIVE_SOURCES
    }

    fn find_tests(&self, project: &Project, _: &[Utf8PathBuf], _: &BuildOptions, census: &mut Census) -> Result<()> {
        let (found, is_excluded) = (finder::find_tests(project, census)?, sources::exclusion(project)?);
        census.sightings.extend(found.into_iter().filter(|sighting| !is_excluded(&project.root.join(&sighting.file))));
        Ok(())
    }

    fn build(&self, project: &Project, options: &BuildOptions, needs_extension: bool) -> Result<Box<dyn Build>> {
        Ok(Box::new(super::build(project, options, needs_extension)?))
    }

    fn unpack(&self, _: &Project, packed: serde_json::Value) -> Result<Box<dyn Build>> {
        Ok(Box::new(serde_json::from_value::<CppBuild>(packed)?))
    }

    fn inputs(&self, project: &Project) -> Result<Vec<Utf8PathBuf>> {
        fixture::inputs(project, &Features::host())
    }

    fn diagnose(&self, project: &Project, _: Option<&Engine>) -> Vec<Check> {
        diagnosis::diagnose(project).unwrap_or_else(|error| vec![Check::failed("configuration", error)])
    }
}

impl Build for CppBuild {
    fn has_tests(&self) -> bool {
        self.tests.is_some()
    }

    fn test_library(&self) -> Option<&Utf8Path> {
        Some(&self.tests.as_ref()?.library)
    }

    fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    fn prepare(&mut self, staging: &Staging, engine: &mut Engine) -> Result<Vec<(String, String)>> {
        ensure!(
            staging.options.build.sanitize.is_empty() || !self.sanitizer_runtimes.is_empty(),
            "--sanitize found no C or C++ to build, so it would check nothing"
        );
        staging.require_optimised(!self.has_unoptimised_code)?;
        engine.environment.extend(sanitize::environment(&self.sanitizer_runtimes)?);
        let Some(coverage) = staging.coverage else { return Ok(Vec::new()) };
        if let Some(object) = self.counted_objects.first() {
            self.counters = Some(coverage::prepare(object, engine, staging.scratch)?);
        } else if self.has_tests() || !self.extensions.is_empty() {
            coverage.cannot_count_build("C or C++")?;
        }
        // The fixture loads none of the Godot project's extensions, but other languages' hosts do.
        if staging.running.iter().any(|language| *language != HOST.language) {
            coverage::report_prebuilt(coverage, staging.extensions, self.counters.is_some())?;
        }
        Ok(self.counters.iter().map(|dir| (coverage::PREFIX_VARIABLE.into(), dir.to_string())).collect())
    }

    fn hosts(&self, staging: &Staging, engine: &Engine) -> Result<Vec<Host>> {
        let Some(tests) = &self.tests else { return Ok(Vec::new()) };
        if let Some(godot_dir) = &self.godot_dir {
            return Ok(vec![fixture::in_project::stage(staging, engine, tests, godot_dir)?]);
        }
        let mut others = staging.extensions.to_vec();
        others.retain(|other| self.extensions.iter().all(|own| own.library != other.library));
        Ok(vec![fixture::stage(staging, engine, tests, &others)?])
    }

    fn claim_changes(&self, changes: &mut Changes) {
        changes.has_unlisted_sources |= !self.extensions.is_empty();
    }

    fn affected(&self, changes: &mut Changes, test_files: &HashSet<&String>) -> Result<Reach> {
        // C++ may load any file of the project by a path that only it knows.
        let is_loadable = |path: &&Utf8PathBuf| {
            self.godot_dir.as_ref().is_some_and(|dir| path.starts_with(dir)) && !has_suffix(path, &NATIVE_SOURCES)
        };
        if let Some(changed) = changes.all.iter().find(is_loadable) {
            return Ok(Reach::Everything(changed.clone()));
        }
        // Libraries from an archive come without dependency files, so any change may affect their tests.
        let units = self.tests.as_ref().and_then(|_| units::load(changes.project).ok()).unwrap_or_default();
        let own = changes::reach(changes, test_files, &units)?;
        Ok(changes.in_shared_extension.clone().map_or(own, Reach::Everything))
    }

    fn coverage(&self, coverage: &Coverage, listed: &[&TestCase]) -> Result<Vec<FileCoverage>> {
        coverage::read(coverage, self, listed)
    }

    fn keep_fixture(&self, project: &Project) -> Result<()> {
        if let Some(tests) = &self.tests {
            status::note(format_args!("fixture kept for debugging at {}", fixture::keep(project, tests)?));
        }
        Ok(())
    }

    fn pack(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
