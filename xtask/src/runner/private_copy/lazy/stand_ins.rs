//! Links that stand in for the files and folders of a copy, until one has to be real.

use std::ffi::{CString, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use camino::{Utf8Path, Utf8PathBuf};

/// The folder around a copy. Any path inside a copy is recognised by this name, also in `src/snapshot/paths.c`.
const WRAPPER: &str = "gdextest-copy";
/// A file in that folder, once the copy differs from its source.
const CHANGED: &str = "changed";
/// Starts the target of a stand-in. It means the same as `/`, and tells our links from those of a test.
const MARK: &str = "/./././";
/// The kernel's own limit.
const MOST_LINKS: usize = 40;

/// What a system call is about to do with the last part of a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Enter it, list it or ask whether it is a link.
    Inspect,
    /// Ask where it leads, as `realpath` does for each part of a path.
    ReadLink,
    /// Make the entry, unless it exists.
    Create,
    Remove,
    /// Remove an entry of an open folder as a file. A listing shows a stand-in as a link, so `rm -r` does this even to
    /// one for a folder, and means all that it holds.
    RemoveListed,
    /// Give it another name.
    Move,
    /// Move something else to its name.
    Replace,
    /// Open it for writing and discard its contents.
    Overwrite,
    Change,
}

impl Use {
    pub fn changes_something(self) -> bool {
        !matches!(self, Use::Inspect | Use::ReadLink)
    }
}

/// Where a path leads.
pub struct Destination {
    /// Has no link in it, except perhaps at its end.
    pub path: PathBuf,
    /// The links that were followed on the way.
    pub links: Vec<PathBuf>,
}

/// Makes a copy of `source` in the empty `dir`, and returns its top folder.
pub fn create(source: &Utf8Path, inside: &Utf8Path, dir: &Utf8Path) -> anyhow::Result<Utf8PathBuf> {
    fs::create_dir(dir.join(WRAPPER))?;
    let top = dir.join(WRAPPER).join("project");
    fill_with_stand_ins(source.as_ref(), top.as_ref())?;
    // The engine takes the real path of its project folder for res://.
    prepare(std::process::id(), top.join(inside).as_ref(), Use::Inspect, true)?;
    Ok(top)
}

pub fn has_changed(top: &Utf8Path) -> bool {
    top.with_file_name(CHANGED).exists()
}

/// Follows the absolute `path` as the kernel would for the process `pid`, and makes real what stands in on the way.
pub fn prepare(pid: u32, path: &Path, last_use: Use, follows_last_link: bool) -> io::Result<Destination> {
    let backwards = |path: &Path| path.iter().rev().map(OsString::from).collect::<Vec<_>>();
    let (mut here, mut ahead, mut links) = (PathBuf::new(), backwards(path), Vec::new());
    while let Some(name) = ahead.pop() {
        if name == ".." {
            here.pop();
            continue;
        }
        here.push(name);
        if here == Path::new("/proc/self") || here == Path::new("/proc/thread-self") {
            here.set_file_name(pid.to_string());
        }
        let Ok(target) = here.read_link() else { continue };
        if target.as_os_str().as_bytes().starts_with(MARK.as_bytes()) {
            if ahead.is_empty() && last_use == Use::ReadLink {
                // The answer for what is no link. The true one would give away the path of the user's file.
                return Err(io::Error::from_raw_os_error(libc::EINVAL));
            }
            make_real(&here, &target, if ahead.is_empty() { last_use } else { Use::Inspect })?;
        } else if (follows_last_link || !ahead.is_empty()) && links.len() < MOST_LINKS {
            links.push(here.clone());
            here.pop();
            ahead.extend(backwards(&target));
        }
    }
    if last_use.changes_something() {
        note_change(&here)?;
    }
    Ok(Destination { path: here, links })
}

fn make_real(stand_in: &Path, source: &Path, purpose: Use) -> io::Result<()> {
    if purpose == Use::RemoveListed {
        return Ok(());
    }
    let Ok(original) = source.metadata() else {
        // Writing through a dangling link would create its target.
        return fs::remove_file(stand_in).and_then(|()| note_change(stand_in));
    };
    let draft = stand_in.with_file_name(".gdextest-draft");
    if original.is_dir() {
        fill_with_stand_ins(source, &draft)?;
        return replace_with_folder(stand_in, &draft);
    }
    if !original.is_file() || matches!(purpose, Use::Create | Use::Remove | Use::Replace) {
        return Ok(());
    }
    if purpose == Use::Overwrite {
        fs::File::create(&draft)?.set_permissions(original.permissions())?;
    } else {
        crate::runner::private_copy::copy_file(source, &draft)?;
    }
    fs::rename(draft, stand_in)?;
    // The source may change between engines, as it does for each mutant, and this file would not follow.
    note_change(stand_in)
}

fn fill_with_stand_ins(source: &Path, dir: &Path) -> io::Result<()> {
    let entries = source.read_dir()?;
    // Taken apart first, because a source that came from a stand-in has the mark already.
    let marked = Path::new(MARK).join(source.components().skip(1).collect::<PathBuf>());
    fs::create_dir(dir)?;
    entries.flatten().try_for_each(|entry| symlink(marked.join(entry.file_name()), dir.join(entry.file_name())))
}

/// In one step, because another thread of the engine may be reading below it.
fn replace_with_folder(link: &Path, folder: &Path) -> io::Result<()> {
    let (from, to) = (CString::new(folder.as_os_str().as_bytes())?, CString::new(link.as_os_str().as_bytes())?);
    // SAFETY: both paths are C strings that outlive the call.
    let outcome = unsafe {
        libc::syscall(
            libc::SYS_renameat2,
            libc::AT_FDCWD,
            from.as_ptr(),
            libc::AT_FDCWD,
            to.as_ptr(),
            libc::RENAME_EXCHANGE,
        )
    };
    if outcome == 0 {
        return fs::remove_file(folder);
    }
    // Network file systems cannot exchange.
    fs::remove_file(link).and_then(|()| fs::rename(folder, link))
}

fn note_change(path: &Path) -> io::Result<()> {
    match path.ancestors().find(|dir| dir.ends_with(WRAPPER)) {
        Some(dir) => fs::write(dir.join(CHANGED), ""),
        None => Ok(()),
    }
}
