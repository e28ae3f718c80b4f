//! End-to-end tests: the real binary, driving the real engine. Run them with `cargo xtask test`.

// Where a test is left out, so are the users of its helpers.
#![cfg_attr(not(target_os = "linux"), allow(unused))]

mod analyses;
mod census;
mod check;
mod cpp_api;
mod cpp_build;
mod debugging;
mod games;
mod gdscript_api;
mod gdscript_project;
mod hidden_failures;
mod hosted;
mod imports;
mod layers;
mod manual;
mod migrate;
mod ordinary_code;
mod parsing;
mod portability;
mod project_files;
mod reports;
mod rust_tests;
mod screenshots;
mod setup;
mod snapshots;
mod stored_files;
mod support;
mod verdicts;
