//! Paths and files as the engine sees them.

use camino::{Utf8Path, Utf8PathBuf};

use super::{ConfigFile, Scope, Value, walk};
use crate::model::paths::without_dots;

/// Where a `res://`, absolute or relative path points. Like the engine, this removes `..` without following links.
pub fn resolve(written: &str, project_dir: &Utf8Path, base_dir: &Utf8Path) -> Utf8PathBuf {
    let written = written.replace('\\', "/");
    without_dots(&match written.strip_prefix("res://") {
        Some(inside) => project_dir.join(inside.trim_start_matches('/')),
        None => base_dir.join(written),
    })
}

/// The `res://` path of a file inside the project.
pub fn res_path(path: &Utf8Path, project_dir: &Utf8Path) -> Option<String> {
    let inside: Vec<&str> = path.strip_prefix(project_dir).ok()?.iter().collect();
    Some(format!("res://{}", inside.join("/")))
}

/// The name of the folder that holds the caches of the project with these settings.
pub fn data_folder(settings: &ConfigFile) -> &'static str {
    match settings.get("application", "config/use_hidden_project_data_directory") {
        Some(Value::Bool(false)) => "godot",
        _ => ".godot",
    }
}

/// The files that the editor scans, sorted: through links, but not in hidden, `.gdignore`d or nested projects' folders.
pub fn project_files(project_dir: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    let project_dir = project_dir.to_owned();
    walk(&project_dir, Scope::Everything).into_iter().map(move |file| project_dir.join(file))
}
