//! Godot's own file formats.

mod classes;
mod config_file;
mod features;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod header;
mod manifest;
mod parser;
mod paths;
pub mod syntax;
mod value;
mod walk;

pub use self::classes::{GlobalClass, global_classes, resolve_path};
pub use self::config_file::ConfigFile;
pub use self::features::Features;
pub use self::header::{Extends, Header};
pub use self::manifest::{Library, Manifest, find_manifests};
pub use self::paths::{data_folder, project_files, res_path, resolve};
pub use self::value::{Value, quote, tag_attribute};
pub use self::walk::{Scope, walk};
