//! Real copies, for systems on which the tool cannot see a write coming. One is kept for each engine that runs at
//! once, and only what differs is copied again. File systems that can share blocks between files do so.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use crate::host::disk::reserve_directory;

const TOP: &str = "project";

/// The first mirror in `store` that no engine uses, and the lock that reserves it.
pub fn reserve(store: &Utf8Path) -> Result<(Utf8PathBuf, File)> {
    let (dir, lock) = reserve_directory(store)?;
    // What a test wrote beside the project, or what a killed run left.
    remove_others(dir.as_ref(), |name| name == TOP)?;
    Ok((dir.join(TOP), lock))
}

/// Makes `top` equal to `source`, with files and folders in place of links. `inside` leads to the Godot project.
pub fn update(source: &Utf8Path, inside: &Utf8Path, top: &Utf8Path) -> Result<()> {
    update_entry(source.as_ref(), top.as_ref(), source.join(inside).as_ref(), &[])
}

/// `above` holds the real paths of the folders on the way here, to notice a link that leads back.
fn update_entry(source: &Path, target: &Path, project: &Path, above: &[PathBuf]) -> Result<()> {
    let context = || format!("cannot copy {} to {}", source.display(), target.display());
    let present = target.symlink_metadata().ok();
    let wanted = source.metadata().ok().filter(|wanted| wanted.is_file() || is_wanted_folder(source, project, above));
    let is_current = present.as_ref().zip(wanted.as_ref()).is_some_and(|(present, wanted)| is_alike(present, wanted));
    if present.is_some() && !is_current {
        remove(target).with_context(context)?;
    }
    let Some(wanted) = wanted else { return Ok(()) };
    if wanted.is_file() {
        return match if is_current { Ok(()) } else { super::copy_file(source, target) } {
            // An engine could not have read it either.
            Err(_) if File::open(source).is_err() => Ok(()),
            outcome => outcome.with_context(context),
        };
    }
    fs::create_dir_all(target).with_context(context)?;
    let names: HashSet<_> = source.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
    remove_others(target, |name| names.contains(name)).with_context(context)?;
    let above = [above, &[source.canonicalize()?]].concat();
    names.par_iter().try_for_each(|name| update_entry(&source.join(name), &target.join(name), project, &above))
}

/// Version control, caches, and submodules outside the Godot project are large, and no test reads them.
fn is_wanted_folder(folder: &Path, project: &Path, above: &[PathBuf]) -> bool {
    let is_foreign = !folder.starts_with(project) && !project.starts_with(folder) && folder.join(".git").exists();
    folder.is_dir()
        && !is_foreign
        && !folder.ends_with(".git")
        && !folder.join("CACHEDIR.TAG").exists()
        && folder.canonicalize().is_ok_and(|real| !above.contains(&real))
}

fn is_alike(present: &Metadata, wanted: &Metadata) -> bool {
    let stamp = |file: &Metadata| (file.is_file(), file.len(), file.modified().ok(), file.permissions());
    if wanted.is_dir() { present.is_dir() } else { stamp(present) == stamp(wanted) }
}

fn remove_others(dir: &Path, is_wanted: impl Fn(&OsStr) -> bool) -> io::Result<()> {
    dir.read_dir()?.flatten().filter(|entry| !is_wanted(&entry.file_name())).try_for_each(|entry| remove(&entry.path()))
}

fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}
