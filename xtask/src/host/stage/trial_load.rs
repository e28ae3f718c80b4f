//! Finds out whether merely loading someone else's library kills the engine, as godot-rust does when it is too new.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use super::tree::SETTINGS_FILE;
use super::{blank_settings, extensions};
use crate::host::disk::write_atomically;
use crate::host::engine::Engine;
use crate::host::project::Project;
use crate::host::scratch::Scratch;
use crate::model::digest;
use crate::model::host::StagedExtension;

const TIMEOUT: Duration = Duration::from_secs(60);
/// The engine prints this once it has called every extension's entry function.
const HEADER: &str = "Godot Engine v";

/// `manifest` is the text that names the library. Only a harmless library is remembered.
pub fn kills_engine(project: &Project, engine: &Engine, extension: &StagedExtension, manifest: &str) -> Result<bool> {
    let library = extension.library.metadata()?;
    let key = format!("{} {manifest} {} {:?}", engine.path, library.len(), library.modified().ok());
    let mark = project.build_dir()?.join("harmless-extensions").join(digest::short(key));
    if mark.exists() {
        return Ok(false);
    }
    let scratch = Scratch::create()?;
    let dir = scratch.directory("trial")?;
    let mut settings = blank_settings();
    settings.set("application", "run/main_scene", "res://main.tscn");
    write_atomically(&dir.join(SETTINGS_FILE), settings.to_string())?;
    write_atomically(&dir.join("main.tscn"), "[gd_scene format=3]\n[node name=\"Main\" type=\"Node\"]\n")?;
    write_atomically(&dir.join("trial.gdextension"), manifest)?;
    write_atomically(&dir.join(".godot").join(extensions::FILE), "res://trial.gdextension\n")?;

    let log = dir.join("output");
    let arguments = ["--quit", "--path", dir.as_str()];
    let status = engine.run_headless(&arguments, &dir, &fs::File::create(&log)?, TIMEOUT)?;
    // A later death is a fault of an extension that does load, and the run reports it.
    let has_loaded = String::from_utf8_lossy(&fs::read(log)?).lines().any(|line| line.starts_with(HEADER));
    if has_loaded {
        write_atomically(&mark, "")?;
    }
    Ok(!has_loaded && status.is_some_and(|status| !status.success()))
}
