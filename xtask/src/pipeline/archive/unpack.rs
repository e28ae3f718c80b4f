//! Turns an archive back into a project and its builds.

use std::fs::File;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use flate2::read::GzDecoder;

use super::{INDEX, Index, LINKED, PROJECT, Packed, this_tool, visit_strings};
use crate::host::config;
use crate::host::disk::real_path;
use crate::host::project::{Project, owned};
use crate::model::digest;
use crate::model::options::ProjectOptions;

/// Unpacks below the build directory of the place that `options` name, where later runs find it again.
pub fn unpack(options: &ProjectOptions, archive: &Utf8Path) -> Result<(Project, Packed)> {
    let parent = Project::find_root(options)?.build_dir()?.join("archives");
    let dir = extract_once(archive, &parent).with_context(|| format!("cannot unpack {archive}"))?;
    let mut index: Index = serde_json::from_slice(&std::fs::read(dir.join(INDEX))?)?;
    for path in index.libraries.values().map(Utf8Path::new).chain(index.godot_dir.as_deref()) {
        ensure!(is_inside(path.as_ref()), "{archive} is damaged: {path} leads out of it");
    }
    let root = dir.join(PROJECT);
    visit_strings("", &mut index.builds, &mut |_, path| {
        if let Some(entry) = index.libraries.get(path) {
            *path = dir.join(entry).into();
        } else if let Ok(inside) = Utf8Path::new(path).strip_prefix(&index.root) {
            *path = root.join(inside).components().collect::<Utf8PathBuf>().into();
        }
    });
    add_library_path(&dir.join(LINKED))?;
    let project_path = index.godot_dir.map(|dir| root.join(dir));
    let project = Project::find(&ProjectOptions { project_root: Some(root), project_path, ..options.clone() })?;
    Ok((project, serde_json::from_value(index.builds)?))
}

/// `project` is one that [`unpack`] returned.
pub fn source_digest(project: &Project) -> Result<String> {
    let index: Index = serde_json::from_slice(&std::fs::read(project.root.with_file_name(INDEX))?)?;
    Ok(index.sources)
}

pub fn is_archive(path: &Utf8Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut tar = tar::Archive::new(GzDecoder::new(file));
    let first = tar.entries().ok().and_then(|mut entries| entries.next()?.ok());
    first.is_some_and(|entry| *entry.path_bytes() == *INDEX.as_bytes())
}

fn extract_once(archive: &Utf8Path, parent: &Utf8Path) -> Result<Utf8PathBuf> {
    let file = File::open(archive)?;
    let metadata = file.metadata()?;
    let identity =
        format!("{} {} {:?} {:?}", this_tool(), metadata.len(), metadata.modified()?, metadata.created().ok());
    let dir = parent.join(digest::short(identity + real_path(archive)?.as_str()));
    owned::fill_once(&dir, |partial| extract(file, partial))?;
    Ok(dir)
}

fn extract(file: File, dir: &Utf8Path) -> Result<()> {
    let mut tar = tar::Archive::new(GzDecoder::new(file));
    for entry in tar.entries()? {
        let mut entry = entry?;
        let name = entry.path()?.into_owned();
        ensure!(
            is_inside(&name) && entry.header().entry_type().is_file(),
            "{} is not a plain file inside it",
            name.display()
        );
        entry.unpack_in(dir)?;
    }
    // The checksum comes last.
    std::io::copy(&mut tar.into_inner(), &mut std::io::sink())?;

    let index = std::fs::read(dir.join(INDEX)).ok().context("`gdextest archive` did not write it")?;
    let index: serde_json::Value = serde_json::from_slice(&index)?;
    let made_by = index["made_by"].as_str().unwrap_or_default();
    ensure!(made_by == this_tool(), "it was made by {made_by}, but this is {}; make it again", this_tool());
    // Without a config, the search for the root would go on into the project around this one.
    std::fs::create_dir_all(dir.join(PROJECT))?;
    File::options().create(true).append(true).open(dir.join(PROJECT).join(config::FILE_NAME))?;
    Ok(())
}

fn is_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// The libraries' own search paths lead to the machine that built them.
fn add_library_path(dir: &Utf8Path) -> Result<()> {
    let variable = if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
    if dir.is_dir() {
        let earlier = std::env::var_os(variable).unwrap_or_default();
        let earlier = std::env::split_paths(&earlier).filter(|path| !path.as_os_str().is_empty());
        let paths = std::env::join_paths(std::iter::once(dir.into()).chain(earlier))?;
        // SAFETY: the run has not started, so no other thread is at work. Every engine of the run inherits this.
        unsafe { std::env::set_var(variable, paths) };
    }
    Ok(())
}
