//! The few file operations that every part of the tool must do in the same way.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use ignore::WalkBuilder;

use crate::model::digest;

/// `path` made absolute, with its links resolved. Unlike `canonicalize`, it adds no `\\?\` on Windows, with which a path
/// would no longer start with the project's root.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<Utf8PathBuf> {
    Utf8PathBuf::try_from(dunce::canonicalize(path)?).map_err(|error| error.into_io_error())
}

pub fn is_same_file(left: impl AsRef<Path>, right: impl AsRef<Path>) -> bool {
    real_path(left).is_ok_and(|left| real_path(right).is_ok_and(|right| left == right))
}

pub fn create_parent(path: &Utf8Path) -> Result<&Utf8Path> {
    let parent = path.parent().filter(|parent| *parent != "").unwrap_or(Utf8Path::new("."));
    fs::create_dir_all(parent).with_context(|| format!("cannot create {parent}"))?;
    Ok(parent)
}

pub fn write_atomically(path: &Utf8Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fill_atomically(path, |file| Ok(file.write_all(contents.as_ref())?))
}

/// Another run may be reading the file, so it changes in one step.
pub fn fill_atomically(path: &Utf8Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let replace = || -> Result<()> {
        // Opened by hand, because tempfile's own mode would hide the file from other users.
        let partial = tempfile::Builder::new().make_in(create_parent(path)?, |path| File::create_new(path))?;
        let mut file = BufWriter::new(partial);
        fill(&mut file)?;
        file.into_inner().map_err(|error| error.into_error())?.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {path}"))
}

pub fn digest_of_file(path: &Utf8Path) -> io::Result<digest::Digest> {
    digest::of_stream::<sha2::Sha256>(File::open(path)?)
}

/// Leaves a file that is already right untouched, since a compiler may be reading it.
pub fn write_if_changed(path: &Utf8Path, contents: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_bytes()) {
        return Ok(());
    }
    write_atomically(path, contents)
}

/// None if the file is missing or damaged.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Utf8Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Waits until no other run holds `path`.
pub fn lock(path: &Utf8Path) -> Result<File> {
    let file = open_lock_file(path)?;
    file.lock().with_context(|| format!("cannot lock {path}"))?;
    Ok(file)
}

/// The first numbered directory in `store` that nobody else holds, and the lock that reserves it.
pub fn reserve_directory(store: &Utf8Path) -> Result<(Utf8PathBuf, File)> {
    for number in 0.. {
        let dir = store.join(number.to_string());
        let lock = open_lock_file(&dir.with_extension("lock"))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => continue,
            outcome => outcome.with_context(|| format!("cannot lock {dir}"))?,
        }
        fs::create_dir_all(&dir).with_context(|| format!("cannot create {dir}"))?;
        return Ok((dir, lock));
    }
    unreachable!("there is always another number")
}

pub fn open_lock_file(path: &Utf8Path) -> Result<File> {
    create_parent(path)?;
    File::options().create(true).truncate(false).write(true).open(path).with_context(|| format!("cannot open {path}"))
}

/// A walk that follows links, and takes hidden and ignored files too.
pub fn walk_all(start: impl AsRef<Path>) -> WalkBuilder {
    let mut walk = WalkBuilder::new(start);
    walk.standard_filters(false).follow_links(true);
    walk
}

/// The files that `walk` finds. It passes over folders that cannot be read.
pub fn files_of(walk: &WalkBuilder) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter_map(|entry| entry.into_path().try_into().ok())
}

/// A file's time of change and its size.
pub type Stamp = (std::time::SystemTime, u64);

pub fn stamp_of(file: &Utf8Path) -> Option<Stamp> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Of each file and folder in `dir`, at any depth.
pub fn stamps_below(dir: &Utf8Path) -> std::collections::BTreeMap<Utf8PathBuf, Stamp> {
    let paths = walk_all(dir).build().flatten().filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
    paths.filter_map(|path| Some((path.clone(), stamp_of(&path)?))).collect()
}
