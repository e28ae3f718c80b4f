//! Describes a project that has no build system: the sources in `src/`, and the machine's compiler.

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;

use super::{Description, Recipe, Target, Words};
use crate::host::project::Project;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::ledger::Ledger;
use crate::languages::cpp::programs::{self, Environment};
use crate::languages::cpp::scanner::Scanner;
use crate::languages::cpp::visual_studio::{self, VisualStudio};
use crate::languages::cpp::{shell, sources};

const OWN_SOURCES: &str = "src/**";

/// C and C++ compilers that belong together, in the order in which they are tried.
pub const COMPILERS: [(&str, &str); 3] = [("cc", "c++"), ("gcc", "g++"), ("clang", "clang++")];

/// Whether `src/` holds a GDExtension that builds without godot-cpp.
pub fn has_extension(project: &Project, ledger: &Ledger) -> Result<bool> {
    let mut scanner = Scanner::new(ledger);
    let include_dirs = ["include", "src"].map(|dir| project.root.join(dir));
    let files = sources::matching(project, ledger, OWN_SOURCES)?;
    Ok(files
        .iter()
        .any(|file| !scanner.entry_symbols(file).is_empty() && !scanner.mentions(file, &include_dirs).godot_cpp))
}

pub fn describe(context: &Context) -> Result<Description> {
    let (c, cxx, environment) = find_compilers(context)?;
    let variable = |name: &str| shell::split(&context.ledger.variable(name).unwrap_or_default());
    let has_include_dir = context.ledger.is_dir(&context.root().join("include"));
    let includes = if has_include_dir { vec!["-Iinclude".to_owned()] } else { Vec::new() };
    let recipe = |compiler: Vec<String>, flags_variable: &str| -> Result<Recipe> {
        let flags = [variable("CPPFLAGS")?, variable(flags_variable)?, includes.clone()].concat();
        Ok(Recipe { compiler: Words(compiler), flags: Words(flags) })
    };
    let with_recipe = |file: Utf8PathBuf| (file.clone(), usize::from(sources::is_cxx(&file)));
    let target = Target {
        output: "extension".into(),
        sources: sources::matching(context.project, &context.ledger, OWN_SOURCES)?
            .into_iter()
            .map(with_recipe)
            .collect(),
        c_recipe: 0,
        cxx_recipe: 1,
        link_flags: Words(variable("LDFLAGS")?),
        libraries: Words::default(),
    };
    let recipes = vec![recipe(c, "CFLAGS")?, recipe(cxx, "CXXFLAGS")?];
    Ok(Description { recipes, targets: vec![target], environment, is_plain: true, ..Description::default() })
}

fn find_compilers(context: &Context) -> Result<(Vec<String>, Vec<String>, Environment)> {
    let named = |name: &str| context.ledger.variable(name).map(|line| shell::split(&line)).transpose();
    let (named_c, named_cxx) = (named("CC")?, named("CXX")?);
    if named_cxx.is_none()
        && let Some(VisualStudio { compiler, environment }) = visual_studio::find()
    {
        // Godot takes text for UTF-8, and MSVC would take it for the system's code page.
        let words = vec![compiler, "/utf-8".into()];
        return Ok((words.clone(), words, environment));
    }
    let environment = Environment::new();
    let is_installed = |name: &str| !programs::find_all(context, name, &environment).is_empty();
    let cxx = named_cxx
        .or_else(|| COMPILERS.iter().find(|(_, cxx)| is_installed(cxx)).map(|(_, cxx)| vec![cxx.to_string()]))
        .context("no C++ compiler was found; install GCC, Clang or Visual Studio, or name one in CXX")?;
    let partner = |word: &String| {
        let known = COMPILERS.iter().rev().find(|(_, cxx)| word.contains(cxx) && !word.starts_with('-'));
        known.and_then(|(c, cxx)| word.rsplit_once(cxx).map(|(before, after)| format!("{before}{c}{after}")))
    };
    let c = named_c.unwrap_or_else(|| cxx.iter().map(|word| partner(word).unwrap_or(word.clone())).collect());
    Ok((c, cxx, environment))
}
