//! Turns the project's ways to compile and link into those of a test build.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::instrumentation;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::flags::{self, Flags, Optimisation};
use crate::languages::cpp::probe::{Description, Target};
use crate::languages::cpp::toolchain::{Compiler, Family};
use crate::languages::cpp::{dialect, paths};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Suite,
    /// A test that is written for another framework, or its helper.
    Hosted,
    UnderTest,
    /// The project's code with tests inside.
    UnderTestWithSuites,
    /// The project's code as it ships: without `GDEXTEST_ENABLED`.
    Shipped,
    Framework,
}

pub struct Recipes<'a> {
    context: &'a Context<'a>,
    description: &'a Description,
    framework_headers: Utf8PathBuf,
    compilers: HashMap<&'a [String], Arc<Compiler>>,
    adapted: HashMap<(usize, bool, Purpose), Arc<Flags>>,
}

impl<'a> Recipes<'a> {
    pub fn new(context: &'a Context, description: &'a Description, framework_headers: Utf8PathBuf) -> Recipes<'a> {
        Recipes { context, description, framework_headers, compilers: HashMap::new(), adapted: HashMap::new() }
    }

    /// `extra` adds its include directories and defines.
    pub fn get(
        &mut self,
        index: usize,
        is_cxx: bool,
        purpose: Purpose,
        extra: Option<&Target>,
    ) -> Result<(Arc<Compiler>, Arc<Flags>)> {
        let compiler = match self.compilers.entry(&self.description.recipes[index].compiler.0) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let compiler = Compiler::identify(self.context, new.key(), &self.description.environment)?;
                ensure!(
                    self.context.options.sanitize.is_empty() || *compiler.platform == dialect::ELF,
                    "--sanitize needs Linux, and {} builds for another system; run without it here",
                    compiler.words[0]
                );
                new.insert(Arc::new(compiler)).clone()
            }
        };
        let key = (index, is_cxx, purpose);
        if !self.adapted.contains_key(&key) {
            self.adapted.insert(key, Arc::new(self.adapt(&compiler, key, extra)));
        }
        Ok((compiler, self.adapted[&key].clone()))
    }

    fn adapt(
        &self,
        compiler: &Compiler,
        (index, is_cxx, purpose): (usize, bool, Purpose),
        extra: Option<&Target>,
    ) -> Flags {
        let (root, config, dialect) =
            (self.context.root(), &self.context.project.config.build, compiler.platform.dialect);
        let parse = |index: usize| Flags::parse(&self.description.recipes[index].flags.0, dialect, root);
        let mut flags = parse(index);
        if let Some(extra) = extra.map(|extra| parse(extra.cxx_recipe)) {
            add_missing(&mut flags.include_dirs, extra.include_dirs);
            add_missing(&mut flags.quote_dirs, extra.quote_dirs);
            add_missing(&mut flags.system_dirs, extra.system_dirs);
            add_missing(&mut flags.defines, extra.defines);
        }
        add_missing(&mut flags.include_dirs, config.include_dirs.iter().map(|dir| paths::absolute(root, dir)));
        add_missing(&mut flags.defines, config.defines.iter().cloned());
        let optimisation = if self.context.options.release { Optimisation::Release } else { Optimisation::Quick };
        if self.description.is_plain && !flags.has_optimisation_level(dialect) {
            flags.add(dialect.optimised);
        }
        if self.context.options.for_benchmarks && !flags.is_optimised(dialect) {
            // MSVC refuses to optimise with its run-time checks on.
            flags.other.retain(|flag| !flag.starts_with("/RTC") && flag != "/Ob0");
            flags.add(dialect.optimised);
        }
        let mut flags = flags.adapt(compiler.platform, optimisation, is_cxx);
        let keeps_standard = matches!(purpose, Purpose::UnderTest | Purpose::Shipped | Purpose::Hosted);
        if is_cxx && (!keeps_standard || self.description.is_plain && flags.standard.is_none()) {
            let own_standard = flags.standard.clone();
            flags.require_cxx20(dialect);
            if flags.standard != own_standard {
                flags.add(cxx20_warnings_off(compiler.family));
            }
        }

        // Warnings in godot-cpp's headers are not the user's to fix.
        if let Some(godot_cpp) = &self.description.godot_cpp {
            let interface_dir = godot_cpp.generator.interface_file.parent();
            let is_godot_cpp = |dir: &mut Utf8PathBuf| {
                dir.starts_with(godot_cpp.dir.join("include"))
                    || dir.starts_with(godot_cpp.gen_parent.join("gen"))
                    || dir.starts_with(&godot_cpp.dir) && Some(dir.as_path()) == interface_dir
            };
            flags.system_dirs.splice(0..0, flags.include_dirs.extract_if(.., is_godot_cpp));
        }
        flags.include_dirs.push(self.framework_headers.clone());
        if purpose != Purpose::Shipped {
            flags.defines.extend(["GDEXTEST_ENABLED", "GDEXTEST_BUILDING"].map(String::from));
        }
        // Suites need to be told where the sources' headers are. Only for `#include "…"`, or `src/math.h` would hide
        // the system's `<math.h>`.
        let has_sources_dir = self.context.ledger.is_dir(&root.join("src"));
        let sources_dir = if has_sources_dir || purpose != Purpose::Suite { root.join("src") } else { root.to_owned() };
        if (purpose == Purpose::Suite || self.description.is_plain) && !flags.own_dirs().any(|dir| *dir == sources_dir)
        {
            flags.quote_dirs.push(sources_dir);
        }
        if purpose != Purpose::Framework {
            flags.other.extend(instrumentation(self.context.options).compile);
        }
        flags
    }

    /// The linker's flags, and the libraries that follow them.
    pub fn link(&self, compiler: &Compiler, target: &Target, extra: Option<&Target>) -> (Vec<String>, Vec<String>) {
        let mut link_flags = flags::adapt_link(&target.link_flags.0, compiler.platform);
        link_flags.extend(instrumentation(self.context.options).link);
        let mut libraries = target.libraries.0.clone();
        if let Some(extra) = extra {
            flags::add_libraries(&mut libraries, &extra.libraries.0);
        }
        libraries.extend(self.context.project.config.build.libraries.iter().map(|library| match library {
            path if path.starts_with('-') || self.context.ledger.is_file(&self.context.root().join(path)) => {
                path.clone()
            }
            path if Utf8Path::new(path).components().count() > 1 => path.clone(),
            name if compiler.family == Family::Msvc => format!("{}.lib", name.trim_end_matches(".lib")),
            name => format!("-l{name}"),
        }));
        (link_flags, libraries)
    }
}

/// Silences what C++20 deprecates, in the headers of a project that is written for an older standard.
fn cxx20_warnings_off(family: Family) -> &'static [&'static str] {
    match family {
        Family::Gcc => &["-Wno-deprecated", "-Wno-volatile"],
        Family::Clang => &[
            "-Wno-deprecated-anon-enum-enum-conversion",
            "-Wno-deprecated-enum-enum-conversion",
            "-Wno-deprecated-enum-float-conversion",
            "-Wno-deprecated-this-capture",
            "-Wno-deprecated-volatile",
            "-Wno-ambiguous-reversed-operator",
        ],
        Family::Msvc => &["/wd4855", "/wd5054", "/wd5055"],
    }
}

pub fn add_missing<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    let missing: Vec<_> = more.into_iter().filter(|item| !list.contains(item)).collect();
    list.extend(missing);
}
