//! The parts of the checkout that the binary carries, so that an installed tool needs none.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

/// Path from the checkout's root, and contents.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The text of an embedded file, such as `templates/fixture/project.godot`.
pub fn text(path: &str) -> &'static str {
    let (_, bytes) = FILES.iter().find(|(name, _)| *name == path).unwrap_or_else(|| panic!("{path} is not embedded"));
    str::from_utf8(bytes).expect("embedded sources are UTF-8")
}

/// The embedded files as a directory in the user's cache. Its name holds their hash, so it never changes.
pub fn unpacked() -> Result<Utf8PathBuf> {
    let parent = crate::project::user_cache_dir()?.join("framework");
    let dir = parent.join(env!("GDEXTEST_EMBEDDED_HASH"));
    if dir.is_dir() {
        return Ok(dir);
    }
    let unpack = || {
        std::fs::create_dir_all(&parent)?;
        let partial = tempfile::tempdir_in(&parent)?;
        for (name, bytes) in FILES {
            let path = partial.path().join(name);
            std::fs::create_dir_all(path.parent().expect("the path was joined"))?;
            std::fs::write(path, bytes)?;
        }
        // Another run may have got there first.
        std::fs::rename(partial.path(), &dir).or_else(|error| if dir.is_dir() { Ok(()) } else { Err(error) })
    };
    unpack().with_context(|| format!("cannot write {dir}; set GDEXTEST_CACHE_DIR to a writable directory"))?;
    Ok(dir)
}
