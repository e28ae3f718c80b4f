//! Suites that run, unedited, under the project's own GUT or gdUnit4.

mod gd_unit;
mod gut;
mod tooling;

use crate::support::Sandbox;

/// An empty Godot project with the addon that the environment variable `variable` points at, as `addons/<folder>`.
pub fn project_with_addon(variable: &str, folder: &str) -> Sandbox {
    let addon = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    let project = Sandbox::godot_project();
    project.copy(addon.as_ref(), &format!("addons/{folder}"));
    project
}
