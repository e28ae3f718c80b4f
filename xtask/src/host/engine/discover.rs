//! Looks for an engine in the usual places.

use std::cmp::Reverse;

use camino::{Utf8Path, Utf8PathBuf};
use glob::{MatchOptions, Pattern};

use super::{Engine, Search, Wanted, install, probe};
use crate::model::status;

const COMMANDS: [&str; 3] = ["godot", "godot4", "godot-mono"];
const DOWNLOAD_NAME: &str = "Godot_v*";
const DOWNLOAD_FOLDERS: [&str; 6] = ["", "godot", "Godot", "Downloads", "Documents/godot", "Documents/Godot"];

/// System, base directory (absolute, `~` or a variable's name), folder below it, and file name.
const SYSTEM_PLACES: [(&str, &str, &str, &str); 11] = [
    ("linux", "/usr", "bin", "godot"),
    ("linux", "/usr", "bin", "godot4"),
    ("linux", "/usr/local", "bin", "godot"),
    ("linux", "/usr/local", "bin", "godot4"),
    ("linux", "~", "Applications", "*godot*.AppImage"),
    ("macos", "/", "Applications", "Godot*.app"),
    ("macos", "~", "Applications", "Godot*.app"),
    ("macos", "~", "Downloads", "Godot*.app"),
    ("windows", "ProgramFiles", "Godot", "*godot*.exe"),
    ("windows", "ProgramFiles(x86)", "Godot", "*godot*.exe"),
    ("windows", "LOCALAPPDATA", "Programs/Godot", "*godot*.exe"),
];

pub fn home() -> Option<Utf8PathBuf> {
    dirs::home_dir()?.try_into().ok()
}

pub fn on_path(name: &str) -> Option<Utf8PathBuf> {
    camino::absolute_utf8(which::which(name).ok()?).ok()
}

pub fn search(root: &Utf8Path, wanted: &Wanted) -> Search {
    let mut notes = Vec::new();
    let mut usable = |path: Utf8PathBuf| match probe::identify(&path) {
        Ok(engine) if wanted.accepts(engine.version) => Some(engine),
        outcome => {
            let reason =
                outcome.map_or_else(|error| format!("{error:#}"), |engine| format!("Godot {}", engine.version));
            notes.push(format!("\n  passed over {path}: {reason}"));
            None
        }
    };
    let mut engines: Vec<Engine> = COMMANDS.into_iter().filter_map(on_path).filter_map(&mut usable).collect();
    let base_dir = |base: &str| match base {
        "~" => home(),
        _ if base.starts_with('/') => Some(base.into()),
        variable => std::env::var(variable).ok().map(Utf8PathBuf::from),
    };
    let places = places(std::env::consts::OS, root, base_dir);
    // The lower, the better. Only a C# project wants the .NET build of Godot, which needs the .NET SDK.
    let misfit = |engine: &Engine| {
        (wanted.dotnet && !engine.has_dotnet(), wanted.distance(engine.version), !wanted.dotnet && engine.has_dotnet())
    };
    if !engines.iter().any(|engine| misfit(engine) == Default::default()) {
        let files = places.iter().flat_map(|(dir, name)| programs_in(dir, name)).chain(install::installed());
        let mut others: Vec<_> = files.filter_map(&mut usable).collect();
        others.sort_by_key(|engine| (engine.version.series() != wanted.minimum.series(), Reverse(engine.version)));
        engines.extend(others);
    }
    let Some(engine) = engines.into_iter().min_by_key(misfit) else {
        let places: String = places.iter().map(|(dir, name)| format!("\n  {}", dir.join(name))).collect();
        let (commands, notes) = (COMMANDS.join(", "), notes.concat());
        return Search::Missing(format!("no Godot {wanted} was found. Searched:\n  {commands} on PATH{places}{notes}"));
    };
    if wanted.dotnet && !engine.has_dotnet() {
        status::warning(format_args!(
            "the project has C# code, which {} cannot run; `gdextest install-godot` installs the .NET build",
            engine.path
        ));
    }
    if let Some(project) =
        wanted.project.filter(|project| wanted.pinned.is_none() && *project != engine.version.series())
    {
        let Engine { path, version, .. } = &engine;
        status::warning_once(format_args!(
            "project.godot is for Godot {project}, but the nearest engine is {version} ({path})"
        ));
    }
    Search::Found(engine)
}

/// Directories, each with the pattern of the file names to look for.
fn places(
    os: &str,
    root: &Utf8Path,
    base_dir: impl Fn(&str) -> Option<Utf8PathBuf>,
) -> Vec<(Utf8PathBuf, &'static str)> {
    let in_home = DOWNLOAD_FOLDERS.iter().filter_map(|folder| Some(base_dir("~")?.join(folder)));
    let downloads = root.ancestors().map(Utf8PathBuf::from).chain(in_home).map(|dir| (dir, DOWNLOAD_NAME));
    let system = SYSTEM_PLACES.iter().filter(|(system, ..)| *system == os);
    downloads.chain(system.filter_map(|(_, base, folder, name)| Some((base_dir(base)?.join(folder), *name)))).collect()
}

fn programs_in(dir: &Utf8Path, name: &str) -> Vec<Utf8PathBuf> {
    let pattern = format!("{}/{name}", Pattern::escape(dir.as_str()));
    let matches = glob::glob_with(&pattern, MatchOptions { case_sensitive: false, ..MatchOptions::new() });
    let paths = matches.into_iter().flatten().filter_map(|path| Utf8PathBuf::try_from(path.ok()?).ok());
    let mut programs = Vec::new();
    for path in paths.filter(|path| is_trusted(path)) {
        if path.extension() == Some("app") || which::which(&path).is_ok() {
            programs.push(path);
        } else if path.is_dir() && !path.is_symlink() {
            // The .NET archives hold a folder, and Windows unpacks any archive into one.
            programs.extend(programs_in(&path, name));
        }
    }
    programs
}

/// The search climbs through directories such as `/tmp`, where anybody can leave a program.
#[cfg(unix)]
fn is_trusted(path: &Utf8Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let is_public = path.with_file_name("").metadata().is_ok_and(|dir| dir.mode() & 0o002 != 0);
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    !is_public || path.symlink_metadata().is_ok_and(|file| file.uid() == user)
}

#[cfg(not(unix))]
fn is_trusted(_: &Utf8Path) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_has_its_places() {
        let searched = |os| -> Vec<Utf8PathBuf> {
            let places = places(os, "/repo/game".into(), |base| Some(base.into()));
            places.iter().map(|(dir, name)| dir.join(name)).collect()
        };
        assert!(searched("windows").contains(&"LOCALAPPDATA/Programs/Godot/*godot*.exe".into()));
        assert!(searched("macos").contains(&"/Applications/Godot*.app".into()));
        assert!(!searched("linux").contains(&"/Applications/Godot*.app".into()));
        assert!(searched("linux").contains(&"/repo/Godot_v*".into()));
    }
}
