//! Which of the project's files go into an archive.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::file_kinds::{NATIVE_SOURCES, has_suffix};
use crate::fixture;
use crate::godot::{Features, Manifest, find_manifests};
use crate::project::{Project, owned, user_cache_dir};

const OBJECT_CODE: [&str; 4] = ["o", "os", "a", "lib"];
/// Files that mark the directories of Cargo, CMake, godot-cpp, gdextest and Python.
const TOOL_MARKERS: [&str; 5] =
    ["CACHEDIR.TAG", "CMakeCache.txt", "binding_generator.py", "include/gdextest", "pyvenv.cfg"];

/// Absolute paths of files inside the root.
pub fn project_files(project: &Project, godot_dirs: &BTreeSet<Utf8PathBuf>) -> Result<BTreeSet<Utf8PathBuf>> {
    let features = Features::host();
    let mut inputs = [project.config_files.clone(), fixture::inputs(project, &features)?].concat();
    for dir in godot_dirs {
        ensure!(dir.starts_with(&project.root), "{dir} lies outside {}, so it cannot be packed", project.root);
        inputs.push(dir.clone());
        for manifest in find_manifests(dir) {
            let manifest = Manifest::read(&manifest)?;
            inputs.extend(manifest.library(&features, dir).map(|library| library.path));
            inputs.extend(manifest.dependencies(&features, dir));
        }
    }
    let mut files = BTreeSet::new();
    for input in inputs.iter().filter(|input| input.starts_with(&project.root) && input.exists()) {
        files.extend(files_below(input)?);
    }
    Ok(files)
}

/// `path` itself if it is a file. Hidden files stay out: Godot does not see them, and they may hold secrets.
pub fn files_below(path: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let is_wanted = |entry: &ignore::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_native = has_suffix((*name).as_ref(), &NATIVE_SOURCES) || has_suffix((*name).as_ref(), &OBJECT_CODE);
        name == ".gdignore"
            || !name.starts_with('.') && if entry.path().is_dir() { !is_a_tools(entry.path()) } else { !is_native }
    };
    let mut files = Vec::new();
    for entry in
        ignore::WalkBuilder::new(path).standard_filters(false).follow_links(true).filter_entry(is_wanted).build()
    {
        match entry {
            Ok(entry) if entry.path().is_file() => files.push(entry.into_path().try_into()?),
            // A loop or a dead link holds nothing to pack, but a folder that cannot be read may hold suites.
            Err(error) if error.io_error().is_some_and(|io| io.kind() == std::io::ErrorKind::PermissionDenied) => {
                return Err(error.into());
            }
            _ => {}
        }
    }
    Ok(files)
}

fn is_a_tools(dir: &Path) -> bool {
    TOOL_MARKERS.iter().any(|marker| dir.join(marker).exists()) || Utf8Path::from_path(dir).is_some_and(owned::is_ours)
}

/// The shared libraries that `library` needs and that another machine will not have.
pub fn linked_libraries(project: &Project, library: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    if !cfg!(target_os = "linux") {
        let siblings = library.with_file_name("").read_dir_utf8()?.flatten().map(|entry| entry.into_path());
        return Ok(siblings.filter(|path| path != library && path.extension() == library.extension()).collect());
    }
    let listing = Command::new("ldd").arg(library).output().context("cannot run ldd")?.stdout;
    let (listing, cache) = (String::from_utf8_lossy(&listing), user_cache_dir()?);
    let paths = listing.lines().filter_map(|line| Some(line.split_once(" => ")?.1.rsplit_once(" (")?.0));
    Ok(paths
        .map(Utf8PathBuf::from)
        .filter(|path| path.starts_with(&project.root) || path.starts_with(&cache))
        .collect())
}
