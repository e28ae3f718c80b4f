//! The part of a run's coverage that compilers count, and what is said where they cannot.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::Coverage;
use super::gcov::{self, CountedObject};
use super::llvm::{self, CountedLibraries};
use crate::disk::real_path;
use crate::engine::Engine;
use crate::godot::{Features, Manifest, find_manifests};
use crate::host::{Extension, Host};
use crate::results::FileCoverage;
use crate::run::Scratch;
use crate::status;
use crate::test_case::TestCase;

const NOT_THE_PRODUCT: [&str; 3] = ["test", "tests", "godot-cpp"];

impl Coverage<'_> {
    /// The project has `code` without counters, so that any total would flatter it.
    pub fn cannot_count(&self, code: &str, why: &str) -> Result<()> {
        let problem = format!("the project's {code} has no coverage counters, {why}");
        ensure!(self.minimum.is_none(), "--min-coverage cannot be checked: {problem}");
        status::warning(format_args!("the report is incomplete: {problem}"));
        Ok(())
    }

    /// Names each extension of the Godot project that loads as it is on disk, in place of one of `fresh`.
    pub fn name_prebuilt<'e>(&self, fresh: impl Iterator<Item = &'e Extension>) -> Result<()> {
        let Some(dir) = &self.project.godot_dir else { return Ok(()) };
        let built: Vec<_> = fresh.flat_map(|extension| &extension.manifests).flat_map(real_path).collect();
        for path in find_manifests(dir) {
            let is_loaded = Manifest::read(&path)?.library(&Features::host(), dir).is_some();
            if !is_loaded || built.contains(&real_path(&path)?) || self.excludes(&path) {
                continue;
            }
            let code = format!("extension {}", self.project.relative(&path));
            let why = "since gdextest did not build it; add that file to --coverage-exclude if this is meant";
            // The total is too high only if sources of the project's own are missing from it.
            let flatters = match self.project.config.build.prebuilt_extension {
                true => self.gcov_prefix.is_none(),
                false => !path.starts_with(dir.join("addons")),
            };
            if flatters {
                self.cannot_count(&code, why)?;
            } else {
                status::note(format_args!("calls into the {code} are not counted, {why}"));
            }
        }
        Ok(())
    }

    /// Call before any engine starts, like `expect_native`.
    pub fn expect_rust(&mut self, counted: &[CountedLibraries], engine: &mut Engine, scratch: &Scratch) -> Result<()> {
        if counted.is_empty() {
            return Ok(());
        }
        for dir in counted.iter().flat_map(|workspace| &workspace.outsiders) {
            if dir.starts_with(&self.project.root) && !self.excludes(&dir.join("src/lib.rs")) {
                let why = "since it is outside the extension's Cargo workspace; add it there or to --coverage-exclude";
                self.cannot_count(&format!("crate in {}", self.project.relative(dir)), why)?;
            }
        }
        engine.environment.push((llvm::PROFILE_VARIABLE.into(), llvm::NO_PROFILE.into()));
        if cfg!(target_os = "linux") {
            let libraries = counted.iter().flat_map(|workspace| &workspace.libraries);
            let runtimes = libraries.map(|library| llvm::locate_runtime(library)).collect::<Result<_>>()?;
            engine.environment.push(("GDEXTEST_COVERAGE_RUNTIMES".into(), runtimes));
        }
        self.profiles = Some(scratch.directory("profiles")?);
        Ok(())
    }

    /// Call before any engine starts, since the importer loads the project's extension too.
    pub fn expect_native(&mut self, objects: &[CountedObject], engine: &mut Engine, scratch: &Scratch) -> Result<()> {
        let Some(first) = objects.first() else { return Ok(()) };
        gcov::find_reader(&first.compiler, first.is_clang)?;
        engine.environment.push(("GCOV_PREFIX".into(), scratch.directory("discarded")?.into_string()));
        engine.environment.push(("GCOV_PREFIX_STRIP".into(), "0".into()));
        self.gcov_prefix = Some(scratch.directory("counters")?);
        Ok(())
    }

    /// Any host may load the project's extension.
    pub fn equip_native(&self, hosts: &mut [Host], scratch: &Scratch) -> Result<()> {
        let gcov = self.gcov_prefix.iter().map(|prefix| ("GCOV_PREFIX".into(), prefix.to_string()));
        // With %m each library has one file, which its engines add to in turn.
        let rust = self.profiles.iter().map(|dir| (llvm::PROFILE_VARIABLE.into(), format!("{dir}/%m.profraw")));
        let destinations: Vec<_> = gcov.chain(rust).collect();
        for host in hosts.iter_mut().filter(|_| !destinations.is_empty()) {
            host.environment.extend(destinations.clone());
            host.environment.push(("GDEXTEST_COVERAGE_CLAIMS".into(), scratch.directory("claims")?.into_string()));
        }
        Ok(())
    }

    /// The counts of the project's own C and C++: not of its tests, godot-cpp, gdextest or the system's headers.
    pub fn native(&self, objects: &[CountedObject], tests: &[(usize, &TestCase)]) -> Result<Vec<FileCoverage>> {
        let (Some(prefix), root) = (&self.gcov_prefix, &self.project.root) else { return Ok(Vec::new()) };
        let test_files: HashSet<_> = tests.iter().map(|(_, test)| test.file.as_str()).collect();
        let mut files = self.own_files(gcov::read(objects, prefix, root)?);
        files.retain(|file| {
            !test_files.contains(file.path.as_str()) && !crate::stack::mentions_framework(file.path.as_str())
        });
        Ok(files)
    }

    /// The counts of the project's own Rust.
    pub fn rust(&self, counted: &[CountedLibraries], scratch: &Scratch) -> Result<Vec<FileCoverage>> {
        let Some(profiles) = &self.profiles else { return Ok(Vec::new()) };
        let read = |workspace| llvm::read(workspace, profiles, &scratch.directory("merged")?);
        let files = counted.iter().map(read).collect::<Result<Vec<_>>>();
        Ok(self.own_files(files.context("cannot read the coverage counters of the Rust code")?.concat()))
    }

    /// Makes the paths relative to the project, and drops what is outside it, generated or in a folder of tests.
    fn own_files(&self, mut files: Vec<FileCoverage>) -> Vec<FileCoverage> {
        let root = &self.project.root;
        let is_own = |path: &Utf8Path| {
            path.is_relative()
                && !path.starts_with(&self.project.config.build_dir)
                && !path.iter().any(|folder| NOT_THE_PRODUCT.contains(&folder))
                && !crate::cpp::is_framework_header(path)
        };
        for file in &mut files {
            file.path = crate::stack::source_path(root.join(&file.path).as_str(), root).into();
        }
        files.retain(|file| is_own(&file.path));
        files
    }
}
