//! The parts of the checkout that the binary carries, so that an installed tool needs none.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

use crate::project::{owned, user_cache_dir};

/// Path from the checkout's root, and contents.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The text of an embedded file, such as `templates/fixture/project.godot`.
pub fn text(path: &str) -> &'static str {
    let (_, bytes) = FILES.iter().find(|(name, _)| *name == path).unwrap_or_else(|| panic!("{path} is not embedded"));
    str::from_utf8(bytes).expect("embedded sources are UTF-8")
}

/// The embedded files as a directory in the user's cache. Its name holds their hash, so it never changes.
pub fn unpacked() -> Result<Utf8PathBuf> {
    let dir = user_cache_dir()?.join("framework").join(env!("GDEXTEST_EMBEDDED_HASH"));
    let unpacked = owned::fill_once(&dir, |partial| {
        for (name, bytes) in FILES {
            let path = partial.join(name);
            std::fs::create_dir_all(path.parent().expect("the path was joined"))?;
            std::fs::write(path, bytes)?;
        }
        Ok(())
    });
    unpacked.with_context(|| format!("cannot write {dir}; set GDEXTEST_CACHE_DIR to a writable directory"))?;
    Ok(dir)
}
