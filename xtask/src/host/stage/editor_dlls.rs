//! Gives an editor on Windows DLLs of its own.
//!
//! The editor loads `X.dll` by copying it to `~X.dll` in the same folder, which fails while another editor has that
//! copy open (godot#97735).

use anyhow::{Context, Result};
use camino::Utf8Path;

use super::view::hard_link_or_copy;
use crate::host::godot::{Features, Manifest, find_manifests};

/// Points the manifests of a private copy of a project at libraries below the directory `room`.
pub fn separate_dlls(project_dir: &Utf8Path, features: &Features, room: &Utf8Path) -> Result<()> {
    for (index, path) in find_manifests(project_dir).into_iter().enumerate() {
        // The engine says what is wrong with one that does not load.
        let Ok(manifest) = Manifest::read(&path) else { continue };
        let Ok(entry_symbol) = manifest.entry_symbol() else { continue };
        let Some(library) = manifest.library(features, project_dir).filter(|it| it.path.is_file()) else { continue };
        let dir = room.join(format!("dlls{index}"));
        link_with_neighbours(&library.path, &dir).with_context(|| format!("cannot copy {} to {dir}", library.path))?;
        let own = dir.join(library.path.file_name().context("a library has a name")?);
        // The manifest may be a link to one that other engines read.
        std::fs::remove_file(&path)?;
        std::fs::write(&path, manifest.with_library(own.as_str(), entry_symbol).to_string())?;
    }
    Ok(())
}

/// The engine looks for the DLLs that a library imports, and for its debug information, beside it.
fn link_with_neighbours(library: &Utf8Path, dir: &Utf8Path) -> std::io::Result<()> {
    std::fs::create_dir_all(dir)?;
    for entry in library.with_file_name("").read_dir_utf8()?.flatten() {
        let (path, name) = (entry.path(), entry.file_name());
        let is_dll = name.to_lowercase().ends_with(".dll") && !name.starts_with('~');
        if is_dll || path == library || path == library.with_extension("pdb") {
            hard_link_or_copy(path.as_ref(), dir.join(name).as_ref())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editor_gets_the_library_and_its_neighbours_but_no_other_editors_copy() {
        let temporary = tempfile::tempdir().unwrap();
        let top = Utf8Path::from_path(temporary.path()).unwrap();
        let (project, room, built) = (top.join("project"), top.join("room"), top.join("built"));
        [&project, &built].into_iter().try_for_each(std::fs::create_dir).unwrap();
        for name in ["x.dll", "x.pdb", "helper.DLL", "~x.dll", "x.lib"] {
            std::fs::write(built.join(name), name).unwrap();
        }
        let (shared, private) = (top.join("x.gdextension"), project.join("x.gdextension"));
        let text = Manifest::blank(&shared).with_library(built.join("x.dll").as_str(), "init").to_string();
        std::fs::write(&shared, &text).and_then(|()| std::fs::hard_link(&shared, &private)).unwrap();

        let features = Features::editor_binary("windows", "x86_64");
        separate_dlls(&project, &features, &room).unwrap();
        let library = Manifest::read(&private).unwrap().library(&features, &project).unwrap().path;
        assert_eq!(library, room.join("dlls0/x.dll"));
        let names = crate::host::godot::walk(&room.join("dlls0"), crate::host::godot::Scope::Everything);
        assert_eq!(names, ["helper.DLL", "x.dll", "x.pdb"]);
        assert_eq!(std::fs::read_to_string(shared).unwrap(), text);
    }
}
