//! What a file is, going by its name.

use camino::Utf8Path;

/// The suffixes of C, C++, Objective-C and Rust, with those of their headers.
pub const NATIVE_SOURCES: [&str; 18] =
    ["c", "cc", "cpp", "cxx", "c++", "C", "CPP", "m", "mm", "h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp", "rs"];
pub const SHARED_LIBRARIES: [&str; 3] = ["so", "dll", "dylib"];
pub const OBJECT_CODE: [&str; 4] = ["o", "os", "a", "lib"];
/// Scripts, shaders, and scenes and resources that are saved as text.
pub const ENGINE_TEXTS: [&str; 6] = ["gd", "cs", "tscn", "tres", "gdshader", "gdshaderinc"];
pub const TABLES: [&str; 4] = ["json", "cfg", "ini", "csv"];
/// The usual pictures, sounds, models and fonts.
pub const MEDIA: [&str; 11] = ["png", "jpg", "svg", "webp", "ogg", "wav", "mp3", "glb", "gltf", "ttf", "otf"];
/// The names of files that change how the engine sees a whole project.
pub const PROJECT_SETTINGS: [&str; 4] = ["project.godot", "override.cfg", ".gdignore", "default_bus_layout.tres"];
const BUILD_SOURCES: [&str; 3] = ["toml", "py", "cmake"];
const BUILD_SCRIPTS: [&str; 4] = ["SConstruct", "SConscript", "SCsub", "CMakeLists.txt"];

pub fn has_suffix(path: &Utf8Path, suffixes: &[&str]) -> bool {
    path.extension().is_some_and(|suffix| suffixes.contains(&suffix))
}

pub fn is_any_of(path: &Utf8Path, kinds: &[&[&str]]) -> bool {
    kinds.iter().any(|suffixes| has_suffix(path, suffixes))
}

/// Whether people write such a file for the engine, a compiler or a build.
pub fn is_source(path: &Utf8Path) -> bool {
    is_any_of(path, &[&NATIVE_SOURCES, &ENGINE_TEXTS, &BUILD_SOURCES, &["scn", "res", "gdextension", "godot"]])
        || path.file_name().is_some_and(|name| BUILD_SCRIPTS.contains(&name))
}
