//! The tool's own executor: builds a plan on all cores, and only what is stale.

mod classes;
mod compile;
mod link;
mod link_inputs;
mod schedule;
mod shared;
mod staleness;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::context::Context;
use super::flags::Flags;
use super::plan::{Library, Plan, Role, Unit, instrumentation};
use super::shared_sources::Bindings;
use super::store::Store;
use super::toolchain::{Compiler, Family};
use super::{Built, BuiltExtension, database, paths, units};
use crate::coverage::gcov::CountedObject;
use schedule::{LazyHeader, Scheduler};
use shared::Shared;
pub use staleness::inputs_of;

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

pub(super) fn run(context: &Context, mut plan: Plan, libraries: &Store) -> Result<Built> {
    let tests = plan.tests.iter_mut().map(|tests| &mut tests.library);
    for library in tests.chain(plan.extensions.iter_mut().map(|own| &mut own.library)) {
        library.libraries.retain(|word| !is_stock_archive(word));
    }
    let (mut built, mut compiled) = (Built::default(), Vec::new());
    if plan.tests.is_none() && plan.extensions.is_empty() {
        return Ok(built);
    }
    let bindings = plan.godot_cpp.as_ref().map(|godot_cpp| Bindings::provide(context, godot_cpp)).transpose()?;
    let (mut grew, mut runtimes) = (false, Vec::new());
    let mut counted = BTreeMap::new();
    let mut build = |library: &Library, is_tests: bool| {
        let shared = Shared::new(context, library, bindings.as_ref())?;
        let own = library.units.iter().filter(|unit| matches!(unit.role, Role::Test | Role::Shipped));
        let step_of = |unit: &Unit| {
            let step = own_step(context, unit, &shared);
            let (source, object) = (step.source.clone(), step.output.clone());
            if context.args.counts_lines {
                let (compiler, is_clang) =
                    (unit.compiler.words[0].as_str().into(), unit.compiler.family == Family::Clang);
                counted.insert(object.clone(), CountedObject { object: object.clone(), compiler, is_clang });
            }
            compiled.push(units::Unit { source, object, inputs: Vec::new(), in_extension: unit.in_extension });
            step
        };
        let own: Vec<_> = own.map(step_of).collect();
        if is_tests {
            database::write(context, own.iter())?;
        }
        let scheduler = Scheduler::new(context);
        let mut objects = scheduler.run(shared.steps(library)?.into_iter().chain(own).collect())?;
        classes::add_needed(context, &shared, &scheduler, library, &mut objects)?;
        grew |= scheduler.has_filled_the_shared_cache();
        for runtime in link::sanitizer_runtimes(context, library)? {
            if !runtimes.contains(&runtime) {
                runtimes.push(runtime);
            }
        }
        link::link(context, library, &objects, libraries)
    };
    if let Some(tests) = &plan.tests {
        built.tests = Some(tests.built_as(build(&tests.library, true)?, &plan));
    }
    for own in &plan.extensions {
        let (library, entry_symbol) = (build(&own.library, false)?, own.library.entry_symbol.clone());
        built.extensions.push(BuiltExtension { library, entry_symbol, is_consumer: own.is_consumer });
    }
    compiled.sort_by(|a, b| a.object.cmp(&b.object));
    compiled.dedup_by(|a, b| a.object == b.object);
    units::save(context, &compiled)?;
    if grew {
        context.trim_shared_cache()?;
    }
    Ok(Built { sanitizer_runtimes: runtimes, counted_objects: counted.into_values().collect(), ..built })
}

fn own_step(context: &Context, unit: &Unit, shared: &Shared) -> Step {
    let variant = match (unit.role, context.args.release) {
        (Role::Shipped, false) => "shipped-quick",
        (Role::Shipped, true) => "shipped-release",
        (_, false) => "quick",
        (_, true) => "release",
    };
    // Switching a sanitizer on and off must not throw the other objects away.
    let variant = format!("{variant}{}", instrumentation(context.args).compile.concat().replace('=', "-"));
    let object =
        format!("{}.{}", paths::mirrored(context.root(), &unit.source), unit.compiler.platform.dialect.object_suffix);
    Step {
        name: context.project.relative(&unit.source).to_string(),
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
