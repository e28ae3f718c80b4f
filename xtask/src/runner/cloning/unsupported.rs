//! Stands in for `paused.rs` on platforms that cannot clone an engine.

use std::io::PipeWriter;

use anyhow::Result;
use camino::Utf8Path;

use super::{Refusal, Wait};

pub enum PausedEngine {}

impl PausedEngine {
    pub fn connect(_channel: &Utf8Path, _home: &Utf8Path, _files: &Utf8Path) -> Result<PausedEngine, Refusal> {
        Err(Refusal::because("cloning needs Linux with glibc, on x86-64 or ARM64"))
    }

    pub fn booted_files(&self) -> &Utf8Path {
        match *self {}
    }

    pub fn clone_engine(
        &self,
        _: &[(String, String)],
        _home: &Utf8Path,
        _files: &Utf8Path,
        _working_dir: &Utf8Path,
        _output: PipeWriter,
    ) -> Result<(u32, Wait)> {
        match *self {}
    }
}
