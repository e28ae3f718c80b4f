//! Tells that a file is unchanged without reading it.

use std::num::NonZeroU64;
use std::time::{Duration, SystemTime};

/// Differs after any write, even one that keeps the size and restores the modification time.
pub type Stamp = NonZeroU64;

/// None where only the contents can tell: the file is so new that another write could get the same time.
#[cfg(unix)]
pub fn of(path: &str) -> Option<Stamp> {
    use std::os::unix::fs::MetadataExt;

    let file = std::fs::metadata(path).ok()?;
    let clock_tick = Duration::from_millis(if file.ctime_nsec() == 0 { 2000 } else { 20 });
    if change_time(&file) + clock_tick > SystemTime::now() {
        return None;
    }
    let mix = |stamp: u64, field: u64| (stamp.rotate_left(23) ^ field).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    Stamp::new(mix(mix(mix(mix(1, file.ino()), file.size()), file.ctime() as u64), file.ctime_nsec() as u64))
}

/// The standard library offers no time here that a program cannot set back, so the contents always decide.
#[cfg(not(unix))]
pub fn of(_path: &str) -> Option<Stamp> {
    None
}

pub fn changed_after(path: &str, start: SystemTime) -> bool {
    // A time in the future comes from a wrong clock, not from an edit.
    let horizon = SystemTime::now() + Duration::from_secs(2);
    std::fs::metadata(path).is_ok_and(|file| change_time(&file) > start && change_time(&file) < horizon)
}

/// The present, by the coarse clock that dates files. `new_path` was just created.
pub fn now(new_path: &std::path::Path) -> std::io::Result<SystemTime> {
    Ok(change_time(&new_path.metadata()?))
}

#[cfg(unix)]
fn change_time(file: &std::fs::Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;

    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

#[cfg(not(unix))]
fn change_time(file: &std::fs::Metadata) -> SystemTime {
    file.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}
