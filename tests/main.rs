//! End-to-end tests: the real binary, driving the real engine. Run them with `cargo xtask test`.

mod analyses;
mod cpp_api;
mod cpp_build;
mod debugging;
mod gdscript_api;
mod gdscript_project;
mod migrate;
mod reports;
mod rust_tests;
mod setup;
mod snapshots;
mod support;
mod verdicts;
