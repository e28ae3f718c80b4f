//! The machine and the user's project: files, processes, the engine, Godot's formats and staging.

pub mod addons;
pub mod binary;
pub mod changes;
pub mod config;
pub mod consumer;
pub mod coverage;
pub mod depfile;
pub mod disk;
pub mod engine;
pub mod git;
pub mod godot;
pub mod interrupt;
pub mod language;
pub mod made_library;
pub mod preloading;
pub mod process;
pub mod project;
pub mod scratch;
pub mod stage;
pub mod stamp;
pub mod support_library;
