//! The reply of CMake's file API, and the description that follows from it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;
use serde_json::Value;

use crate::host::disk;
use crate::languages::cpp::probe::{self, Description, Recipe, Words};
use crate::languages::cpp::{flags, paths};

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
    /// By language.
    compilers: BTreeMap<String, String>,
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
    defines: Vec<BTreeMap<String, Value>>,
    precompile_headers: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Link {
    command_fragments: Vec<Fragment>,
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
        let compiler = |toolchain: &Value| {
            Some((toolchain["language"].as_str()?.to_owned(), toolchain["compiler"]["path"].as_str()?.to_owned()))
        };
        let inputs: Vec<File> =
            serde_json::from_value(follow(&index["reply"]["cmakeFiles-v1"])?["inputs"].take()).ok()?;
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
            let target = self.describe_library(library, is_ninja, &mut description)?;
            description.targets.push(target);
        }
        // No run should wait for what only a program needs.
        let prerequisites = description.cmake_prerequisites.len();
        for program in self.targets.values().filter(|target| target.kind == "EXECUTABLE") {
            let target = self.describe_library(program, is_ninja, &mut description)?;
            description.programs.push(target);
        }
        description.cmake_prerequisites.truncate(prerequisites);
        description.cmake_prerequisites.sort();
        description.cmake_prerequisites.dedup();
        Ok(description)
    }

    fn describe_library(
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
                if let Some(group) = file.compile_group_index.map(|index| &part.compile_groups[index]) {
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
        for Fragment { fragment, role } in &library.link.command_fragments {
            for word in flags::split(fragment)? {
                if role == "flags" {
                    target.link_flags.0.push(word);
                } else if !parts.iter().any(|part| Utf8Path::new(&word).file_name() == Some(&part.name_on_disk)) {
                    let is_path =
                        !word.starts_with(['-', '/']) && (word.contains(['/', '\\']) || word.starts_with("lib"));
                    target.libraries.0.push(if is_path { paths::absolute(&link_dir, word).into() } else { word });
                }
            }
        }
        Ok(target)
    }

    fn recipe(&self, group: &CompileGroup, language: &str, description: &mut Description) -> Result<usize> {
        let mut words = Vec::new();
        for part in group.compile_command_fragments.iter().filter(|part| !part.fragment.contains("cmake_pch")) {
            words.extend(flags::split(&part.fragment)?);
        }
        words.extend(group.defines.iter().filter_map(|define| Some(format!("-D{}", define.get("define")?.as_str()?))));
        for File { path, is_system, .. } in &group.includes {
            words.push(format!("{}{path}", if *is_system { "-isystem" } else { "-I" }));
        }
        let headers = group.precompile_headers.iter().filter_map(|header| header["header"].as_str());
        words.extend(headers.map(|header| format!("-include{}", header.trim_matches(['<', '>', '"']))));
        let fallback = if language == "C" { "cc" } else { "c++" };
        let compiler = self.compilers.get(language).map_or(fallback, String::as_str);
        let recipe = Recipe { compiler: Words(vec![compiler.into()]), flags: Words(words) };
        Ok(description.recipes.iter().position(|known| *known == recipe).unwrap_or_else(|| {
            description.recipes.push(recipe);
            description.recipes.len() - 1
        }))
    }
}

impl Target {
    fn is_shared(&self) -> bool {
        ["SHARED_LIBRARY", "MODULE_LIBRARY"].contains(&self.kind.as_str())
    }
}
