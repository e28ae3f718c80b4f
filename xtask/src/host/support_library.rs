//! The C library that is loaded into every engine, to clone it and to record its crashes: see `src/snapshot/`.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::disk::write_atomically;

static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/support_library"));

/// The manifest of the library that clones the engine and records crashes. None where there is no such library.
pub fn manifest() -> Result<Option<Utf8PathBuf>> {
    if LIBRARY.is_empty() {
        return Ok(None);
    }
    let dir = crate::host::project::user_cache_dir()?.join("support").join(env!("GDEXTEST_SUPPORT_HASH"));
    let manifest = dir.join("gdextest_snapshot.gdextension");
    if !manifest.is_file() {
        let text = crate::model::embedded::text("src/snapshot/gdextest_snapshot.gdextension");
        write_atomically(&library_beside(&manifest), LIBRARY)
            .and_then(|()| write_atomically(&manifest, text))
            .with_context(|| format!("cannot write to {dir}; set GDEXTEST_CACHE_DIR to a writable directory"))?;
    }
    Ok(Some(manifest))
}

/// The library of [`manifest`].
pub fn library() -> Result<Option<Utf8PathBuf>> {
    Ok(manifest()?.as_deref().map(library_beside))
}

fn library_beside(manifest: &Utf8Path) -> Utf8PathBuf {
    manifest.with_file_name(format!("libgdextest_snapshot{}", std::env::consts::DLL_SUFFIX))
}
