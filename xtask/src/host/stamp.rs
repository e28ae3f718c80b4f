//! Tells that a file is unchanged without reading it. Where there is no stamp, the caller compares the contents.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;
use std::time::{Duration, SystemTime};

use camino::Utf8PathBuf;

/// On Unix it differs after any write, even one that keeps the size and restores the modification time.
pub type Stamp = NonZeroU64;

/// Always None on Windows, where the standard library offers no time that a program cannot set back.
pub fn of(path: &str) -> Option<Stamp> {
    if cfg!(unix) { of_file(&std::fs::metadata(path).ok()?) } else { None }
}

/// One stamp for files that may be missing. Assets are too large to read on every run, so Windows gets a stamp too.
pub fn of_assets(paths: &[Utf8PathBuf]) -> Option<Stamp> {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        path.hash(&mut hasher);
        if let Ok(file) = path.metadata() {
            of_file(&file)?.hash(&mut hasher);
        }
    }
    Stamp::new(hasher.finish())
}

/// None for a file so new that another write could get the same time.
fn of_file(file: &Metadata) -> Option<Stamp> {
    let changed = change_time(file).duration_since(SystemTime::UNIX_EPOCH).ok()?;
    let clock_tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2000 } else { 20 });
    if change_time(file) + clock_tick > SystemTime::now() {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    (file.len(), changed).hash(&mut hasher);
    #[cfg(unix)]
    std::os::unix::fs::MetadataExt::ino(file).hash(&mut hasher);
    Stamp::new(hasher.finish())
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
fn change_time(file: &Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;

    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

#[cfg(not(unix))]
fn change_time(file: &Metadata) -> SystemTime {
    file.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_keeps_size_and_time_changes_the_stamp() {
        let dir = tempfile::tempdir().unwrap();
        let paths = ["a.png", "a.png.import"].map(|name| Utf8PathBuf::try_from(dir.path().join(name)).unwrap());
        let stamp_after_writing = |text: &str| {
            std::fs::write(&paths[0], text).unwrap();
            std::fs::File::open(&paths[0]).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
            std::iter::repeat_with(|| of_assets(&paths)).flatten().next()
        };
        assert_ne!(stamp_after_writing("one"), stamp_after_writing("two"));
    }
}
