//! The steps whose results all checkouts share: the framework, the bindings and their precompiled header.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::schedule::LazyHeader;
use super::{Kind, Step};
use crate::host::disk;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::flags::{self, Flags};
use crate::languages::cpp::plan::{Library, Role, Unit, instrumentation};
use crate::languages::cpp::shared_sources::{Bindings, cpp_files_in};
use crate::languages::cpp::sources;
use crate::languages::cpp::toolchain::{Compiler, Family};
use crate::model::{digest, embedded};

/// Defines that system headers test, besides those that begin with an underscore.
const SYSTEM_MACROS: [&str; 5] = ["NDEBUG", "NOMINMAX", "UNICODE", "WIN32_LEAN_AND_MEAN", "WINVER"];

pub struct Shared<'a> {
    pub context: &'a Context<'a>,
    pub bindings: Option<&'a Bindings>,
    compiler: Arc<Compiler>,
    /// The library's flags without what cannot matter to godot-cpp.
    flags: Arc<Flags>,
    /// Holds what is compiled with exactly those flags.
    pub dir: Utf8PathBuf,
    /// By language version.
    headers: BTreeMap<Option<String>, Arc<LazyHeader>>,
}

impl<'a> Shared<'a> {
    pub fn new(context: &'a Context, library: &Library, bindings: Option<&'a Bindings>) -> Result<Shared<'a>> {
        let compiler = library.compiler.clone();
        let mut shared = Shared {
            context,
            bindings,
            compiler,
            flags: Arc::default(),
            dir: Utf8PathBuf::new(),
            headers: BTreeMap::new(),
        };
        shared.flags = Arc::new(shared.shareable_flags(&library.flags));
        if bindings.is_some() {
            shared.dir = shared.dir_for("bindings", &shared.flags)?;
        }
        if bindings.is_some() && shared.compiler.family != Family::Msvc && shared.flags.forced_includes.is_empty() {
            let of_units = library.units.iter().filter(|unit| sources::is_cxx(&unit.source)).map(|unit| &unit.flags);
            let standards: BTreeSet<_> = of_units.chain([&library.flags]).map(|flags| flags.standard.clone()).collect();
            for standard in standards {
                let step = shared.header_step(standard.clone())?;
                shared.headers.insert(standard, Arc::new(LazyHeader { step, ready: OnceLock::new() }));
            }
        }
        Ok(shared)
    }

    fn dir_for(&self, what: &str, flags: &Flags) -> Result<Utf8PathBuf> {
        let words = flags.words(self.compiler.platform.dialect, &self.context.shared.dir);
        self.context.shared_dir(&format!("{what}-{}", digest::name_for((&self.compiler.identity, words))))
    }

    /// `flags` without what cannot change godot-cpp or the framework, so that other projects get the same.
    fn shareable_flags(&self, flags: &Flags) -> Flags {
        let mut flags = Flags::clone(&self.relocated(&Arc::new(flags.clone())));
        flags.silence_warnings(self.compiler.platform.dialect);
        flags.include_dirs.retain(|dir| !dir.starts_with(&self.context.shared.dir));
        flags.defines.retain(|define| !define.starts_with("GDEXTEST_"));
        // Whatever a forced header includes or tests matters to every file.
        if flags.forced_includes.is_empty() {
            flags.include_dirs.clear();
            flags.quote_dirs.clear();
            flags.system_dirs = self.bindings.map(Bindings::include_dirs).unwrap_or_default();
            flags.defines.retain(|define| {
                let name = flags::macro_name(define);
                let is_tested = self.bindings.is_some_and(|bindings| bindings.macros.contains(name));
                is_tested || name.starts_with('_') || SYSTEM_MACROS.contains(&name)
            });
        }
        flags
    }

    /// `flags` with godot-cpp's directories replaced by those of its copy.
    pub fn relocated(&self, flags: &Arc<Flags>) -> Arc<Flags> {
        let Some(bindings) = self.bindings else { return flags.clone() };
        let mut flags = Flags::clone(flags);
        for dir in &mut flags.system_dirs {
            *dir = bindings.relocate(dir).unwrap_or_else(|| dir.clone());
        }
        Arc::new(flags)
    }

    /// None unless the file means the same when the precompiled header comes first.
    pub fn header_for(&self, unit: &Unit) -> Option<Arc<LazyHeader>> {
        let header = self.headers.get(&unit.flags.standard)?;
        let reads_godot_cpp = unit.mentions.godot_cpp || unit.mentions.framework_header;
        let added = instrumentation(self.context.options).compile;
        let mut shareable_flags = self.shareable_flags(&unit.flags);
        shareable_flags.other.retain(|flag| !added.contains(flag));
        let is_compiled_alike =
            unit.compiler.identity == self.compiler.identity && shareable_flags == *header.step.flags;
        if sources::is_cxx(&unit.source) && reads_godot_cpp && !unit.mentions.early_define && is_compiled_alike {
            Some(header.clone())
        } else {
            None
        }
    }

    fn header_step(&self, standard: Option<String>) -> Result<Step> {
        let text = embedded::text("templates/cpp/precompiled.h");
        let source = self.dir.join(format!("precompiled-{}.h", digest::name_for((text, &standard))));
        disk::write_if_changed(&source, text)?;
        Ok(Step {
            name: format!("the precompiled header for {}", standard.as_deref().unwrap_or("the default standard")),
            output: format!("{source}.{}", if self.compiler.family == Family::Clang { "pch" } else { "gch" }).into(),
            source,
            compiler: self.compiler.clone(),
            flags: Arc::new(Flags { standard, ..Flags::clone(&self.flags) }),
            kind: Kind::Header,
            header: None,
            is_shared: true,
        })
    }

    /// godot-cpp's core and the framework, the longest steps first.
    pub fn steps(&self, library: &Library) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        if let Some(Bindings { tree, .. }) = self.bindings {
            let mut core = cpp_files_in(&tree.join("src"))?;
            core.extend(cpp_files_in(&tree.join("gen/src"))?);
            for entry in tree.join("src").read_dir_utf8()? {
                let dir = entry?.into_path();
                if dir.is_dir() {
                    core.extend(cpp_files_in(&dir)?);
                }
            }
            core.sort();
            steps.push(self.unity("godot-cpp's core", &core)?);
            steps.push(self.unity("godot-cpp's variants", &cpp_files_in(&tree.join("gen/src/variant"))?)?);
        }
        for unit in library.units.iter().filter(|unit| unit.role == Role::Hosted) {
            let name = format!("the test framework's {}", unit.source.file_name().unwrap_or_default());
            let (dir, files) = (self.dir_for("hosted-objects", &unit.flags)?, std::slice::from_ref(&unit.source));
            steps.push(Step { header: None, ..self.unity_in(&dir, &name, files, unit.flags.clone())? });
        }
        for (role, name) in [(Role::Framework, "the gdextest framework"), (Role::Entry, "the gdextest entry")] {
            let units: Vec<_> = library.units.iter().filter(|unit| unit.role == role).collect();
            let Some(first) = units.first() else { continue };
            let mut flags = Flags::clone(&self.flags);
            flags.defines.extend(first.flags.defines.iter().filter(|define| define.starts_with("GDEXTEST_")).cloned());
            flags.include_dirs.extend(first.flags.include_dirs.last().cloned());
            let files: Vec<_> = units.iter().map(|unit| unit.source.clone()).collect();
            steps.push(self.unity_in(&self.dir_for("framework-objects", &flags)?, name, &files, Arc::new(flags))?);
        }
        Ok(steps)
    }

    /// Compiles files of godot-cpp as one, because reading their common headers takes most of the time.
    pub fn unity(&self, name: &str, files: &[Utf8PathBuf]) -> Result<Step> {
        self.unity_in(&self.dir, name, files, self.flags.clone())
    }

    fn unity_in(&self, dir: &Utf8Path, name: &str, files: &[Utf8PathBuf], flags: Arc<Flags>) -> Result<Step> {
        let text = sources::unity_text(files);
        let source = dir.join(format!("unity-{}.cpp", digest::name_for(&text)));
        disk::write_if_changed(&source, &text)?;
        Ok(Step {
            name: name.into(),
            output: source.with_extension(self.compiler.platform.dialect.object_suffix),
            source,
            compiler: self.compiler.clone(),
            flags,
            kind: Kind::Object,
            header: self.headers.get(&self.flags.standard).cloned(),
            is_shared: true,
        })
    }
}
