//! Makes a failure of each write that was refused, for the test that was running then.
//!
//! The tool may be several tests behind an engine. So a refusal is dated by how long the engine's `events` file was.

use std::path::PathBuf;
use std::sync::Mutex;

use camino::Utf8Path;

use crate::model::facts::{Fact, FailedCheck};

/// Not yet taken, of all engines.
static REFUSALS: Mutex<Vec<Refusal>> = Mutex::new(Vec::new());

#[derive(PartialEq)]
struct Refusal {
    channel: PathBuf,
    events_length: u64,
    file: String,
}

/// `pid` is an engine, or a process that one has started.
#[cfg(can_clone)]
pub fn record(pid: u32, file: String) {
    /// A test that tries to delete the whole project needs no failure for each file.
    const MOST_IN_ONE_STEP: usize = 10;

    let Some(channel) = channel_of(pid) else { return };
    let events_length = channel.join("events").metadata().map_or(0, |events| events.len());
    let refusal = Refusal { channel, events_length, file };
    let mut refusals = REFUSALS.lock().unwrap();
    let of_step =
        refusals.iter().filter(|other| other.channel == refusal.channel && other.events_length == events_length);
    if of_step.count() < MOST_IN_ONE_STEP && !refusals.contains(&refusal) {
        refusals.push(refusal);
    }
}

/// The failures of the engine whose channel is `channel`, up to that position in its events.
pub fn take(channel: &Utf8Path, events_read: u64) -> Vec<Fact> {
    let mut refusals = REFUSALS.lock().unwrap();
    if refusals.is_empty() {
        return Vec::new();
    }
    let Ok(channel) = crate::host::disk::real_path(channel) else { return Vec::new() };
    let due = refusals.extract_if(.., |refusal| refusal.channel == channel && refusal.events_length <= events_read);
    due.map(|refusal| failure(&refusal.file)).collect()
}

fn failure(file: &str) -> Fact {
    let message = format!(
        "refused to change {file} in your project, which was reached by its real path; use a path below res://, \
         user:// or the temporary folder, or list its folder under `writable` in [gdextest.test]"
    );
    Fact::Failure(FailedCheck { message, ..FailedCheck::default() })
}

#[cfg(can_clone)]
fn channel_of(pid: u32) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;

    // The kernel shows a clone with the environment of its original, so the files that it has open come first.
    let descriptors = std::fs::read_dir(format!("/proc/{pid}/fd")).ok()?.flatten();
    let mut open_files = descriptors.filter_map(|descriptor| descriptor.path().read_link().ok());
    if let Some(events) = open_files.find(|file| file.ends_with("events") && file.with_file_name("commands").exists()) {
        return Some(events.parent()?.into());
    }
    let environment = std::fs::read(format!("/proc/{pid}/environ")).ok()?;
    let channel = environment.split(|byte| *byte == 0).find_map(|entry| entry.strip_prefix(b"GDEXTEST_CHANNEL="))?;
    std::fs::canonicalize(std::ffi::OsStr::from_bytes(channel)).ok()
}
