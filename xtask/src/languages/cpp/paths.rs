//! Paths as compilers write and take them.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

/// `path` from `base`, without `.`, and without `..` wherever that changes nothing.
pub fn absolute(base: &Utf8Path, path: impl AsRef<Utf8Path>) -> Utf8PathBuf {
    let mut result = Utf8PathBuf::new();
    for component in base.join(path).components() {
        if component == Utf8Component::ParentDir && result.file_name().is_some() && !result.is_symlink() {
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

/// `path` for a program that runs in `base`, which must not take it for a flag.
pub fn argument(base: &Utf8Path, path: &Utf8Path) -> String {
    match path.strip_prefix(base).map(Utf8Path::as_str) {
        Ok("") => ".".into(),
        Ok(relative) if relative.starts_with(['-', '@']) => format!("./{relative}"),
        Ok(relative) => relative.into(),
        Err(_) => path.to_string(),
    }
}

/// A relative path that mirrors `path`, also when that lies outside `base`.
pub fn mirrored(base: &Utf8Path, path: &Utf8Path) -> Utf8PathBuf {
    match path.strip_prefix(base) {
        Ok(relative) if !relative.as_str().contains("..") => relative.to_owned(),
        _ => Utf8Path::new("outside")
            .join(crate::model::digest::name_for(path))
            .join(path.file_name().unwrap_or_default()),
    }
}

/// As configs, reports and `#include` spell it on every system.
pub fn with_slashes(path: &Utf8Path) -> String {
    path.as_str().replace('\\', "/")
}
