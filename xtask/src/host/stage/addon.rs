//! Puts the embedded addon in a staged project, in place of any that the user has installed.

use anyhow::{Result, bail};
use camino::Utf8Path;

use super::view::{Content, View};
use crate::host::godot::{ConfigFile, GlobalClass, quote};
use crate::model::embedded;
use crate::model::paths::{ADDON_FOLDER, GDTEST_ADDON_FOLDER};

const EMBEDDED_FOLDER: &str = "src/addon/";

/// Whether a file of the project belongs to an installed test runner, which runs do not use.
pub fn is_runner_file(file: &str) -> bool {
    [ADDON_FOLDER, GDTEST_ADDON_FOLDER, "addons/gdtest_editor/"].iter().any(|folder| file.starts_with(folder))
}

/// Adds the addon's files to `view` and its classes to the project's.
pub fn add(view: &mut View, project_dir: &Utf8Path, classes: &mut Vec<GlobalClass>) -> Result<()> {
    check_installed_version(project_dir)?;
    let unpacked = crate::host::project::unpacked_framework()?.join(EMBEDDED_FOLDER);
    view.set(ADDON_FOLDER, Content::Hidden);
    // One link for a whole folder, because making and removing a link for each file takes longer than a suite does.
    for entry in files().filter_map(|(file, _)| file.split('/').next()) {
        view.set(format!("{ADDON_FOLDER}{entry}"), Content::Link(unpacked.join(entry)));
    }
    let scripts = files().filter(|(file, _)| file.ends_with(".gd"));
    for ours in scripts.filter_map(|(file, source)| GlobalClass::declared_by(&format!("{ADDON_FOLDER}{file}"), source))
    {
        for rival in classes.extract_if(.., |class| class.name == ours.name) {
            if !rival.file.starts_with(GDTEST_ADDON_FOLDER) {
                bail!("res://{} declares the class {}, which gdextest needs: rename it", rival.file, rival.name);
            }
            // A suite may still extend or preload it by path.
            view.set(&rival.file, Content::text(format!("extends {}\n", quote(&format!("res://{}", ours.file)))));
        }
        classes.push(ours);
    }
    Ok(())
}

/// The uid and path of each script that has one.
pub fn uids() -> impl Iterator<Item = (String, String)> {
    files().filter_map(|(file, uid)| {
        Some((uid.trim().to_owned(), format!("{ADDON_FOLDER}{}", file.strip_suffix(".uid")?)))
    })
}

/// The path below the addon's folder and the text of each file that a run needs.
fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    (embedded::FILES.iter())
        .filter_map(|(path, bytes)| Some((path.strip_prefix(EMBEDDED_FOLDER)?, str::from_utf8(bytes).ok()?)))
        .filter(|(file, _)| !file.starts_with("editor/"))
}

/// The editor checks suites against the installed addon, so its API has to be the one that runs them.
fn check_installed_version(project_dir: &Utf8Path) -> Result<()> {
    let ours = env!("CARGO_PKG_VERSION");
    for name in ["plugin.cfg", "editor/plugin.cfg"] {
        let Ok(plugin) = ConfigFile::read(&project_dir.join(ADDON_FOLDER).join(name)) else { continue };
        let installed = plugin.string("plugin", "version").unwrap_or(ours);
        if !installed.split('.').take(2).eq(ours.split('.').take(2)) {
            bail!(
                "res://{ADDON_FOLDER} is version {installed}, but this is gdextest {ours}: update it with `gdextest init`"
            );
        }
    }
    Ok(())
}
