//! Finds the user's Godot project.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::{directory, owned, root};
use crate::host::config;
use crate::host::godot::project_files;
use crate::model::settings::Config;

const SEARCH_DEPTH: usize = 3;
const NOT_THE_USERS: [&str; 9] =
    ["build", "target", "extern", "external", "godot-cpp", "node_modules", "thirdparty", "third_party", "vendor"];

pub fn is_godot_project(dir: &Utf8Path) -> bool {
    dir.join("project.godot").is_file()
}

/// The project that the flag, the config or the starting directory names; else all that lie below the root.
pub fn candidates(
    root: &Utf8Path,
    start: &Utf8Path,
    flag: Option<&Utf8Path>,
    config: &Config,
) -> Result<Vec<Utf8PathBuf>> {
    if let Some(flag) = flag {
        let dir = flag.ancestors().find(|dir| is_godot_project(dir));
        return Ok(vec![dir.with_context(|| format!("--project-path: no project.godot in or above {flag}"))?.into()]);
    }
    if let Some(configured) = &config.project_path {
        let dir = directory("`project_path`", &root.join(configured))?;
        ensure!(is_godot_project(&dir), "`project_path`: no project.godot in {dir}");
        return Ok(vec![dir]);
    }
    let mut enclosing = start.ancestors().take_while(|dir| dir.starts_with(root));
    Ok(enclosing
        .find(|dir| is_godot_project(dir) && !owned::is_ours(dir))
        .map_or_else(|| below(root), |dir| vec![dir.into()]))
}

/// The Godot projects a few levels below `root`, without those of dependencies, builds and other roots.
pub fn below(root: &Utf8Path) -> Vec<Utf8PathBuf> {
    let is_the_users = |dir: &Utf8PathBuf| {
        !NOT_THE_USERS.contains(&dir.file_name().unwrap_or_default())
            && !owned::is_ours(dir)
            && ![".gdignore", "include/gdextest"].iter().any(|marker| dir.join(marker).exists())
            && !root::is_marked_root(dir)
    };
    let mut found = Vec::new();
    let mut level = vec![root.to_owned()];
    for _ in 0..SEARCH_DEPTH {
        let children = level.iter().flat_map(|dir| subdirectories(dir)).filter(is_the_users);
        let (projects, others): (Vec<_>, _) = children.partition(|dir| is_godot_project(dir));
        found.extend(projects);
        level = others;
    }
    found.sort();
    found
}

/// Without hidden ones and links.
pub fn subdirectories(dir: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    let entries = dir.read_dir_utf8().into_iter().flatten().flatten();
    entries
        .filter(|entry| !entry.file_name().starts_with('.') && entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(camino::Utf8DirEntry::into_path)
}

/// Whether choosing another project would leave GDScript tests unrun.
pub fn has_suites(dir: &Utf8Path, config: &Config) -> bool {
    let patterns = config.test.include.iter().chain(config.external.iter().map(|suites| &suites.glob));
    let globs = patterns.filter_map(|pattern| globset::Glob::new(pattern.trim_start_matches("res://")).ok());
    let globs: Vec<_> = globs.map(|glob| glob.compile_matcher()).collect();
    let is_suite = |path: &Utf8Path| {
        let is_in_tests = path.extension() == Some("gd") && crate::host::project::is_in_test_folder(path);
        !path.starts_with("addons") && (is_in_tests || globs.iter().any(|glob| glob.is_match(path)))
    };
    dir.join(config::GDTEST_FILE_NAME).exists()
        || project_files(dir).any(|path| path.strip_prefix(dir).is_ok_and(is_suite))
}
