//! Reads GDScript suites without an engine.

mod annotations;
mod asserts;
mod calls;
mod classes;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod header;
pub mod inheritance;
mod left_out;
mod mask;
pub mod outline;
mod suite;
pub mod syntax;
mod unawaited;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use globset::{GlobBuilder, GlobSet};
use rayon::prelude::*;

pub use self::classes::{GlobalClass, global_classes, resolve_path};
pub use self::header::Header;
pub use self::left_out::{suites_outside_the_project, warn_of_left_out_tests};
pub use self::suite::Suite;
use crate::config::TestConfig;
use crate::godot::{Scope, res_path, walk};
use crate::project::Project;
use crate::stage::Overlay;

/// The suites that the config's globs accept, sorted by path. `targets` are absolute files and folders: they are
/// searched even where a walk would not enter, and a file counts whether or not a glob matches it.
pub fn discover(project: &Project, targets: &[Utf8PathBuf]) -> Result<Vec<Suite>> {
    for script in targets.iter().filter(|target| target.extension() == Some("gd")) {
        let dir = project.require_godot_dir()?;
        ensure!(
            script.starts_with(dir),
            "{script} is outside the Godot project in {dir}; choose another with --project-path"
        );
    }
    let Some(dir) = &project.godot_dir else { return Ok(Vec::new()) };
    let (include, is_excluded) = (globs(&project.config.test.include)?, exclusion(project)?);
    let (mut files, mut strays) = (BTreeSet::new(), Vec::new());
    for start in targets.iter().chain([dir]) {
        let Some(relative) = res_path(start, dir).map(|path| file_of(&path).to_owned()) else { continue };
        if start.is_file() {
            files.insert(relative);
            continue;
        }
        let prefix = if relative.is_empty() { relative } else { relative + "/" };
        let below = walk(start, Scope::OwnFiles).into_iter().filter(|file| file.ends_with(".gd"));
        for file in below.map(|file| format!("{prefix}{file}")).filter(|file| !is_excluded(file)) {
            if include.is_match(&file) {
                files.insert(file);
            } else if is_stray(project, &file) {
                strays.push(file);
            }
        }
    }
    files.extend(only_suites(dir, strays)?);
    read_suites(dir, files.into_iter().filter(|file| file.ends_with(".gd")).collect())
}

/// `tests/` is one letter from the default folder. Other frameworks' scripts live there too, so only a suite counts.
pub fn is_stray(project: &Project, file: &str) -> bool {
    file.starts_with("tests/") && project.config.test.include == TestConfig::default().include
}

/// Tells whether `[gdextest.test] exclude` names a file or a folder above it.
fn exclusion(project: &Project) -> Result<impl Fn(&str) -> bool> {
    let patterns: Vec<_> = project.config.test.exclude.iter().map(|pattern| pattern.trim_end_matches('/')).collect();
    let exclude = globs(&patterns)?;
    Ok(move |file: &str| {
        exclude.is_match(file) || file.match_indices('/').any(|(end, _)| exclude.is_match(&file[..end]))
    })
}

fn read_outlines(dir: &Utf8Path, files: &[String]) -> Vec<Result<outline::Class>> {
    let read = |file: &String| outline::outline(&syntax::read_source(&dir.join(file))?, &format!("res://{file}"));
    files.par_iter().map(read).collect()
}

/// Those of `files` that have tests and extend one of the framework's classes.
fn only_suites(dir: &Utf8Path, files: Vec<String>) -> Result<Vec<String>> {
    let mut ancestry = inheritance::Ancestry::new(dir);
    let mut suites = Vec::new();
    for (outline, file) in read_outlines(dir, &files).into_iter().zip(files) {
        if ancestry.chains(&file, outline?).iter().any(|chain| inheritance::is_suite(chain)) {
            suites.push(file);
        }
    }
    Ok(suites)
}

fn read_suites(dir: &Utf8Path, files: Vec<String>) -> Result<Vec<Suite>> {
    let outlines = read_outlines(dir, &files);
    let mut ancestry = inheritance::Ancestry::new(dir);
    let mut suites = Vec::new();
    for (file, outline) in files.iter().zip(outlines) {
        let outline = outline?;
        // An abstract script's tests run in the suites that extend it.
        if !outline.is_abstract {
            suites.push(Suite::new(file, outline, &mut ancestry)?);
        }
    }
    Ok(suites)
}

/// The `res://` paths of the files that `glob` matches.
pub fn find_files(project: &Project, glob: &str) -> Result<Vec<String>> {
    let glob = globs(&[glob])?;
    let files = project.godot_dir.iter().flat_map(|dir| walk(dir, Scope::Everything));
    Ok(files.filter(|file| glob.is_match(file)).map(|file| format!("res://{file}")).collect())
}

/// Makes `assert()` soft in suites, and has the coroutines of suites and their helpers watched. What changes is added to
/// `overlay`, whose text comes before the file's.
pub fn rewrite_suites(project: &Project, suites: &[&Suite], overlay: &mut Overlay) {
    let Some(dir) = &project.godot_dir else { return };
    let helpers = unawaited::helpers(dir, suites);
    let of_suites: BTreeSet<&str> = suites.iter().flat_map(|suite| suite.files()).collect();
    let rewrite_file = |path: &str| {
        let source = overlay.get(path).cloned().or_else(|| syntax::read_rewritable(&dir.join(file_of(path))))?;
        let softens = of_suites.contains(path) && asserts::may_assert(&source);
        Some((path.to_owned(), rewrite(&source, path, softens, &helpers)?))
    };
    let waiting_helpers = helpers.iter().filter_map(calls::Summary::path_if_waiting);
    let paths: BTreeSet<&str> = waiting_helpers.chain(of_suites.iter().copied()).collect();
    let rewritten: Vec<_> = paths.into_par_iter().filter_map(rewrite_file).collect();
    overlay.extend(rewritten);
}

/// None if nothing changes. A function with a syntax error is left for the engine to judge as it is.
fn rewrite(source: &str, path: &str, softens: bool, helpers: &[calls::Summary]) -> Option<String> {
    let script = (softens || source.contains("await")).then(|| syntax::Script::parse(source))?;
    let mut edits = unawaited::edits(&script, path, helpers);
    if softens {
        edits.extend(asserts::edits(&script));
    }
    (!edits.is_empty()).then(|| script.edited(edits))
}

/// Whether a script's name says that it holds helpers for tests.
pub fn is_support(path: &str) -> bool {
    path.ends_with("_support.gd")
}

/// A `res://` path as a path relative to the project.
pub fn file_of(res_path: &str) -> &str {
    res_path.trim_start_matches("res://")
}

/// Matches paths relative to the project. `*` stays inside one folder.
pub fn globs(patterns: &[impl AsRef<str>]) -> Result<GlobSet> {
    let compile = |pattern: &str| {
        let glob = GlobBuilder::new(file_of(pattern).trim_start_matches("./")).literal_separator(true).build();
        glob.with_context(|| format!("`{pattern}` is not a valid glob"))
    };
    Ok(GlobSet::new(patterns.iter().map(|pattern| compile(pattern.as_ref())).collect::<Result<Vec<_>>>()?)?)
}
