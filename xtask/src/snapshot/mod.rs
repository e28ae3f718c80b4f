//! Clones a booted engine. The engine's side is `src/snapshot/`.

use std::io::PipeWriter;
use std::process::ExitStatus;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

/// The manifest of the library that clones the engine and records crashes. None where there is no such library.
pub fn support_manifest() -> Result<Option<Utf8PathBuf>> {
    Ok(None)
}

/// Why the engine will not be cloned.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// One line for the user.
    pub reason: String,
    /// The engine holds a file, socket or process, which a second engine booting beside it might fight over.
    pub holds_resource: bool,
}

/// A booted engine that is paused, waiting to be cloned. Dropping this lets it carry on.
pub struct Snapshot {}

impl Snapshot {
    /// Call after sending the `snapshot` command to the engine whose channel directory is `channel`.
    pub fn connect(channel: &Utf8Path) -> Result<Snapshot, Refusal> {
        Err(Refusal { reason: "not built".into(), holds_resource: false })
    }

    /// Starts a clone that leads its own process group, prints to `output` and has `environment` added to its own.
    /// Any thread may call this.
    pub fn clone_engine(&self, environment: &[(String, String)], output: PipeWriter) -> Result<ClonedEngine> {
        anyhow::bail!("not built")
    }
}

pub struct ClonedEngine {
    pub pid: u32,
}

impl ClonedEngine {
    /// Blocks until the clone has ended.
    pub fn wait(self) -> std::io::Result<ExitStatus> {
        Ok(ExitStatus::default())
    }
}
