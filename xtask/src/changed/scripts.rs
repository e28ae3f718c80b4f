//! Which files of the Godot project a change may affect.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::git::Repository;
use super::graph::{Graph, Source};
use super::references::is_text;
use super::{Reach, is_engine_file, is_prose};
use crate::gdscript::file_of;
use crate::gdscript::syntax::read_source;
use crate::godot::{ConfigFile, Scope, quote, res_path, walk};
use crate::project::{Project, real_path};
use crate::stage::is_runner_file;

/// Stands in the graph for the engine's start, which every test goes through.
const BOOT: &str = "<boot>";
const SETTINGS: [&str; 4] = ["project.godot", "override.cfg", ".gdignore", "default_bus_layout.tres"];

/// `changed` are absolute paths. The result holds `res://` paths.
pub fn reach(
    project: &Project,
    dir: &Utf8Path,
    repository: &Repository,
    changed: &BTreeSet<Utf8PathBuf>,
) -> Result<Reach> {
    let mut files = walk(dir, Scope::Everything);
    files.retain(|file| !is_runner_file(file));
    let has_native_code = files.iter().any(|file| file.ends_with(".gdextension"));

    // Each changed file under its name in the project, and under its real one, which a link makes differ.
    let both_names = |file: &String| Some((file.clone(), real_path(&dir.join(file)).ok()?));
    let mut touched: Vec<(String, Utf8PathBuf)> = files
        .par_iter()
        .filter_map(both_names)
        .filter(|(_, real)| real.ancestors().any(|path| changed.contains(path)))
        .collect();
    for path in changed {
        match res_path(path, dir) {
            Some(inside) if !path.is_dir() => touched.push((file_of(&inside).into(), path.clone())),
            _ if is_prose(path) || touched.iter().any(|(_, real)| real == path) => {}
            _ => return Ok(Reach::Everything(path.clone())),
        }
    }
    touched.sort();
    touched.dedup();
    let affects_everything = |file: &str| {
        let path = Utf8Path::new(file);
        let kind = path.extension().unwrap_or_default();
        // A spreadsheet becomes translations under other names, and any unknown file may go into a native build.
        SETTINGS.contains(&path.file_name().unwrap_or_default())
            || ["gdextension", "csv"].contains(&kind)
            || (has_native_code && !is_engine_file(&dir.join(file)) && !is_prose(path))
    };
    if let Some((_, path)) = touched.iter().find(|(file, _)| affects_everything(file)) {
        return Ok(Reach::Everything(path.clone()));
    }

    let read = |file: String| {
        let text = if is_text(&file) { read_source(&dir.join(&file)).unwrap_or_default() } else { String::new() };
        (file, text)
    };
    let mut sources: Vec<Source> = files.into_par_iter().map(read).collect();
    let native_paths = if has_native_code { repository.paths_in_native_code()? } else { String::new() };
    sources.push((BOOT.into(), boot_text(project, dir)? + &native_paths));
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
