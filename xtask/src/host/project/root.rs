//! Finds the project's root from any directory inside it.

use camino::{Utf8Path, Utf8PathBuf};
use toml::{Table, Value};

use super::godot_dir::{self, is_godot_project, subdirectories};
use crate::host::config;
use crate::host::godot::{Manifest, find_manifests};

pub fn is_marked_root(dir: &Utf8Path) -> bool {
    [config::FILE_NAME, "SConstruct"].iter().any(|name| dir.join(name).is_file())
}

/// The nearest marked root. Without one, the nearest directory that holds both a Godot project and its native code.
pub fn find(start: &Utf8Path) -> Utf8PathBuf {
    let repository = start.ancestors().find(|dir| dir.join(".git").is_dir());
    let ancestors = || start.ancestors().take_while(|dir| repository.is_none_or(|top| dir.starts_with(top)));
    if let Some(root) = ancestors().find(|dir| is_marked_root(dir)) {
        return root.into();
    }
    let Some(inner) = ancestors().find(|dir| is_godot_project(dir) || builds_extension(dir)) else {
        return start.into();
    };
    let mut outer = ancestors().skip_while(|dir| *dir != inner).skip(1).peekable();
    let parent = outer.peek().copied();
    let siblings = || parent.into_iter().flat_map(subdirectories);
    let root = match (is_godot_project(inner), builds_extension(inner)) {
        (true, true) => None,
        (true, false) if siblings().any(|sibling| loads_crate(inner, &sibling)) => parent,
        (true, false) => outer.find(|dir| builds_extension(dir) || is_workspace_of_project(dir, inner)),
        _ if !godot_dir::below(inner).is_empty() => None,
        _ if siblings().any(|sibling| loads_crate(&sibling, inner)) => parent,
        _ => outer.find(|dir| is_godot_project(dir) || members(dir).iter().any(|member| member == inner)),
    };
    root.unwrap_or(inner).into()
}

fn builds_extension(dir: &Utf8Path) -> bool {
    let cmake = std::fs::read(dir.join("CMakeLists.txt")).unwrap_or_default();
    String::from_utf8_lossy(&cmake).to_lowercase().contains("godot") || extension_crate(dir).is_some()
}

fn cargo_manifest(dir: &Utf8Path) -> Option<Value> {
    Some(std::fs::read_to_string(dir.join("Cargo.toml")).ok()?.parse::<Table>().ok()?.into())
}

/// The library name of the crate in `dir`, if it depends on godot-rust.
fn extension_crate(dir: &Utf8Path) -> Option<String> {
    let manifest = cargo_manifest(dir)?;
    manifest.get("dependencies")?.get("godot")?;
    let name = ["lib", "package"].iter().find_map(|table| manifest.get(table)?.get("name")?.as_str())?;
    Some(name.replace('-', "_"))
}

/// The members of the Cargo workspace in `dir`.
fn members(dir: &Utf8Path) -> Vec<Utf8PathBuf> {
    let patterns = cargo_manifest(dir).and_then(|manifest| manifest.get("workspace")?.get("members").cloned());
    let patterns: Vec<String> = patterns.and_then(|patterns| patterns.try_into().ok()).unwrap_or_default();
    let expand = |pattern| glob::glob(&format!("{}/{pattern}", glob::Pattern::escape(dir.as_str()))).ok();
    patterns.iter().filter_map(expand).flatten().filter_map(|member| member.ok()?.try_into().ok()).collect()
}

fn is_workspace_of_project(dir: &Utf8Path, godot_dir: &Utf8Path) -> bool {
    members(dir).iter().any(|member| loads_crate(godot_dir, member))
}

/// Whether a manifest of the Godot project names the library of the crate in `crate_dir`, or of a workspace member.
fn loads_crate(godot_dir: &Utf8Path, crate_dir: &Utf8Path) -> bool {
    if !is_godot_project(godot_dir) {
        return false;
    }
    let crates = members(crate_dir).into_iter().chain([crate_dir.into()]);
    let names: Vec<_> = crates.filter_map(|dir| extension_crate(&dir)).collect();
    // The usual layout of godot-rust says enough, even before there is a manifest.
    if !names.is_empty() && godot_dir.ends_with("godot") && crate_dir.ends_with("rust") {
        return true;
    }
    // Unrelated checkouts may well lie side by side, and have crates of the same name.
    let is_built_here = |library: &Utf8Path| {
        let target_parent = library.ancestors().find(|dir| dir.ends_with("target")).and_then(Utf8Path::parent);
        let stem = library.file_stem().unwrap_or_default();
        target_parent.is_some_and(|dir| crate_dir.starts_with(dir))
            && names.iter().any(|name| stem == name || stem.strip_prefix("lib") == Some(name))
    };
    !names.is_empty()
        && find_manifests(godot_dir)
            .iter()
            .filter_map(|path| Manifest::read(path).ok())
            .any(|manifest| manifest.libraries(godot_dir).iter().any(|library| is_built_here(&library.path)))
}
