//! What a staged project needs for its suites to run inside the editor.

use anyhow::{Result, bail};

use super::staged_source;
use crate::host::godot::{ConfigFile, Header, Value, data_folder};
use crate::host::project::Project;
use crate::host::stage::{Overlay, is_runner_file, with_captured_output};
use crate::model::embedded;
use crate::model::paths::{ADDON_FOLDER, file_of};
use crate::model::suite::Suite;

const SETTINGS: &str = "res://project.godot";

/// Adds the plugin that starts the worker, and makes `@tool` scripts of the addon and of `suites`.
pub fn add_to(overlay: &mut Overlay, project: &Project, suites: &[&Suite]) -> Result<()> {
    if let Some((suite, framework)) = suites.iter().find_map(|suite| Some((suite, suite.hosted_by?))) {
        bail!(
            "{} has `## @host editor`, but {} suites cannot run in the editor; move those tests to a suite that extends GdTest",
            suite.path,
            framework.name()
        );
    }
    let dir = project.require_godot_dir()?;
    let folder = format!("res://{ADDON_FOLDER}editor_host");
    for file in ["plugin.cfg", "plugin.gd"] {
        overlay.insert(format!("{folder}/{file}"), embedded::text(&format!("templates/editor_host/{file}")).into());
    }
    let mut settings = with_captured_output(ConfigFile::read(&dir.join(file_of(SETTINGS)))?);
    // Ours goes first, so that it hears the errors of the project's plugins as they start.
    let mut plugins = vec![format!("{folder}/plugin.cfg")];
    let enabled = settings.strings("editor_plugins", "enabled");
    plugins.extend(enabled.into_iter().filter(|path| !is_runner_file(file_of(path))).map(str::to_owned));
    settings.set("editor_plugins", "enabled", Value::string_array(plugins));
    settings.set("gdextest", "scan_timeout_ms", Value::Bare(project.config.fixture.scan_timeout_ms.to_string()));
    let layout = format!("res://{}/editor/editor_layout.cfg", data_folder(&settings));
    overlay.insert(layout, embedded::text("templates/editor_host/editor_layout.cfg").into());
    overlay.insert(SETTINGS.into(), settings.to_string());

    // The editor gives other scripts no static variables, and no instances as part of a scene.
    for (path, _) in embedded::FILES {
        if let Some(file) = path.strip_prefix("src/addon/")
            && file.ends_with(".gd")
            && !file.starts_with("editor/")
        {
            make_tool(overlay, &format!("res://{ADDON_FOLDER}{file}"), embedded::text(path));
        }
    }
    // Such as the counters of `--coverage`.
    let is_added = |path: &&String| file_of(path).starts_with(ADDON_FOLDER) && path.ends_with(".gd");
    for path in overlay.keys().filter(is_added).cloned().collect::<Vec<_>>() {
        let source = overlay[&path].clone();
        make_tool(overlay, &path, &source);
    }
    for path in suites.iter().flat_map(|suite| suite.files()) {
        if path.ends_with(".gd")
            && let Some(source) = staged_source(overlay, dir, path)
        {
            make_tool(overlay, path, &source);
        }
    }
    Ok(())
}

/// Every line keeps its number.
fn make_tool(overlay: &mut Overlay, path: &str, source: &str) {
    if !Header::parse(source).is_tool {
        overlay.insert(path.into(), format!("@tool {}", source.trim_start_matches('\u{feff}')));
    }
}
