//! The tool's own executor: builds a plan on all cores, and only what is stale.

mod classes;
mod compile;
mod dlls;
mod header_list;
mod link;
mod link_inputs;
mod schedule;
mod shared;
mod staleness;
mod unlisted_inputs;
mod unused_flags;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use self::schedule::{LazyHeader, Scheduler};
use self::shared::Shared;
pub use self::staleness::inputs_of;
use super::context::Context;
use super::flags::Flags;
use super::gcov::CountedObject;
use super::plan::{Library, Plan, Role, Unit, instrumentation};
use super::shared_sources::Bindings;
use super::store::Store;
use super::toolchain::{Compiler, Family};
use super::{Built, BuiltExtension, build_profile, command_line, paths, units};
use crate::host::disk;

/// One run of the compiler.
pub struct Step {
    /// For messages.
    name: String,
    pub source: Utf8PathBuf,
    pub output: Utf8PathBuf,
    pub compiler: Arc<Compiler>,
    pub flags: Arc<Flags>,
    kind: Kind,
    /// The precompiled header that it starts from.
    header: Option<Arc<LazyHeader>>,
    /// Its output is in the cache of all checkouts.
    is_shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Object,
    Header,
}

pub(super) fn run(context: &Context, mut plan: Plan, store: &Store) -> Result<Built> {
    let tests = plan.tests.iter_mut().map(|tests| &mut tests.library);
    for library in tests.chain(plan.extensions.iter_mut().map(|own| &mut own.library)) {
        library.libraries.retain(|word| !is_stock_archive(word));
    }
    let mut built = Built::default();
    if plan.tests.is_none() && plan.extensions.is_empty() {
        return Ok(built);
    }
    let bindings = plan.godot_cpp.as_ref().map(|godot_cpp| Bindings::provide(context, godot_cpp)).transpose()?;
    let mut executor = Executor {
        context,
        bindings,
        store,
        scheduler: Scheduler::new(context),
        compiled: BTreeMap::new(),
        sanitizer_runtimes: Vec::new(),
    };
    if let Some(tests) = &plan.tests {
        built.tests = Some(tests.built_as(executor.build(&tests.library)?, &plan));
    }
    for own in &plan.extensions {
        let (library, entry_symbol) = (executor.build(&own.library)?, own.library.entry_symbol.clone());
        built.extensions.push(BuiltExtension {
            library,
            entry_symbol,
            is_consumer: own.is_consumer,
            origin: own.origin.clone(),
        });
    }
    executor.conclude(built, &plan)
}

struct Executor<'a> {
    context: &'a Context<'a>,
    bindings: Option<Bindings>,
    /// For the linked libraries.
    store: &'a Store,
    scheduler: Scheduler<'a>,
    /// The project's own files, by object. Libraries share most of theirs.
    compiled: BTreeMap<Utf8PathBuf, &'a Unit>,
    sanitizer_runtimes: Vec<Utf8PathBuf>,
}

impl<'a> Executor<'a> {
    fn build(&mut self, library: &'a Library) -> Result<Utf8PathBuf> {
        let context = self.context;
        let shared = Shared::new(context, library, self.bindings.as_ref())?;
        let mut own = Vec::new();
        for unit in library.units.iter().filter(|unit| matches!(unit.role, Role::Test | Role::Shipped)) {
            let step = own_step(context, unit, &shared);
            self.compiled.entry(step.output.clone()).or_insert(unit);
            own.push(step);
        }
        if library.has_tests() {
            write_compile_commands(context, &own)?;
        }
        let mut objects = self.scheduler.run(shared.steps(library)?.into_iter().chain(own).collect())?;
        classes::add_needed(&shared, &self.scheduler, library, &mut objects)?;
        for runtime in link::sanitizer_runtimes(context, library)? {
            if !self.sanitizer_runtimes.contains(&runtime) {
                self.sanitizer_runtimes.push(runtime);
            }
        }
        link::link(context, library, &objects, self.store)
    }

    fn conclude(self, built: Built, plan: &Plan) -> Result<Built> {
        let has_unoptimised_code =
            self.compiled.values().any(|unit| !unit.flags.is_optimised(unit.compiler.platform.dialect));
        let (mut saved, mut counted_objects) = (Vec::new(), Vec::new());
        for (object, Unit { source, compiler, in_extension, .. }) in self.compiled {
            if self.context.options.counts_lines {
                let (compiler, is_clang) = (compiler.words[0].as_str().into(), compiler.family == Family::Clang);
                counted_objects.push(CountedObject { object: object.clone(), compiler, is_clang });
            }
            saved.push(units::CompiledUnit {
                source: source.clone(),
                object,
                inputs: Vec::new(),
                in_extension: *in_extension,
            });
        }
        units::save(self.context, &saved)?;
        if let Some(godot_cpp) = &plan.godot_cpp {
            build_profile::check(self.context, godot_cpp, &saved)?;
        }
        if self.scheduler.has_filled_the_shared_cache() {
            self.context.trim_shared_cache()?;
        }
        Ok(Built { sanitizer_runtimes: self.sanitizer_runtimes, counted_objects, has_unoptimised_code, ..built })
    }
}

fn own_step(context: &Context, unit: &Unit, shared: &Shared) -> Step {
    let variant = match (unit.role, context.options.release) {
        (Role::Shipped, false) => "shipped-quick",
        (Role::Shipped, true) => "shipped-release",
        (_, false) => "quick",
        (_, true) => "release",
    };
    // Switching a sanitizer on and off must not throw the other objects away.
    let variant = format!("{variant}{}", instrumentation(context.options).compile.concat().replace('=', "-"));
    let object =
        format!("{}.{}", paths::mirrored(context.root(), &unit.source), unit.compiler.platform.dialect.object_suffix);
    Step {
        name: context.project.relative(&unit.source).into_string(),
        source: unit.source.clone(),
        output: context.dir.join(variant).join(object),
        compiler: unit.compiler.clone(),
        flags: shared.relocated(&unit.flags),
        kind: Kind::Object,
        header: shared.header_for(unit),
        is_shared: false,
    }
}

/// Whether a word of the linker's names the archive that the bindings' objects replace.
fn is_stock_archive(word: &str) -> bool {
    let name = word.strip_prefix("-l").or(Utf8Path::new(word).file_name()).unwrap_or_default();
    name.trim_start_matches("lib").starts_with("godot-cpp.") && !word.starts_with("-L")
}

/// Writes `compile_commands.json`, through which clangd understands the suites.
fn write_compile_commands(context: &Context, steps: &[Step]) -> Result<()> {
    let root = context.root();
    let entries = steps.iter().map(|step| {
        let arguments = command_line::compile(root, &step.compiler, &step.flags, &step.source, &step.output);
        let arguments = [step.compiler.words.clone(), arguments].concat();
        serde_json::json!({ "directory": root, "file": step.source, "arguments": arguments }).to_string()
    });
    let text = format!("[\n{}\n]\n", entries.collect::<Vec<_>>().join(",\n"));
    disk::write_if_changed(&context.project.build_dir()?.join("compile_commands.json"), &text)
}
