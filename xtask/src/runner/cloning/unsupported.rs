//! Stands in for `paused.rs` on platforms that cannot clone an engine.

use std::convert::Infallible;
use std::io::PipeWriter;
use std::process::ExitStatus;

use anyhow::Result;
use camino::Utf8Path;

use super::Refusal;

pub struct Snapshot(Infallible);

impl Snapshot {
    pub fn connect(_channel: &Utf8Path, _home: &Utf8Path, _files: &Utf8Path) -> Result<Snapshot, Refusal> {
        Err(Refusal::because("cloning needs Linux with glibc, on x86-64 or ARM64"))
    }

    pub fn booted_files(&self) -> &Utf8Path {
        match self.0 {}
    }

    pub fn clone_engine(
        &self,
        _: &[(String, String)],
        _home: &Utf8Path,
        _files: &Utf8Path,
        _working_dir: &Utf8Path,
        _output: PipeWriter,
    ) -> Result<ClonedEngine> {
        match self.0 {}
    }
}

pub struct ClonedEngine {
    pub pid: u32,
    never: Infallible,
}

impl ClonedEngine {
    pub fn wait(self) -> std::io::Result<ExitStatus> {
        match self.never {}
    }
}
