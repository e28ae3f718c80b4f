//! `.gdextension` files.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::{ConfigFile, Features, Value, project_files, resolve};
use crate::model::version::Version;

#[derive(Clone, Debug)]
pub struct Manifest {
    pub path: Utf8PathBuf,
    pub file: ConfigFile,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Library {
    /// Its key in `[libraries]`.
    pub key: String,
    /// A file or a macOS framework directory, which may not exist yet.
    pub path: Utf8PathBuf,
}

/// The manifests that the editor would load from this project.
pub fn find_manifests(project_dir: &Utf8Path) -> Vec<Utf8PathBuf> {
    project_files(project_dir).filter(|path| path.extension() == Some("gdextension")).collect()
}

impl Manifest {
    pub fn read(path: &Utf8Path) -> Result<Manifest> {
        Ok(Manifest { path: path.into(), file: ConfigFile::read(path)? })
    }

    /// A manifest for a library that has none. It is complete once rendered with that library.
    pub fn blank(path: &Utf8Path) -> Manifest {
        Manifest { path: path.into(), file: ConfigFile::default() }
    }

    pub fn entry_symbol(&self) -> Result<&str> {
        self.file.string("configuration", "entry_symbol").with_context(|| {
            self.hash_warning().unwrap_or_else(|| format!("{} has no entry_symbol under [configuration]", self.path))
        })
    }

    /// What to tell the user if the file has a `#` line, which the engine does not take for a comment.
    pub fn hash_warning(&self) -> Option<String> {
        let key = self.file.key_with_hash()?;
        Some(format!("{}: only `;` starts a comment, so Godot reads `{key}` as one key", self.path))
    }

    /// The key and value of each `compatibility_minimum` or `compatibility_maximum` for which `engine` refuses it.
    pub fn bounds_that_exclude(&self, engine: Version) -> impl Iterator<Item = (&'static str, &str)> {
        ["compatibility_minimum", "compatibility_maximum"].into_iter().filter_map(move |key| {
            let written = self.file.string("configuration", key)?;
            let (bound, has_patch) = (Version::leading(written)?, written.matches('.').count() > 1);
            let excludes = match key {
                "compatibility_minimum" => engine < bound,
                _ if has_patch => engine > bound,
                // A maximum without a patch number admits every patch release.
                _ => engine.series() > bound,
            };
            if excludes { Some((key, written)) } else { None }
        })
    }

    /// Every entry of `[libraries]`, in file order.
    pub fn libraries(&self, project_dir: &Utf8Path) -> Vec<Library> {
        let library = |(key, value): (&str, &Value)| {
            let written = value.as_str().filter(|written| !written.is_empty())?;
            Some(Library { key: key.into(), path: self.resolve(written, project_dir) })
        };
        self.file.section("libraries").filter_map(library).collect()
    }

    /// The library that the engine loads: the first of the matching keys with the most tags.
    pub fn library(&self, features: &Features, project_dir: &Utf8Path) -> Option<Library> {
        most_specific(self.libraries(project_dir), features)
            .or_else(|| most_specific(self.autodetected(project_dir)?, features))
    }

    /// The files of the first matching key of `[dependencies]`.
    pub fn dependencies(&self, features: &Features, project_dir: &Utf8Path) -> Vec<Utf8PathBuf> {
        match self.file.section("dependencies").find(|(key, _)| features.matched_tags(key).is_some()) {
            Some((_, Value::Dictionary(files))) => {
                files.iter().filter_map(|(file, _)| Some(self.resolve(file.as_str()?, project_dir))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A copy that loads `library` (an absolute or `res://` path) in any editor binary, and works from any folder.
    ///
    /// Icons and dependencies are left out: only the editor's interface and exports use them.
    pub fn with_library(&self, library: &str, entry_symbol: &str) -> ConfigFile {
        let mut copy = self.file.clone();
        copy.set("configuration", "entry_symbol", entry_symbol);
        if copy.get("configuration", "compatibility_minimum").is_none() {
            copy.set("configuration", "compatibility_minimum", "4.1");
        }
        for key in ["autodetect_library_prefix", "reloadable"] {
            copy.remove("configuration", key);
        }
        for section in ["libraries", "dependencies", "icons"] {
            copy.remove_section(section);
        }
        copy.set("libraries", "debug", library);
        copy
    }

    /// The files named `<autodetect_library_prefix><tags>.<suffix>`.
    fn autodetected(&self, project_dir: &Utf8Path) -> Option<Vec<Library>> {
        let written = self.file.string("configuration", "autodetect_library_prefix")?;
        let (folder, prefix) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
        let library = |entry: camino::Utf8DirEntry| {
            let (tags, suffix) = entry.file_name().strip_prefix(prefix)?.rsplit_once('.')?;
            let library = Library { key: tags.trim_start_matches('.').to_owned(), path: entry.path().into() };
            if suffix == std::env::consts::DLL_EXTENSION { Some(library) } else { None }
        };
        Some(self.resolve(folder, project_dir).read_dir_utf8().ok()?.flatten().filter_map(library).collect())
    }

    fn resolve(&self, written: &str, project_dir: &Utf8Path) -> Utf8PathBuf {
        resolve(written, project_dir, self.path.parent().unwrap_or(project_dir))
    }
}

fn most_specific(libraries: Vec<Library>, features: &Features) -> Option<Library> {
    let matching = libraries.into_iter().filter_map(|library| Some((features.matched_tags(&library.key)?, library)));
    matching.min_by_key(|(tags, _)| std::cmp::Reverse(*tags)).map(|(_, library)| library)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANIFEST: &str = r#"
[configuration]
entry_symbol = "init"
compatibility_minimum = 4.2
[libraries]
linux.debug = "res://few.so"
x86_64.debug.linux = "./bin/first.so"
linux.editor.x86_64 = "second.so"
linux.debug.x86_64.double = "res://../target/double.so"
macos.debug = "bin/lib.framework"
windows.release.x86_64 = "release.dll"
[dependencies]
linux = {
    "first.so" : "",
}
linux.debug = { "second.so": "" }
"#;

    fn manifest() -> Manifest {
        Manifest { path: "/repo/game/addons/x.gdextension".into(), file: ConfigFile::parse(MANIFEST).unwrap() }
    }

    #[test]
    fn the_first_key_with_most_tags_wins() {
        let chosen = |features| manifest().library(&features, "/repo/game".into()).map(|library| library.path);
        let linux = Features::editor_binary("linux", "x86_64");
        assert_eq!(chosen(linux.clone()).unwrap(), "/repo/game/addons/bin/first.so");
        assert_eq!(chosen(linux.with_double_precision()).unwrap(), "/repo/target/double.so");
        assert_eq!(chosen(Features::editor_binary("linux", "aarch64")).unwrap(), "/repo/game/few.so");
        assert_eq!(chosen(Features::editor_binary("macos", "aarch64")).unwrap(), "/repo/game/addons/bin/lib.framework");
        assert_eq!(chosen(Features::editor_binary("windows", "x86_64")), None);
    }

    #[test]
    fn the_first_matching_dependencies_win() {
        let found = manifest().dependencies(&Features::editor_binary("linux", "x86_64"), "/repo/game".into());
        assert_eq!(found, ["/repo/game/addons/first.so"]);
    }

    #[test]
    fn a_copy_loads_the_other_library_everywhere() {
        let text = manifest().with_library("/built/a \"b\".so", "other").to_string();
        let copy = Manifest { file: ConfigFile::parse(&text).unwrap(), ..manifest() };
        assert_eq!(copy.entry_symbol().unwrap(), "other");
        assert_eq!(copy.file.string("configuration", "compatibility_minimum"), Some("4.2"));
        for os in ["linux", "macos", "windows"] {
            let library = copy.library(&Features::editor_binary(os, "x86_64"), "/repo".into()).unwrap();
            assert_eq!(library.path, "/built/a \"b\".so");
        }
    }

    #[test]
    fn finds_what_the_editor_would_load() {
        let temporary = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(temporary.path()).unwrap();
        let library = format!("bin/libx.debug.{}", std::env::consts::DLL_EXTENSION);
        let hidden = [".a/x.gdextension", "b/x.gdextension", "b/.gdignore", "c/x.gdextension", "c/project.godot"];
        for name in hidden.into_iter().chain(["project.godot", "bin/x.gdextension", &library]) {
            std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            std::fs::write(root.join(name), "[configuration]\nautodetect_library_prefix=\"libx.\"").unwrap();
        }
        let found = find_manifests(root);
        assert_eq!(found, [root.join("bin/x.gdextension")]);
        assert_eq!(
            Manifest::read(&found[0]).unwrap().library(&Features::host(), root).unwrap().path,
            root.join(library)
        );
    }
}
