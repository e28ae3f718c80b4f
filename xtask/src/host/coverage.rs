//! Which files a run's coverage counts. Each language counts its own, and `pipeline::coverage` adds them up.

use anyhow::{Result, bail};
use camino::Utf8Path;
use globset::GlobSet;

use super::project::Project;
use crate::model::coverage::{FileCoverage, Measure};
use crate::model::paths::{globs, source_path};
use crate::model::status;

const NOT_THE_PRODUCT: [&str; 3] = ["test", "tests", "godot-cpp"];

pub struct Coverage<'a> {
    pub project: &'a Project,
    pub minimums: &'a [(Measure, f64)],
    exclude: GlobSet,
    /// The patterns that began with `!`. What they match counts in any case.
    include: GlobSet,
}

impl<'a> Coverage<'a> {
    pub fn new(project: &'a Project, minimums: &'a [(Measure, f64)]) -> Result<Coverage<'a>> {
        let patterns = &project.config.test.coverage_exclude;
        let exclude = globs(&Vec::from_iter(patterns.iter().filter(|pattern| !pattern.starts_with('!'))))?;
        let include = globs(&Vec::from_iter(patterns.iter().filter_map(|pattern| pattern.strip_prefix('!'))))?;
        Ok(Coverage { project, minimums, exclude, include })
    }

    pub fn excludes(&self, path: &Utf8Path) -> bool {
        self.matches(&self.exclude, path) && !self.insists_on(path)
    }

    pub fn insists_on(&self, path: &Utf8Path) -> bool {
        self.matches(&self.include, path)
    }

    /// A glob may start at the checkout's root or at the Godot project's.
    fn matches(&self, globs: &GlobSet, path: &Utf8Path) -> bool {
        let starts = self.project.godot_dir.iter().chain([&self.project.root]);
        starts.filter_map(|start| path.strip_prefix(start).ok()).any(|inside| globs.is_match(inside))
    }

    /// The project has `code` whose lines cannot be counted, so any total may be too high.
    pub fn cannot_count(&self, code: &str, why: &str) -> Result<()> {
        let problem = format!("the project's {code} has no coverage counters, {why}");
        if let Some((measure, _)) = self.minimums.first() {
            bail!("{} cannot be checked: {problem}", measure.flag());
        }
        status::warning(format_args!("the report is incomplete: {problem}"));
        Ok(())
    }

    /// For compiled code that was built without counters.
    pub fn cannot_count_build(&self, language: &str) -> Result<()> {
        self.cannot_count(language, "which builds for an archive or for Windows never get")
    }

    /// Makes the paths relative to the project, and drops what is outside it, generated or in a folder of tests.
    pub fn own_files(&self, mut files: Vec<FileCoverage>) -> Vec<FileCoverage> {
        let root = &self.project.root;
        let is_own = |path: &Utf8Path| {
            path.is_relative()
                && !path.starts_with(&self.project.config.build_dir)
                && !path.iter().any(|folder| NOT_THE_PRODUCT.contains(&folder))
        };
        for file in &mut files {
            file.path = source_path(root.join(&file.path).as_str(), root).into();
        }
        files.retain(|file| is_own(&file.path));
        files
    }
}
