//! Line coverage. Each language yields `FileCoverage`s; `Coverage::conclude` merges, filters and writes them all.

pub mod gcov;
mod instrument;
pub mod llvm;
mod scripts;
mod summary;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use globset::GlobSet;

use self::gcov::CountedObject;
pub use self::instrument::counted_line;
use self::llvm::CountedLibraries;
pub use self::scripts::{Instrumented, Step};
use self::summary::Tally;
pub use self::summary::shown_percent;
use crate::engine::Engine;
use crate::gdscript::{Suite, file_of, globs};
use crate::godot::{Scope, walk};
use crate::host::Host;
use crate::project::Project;
use crate::results::FileCoverage;
use crate::run::Scratch;
use crate::stage::{Overlay, is_runner_file};
use crate::status;
use crate::test_case::TestCase;

const NOT_THE_PRODUCT: [&str; 3] = ["test", "tests", "godot-cpp"];
pub const LCOV_FILE: &str = "coverage/lcov.info";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct CoverageArgs {
    /// Count the lines that the tests run, and write coverage/lcov.info
    #[arg(long)]
    pub coverage: bool,
    /// Fail if fewer than this percentage of lines ran
    #[arg(long, value_name = "PCT", requires = "coverage", value_parser = percentage)]
    pub min_coverage: Option<f64>,
    /// Keep these files out of coverage
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub coverage_exclude: Vec<String>,
}

fn percentage(text: &str) -> Result<f64> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).context("expected a number from 0 to 100")
}

pub struct Coverage<'a> {
    project: &'a Project,
    minimum: Option<f64>,
    exclude: GlobSet,
    scripts: Option<Instrumented>,
    /// Where C and C++ write their counters.
    gcov_prefix: Option<Utf8PathBuf>,
    /// Where Rust writes its counters.
    profiles: Option<Utf8PathBuf>,
}

impl<'a> Coverage<'a> {
    /// None without `--coverage`. Removes the last run's file, which must not pass for this one's.
    pub fn begin(project: &'a Project, args: &CoverageArgs) -> Result<Option<Coverage<'a>>> {
        if !args.coverage {
            return Ok(None);
        }
        let _ = std::fs::remove_file(project.root.join(LCOV_FILE));
        let configured = &project.config.test.coverage_exclude;
        let exclude = globs(if args.coverage_exclude.is_empty() { configured } else { &args.coverage_exclude })?;
        Ok(Some(Coverage {
            project,
            minimum: args.min_coverage,
            exclude,
            scripts: None,
            gcov_prefix: None,
            profiles: None,
        }))
    }

    /// Adds the project's scripts to `overlay` with counters.
    pub fn instrument_scripts(&mut self, suites: &[Suite], overlay: &mut Overlay, scratch: &Scratch) -> Result<()> {
        let Some(dir) = &self.project.godot_dir else { return Ok(()) };
        let suites = suites.iter().filter(|suite| !suite.tests.is_empty());
        let test_files: std::collections::HashSet<_> = suites.flat_map(Suite::files).map(file_of).collect();
        let is_test =
            |file: &str| test_files.contains(file) || file.rsplit('/').take(1).any(|name| name.starts_with("test_"));
        let mut files = walk(dir, Scope::Everything);
        files.retain(|file| {
            file.ends_with(".gd") && !is_test(file) && !is_runner_file(file) && !self.excludes(&dir.join(file))
        });
        self.scripts = Some(Instrumented::new(dir, files, overlay, scratch)?);
        Ok(())
    }

    /// For the GDScript host.
    pub fn equip(&self, host: &mut Host) {
        self.scripts.iter().for_each(|scripts| scripts.equip(host));
    }

    /// The project has `code` without counters, so that any total would flatter it.
    pub fn cannot_count(&self, code: &str, why: &str) -> Result<()> {
        let problem = format!("the project's {code} has no coverage counters, {why}");
        ensure!(self.minimum.is_none(), "--min-coverage cannot be checked: {problem}");
        status::warning(format_args!("the report is incomplete: {problem}"));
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
        let test_files: std::collections::HashSet<_> = tests.iter().map(|(_, test)| test.file.as_str()).collect();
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
        };
        for file in &mut files {
            file.path = crate::stack::source_path(root.join(&file.path).as_str(), root).into();
        }
        files.retain(|file| is_own(&file.path));
        files
    }

    /// Adds the scripts' counts to `native`, in which a file may appear more than once, and writes the result.
    pub fn conclude(&self, native: Vec<FileCoverage>) -> Result<Vec<FileCoverage>> {
        let mut all = native;
        if let (Some(scripts), Some(dir)) = (&self.scripts, &self.project.godot_dir) {
            let path = |file| self.project.relative(&dir.join(file)).to_owned();
            all.extend(scripts.totals()?.map(|(file, lines)| FileCoverage { path: path(file), lines }));
        }
        let mut merged: BTreeMap<Utf8PathBuf, BTreeMap<u32, u64>> = BTreeMap::new();
        for file in
            all.into_iter().filter(|file| !file.lines.is_empty() && !self.excludes(&self.project.root.join(&file.path)))
        {
            let lines = merged.entry(file.path).or_default();
            file.lines.into_iter().for_each(|(line, count)| *lines.entry(line).or_default() += count);
        }
        let files: Vec<_> = merged.into_iter().map(|(path, lines)| FileCoverage { path, lines }).collect();

        let path = self.project.root.join(LCOV_FILE);
        std::fs::create_dir_all(path.parent().expect("the path was joined"))
            .and_then(|()| std::fs::write(&path, summary::lcov(&files)))
            .with_context(|| format!("cannot write {path}"))?;
        Ok(files)
    }

    /// Prints the summary, and says whether `--min-coverage` is met.
    pub fn report(&self, files: &[FileCoverage]) -> bool {
        status::note(format_args!("line coverage, also in {LCOV_FILE}\n{}", summary::table(files)));
        let total = Tally::of(files);
        if total.found == 0 && self.minimum.is_some() {
            status::error(format_args!("no line was measured, so --min-coverage is not met"));
            return false;
        }
        let missed = self.minimum.filter(|minimum| total.percent() < *minimum);
        if let Some(minimum) = missed {
            status::error(format_args!(
                "coverage is {}, below the minimum of {minimum}%",
                shown_percent(total.hit, total.found)
            ));
        }
        missed.is_none()
    }

    /// A glob may start at the checkout's root or at the Godot project's.
    fn excludes(&self, path: &Utf8Path) -> bool {
        let starts = self.project.godot_dir.iter().chain([&self.project.root]);
        starts.filter_map(|start| path.strip_prefix(start).ok()).any(|inside| self.exclude.is_match(inside))
    }
}
