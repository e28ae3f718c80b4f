//! Clones a booted engine. The engine's side is `src/snapshot/`.

#[cfg(can_clone)]
mod audit;
#[cfg(can_clone)]
mod home;
#[cfg(can_clone)]
mod libraries;
#[cfg(can_clone)]
mod paused;
#[cfg(not(can_clone))]
#[path = "unsupported.rs"]
mod paused;
#[cfg(can_clone)]
mod wire;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::disk::write_atomically;

pub use paused::Snapshot;

static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/support_library"));

/// The manifest of the library that clones the engine and records crashes. None where there is no such library.
pub fn support_manifest() -> Result<Option<Utf8PathBuf>> {
    if LIBRARY.is_empty() {
        return Ok(None);
    }
    let dir = crate::project::user_cache_dir()?.join("support").join(env!("GDEXTEST_SUPPORT_HASH"));
    let manifest = dir.join("gdextest_snapshot.gdextension");
    if !manifest.is_file() {
        let text = crate::embedded::text("src/snapshot/gdextest_snapshot.gdextension");
        write_atomically(&library_beside(&manifest), LIBRARY)
            .and_then(|()| write_atomically(&manifest, text))
            .with_context(|| format!("cannot write to {dir}; set GDEXTEST_CACHE_DIR to a writable directory"))?;
    }
    Ok(Some(manifest))
}

/// The library of [`support_manifest`].
pub fn support_library() -> Result<Option<Utf8PathBuf>> {
    Ok(support_manifest()?.as_deref().map(library_beside))
}

fn library_beside(manifest: &Utf8Path) -> Utf8PathBuf {
    manifest.with_file_name(format!("libgdextest_snapshot{}", std::env::consts::DLL_SUFFIX))
}

/// A variable to launch an engine with. Its heap then uses huge pages, which halves the cost of cloning an editor.
pub fn launch_variable() -> (&'static str, String) {
    // The later of two settings wins, so the user's come last.
    let users = std::env::var("GLIBC_TUNABLES").map(|tunables| format!(":{tunables}")).unwrap_or_default();
    ("GLIBC_TUNABLES", format!("glibc.malloc.hugetlb=1{users}"))
}

/// Why the engine will not be cloned.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// One line for the user.
    pub reason: String,
    /// The engine holds a file, socket or process, which a second engine booting beside it might fight over.
    pub holds_resource: bool,
}

impl Refusal {
    fn because(reason: impl Into<String>) -> Refusal {
        Refusal { reason: reason.into(), holds_resource: false }
    }
}
