//! Failures that are muted, late or runaway still count.

mod late;
mod limits;
mod muted;
mod retries;

use crate::support::Sandbox;

/// Adds an autoload for each name and script body, in that order.
fn add_autoloads(project: &Sandbox, autoloads: &[(&str, &str)]) {
    let mut settings = project.read("project.godot") + "[autoload]\n";
    for (name, body) in autoloads {
        settings += &format!("{name}=\"*res://{name}.gd\"\n");
        project.write(format!("{name}.gd"), format!("extends Node\n{body}\n"));
    }
    project.write("project.godot", settings);
}
