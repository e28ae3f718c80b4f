//! Godot's own file formats.

mod config_file;
mod features;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod manifest;
mod parser;
mod paths;
mod value;
mod walk;

pub use config_file::ConfigFile;
pub use features::Features;
pub use manifest::{Library, Manifest, find_manifests};
pub use paths::{data_folder, project_files, res_path, resolve};
pub use value::{Value, quote};
pub use walk::{Scope, walk};
