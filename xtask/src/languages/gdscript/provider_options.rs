//! What the code inside the engine is told about a GDScript run.

use camino::Utf8Path;
use rayon::prelude::*;
use serde::Serialize;

use super::hosted::HostedOptions;
use crate::host::config::is_ci;
use crate::host::godot::res_path;
use crate::host::godot::syntax::read_source;
use crate::host::language::Staging;
use crate::host::project::{Project, SourceFile};
use crate::model::settings::Isolation;
use crate::model::suite::Suite;

/// Their destructors only free the framework's own records.
const HOSTED_ADDONS: [&str; 2] = ["res://addons/gut/", "res://addons/gdUnit4/"];

/// What the worker, src/addon/provider.gd and its modules read.
#[derive(Serialize)]
pub struct ProviderOptions<'a> {
    project_dir: &'a Utf8Path,
    plugins: &'a [String],
    update_snapshots: bool,
    /// A missing snapshot is then not written.
    ci: bool,
    /// How many clones will inherit what the provider compiles while the engine boots.
    suites: usize,
    /// Unless one of these scripts is loaded, none can run once the scene tree is freed, so an engine need not unload
    /// them.
    destructors: Vec<String>,
    mutes_errors: bool,
    #[serde(flatten)]
    hosted: HostedOptions,
}

impl<'a> ProviderOptions<'a> {
    pub fn new(staging: &Staging<'a>, suites: &[&Suite], hosted: HostedOptions, special: SpecialScripts) -> Self {
        let config = &staging.project.config.test;
        let engines = |suite: &&Suite| if config.isolation == Isolation::Test { suite.tests.len() } else { 1 };
        let clones =
            if config.snapshot { suites.iter().map(engines).sum::<usize>() * staging.options.repeat } else { 0 };
        ProviderOptions {
            project_dir: staging.project.godot_dir.as_deref().unwrap_or("res://".into()),
            plugins: &config.plugins,
            // No snapshot may get a mutant's result.
            update_snapshots: config.update_snapshots && !staging.is_for_mutants,
            ci: is_ci() || staging.is_for_mutants,
            suites: if staging.is_for_mutants { u16::MAX.into() } else { clones },
            destructors: special.with_destructors,
            mutes_errors: !special.muting.is_empty(),
            hosted,
        }
    }
}

/// The `res://` paths of the scripts that the worker has to take extra care of.
#[derive(Default)]
pub struct SpecialScripts {
    /// They react to being freed. An object that a static variable holds does so after the scene tree is gone.
    with_destructors: Vec<String>,
    /// They may turn `Engine.print_error_messages` off.
    pub muting: Vec<String>,
}

impl SpecialScripts {
    pub fn of(project: &Project) -> SpecialScripts {
        let mut special = SpecialScripts::default();
        let Some(dir) = &project.godot_dir else { return special };
        let examine = |file: &SourceFile| {
            let source = read_source(&file.path).ok()?;
            let mutes = source.contains("print_error_messages") || source.contains("is_printing_error_messages");
            Some((res_path(&file.path, dir)?, source.contains("NOTIFICATION_PREDELETE"), mutes))
        };
        let scripts = project.source_files().par_iter().filter(|file| file.is_script());
        for (path, has_destructor, mutes) in scripts.filter_map(examine).collect::<Vec<_>>() {
            if has_destructor && !HOSTED_ADDONS.iter().any(|addon| path.starts_with(addon)) {
                special.with_destructors.push(path.clone());
            }
            if mutes {
                special.muting.push(path);
            }
        }
        special
    }
}
