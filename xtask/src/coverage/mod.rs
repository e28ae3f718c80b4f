//! Line coverage. Each language yields `FileCoverage`s; `Coverage::conclude` merges, filters and writes them all.

mod addons;
pub mod gcov;
mod instrument;
pub mod llvm;
mod native;
mod rust_tests;
mod scripts;
mod summary;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use globset::GlobSet;

pub use self::instrument::counted_line;
pub use self::scripts::{Instrumented, Step};
use self::summary::Tally;
pub use self::summary::shown_percent;
use crate::disk::write_atomically;
use crate::gdscript::syntax::read_source;
use crate::gdscript::{Suite, file_of, globs, is_support};
use crate::godot::{Scope, walk};
use crate::host::Host;
use crate::project::Project;
use crate::report::files::{self, Kind};
use crate::results::FileCoverage;
use crate::run::Scratch;
use crate::stage::{Overlay, is_runner_file};
use crate::status;

pub const LCOV_FILE: &str = "coverage/lcov.info";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct CoverageArgs {
    /// Count the lines that the tests run, and write coverage/lcov.info
    #[arg(long)]
    pub coverage: bool,
    /// Fail if fewer than this percentage of lines ran
    #[arg(long, value_name = "PCT", requires = "coverage", value_parser = percentage)]
    pub min_coverage: Option<f64>,
    /// Keep these files out of coverage; a glob that starts with ! puts files back in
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
    /// The patterns that began with `!`. What they match counts in any case.
    include: GlobSet,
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
        files::make_room(&project.root.join(LCOV_FILE), Kind::Lcov)?;
        let configured = &project.config.test.coverage_exclude;
        let patterns = if args.coverage_exclude.is_empty() { configured } else { &args.coverage_exclude };
        let exclude = globs(&Vec::from_iter(patterns.iter().filter(|pattern| !pattern.starts_with('!'))))?;
        let include = globs(&Vec::from_iter(patterns.iter().filter_map(|pattern| pattern.strip_prefix('!'))))?;
        Ok(Some(Coverage {
            project,
            minimum: args.min_coverage,
            exclude,
            include,
            scripts: None,
            gcov_prefix: None,
            profiles: None,
        }))
    }

    /// Adds the project's scripts to `overlay` with counters.
    pub fn instrument_scripts(&mut self, suites: &[Suite], overlay: &mut Overlay, scratch: &Scratch) -> Result<()> {
        let Some(dir) = &self.project.godot_dir else { return Ok(()) };
        let suites = suites.iter().filter(|suite| !suite.tests.is_empty() || is_support(&suite.path));
        let test_files: HashSet<_> = suites.flat_map(Suite::files).map(file_of).collect();
        let mut files = walk(dir, Scope::Everything);
        files.retain(|file| {
            file.ends_with(".gd")
                && !test_files.contains(file.as_str())
                && !is_named_as_a_test(dir, file)
                && !is_runner_file(file)
        });
        let foreign = addons::foreign(&self.project.root, dir, &files, &test_files);
        let (mut counted, mut left_out) = (Vec::new(), BTreeSet::new());
        for file in files.iter().filter(|file| !self.excludes(&dir.join(file))) {
            match addons::addon_of(file) {
                Some(addon) if foreign.contains(addon) && !self.matches(&self.include, &dir.join(file)) => {
                    left_out.insert(addon);
                }
                _ => counted.push(file.clone()),
            }
        }
        if let Some(first) = left_out.first() {
            status::note(format_args!(
                "coverage leaves out other people's addons: {}. To count one, pass --coverage-exclude '!{first}**'",
                Vec::from_iter(left_out.iter().copied()).join(", ")
            ));
        }
        self.scripts = Some(Instrumented::new(dir, counted, overlay, scratch)?);
        Ok(())
    }

    /// For the GDScript host.
    pub fn equip(&self, host: &mut Host) {
        self.scripts.iter().for_each(|scripts| scripts.equip(host));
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
        if !path.with_file_name("").exists() {
            // genhtml's pictures go here too, and Godot would import them.
            write_atomically(&path.with_file_name(".gdignore"), "")?;
        }
        write_atomically(&path, summary::lcov(&files))?;
        Ok(files)
    }

    pub fn print_summary(files: &[FileCoverage]) {
        if files.is_empty() {
            return status::warning("--coverage found no line to measure");
        }
        status::note(format_args!("line coverage, also in {LCOV_FILE}\n{}", summary::table(files)));
    }

    /// Why `--min-coverage` is not met.
    pub fn shortfall(&self, files: &[FileCoverage]) -> Option<String> {
        let (minimum, total) = (self.minimum?, Tally::of(files));
        if total.found == 0 {
            return Some("no line was measured, so --min-coverage is not met".into());
        }
        let reached = shown_percent(total.hit, total.found);
        (total.percent() < minimum).then(|| format!("coverage is {reached}, below the minimum of {minimum}%"))
    }

    fn excludes(&self, path: &Utf8Path) -> bool {
        self.matches(&self.exclude, path) && !self.matches(&self.include, path)
    }

    /// A glob may start at the checkout's root or at the Godot project's.
    fn matches(&self, globs: &GlobSet, path: &Utf8Path) -> bool {
        let starts = self.project.godot_dir.iter().chain([&self.project.root]);
        starts.filter_map(|start| path.strip_prefix(start).ok()).any(|inside| globs.is_match(inside))
    }
}

/// The name alone is not enough: a game may have a `test_tube.gd`.
fn is_named_as_a_test(godot_dir: &Utf8Path, file: &str) -> bool {
    Utf8Path::new(file).file_name().is_some_and(|name| name.starts_with("test_"))
        && (file.split('/').any(|folder| matches!(folder, "test" | "tests"))
            || read_source(&godot_dir.join(file)).is_ok_and(|source| source.contains("func test_")))
}
