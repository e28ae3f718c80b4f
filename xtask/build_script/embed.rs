//! Lists the files that `embedded.rs` includes, and hashes them.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Result;
use std::path::{Path, PathBuf};

const EMBEDDED: [&str; 5] = ["include", "src", "templates", "site_scons", "SConscript"];
const BUILD_PRODUCTS: [&str; 5] = ["target", "__pycache__", ".godot", ".mypy_cache", "Cargo.lock"];

pub fn write_table(checkout: &Path, out_dir: &Path) -> Result<()> {
    let mut files = Vec::new();
    for name in EMBEDDED {
        println!("cargo::rerun-if-changed={}", checkout.join(name).display());
        collect(checkout.join(name), &mut files)?;
    }
    files.sort();
    let mut hasher = DefaultHasher::new();
    let mut table = String::new();
    for file in files {
        let name = file.strip_prefix(checkout).expect("collected below it").to_string_lossy().replace('\\', "/");
        (&name, std::fs::read(&file)?).hash(&mut hasher);
        writeln!(table, "({name:?}, include_bytes!({file:?})),").expect("writing to a string");
    }
    println!("cargo::rustc-env=GDEXTEST_EMBEDDED_HASH={:016x}", hasher.finish());
    std::fs::write(out_dir.join("embedded.rs"), format!("&[{table}]"))
}

fn collect(path: PathBuf, files: &mut Vec<PathBuf>) -> Result<()> {
    if path.is_file() {
        files.push(path);
    } else if path.is_dir() {
        for entry in std::fs::read_dir(path)? {
            let entry = entry?;
            if !BUILD_PRODUCTS.iter().any(|name| entry.file_name() == *name) {
                collect(entry.path(), files)?;
            }
        }
    }
    Ok(())
}
