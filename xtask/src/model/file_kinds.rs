//! What a file is, going by its name.

use camino::Utf8Path;

/// The suffixes of C, C++, Objective-C and Rust, with those of their headers.
pub const NATIVE_SOURCES: [&str; 15] =
    ["c", "cc", "cpp", "cxx", "m", "mm", "h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp", "rs"];
/// Scripts, scenes, resources and settings.
const ENGINE_SOURCES: [&str; 10] =
    ["gd", "cs", "tscn", "scn", "tres", "res", "gdshader", "gdshaderinc", "gdextension", "godot"];
const BUILD_SOURCES: [&str; 3] = ["toml", "py", "cmake"];
const BUILD_SCRIPTS: [&str; 4] = ["SConstruct", "SConscript", "SCsub", "CMakeLists.txt"];

pub fn has_suffix(path: &Utf8Path, suffixes: &[&str]) -> bool {
    path.extension().is_some_and(|suffix| suffixes.contains(&suffix))
}

/// Whether people write such a file for the engine, a compiler or a build.
pub fn is_source(path: &Utf8Path) -> bool {
    [&NATIVE_SOURCES[..], &ENGINE_SOURCES, &BUILD_SOURCES].iter().any(|suffixes| has_suffix(path, suffixes))
        || path.file_name().is_some_and(|name| BUILD_SCRIPTS.contains(&name))
}
