//! A project's build, in the same terms for every build system.

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::languages::cpp::exports::Exports;
use crate::languages::cpp::programs::Environment;
use crate::languages::cpp::{shell, sources};
use crate::model::host::Origin;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Description {
    pub recipes: Vec<Recipe>,
    /// The shared libraries that the project links, its default targets first.
    pub targets: Vec<Target>,
    /// What the build makes or copies when it is given no target, where the build system tells.
    #[serde(default)]
    pub products: Vec<Utf8PathBuf>,
    /// The executables, which tell how tests for another framework are compiled.
    #[serde(default)]
    pub programs: Vec<Target>,
    /// A target without sources: what a wired SConstruct passes, or godot-cpp's where there is no target.
    pub test_environment: Option<Target>,
    pub godot_cpp: Option<GodotCpp>,
    /// Variables that the compiler needs.
    pub environment: Environment,
    /// Some if the project calls gdextest's SConscript.
    pub exports: Option<Exports>,
    /// Such as `.linux.template_debug.x86_64`.
    pub suffix: String,
    /// The project has no flags of its own.
    pub is_plain: bool,
    /// The targets and files that CMake must build first.
    #[serde(default)]
    pub cmake_prerequisites: Vec<String>,
}

impl Description {
    pub fn origin_of(&self, target: &Target, root: &Utf8Path) -> Origin {
        // Without a build system nothing says what the library is called.
        let outputs = std::iter::once(&target.output).chain(&self.products).filter(|_| !self.is_plain);
        let api_version = self.godot_cpp.as_ref().and_then(|it| Some(it.api_version()?.series().to_string()));
        Origin { outputs: outputs.map(|output| root.join(output)).collect(), api_version }
    }
}

/// How to compile a source. Relative paths start at the project's root.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub compiler: Words,
    pub flags: Words,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Target {
    pub output: Utf8PathBuf,
    /// Each with the index of its recipe.
    pub sources: Vec<(Utf8PathBuf, usize)>,
    /// The recipes for further files.
    pub c_recipe: usize,
    pub cxx_recipe: usize,
    pub link_flags: Words,
    /// What follows the objects on the linker's command line.
    pub libraries: Words,
}

impl Target {
    /// For a file that is not among its sources.
    pub fn recipe_for(&self, source: &Utf8Path) -> usize {
        if sources::is_cxx(source) { self.cxx_recipe } else { self.c_recipe }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GodotCpp {
    pub dir: Utf8PathBuf,
    /// The directory in which the project's own build would generate `gen/`.
    pub gen_parent: Utf8PathBuf,
    pub python: String,
    pub generator: Generator,
}

/// The arguments of godot-cpp's binding generator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generator {
    pub api_file: Utf8PathBuf,
    /// `gdextension_interface.h`, or from version 10 on the JSON file that it is generated from.
    pub interface_file: Utf8PathBuf,
    pub build_profile: Option<Utf8PathBuf>,
    /// The file and name of a class of generator hooks.
    pub hooks: Option<(Utf8PathBuf, String)>,
    pub template_get_node: bool,
    pub bits: String,
    pub precision: String,
}

/// Arguments, read from a list or from a piece of a shell's command line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "ListOrLine")]
pub struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged)]
enum ListOrLine {
    List(Vec<String>),
    Line(String),
}

impl TryFrom<ListOrLine> for Words {
    type Error = anyhow::Error;

    fn try_from(written: ListOrLine) -> anyhow::Result<Words> {
        match written {
            ListOrLine::List(words) => Ok(Words(words)),
            ListOrLine::Line(line) => shell::split(&line).map(Words),
        }
    }
}
