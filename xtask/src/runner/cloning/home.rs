//! Gives each clone its own `user://`, editor directories and `res://`, at the very paths that the original had.
//!
//! Autoloads and the engine remember absolute paths, so changing the environment would not isolate them. While the
//! engine is paused, those paths are links to a file descriptor, and each clone opens its own home as that descriptor.

use std::fs;
use std::io::Result;
use std::os::fd::RawFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use camino::{Utf8Path, Utf8PathBuf};

use super::wire::Request;
use crate::host::disk::real_path;

/// Far above the descriptors in use, and below the usual limit of 1024.
pub const DESCRIPTOR: RawFd = 1000;
/// A link in each clone's home, to its copy of the project.
const FILES_LINK: &str = "files";

/// The folders of one engine of which each of its clones gets a copy.
pub struct PrivateFolders {
    home: PathBuf,
    files: PathBuf,
}

impl PrivateFolders {
    /// Call before they are diverted.
    pub fn new(home: &Utf8Path, files: &Utf8Path) -> PrivateFolders {
        let real = |dir: &Utf8Path| real_path(dir).unwrap_or_else(|_| dir.into()).into();
        PrivateFolders { home: real(home), files: real(files) }
    }

    /// Where any clone finds its copy of the file at the real path `path`, if it gets one.
    pub fn path_in_clone(&self, path: &Path) -> Option<PathBuf> {
        let own_home = PathBuf::from(format!("/proc/self/fd/{DESCRIPTOR}"));
        match path.strip_prefix(&self.home) {
            Ok(inside) => Some(own_home.join(inside)),
            Err(_) => Some(own_home.join(FILES_LINK).join(path.strip_prefix(&self.files).ok()?)),
        }
    }
}

/// Dropping this gives the original its folders back.
pub struct DivertedHome {
    home: Diverted,
    files: Diverted,
}

impl DivertedHome {
    pub fn new(home: &Utf8Path, files: &Utf8Path) -> Result<DivertedHome> {
        let own_home = format!("/proc/self/fd/{DESCRIPTOR}");
        let own_files = format!("{own_home}/{FILES_LINK}");
        Ok(DivertedHome { home: Diverted::new(home, &own_home)?, files: Diverted::new(files, &own_files)? })
    }

    pub fn booted_files(&self) -> &Utf8Path {
        &self.files.as_booted
    }

    pub fn copy_for_clone(&self, home: &Utf8Path, files: &Utf8Path, request: &mut Request) -> Result<()> {
        // The descriptor stays open across exec, so that the programs a test starts see the same files.
        request.open(DESCRIPTOR, libc::O_RDONLY | libc::O_DIRECTORY, 0, home.as_ref());
        copy_tree(self.home.as_booted.as_ref(), home.as_ref())?;
        // An engine that is itself a clone has one already.
        let _ = fs::remove_file(home.join(FILES_LINK));
        symlink(files, home.join(FILES_LINK))
    }
}

/// A folder that is set aside, with a link in its place.
struct Diverted {
    link: Utf8PathBuf,
    as_booted: Utf8PathBuf,
}

impl Diverted {
    fn new(dir: &Utf8Path, target: &str) -> Result<Diverted> {
        let as_booted = Utf8PathBuf::from(format!("{dir}.booted"));
        fs::rename(dir, &as_booted)?;
        let diverted = Diverted { link: dir.to_owned(), as_booted };
        symlink(target, dir)?;
        Ok(diverted)
    }
}

impl Drop for Diverted {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.link);
        let _ = fs::rename(&self.as_booted, &self.link);
    }
}

fn copy_tree(source: &Path, target: &Path) -> Result<()> {
    fs::create_dir_all(target)?;
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let (kind, from, to) = (entry.file_type()?, entry.path(), target.join(entry.file_name()));
        if kind.is_dir() {
            copy_tree(&from, &to)?;
        } else if kind.is_symlink() {
            symlink(fs::read_link(from)?, to)?;
        } else if kind.is_file() {
            fs::copy(from, &to)?;
            fs::File::open(to)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}
