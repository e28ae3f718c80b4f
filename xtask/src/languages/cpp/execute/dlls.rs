//! Puts the DLLs that a library imports beside it. Windows has no rpath, and the engine does not search `PATH`.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::godot::{Features, Manifest};
use crate::languages::cpp::context::Context;
use crate::languages::cpp::plan::Library;
use crate::languages::cpp::{manifests, symbols};

/// `linked` was made from the libraries `inputs`. Returns every path at which it looked, because a DLL that appears
/// or changes there calls for a new copy.
pub fn copy_beside<'f>(
    context: &Context,
    library: &Library,
    inputs: impl Iterator<Item = &'f Utf8PathBuf>,
    linked: &Utf8Path,
) -> Result<Vec<Utf8PathBuf>> {
    if !library.compiler.platform.is_windows() {
        return Ok(Vec::new());
    }
    let dirs = search_dirs(context, library, inputs);
    let mut candidates = Vec::new();
    let mut visited = HashSet::from([library.file_name.to_lowercase()]);
    let mut pending = symbols::dependencies(linked)?;
    while let Some(name) = pending.pop() {
        if Utf8Path::new(&name).file_name() != Some(&name) || !visited.insert(name.to_lowercase()) {
            continue;
        }
        // One that is in none of these is left to the system.
        for candidate in dirs.iter().map(|dir| dir.join(&name)) {
            candidates.push(candidate.clone());
            if candidate.is_file() {
                std::fs::copy(&candidate, linked.with_file_name(&name))
                    .with_context(|| format!("cannot copy {candidate}"))?;
                pending.extend(symbols::dependencies(&candidate)?);
                break;
            }
        }
    }
    Ok(candidates)
}

/// Beside an import library comes first: a copy that the project's build has installed may be an old one.
fn search_dirs<'f>(
    context: &Context,
    library: &Library,
    inputs: impl Iterator<Item = &'f Utf8PathBuf>,
) -> Vec<Utf8PathBuf> {
    let folder_of = |file: &Utf8PathBuf| file.parent().map(Utf8Path::to_owned);
    let mut dirs = Vec::new();
    for dir in inputs.filter_map(folder_of) {
        dirs.extend([dir.clone(), dir.with_file_name("bin")]);
    }
    dirs.push(library.shipped_dir.clone());
    let godot_dir = context.project.godot_dir.as_deref().unwrap_or(context.root());
    let features = Features::editor_binary("windows", std::env::consts::ARCH);
    for manifest in manifests::all(context.project).iter().filter_map(|(path, _)| Manifest::read(path).ok()) {
        dirs.extend(manifest.library(&features, godot_dir).and_then(|shipped| folder_of(&shipped.path)));
        dirs.extend(manifest.dependencies(&features, godot_dir).iter().filter_map(folder_of));
    }
    dirs
}
