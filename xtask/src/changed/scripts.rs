//! Which files of the Godot project a change may affect.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::git::Repository;
use super::graph::{Graph, Source};
use super::references::is_text;
use super::{Reach, is_engine_file, is_prose};
use crate::disk::real_path;
use crate::gdscript::file_of;
use crate::gdscript::syntax::read_source;
use crate::godot::{ConfigFile, Scope, quote, res_path, walk};
use crate::project::Project;
use crate::stage::is_runner_file;

/// Stands in the graph for the engine's start, which every test goes through.
const BOOT: &str = "<boot>";
/// Stands for all Rust libraries. Any test may call them, so the boot refers to it.
const RUST_CODE: &str = "<libraries>.rs";
const SETTINGS: [&str; 4] = ["project.godot", "override.cfg", ".gdignore", "default_bus_layout.tres"];

/// `changed` and `rust_sources` are absolute paths. The result holds `res://` paths.
pub fn reach(
    project: &Project,
    repository: &Repository,
    changed: &BTreeSet<Utf8PathBuf>,
    rust_sources: &HashSet<&Utf8Path>,
) -> Result<Reach> {
    if let Some(config) = changed.iter().find(|path| project.config_files.contains(path)) {
        return Ok(Reach::Everything(config.clone()));
    }
    let Some(dir) = project.godot_dir.as_ref().filter(|_| !changed.is_empty()) else {
        return Ok(Reach::Files(HashSet::new()));
    };
    let mut files = walk(dir, Scope::Everything);
    files.retain(|file| !is_runner_file(file));
    let has_native_code = !rust_sources.is_empty() || files.iter().any(|file| file.ends_with(".gdextension"));

    let touched = in_project(dir, &files, changed);
    let is_outside = |path: &&Utf8PathBuf| !is_prose(path) && !touched.iter().any(|(_, real)| real == *path);
    let affects_everything = |file: &str| {
        let path = Utf8Path::new(file);
        let kind = path.extension().unwrap_or_default();
        // A spreadsheet becomes translations under other names, and any unknown file may go into a native build.
        SETTINGS.contains(&path.file_name().unwrap_or_default())
            || ["gdextension", "csv"].contains(&kind)
            || (has_native_code && !is_engine_file(&dir.join(file)) && !is_prose(path))
    };
    let far_reaching = touched.iter().filter(|(file, _)| affects_everything(file)).map(|(_, path)| path);
    if let Some(path) = changed.iter().filter(is_outside).chain(far_reaching).next() {
        return Ok(Reach::Everything(path.clone()));
    }

    let read = |file: String| {
        let text = if is_text(&file) { read_source(&dir.join(&file)).unwrap_or_default() } else { String::new() };
        (file, text)
    };
    let mut sources: Vec<Source> = files.into_par_iter().map(read).collect();
    let native_paths = if has_native_code { repository.paths_in_native_code()? } else { String::new() };
    sources.push((BOOT.into(), boot_text(project, dir)? + &native_paths + &quote(&format!("res://{RUST_CODE}"))));
    let rust_text: Vec<_> = rust_sources.iter().map(|path| read_source(path).unwrap_or_default()).collect();
    sources.push((RUST_CODE.into(), rust_text.join("\n")));
    let earlier: Vec<Source> = (touched.par_iter().filter(|(file, _)| is_text(file)))
        .map(|(file, real)| (file.clone(), repository.earlier_text(real)))
        .collect();

    let graph = Graph::new(&sources, &earlier);
    let names: Vec<&str> = touched.iter().map(|(file, _)| file.as_str()).collect();
    let affected = graph.affected(&names);
    if affected.contains(BOOT) {
        let cause = touched.iter().find(|(file, _)| graph.affected(&[file]).contains(BOOT));
        return Ok(Reach::Everything(cause.map_or(dir.into(), |(_, path)| path.clone())));
    }
    Ok(Reach::Files(affected.iter().map(|file| format!("res://{file}")).collect::<HashSet<_>>()))
}

/// The changed files of the project: each under its name there, and under its real one, which a link makes differ.
fn in_project(dir: &Utf8Path, files: &[String], changed: &BTreeSet<Utf8PathBuf>) -> BTreeSet<(String, Utf8PathBuf)> {
    let both_names = |file: &String| Some((file.clone(), real_path(dir.join(file)).ok()?));
    let is_changed = |(_, real): &(String, Utf8PathBuf)| real.ancestors().any(|path| changed.contains(path));
    let mut touched: BTreeSet<_> = files.par_iter().filter_map(both_names).filter(is_changed).collect();
    // The walk sees neither removed nor hidden files.
    let by_own_name = |path: &Utf8PathBuf| Some((file_of(&res_path(path, dir)?).into(), path.clone()));
    touched.extend(changed.iter().filter(|path| !path.is_dir()).filter_map(by_own_name));
    touched
}

/// Names what every engine loads: autoloads, translations, the theme, the run's own plugins and the like.
fn boot_text(project: &Project, dir: &Utf8Path) -> Result<String> {
    let mut settings = ConfigFile::read(&dir.join("project.godot"))?;
    settings.remove_section("editor_plugins");
    for key in ["run/main_scene", "config/icon", "config/name", "config/description"] {
        settings.remove("application", key);
    }
    let test = &project.config.test;
    let scripts: Vec<_> = test.plugins.iter().chain(&test.harness).map(|path| quote(path)).collect();
    Ok(format!("{settings}\n{}\n", scripts.join("\n")))
}
