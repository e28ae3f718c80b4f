//! The files that the tool is made from. The build script shares this module, so that the launcher can ask a binary
//! whether a checkout has changed since it was built.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Result;
use std::path::{Path, PathBuf};

pub const EMBEDDED: [&str; 5] = ["include", "src", "templates", "site_scons", "SConscript"];
pub const COMPILED: [&str; 2] = ["src", "build_script"];
const BUILD_PRODUCTS: [&str; 6] = ["target", "__pycache__", ".godot", ".mypy_cache", "Cargo.lock", ".DS_Store"];
/// `cargo package` leaves out any directory with a `Cargo.toml`, so `bundle/` has such files under this suffix.
const PACKAGED: &str = ".packaged";

/// The name from `root` and the path of each file below `entries`, sorted.
pub fn files(root: &Path, entries: &[&str]) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in entries {
        collect(entry.to_string(), root.join(entry), &mut files)?;
    }
    files.sort();
    Ok(files)
}

fn collect(name: String, path: PathBuf, files: &mut Vec<(String, PathBuf)>) -> Result<()> {
    if path.is_file() {
        files.push((name, path));
    } else if path.is_dir() {
        for entry in std::fs::read_dir(path)? {
            let entry = entry?;
            let child = entry.file_name().to_string_lossy().replace(PACKAGED, "");
            if !BUILD_PRODUCTS.contains(&&*child) {
                collect(format!("{name}/{child}"), entry.path(), files)?;
            }
        }
    }
    Ok(())
}

pub fn hash(files: &[(String, PathBuf)]) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    for (name, path) in files {
        (name, std::fs::read(path)?).hash(&mut hasher);
    }
    Ok(format!("{:016x}", hasher.finish()))
}

/// Changes whenever the binary would. `package` is the directory of the `gdextest-cli` package.
pub fn fingerprint(checkout: &Path, package: &Path) -> Result<String> {
    let original = |packaged: PathBuf, plain: PathBuf| if packaged.exists() { packaged } else { plain };
    let manifests = vec![
        (String::new(), original(package.join("Cargo.toml.orig"), package.join("Cargo.toml"))),
        (String::new(), original(checkout.join(format!("Cargo.lock{PACKAGED}")), checkout.join("Cargo.lock"))),
    ];
    hash(&[files(checkout, &EMBEDDED)?, files(package, &COMPILED)?, manifests].concat())
}
