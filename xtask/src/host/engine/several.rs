//! Runs that ask for more than one engine: with a repeated `--godot`, or with `godot_versions`.

use indexmap::IndexSet;

use crate::host::project::Project;
use crate::model::version::VersionSpec;

/// Each engine that was asked for, as `--godot` would name it. Empty if the choice is the tool's.
pub fn requests(project: &Project) -> Vec<String> {
    let requests: IndexSet<String> = match &project.godot_flags[..] {
        [] => project.config.godot_versions.iter().map(ToString::to_string).collect(),
        flags => flags.iter().cloned().collect(),
    };
    requests.into_iter().collect()
}

/// Whether results say which engine they are from. They do even when `--godot` picks one of `godot_versions`, so
/// that the results of CI jobs can be merged.
pub fn names_engines(project: &Project) -> bool {
    requests(project).len() > 1 || !project.config.godot_versions.is_empty()
}

/// `project`, asking for one engine alone.
pub fn only(project: &Project, request: &str) -> Project {
    let mut project = project.clone();
    project.godot_flags = vec![request.into()];
    project
}

/// The lowest of the requests that are versions and not paths.
pub fn oldest_version(project: &Project) -> Option<VersionSpec> {
    requests(project).iter().filter_map(|request| request.parse().ok()).min_by_key(|spec: &VersionSpec| spec.first)
}
