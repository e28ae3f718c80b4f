//! Hands the files that a paused engine has open over to its clones.
//!
//! Each clone opens them again, and so has a position of its own. For a file in `user://` or `res://` it opens its own
//! copy, and then takes the same locks and maps the same parts. `src/snapshot/held_files.c` does that in the clone.

use std::fs::Metadata;
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::memory::{self, Mapping};
use super::{field, holds};
use crate::runner::cloning::Refusal;
use crate::runner::cloning::home::{DESCRIPTOR, PrivateFolders};
use crate::runner::cloning::wire::Request;

/// For a file that is open only while it is being mapped.
const SPARE_DESCRIPTOR: RawFd = DESCRIPTOR + 1;
/// For kcmp(2).
const KCMP_FILE: i32 = 0;

pub struct HeldFiles<'a> {
    pid: u32,
    folders: &'a PrivateFolders,
    openings: Request,
    /// Taken last, because closing any descriptor of a file drops the POSIX locks on it.
    locks: Request,
    /// Those that are open for writing, each with its device and inode.
    written: Vec<(RawFd, [u64; 2])>,
}

impl<'a> HeldFiles<'a> {
    pub fn new(pid: u32, folders: &'a PrivateFolders) -> HeldFiles<'a> {
        HeldFiles { pid, folders, openings: Request::default(), locks: Request::default(), written: Vec::new() }
    }

    /// `info` is the text of its file in `/proc/<pid>/fdinfo`.
    pub fn add(&mut self, descriptor: RawFd, path: &Path, metadata: &Metadata, info: &str) -> Result<(), Refusal> {
        let refuse = |how: &str| Err(holds(format_args!("{} {how}", path.display())));
        let flags = field(info, "flags:").and_then(|octal| i32::from_str_radix(octal, 8).ok()).unwrap_or(libc::O_RDWR);
        let offset = field(info, "pos:").and_then(|offset| offset.parse().ok()).unwrap_or_default();
        let can_seek = metadata.is_file() || (metadata.is_dir() && offset == 0);
        if !path.is_absolute() || !can_seek || metadata.nlink() == 0 {
            return refuse("open");
        }
        let copy = self.folders.path_in_clone(path);
        if flags & libc::O_ACCMODE != libc::O_RDONLY {
            // Fresh engines would all append to one log too.
            let only_appends = flags & libc::O_ACCMODE == libc::O_WRONLY && flags & libc::O_APPEND != 0;
            if copy.is_none() && !only_appends {
                return refuse("open for writing, outside user:// and res://");
            }
            if self.written.iter().any(|(other, _)| self.share_a_position(descriptor, *other)) && !only_appends {
                return refuse("open for writing under two descriptors");
            }
            self.written.push((descriptor, [metadata.dev(), metadata.ino()]));
        }
        for line in info.lines().filter_map(|line| line.strip_prefix("lock:")) {
            match Lock::parse(line) {
                Some(lock) if copy.is_some() || !lock.is_exclusive => lock.add_to(&mut self.locks, descriptor),
                _ => return refuse("locked"),
            }
        }
        let flags = flags & !(libc::O_NOFOLLOW | libc::O_CREAT | libc::O_TRUNC);
        match copy {
            // With this flag, even a file that is only read is copied, and no longer a link to the original's.
            Some(copy) if metadata.is_file() => self.openings.open(descriptor, flags | libc::O_NOFOLLOW, offset, &copy),
            copy => self.openings.open(descriptor, flags, offset, copy.as_deref().unwrap_or(path)),
        }
        Ok(())
    }

    /// For memory that is shared with a file, such as SQLite's index of its write-ahead log.
    pub fn add_mapping(&mut self, mapping: &Mapping) -> Result<(), Refusal> {
        let is_deleted = mapping.path.ends_with(" (deleted)");
        let (Some(copy), false) = (self.folders.path_in_clone(mapping.path.as_ref()), is_deleted) else {
            if mapping.is_writable {
                return Err(holds(format_args!("shared memory ({})", mapping.path)));
            }
            return Ok(());
        };
        let access = if mapping.is_writable { libc::O_RDWR } else { libc::O_RDONLY };
        self.openings.open(SPARE_DESCRIPTOR, access | libc::O_NOFOLLOW, 0, &copy);
        let Mapping { addresses, offset, .. } = mapping;
        let arguments = [addresses.start, addresses.end - addresses.start, mapping.protection() as u64, *offset];
        self.openings.restore('m', SPARE_DESCRIPTOR, &arguments);
        Ok(())
    }

    /// Native code may remember which inode it opened. SQLite does, and refuses to write once the path leads to another.
    /// So wherever the engine's memory holds a file's device and inode side by side, a clone puts those of its copy.
    pub fn update_remembered_inodes(&mut self, mappings: &[Mapping]) -> Result<(), Refusal> {
        let identities: Vec<_> = self.written.iter().map(|(_, identity)| *identity).collect();
        for (index, address) in memory::find(self.pid, mappings, &identities)? {
            let (descriptor, [device, inode]) = self.written[index];
            self.openings.restore('i', descriptor, &[address, device, inode]);
        }
        Ok(())
    }

    pub fn into_request(mut self) -> Request {
        self.openings.append(&self.locks);
        self.openings
    }

    fn share_a_position(&self, first: RawFd, second: RawFd) -> bool {
        // SAFETY: this call takes no pointer.
        unsafe { libc::syscall(libc::SYS_kcmp, self.pid, self.pid, KCMP_FILE, first as usize, second as usize) == 0 }
    }
}

struct Lock {
    /// The letter that `held_files.c` has for its kind.
    kind: char,
    is_exclusive: bool,
    start: u64,
    /// Zero for all that follows the start.
    length: u64,
}

impl Lock {
    /// From a line such as `1: POSIX  ADVISORY  READ 812 fe:00:4711 128 EOF`. None for a lease.
    fn parse(line: &str) -> Option<Lock> {
        let [_, kind, _, access, _, _, start, end] = Vec::from_iter(line.split_whitespace())[..] else { return None };
        let kind = match kind {
            "FLOCK" => 'f',
            "POSIX" => 'p',
            "OFDLCK" => 'd',
            _ => return None,
        };
        let start = start.parse().ok()?;
        let length = end.parse().map_or(0, |end: u64| end - start + 1);
        Some(Lock { kind, is_exclusive: access == "WRITE", start, length })
    }

    fn add_to(&self, request: &mut Request, descriptor: RawFd) {
        request.restore(self.kind, descriptor, &[self.is_exclusive.into(), self.start, self.length]);
    }
}
