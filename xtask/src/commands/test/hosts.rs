//! Builds the native code, and stages a host for each language.

use anyhow::{Result, ensure};

use super::selection::Candidates;
use crate::census::{Census, Sighting};
use crate::cli::{BuildArgs, TestArgs};
use crate::config::Isolation;
use crate::cpp::{self, CppBuild};
use crate::engine::{self, Engine};
use crate::host::Host;
use crate::project::Project;
use crate::run::Scratch;
use crate::rust::{self, RustBuild};
use crate::stage::{self, Overlay, StageRequest};
use crate::test_case::Language;
use crate::{fixture, gdscript, sanitize};

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Builds {
    pub cpp: CppBuild,
    pub rust: RustBuild,
    /// The census of the checkout, for an archive, which lacks the sources.
    pub(super) sightings: Vec<Sighting>,
    /// The targets name only scripts, so the native code is there only for them to call.
    serves_scripts_only: bool,
}

impl Builds {
    /// `packed` are the builds of an archive, which need no compiler.
    pub(super) fn make(
        project: &Project,
        args: &TestArgs,
        candidates: &Candidates,
        runs_scripts: bool,
        packed: Option<Builds>,
    ) -> Result<Builds> {
        let serves_scripts_only = candidates.names_only_scripts() || args.mutate.is_some();
        if serves_scripts_only && !runs_scripts {
            return Ok(Builds::default());
        }
        let build = BuildArgs { counts_lines: args.coverage.coverage && cfg!(unix), ..args.build.clone() };
        let builds = packed.map_or_else(|| Builds::build(project, &build, runs_scripts), Ok)?;
        Ok(Builds { serves_scripts_only, ..builds })
    }

    /// All that an archive needs.
    pub fn compile(project: &Project, args: &BuildArgs, runs_scripts: bool) -> Result<Builds> {
        let sightings = Census::take(project, &[], &args.cargo.packages)?.sightings;
        Ok(Builds { sightings, ..Builds::build(project, args, runs_scripts)? })
    }

    /// `runs_scripts` asks for the project's extensions even where they have no tests of their own.
    fn build(project: &Project, args: &BuildArgs, runs_scripts: bool) -> Result<Builds> {
        let mut cpp = cpp::build(project, args, runs_scripts)?;
        let rust = rust::build(project, args, runs_scripts || cpp.tests.is_some())?;
        if rust.has_tests() && !runs_scripts && cpp.tests.is_none() {
            cpp = cpp::build(project, args, true)?;
        }
        Ok(Builds { cpp, rust, ..Builds::default() })
    }

    /// The engine, ready to load what was built.
    pub fn engine(&self, project: &Project, args: &TestArgs) -> Result<Engine> {
        let runtimes = &self.cpp.sanitizer_runtimes;
        ensure!(
            args.build.sanitize.is_empty() || !runtimes.is_empty(),
            "--sanitize found no C or C++ to build, so it would check nothing"
        );
        Ok(Engine { environment: sanitize::environment(runtimes)?, ..engine::find_or_install(project, &args.engine)? })
    }

    /// The languages whose code was built without coverage counters.
    pub fn uncounted(&self) -> impl Iterator<Item = &str> {
        let has_cpp = self.cpp.tests.is_some() || !self.cpp.extensions.is_empty();
        let has_rust = self.rust.has_tests() || !self.rust.extensions.is_empty();
        let cpp = (has_cpp && self.cpp.counted_objects.is_empty()).then_some("C or C++");
        cpp.into_iter().chain((has_rust && self.rust.counted.is_empty()).then_some("Rust"))
    }

    pub fn has_tests(&self) -> bool {
        !self.serves_scripts_only && (self.cpp.tests.is_some() || self.rust.has_tests())
    }

    pub fn stage_native(
        &self,
        project: &Project,
        engine: &Engine,
        args: &TestArgs,
        scratch: &Scratch,
    ) -> Result<Vec<Host>> {
        let mut hosts = Vec::new();
        if !self.has_tests() {
            return Ok(hosts);
        }
        if let Some(tests) = &self.cpp.tests {
            let mut host = fixture::stage(project, engine, tests, &self.rust.extensions, &scratch.directory("cpp")?)?;
            host.user_arguments.extend(args.engine_flags.iter().cloned());
            hosts.push(host);
        }
        let dir = scratch.directory("rust")?;
        hosts.extend(rust::stage(project, engine, &self.rust, &self.cpp.extensions, &args.stage, &dir)?);
        Ok(hosts)
    }

    pub(super) fn stage_scripts(
        &self,
        project: &Project,
        engine: &Engine,
        args: &TestArgs,
        candidates: &Candidates,
        scratch: &Scratch,
        mut overlay: Overlay,
    ) -> Result<Host> {
        let suites = candidates.wanted_suites();
        let hosted = gdscript::hosted_options(project, &suites)?;
        if !args.no_rewrite {
            gdscript::rewrite_suites(project, &suites, &mut overlay);
        }
        let request = StageRequest {
            language: Language::Gdscript,
            godot_dir: project.godot_dir.as_deref(),
            extensions: &[self.cpp.extensions.as_slice(), &self.rust.extensions].concat(),
            overlay: &overlay,
            args: &args.stage,
        };
        let mut host = stage::stage(project, engine, &request, &scratch.directory("gdscript")?)?;
        host.options.extend(hosted);
        let config = &project.config.test;
        if config.snapshot {
            let engines =
                |suite: &&gdscript::Suite| if config.isolation == Isolation::Test { suite.tests.len() } else { 1 };
            let clones = suites.iter().map(engines).sum::<usize>() * args.run.repeat.unwrap_or(1) as usize;
            host.options.insert("suites".into(), clones.into());
        }
        Ok(host)
    }
}
