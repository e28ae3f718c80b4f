//! The coverage of C and C++, which the compiler counts.

use std::collections::HashSet;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::CppBuild;
use super::gcov::{self, CountedObject};
use super::hosted::is_framework_header;
use crate::host::coverage::Coverage;
use crate::host::disk::real_path;
use crate::host::engine::Engine;
use crate::host::godot::{Features, Manifest, find_manifests};
use crate::host::scratch::Scratch;
use crate::model::coverage::FileCoverage;
use crate::model::embedded::mentions_framework;
use crate::model::host::Extension;
use crate::model::status;
use crate::model::test_case::TestCase;

pub const PREFIX_VARIABLE: &str = "GCOV_PREFIX";

/// Returns the folder for the tests' counters. What the importer counts in the extension is discarded.
pub fn prepare(object: &CountedObject, engine: &mut Engine, scratch: &Scratch) -> Result<Utf8PathBuf> {
    gcov::find_reader(&object.compiler, object.is_clang)?;
    engine.environment.push((PREFIX_VARIABLE.into(), scratch.directory("discarded")?.into_string()));
    engine.environment.push(("GCOV_PREFIX_STRIP".into(), "0".into()));
    scratch.directory("counters")
}

/// The counts of the project's own code: not of its tests, godot-cpp, gdextest or the system's headers.
pub fn read(coverage: &Coverage, build: &CppBuild, tests: &[&TestCase]) -> Result<Vec<FileCoverage>> {
    let Some(dir) = &build.counters else { return Ok(Vec::new()) };
    let test_files: HashSet<_> = tests.iter().map(|test| test.file.as_str()).collect();
    let mut files = coverage.own_files(gcov::read(&build.counted_objects, dir, &coverage.project.root)?);
    files.retain(|file| {
        !test_files.contains(file.path.as_str())
            && !mentions_framework(file.path.as_str())
            && !is_framework_header(&file.path)
    });
    for file in &mut files {
        leave_out_class_macros(file, &coverage.project.root);
    }
    Ok(files)
}

/// The functions and branches that `GDCLASS` expands to are godot-cpp's.
fn leave_out_class_macros(file: &mut FileCoverage, root: &Utf8Path) {
    let source = std::fs::read(root.join(&file.path)).unwrap_or_default();
    for (line, text) in (1..).zip(String::from_utf8_lossy(&source).lines()) {
        if text.trim_start().starts_with("GDCLASS") {
            file.branches.remove(&line);
            file.functions.remove(&line);
        }
    }
}

/// Tells the user of each extension that loads but is not among the `fresh` builds, and so has no counters.
pub fn report_prebuilt(coverage: &Coverage, fresh: &[Extension], has_counters: bool) -> Result<()> {
    let Some(dir) = &coverage.project.godot_dir else { return Ok(()) };
    let built: Vec<_> = fresh.iter().flat_map(|extension| &extension.manifests).flat_map(real_path).collect();
    for path in find_manifests(dir) {
        let is_loaded = Manifest::read(&path)?.library(&Features::host(), dir).is_some();
        if !is_loaded || built.contains(&real_path(&path)?) || coverage.excludes(&path) {
            continue;
        }
        let code = format!("extension {}", coverage.project.relative(&path));
        let why = "since gdextest did not build it; add that file to --coverage-exclude if this is meant";
        // The total is too high only if sources of the project's own are missing from it.
        let inflates_total = match coverage.project.config.build.prebuilt_extension {
            true => !has_counters,
            false => !path.starts_with(dir.join("addons")),
        };
        if inflates_total {
            coverage.cannot_count(&code, why)?;
        } else {
            status::note(format_args!("calls into the {code} are not counted, {why}"));
        }
    }
    Ok(())
}
