//! The reply of CMake's file API, and the description that follows from it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;
use serde_json::Value;

use crate::host::disk;
use crate::languages::cpp::probe::{self, Description, Recipe, Words};
use crate::languages::cpp::{paths, shell};

/// What the bindings in the cache replace, and the class reference, which tests do without.
const GODOT_CPP_TARGETS: [&str; 3] = ["godot-cpp", "generate_bindings", "generate_doc_source"];

pub struct Reply {
    /// The project's CMake files, the templates that they read, and the modules such as FindZLIB.cmake that they use.
    pub scripts: Vec<Utf8PathBuf>,
    /// Where the compilers look for headers without being told to.
    pub system_include_dirs: Vec<Utf8PathBuf>,
    /// Where they look for libraries.
    pub system_library_dirs: Vec<Utf8PathBuf>,
    source_dir: Utf8PathBuf,
    build_dir: Utf8PathBuf,
    targets: BTreeMap<String, Target>,
    /// By language: the program, and any words that belong to its name, as in `CC="ccache gcc"`.
    compilers: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Target {
    id: String,
    name: String,
    #[serde(rename = "type")]
    kind: String,
    name_on_disk: String,
    paths: BTreeMap<String, Utf8PathBuf>,
    artifacts: Vec<File>,
    sources: Vec<File>,
    compile_groups: Vec<CompileGroup>,
    link: Link,
    dependencies: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    path: Utf8PathBuf,
    is_generated: bool,
    is_system: bool,
    #[serde(rename = "isCMake")]
    is_cmake: bool,
    compile_group_index: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CompileGroup {
    language: String,
    compile_command_fragments: Vec<Fragment>,
    includes: Vec<File>,
    /// Apple's. Before CMake 3.27 they are among the `includes`.
    frameworks: Vec<File>,
    defines: Vec<BTreeMap<String, Value>>,
    precompile_headers: Vec<Value>,
    sysroot: Option<File>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Link {
    command_fragments: Vec<Fragment>,
    sysroot: Option<File>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fragment {
    fragment: String,
    role: String,
}

impl Reply {
    pub fn read(build_dir: &Utf8Path) -> Option<Reply> {
        let dir = build_dir.join(".cmake/api/v1/reply");
        let names = dir.read_dir_utf8().ok()?.flatten().map(|entry| entry.file_name().to_owned());
        let index: Value = disk::read_json(&dir.join(names.filter(|name| name.starts_with("index-")).max()?))?;
        let follow = |reference: &Value| disk::read_json::<Value>(&dir.join(reference["jsonFile"].as_str()?));
        let model = follow(&index["reply"]["codemodel-v2"])?;
        let source_dir = Utf8PathBuf::from(model["paths"]["source"].as_str()?);
        let target = |reference: &Value| {
            let target: Target = disk::read_json(&dir.join(reference["jsonFile"].as_str()?))?;
            Some((target.id.clone(), target))
        };
        let inputs: Vec<File> =
            serde_json::from_value(follow(&index["reply"]["cmakeFiles-v1"])?["inputs"].take()).ok()?;
        let compiler = |toolchain: &Value| {
            let (language, program) = (toolchain["language"].as_str()?, toolchain["compiler"]["path"].as_str()?);
            let settings = inputs.iter().find(|file| file.path.ends_with(format!("CMake{language}Compiler.cmake")));
            let arguments = settings.and_then(|file| compiler_arguments(&source_dir.join(&file.path)));
            let mut words = [vec![program.to_owned()], arguments.unwrap_or_default()].concat();
            // CMake passes `CMAKE_CXX_COMPILER_TARGET` only to Clang, which has one program for all targets.
            if toolchain["compiler"]["id"].as_str().is_some_and(|id| id.ends_with("Clang")) {
                words.extend(toolchain["compiler"]["target"].as_str().map(|target| format!("--target={target}")));
            }
            Some((language.to_owned(), words))
        };
        let is_find_module = |file: &File| file.path.file_name().is_some_and(|name| name.starts_with("Find"));
        let scripts = inputs.iter().filter(|file| !file.is_generated && (!file.is_cmake || is_find_module(file)));
        let toolchains = follow(&index["reply"]["toolchains-v1"])?;
        let toolchains = toolchains["toolchains"].as_array()?;
        let system_dirs = |key: &str| {
            let lists = toolchains.iter().filter_map(|toolchain| toolchain["compiler"]["implicit"][key].as_array());
            lists.flatten().filter_map(Value::as_str).map(Utf8PathBuf::from).collect()
        };
        Some(Reply {
            scripts: scripts.map(|file| paths::absolute(&source_dir, &file.path)).collect(),
            system_include_dirs: system_dirs("includeDirectories"),
            system_library_dirs: system_dirs("linkDirectories"),
            targets: model["configurations"][0]["targets"].as_array()?.iter().map(target).collect::<Option<_>>()?,
            compilers: toolchains.iter().filter_map(compiler).collect(),
            source_dir,
            build_dir: build_dir.to_owned(),
        })
    }

    /// Only Ninja can be asked for a single generated file.
    pub fn describe(&self, is_ninja: bool) -> Result<Description> {
        let mut libraries: Vec<_> = self.targets.values().filter(|target| target.is_shared()).collect();
        libraries.sort_by_key(|target| (target.name.to_lowercase().contains("test"), &target.name));
        let mut description = Description::default();
        for library in libraries {
            let target = self.describe_target(library, is_ninja, &mut description)?;
            description.targets.push(target);
        }
        // No run should wait for what only a program needs.
        let prerequisites = description.cmake_prerequisites.len();
        for program in self.targets.values().filter(|target| target.kind == "EXECUTABLE") {
            let target = self.describe_target(program, is_ninja, &mut description)?;
            description.programs.push(target);
        }
        description.cmake_prerequisites.truncate(prerequisites);
        description.cmake_prerequisites.sort();
        description.cmake_prerequisites.dedup();
        Ok(description)
    }

    fn describe_target(
        &self,
        library: &Target,
        is_ninja: bool,
        description: &mut Description,
    ) -> Result<probe::Target> {
        let mut parts = vec![library];
        // CMake lists indirect dependencies too.
        for dependency in
            library.dependencies.iter().filter_map(|dependency| self.targets.get(dependency["id"].as_str()?))
        {
            match dependency.kind.as_str() {
                _ if GODOT_CPP_TARGETS.contains(&dependency.name.as_str()) => {}
                "STATIC_LIBRARY" | "OBJECT_LIBRARY" => parts.push(dependency),
                _ => description.cmake_prerequisites.push(dependency.name.clone()),
            }
        }
        let artifact = library.artifacts.first().context("a library has a file")?;
        let mut target =
            probe::Target { output: paths::absolute(&self.build_dir, &artifact.path), ..Default::default() };
        for part in &parts {
            let is_left_out = |name: &str| name == "doc_source.cpp" || name.starts_with("cmake_pch");
            for file in part.sources.iter().filter(|file| !file.path.file_name().is_some_and(is_left_out)) {
                let path = paths::absolute(&self.source_dir, &file.path);
                if file.is_generated && is_ninja && !matches!(path.extension(), Some("o" | "obj" | "rule")) {
                    description.cmake_prerequisites.push(paths::argument(&self.build_dir, &path));
                }
                // A Windows resource, such as a version number, needs a compiler of its own, and tests do without.
                if let Some(group) = file.compile_group_index.map(|index| &part.compile_groups[index])
                    && group.language != "RC"
                {
                    target.sources.push((path, self.recipe(group, &group.language, description)?));
                }
            }
        }
        let no_flags = CompileGroup::default();
        let group_for = |language: &str| {
            let mut groups = parts.iter().flat_map(|part| &part.compile_groups);
            groups.find(|group| group.language == language).unwrap_or(&no_flags)
        };
        target.c_recipe = self.recipe(group_for("C"), "C", description)?;
        target.cxx_recipe = self.recipe(group_for("CXX"), "CXX", description)?;

        let link_dir = if is_ninja { self.build_dir.clone() } else { self.build_dir.join(&library.paths["build"]) };
        // The file may follow a flag, as in `/WHOLEARCHIVE:a.lib` or `-Wl,-force_load,liba.a`.
        let is_compiled_in = |word: &String| {
            let name = word.rsplit(['/', '\\', ':', ',']).next().unwrap_or_default();
            !name.is_empty() && parts[1..].iter().any(|part| part.name_on_disk == name)
        };
        target.link_flags.0.extend(library.link.sysroot.iter().map(sysroot_flag));
        for Fragment { fragment, role } in &library.link.command_fragments {
            match shell::split(fragment)? {
                words if words.iter().any(is_compiled_in) => {}
                words if role == "flags" => target.link_flags.0.extend(words),
                words => target.libraries.0.extend(words.into_iter().map(|word| self.resolve(word, &link_dir))),
            }
        }
        Ok(target)
    }

    /// Makes a path from `link_dir` absolute. Flags stay as they are, and so do names for the linker to search for.
    fn resolve(&self, word: String, link_dir: &Utf8Path) -> String {
        let path = paths::absolute(link_dir, &word);
        let mut artifacts = self.targets.values().flat_map(|target| &target.artifacts);
        let is_path = word.contains(['/', '\\']) || artifacts.any(|file| self.build_dir.join(&file.path) == path);
        if is_path && !word.starts_with(['-', '/']) { path.into() } else { word }
    }

    fn recipe(&self, group: &CompileGroup, language: &str, description: &mut Description) -> Result<usize> {
        let mut words = Vec::new();
        for part in group.compile_command_fragments.iter().filter(|part| !part.fragment.contains("cmake_pch")) {
            words.extend(shell::split(&part.fragment)?);
        }
        words.extend(group.sysroot.iter().map(sysroot_flag));
        words.extend(group.defines.iter().filter_map(|define| Some(format!("-D{}", define.get("define")?.as_str()?))));
        for File { path, is_system, .. } in group.includes.iter().chain(&group.frameworks) {
            words.push(match path.parent() {
                Some(dir) if path.extension() == Some("framework") => format!("-F{dir}"),
                _ if *is_system => format!("-isystem{path}"),
                _ => format!("-I{path}"),
            });
        }
        let headers = group.precompile_headers.iter().filter_map(|header| header["header"].as_str());
        words.extend(headers.map(|header| format!("-include{}", header.trim_matches(['<', '>', '"']))));
        let fallback = if language == "C" { "cc" } else { "c++" };
        let compiler = self.compilers.get(language).cloned().unwrap_or_else(|| vec![fallback.into()]);
        let recipe = Recipe { compiler: Words(compiler), flags: Words(words) };
        Ok(description.recipes.iter().position(|known| *known == recipe).unwrap_or_else(|| {
            description.recipes.push(recipe);
            description.recipes.len() - 1
        }))
    }
}

fn sysroot_flag(sysroot: &File) -> String {
    format!("--sysroot={}", sysroot.path)
}

/// The file API leaves them out, so they are read from the `settings` that CMake wrote for the compiler.
fn compiler_arguments(settings: &Utf8Path) -> Option<Vec<String>> {
    let text = std::fs::read_to_string(settings).ok()?;
    let (_, value) = text.lines().find_map(|line| line.split_once("_COMPILER_ARG1 \""))?;
    shell::split(value.strip_suffix("\")")?).ok()
}

impl Target {
    fn is_shared(&self) -> bool {
        ["SHARED_LIBRARY", "MODULE_LIBRARY"].contains(&self.kind.as_str())
    }
}
