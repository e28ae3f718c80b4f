//! Checks, through `/proc`, that a paused engine holds nothing that its clones would share.

mod held_files;
mod memory;
mod sockets;

use std::fs;
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use self::held_files::HeldFiles;
pub use self::memory::Mapping;
use super::home::{self, PrivateFolders};
use super::wire::Request;
use super::{Refusal, libraries};

/// Devices without state, and the gamepads that the engine opens even when headless.
const HARMLESS_DEVICES: [&str; 6] =
    ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/input", "/dev/hidraw"];

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Refusal {
        Refusal::because(format!("cannot inspect the engine: {error}"))
    }
}

/// Nothing tells whether the project, an extension or the engine itself has made it.
fn holds(what: impl std::fmt::Display) -> Refusal {
    Refusal { reason: format!("the booted engine holds {what}"), holds_resource: true }
}

/// What each clone of the process `pid` must do to share nothing with the others.
pub fn inspect(pid: u32, folders: &PrivateFolders) -> Result<Request, Refusal> {
    let process = PathBuf::from(format!("/proc/{pid}"));
    let mut request = Request::default();
    let mut files = HeldFiles::new(pid, folders);
    let maps = read_text(&process.join("maps"))?;
    let mappings: Vec<_> = maps.lines().filter_map(Mapping::parse).collect();
    check_children(&process)?;
    // A runtime such as .NET holds files too, but is the better explanation.
    let has_extensions = libraries::inspect(&process, &mappings)?;
    for entry in fs::read_dir(process.join("fd"))? {
        let number = entry?.file_name().to_string_lossy().parse().expect("descriptors are numbers");
        check_descriptor(&process, number, &mut files, &mut request)?;
    }
    for mapping in mappings.iter().filter(|mapping| mapping.is_shared) {
        files.add_mapping(mapping)?;
    }
    if fs::read(process.join("timers")).is_ok_and(|timers| !timers.is_empty()) {
        return Err(Refusal::because("the booted engine has a POSIX timer, which a clone would lose"));
    }
    if fs::read_link(process.join("ns/pid"))? != fs::read_link("/proc/self/ns/pid")? {
        return Err(Refusal::because("the engine runs in a sandbox with its own process ids"));
    }
    if has_extensions {
        files.update_remembered_inodes(&mappings)?;
    }
    request.append(&files.into_request());
    Ok(request)
}

fn read_text(path: &Path) -> std::io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

fn check_children(process: &Path) -> Result<(), Refusal> {
    for task in fs::read_dir(process.join("task"))? {
        if let Some(child) = read_text(&task?.path().join("children"))?.split_whitespace().next() {
            let name = read_text(&Path::new("/proc").join(child).join("comm")).unwrap_or_default();
            return Err(holds(format_args!("a child process ({})", name.trim_end())));
        }
    }
    Ok(())
}

fn check_descriptor(
    process: &Path,
    number: RawFd,
    files: &mut HeldFiles,
    request: &mut Request,
) -> Result<(), Refusal> {
    let link = process.join(format!("fd/{number}"));
    let target = fs::read_link(&link)?;
    let name = target.to_string_lossy();
    // Fresh engines also share whatever they inherit from the tool, such as the pipe of a jobserver.
    let is_inherited = || fs::read_link(format!("/proc/self/fd/{number}")).is_ok_and(|ours| ours == target);
    // Each clone is given these anew.
    let is_replaced = number <= libc::STDERR_FILENO || number == home::DESCRIPTOR;
    if is_replaced || HARMLESS_DEVICES.iter().any(|device| name.starts_with(device)) || is_inherited() {
        return Ok(());
    }
    if let Some(inode) = name.strip_prefix("socket:[").and_then(|rest| rest.strip_suffix(']')) {
        return sockets::check(process, number, inode, request);
    }
    let info = read_text(&process.join(format!("fdinfo/{number}")))?;
    match &*name {
        // The server waits for its clones on one of these, and nothing else in an engine uses them.
        "anon_inode:[signalfd]" if field(&info, "sigmask:") == Some("0000000000010000") => Ok(()),
        "anon_inode:inotify" if watches_only_devices(&info) => Ok(()),
        _ if name.starts_with("pipe:") => Err(holds("a pipe")),
        _ => files.add(number, &target, &fs::metadata(link)?, &info),
    }
}

fn field<'a>(info: &'a str, name: &str) -> Option<&'a str> {
    info.lines().find_map(|line| line.strip_prefix(name)).map(str::trim)
}

/// Without udev, the engine finds new gamepads this way.
fn watches_only_devices(info: &str) -> bool {
    let devices = ["/dev", "/dev/input"].map(|dir| fs::metadata(dir).map(|dir| format!(" ino:{:x} ", dir.ino())));
    let is_device_watch = |line: &str| devices.iter().flatten().any(|inode| line.contains(inode));
    info.lines().filter(|line| line.starts_with("inotify ")).all(is_device_watch)
}
