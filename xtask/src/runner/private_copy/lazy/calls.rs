//! The system calls that could write through a stand-in or see that it is one, and where their paths are.

use libc::{O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_RDWR, O_TRUNC, O_WRONLY, c_long};

use super::stand_ins::Use::{self, Change, Create, Inspect, Move, Overwrite, ReadLink, Remove, Replace};

const WRITES: i32 = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
/// An open folder counts, since a path may later start from it.
const NOTABLE_OPENS: i32 = WRITES | O_DIRECTORY | O_NOFOLLOW;
/// These are newer than the `libc` crate's lists, and have one number on all architectures.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

pub struct Call {
    pub number: c_long,
    /// The call matters only if this argument has one of these bits.
    pub only_with: Option<(usize, i32)>,
    pub paths: &'static [PathArgument],
}

#[derive(Clone, Copy)]
pub struct PathArgument {
    /// The argument that holds the open folder from which a relative path starts.
    pub folder: Option<usize>,
    pub text: usize,
    pub purpose: Purpose,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    /// A link at the end of the path is followed.
    Target(Use),
    /// It is not.
    Entry(Use),
    /// The argument after the path holds the flags of `open`.
    Open,
    /// It points to a structure that starts with them.
    OpenWithStructure,
}

impl PathArgument {
    /// What is done with the path's last part, and whether a link there is followed. `flags` are those of an `open`.
    pub fn purpose_with(self, flags: i32) -> (Use, bool) {
        match self.purpose {
            Purpose::Target(purpose) => (purpose, true),
            Purpose::Entry(purpose) => (purpose, false),
            Purpose::Open | Purpose::OpenWithStructure => {
                let purpose = if flags & O_TRUNC != 0 && flags & libc::O_EXCL == 0 {
                    Overwrite
                } else if flags & WRITES != 0 {
                    Change
                } else {
                    Inspect
                };
                (purpose, flags & O_NOFOLLOW == 0)
            }
        }
    }
}

const fn path(text: usize, purpose: Purpose) -> PathArgument {
    PathArgument { folder: None, text, purpose }
}

/// A folder, and a path in the next argument.
const fn at(folder: usize, purpose: Purpose) -> PathArgument {
    PathArgument { folder: Some(folder), text: folder + 1, purpose }
}

const fn always(number: c_long, paths: &'static [PathArgument]) -> Call {
    Call { number, only_with: None, paths }
}

use Purpose::{Entry, Open, OpenWithStructure, Target};

const EVERYWHERE: &[Call] = &[
    Call { number: libc::SYS_openat, only_with: Some((2, NOTABLE_OPENS)), paths: &[at(0, Open)] },
    Call {
        number: libc::SYS_newfstatat,
        only_with: Some((3, libc::AT_SYMLINK_NOFOLLOW)),
        paths: &[at(0, Entry(Inspect))],
    },
    Call { number: libc::SYS_statx, only_with: Some((2, libc::AT_SYMLINK_NOFOLLOW)), paths: &[at(0, Entry(Inspect))] },
    always(libc::SYS_readlinkat, &[at(0, Entry(ReadLink))]),
    always(libc::SYS_chdir, &[path(0, Target(Inspect))]),
    always(libc::SYS_mkdirat, &[at(0, Entry(Create))]),
    always(libc::SYS_mknodat, &[at(0, Entry(Create))]),
    always(libc::SYS_unlinkat, &[at(0, Entry(Remove))]),
    always(libc::SYS_symlinkat, &[at(1, Entry(Create))]),
    always(libc::SYS_linkat, &[at(0, Target(Change)), at(2, Entry(Create))]),
    always(SYS_RENAMEAT, &[at(0, Entry(Move)), at(2, Entry(Replace))]),
    always(libc::SYS_renameat2, &[at(0, Entry(Move)), at(2, Entry(Replace))]),
    // Its flags are in a structure, which the kernel's filter cannot read.
    always(libc::SYS_openat2, &[at(0, OpenWithStructure)]),
    always(libc::SYS_truncate, &[path(0, Target(Change))]),
    always(libc::SYS_fchmodat, &[at(0, Target(Change))]),
    always(SYS_FCHMODAT2, &[at(0, Target(Change))]),
    always(libc::SYS_fchownat, &[at(0, Target(Change))]),
    always(libc::SYS_utimensat, &[at(0, Target(Change))]),
    always(libc::SYS_setxattr, &[path(0, Target(Change))]),
    always(libc::SYS_lsetxattr, &[path(0, Entry(Change))]),
    always(SYS_SETXATTRAT, &[at(0, Target(Change))]),
    always(libc::SYS_removexattr, &[path(0, Target(Change))]),
    always(libc::SYS_lremovexattr, &[path(0, Entry(Change))]),
    always(SYS_REMOVEXATTRAT, &[at(0, Target(Change))]),
];

const SYS_RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

/// The older forms, which ARM64 never had.
#[cfg(target_arch = "x86_64")]
const OLDER: &[Call] = &[
    Call { number: libc::SYS_open, only_with: Some((1, NOTABLE_OPENS)), paths: &[path(0, Open)] },
    always(libc::SYS_creat, &[path(0, Target(Overwrite))]),
    always(libc::SYS_lstat, &[path(0, Entry(Inspect))]),
    always(libc::SYS_readlink, &[path(0, Entry(ReadLink))]),
    always(libc::SYS_mkdir, &[path(0, Entry(Create))]),
    always(libc::SYS_mknod, &[path(0, Entry(Create))]),
    always(libc::SYS_rmdir, &[path(0, Entry(Remove))]),
    always(libc::SYS_unlink, &[path(0, Entry(Remove))]),
    always(libc::SYS_symlink, &[path(1, Entry(Create))]),
    always(libc::SYS_link, &[path(0, Entry(Change)), path(1, Entry(Create))]),
    always(libc::SYS_rename, &[path(0, Entry(Move)), path(1, Entry(Replace))]),
    always(libc::SYS_chmod, &[path(0, Target(Change))]),
    always(libc::SYS_chown, &[path(0, Target(Change))]),
    always(libc::SYS_lchown, &[path(0, Entry(Change))]),
    always(libc::SYS_utime, &[path(0, Target(Change))]),
    always(libc::SYS_utimes, &[path(0, Target(Change))]),
    always(libc::SYS_futimesat, &[at(0, Target(Change))]),
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[Call] = &[];

pub fn all() -> impl Iterator<Item = &'static Call> {
    EVERYWHERE.iter().chain(OLDER)
}
