//! `gdextest check`: the checks that need no tests. To the pipeline they are one more language, whose tests are called
//! items here, so they get the pool, the selection and every report.
//!
//! One host loads the Godot project's files. Another looks at the project's own extensions.

mod api;
mod docs;
mod extensions;
mod files;
mod findings;
mod manifest;
mod references;

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::host::engine::Engine;
use crate::host::language::{Build, Language, Staging};
use crate::host::project::Project;
use crate::host::stage::Overlay;
use crate::model::census::Census;
use crate::model::embedded;
use crate::model::exit::NothingSelected;
use crate::model::host::{BootHint, Host};
use crate::model::options::BuildOptions;
use crate::model::paths::in_addon;
use crate::model::test_case::LanguageId;

const SCRIPTS: &str = concat!("res://", in_addon!("check/"));

pub struct Checks;

impl Language for Checks {
    fn id(&self) -> LanguageId {
        LanguageId::CHECK
    }

    fn suffixes(&self) -> &[&str] {
        &files::TARGET_SUFFIXES
    }

    fn find_tests(&self, project: &Project, _: &[Utf8PathBuf], _: &BuildOptions, census: &mut Census) -> Result<()> {
        if !project.godot_dirs.is_empty() {
            census.suites.push(files::find(project, project.require_godot_dir()?)?);
        }
        Ok(())
    }

    fn build(&self, _: &Project, _: &BuildOptions, _: bool) -> Result<Box<dyn Build>> {
        Ok(Box::new(Checks))
    }
}

impl Build for Checks {
    /// Only an engine knows an extension's classes.
    fn has_tests(&self) -> bool {
        true
    }

    fn hosts(&self, staging: &Staging, engine: &Engine) -> Result<Vec<Host>> {
        let manifests = manifest::examine_all(staging, engine)?;
        let mut hosts = Vec::new();
        if !staging.selected_suites.is_empty() {
            hosts.push(files::host(staging, engine, &manifests)?);
        }
        if !manifests.own.is_empty() || !staging.extensions.is_empty() {
            hosts.push(extensions::host(staging, engine, manifests)?);
        } else if staging.project.godot_dir.is_none() {
            let root = &staging.project.root;
            let reason = format!(
                "nothing to check: {root} has no project.godot and builds no extension. If your Godot project is \
                 elsewhere, name it with --project-path. A plain library needs only `gdextest test`"
            );
            return Err(NothingSelected(reason).into());
        }
        Ok(hosts)
    }
}

/// A language that finds no tests, and so only builds its extensions.
pub struct WithoutTests(pub &'static dyn Language);

impl Language for WithoutTests {
    fn id(&self) -> LanguageId {
        self.0.id()
    }

    fn suffixes(&self) -> &[&str] {
        &[]
    }

    fn find_tests(&self, _: &Project, _: &[Utf8PathBuf], _: &BuildOptions, _: &mut Census) -> Result<()> {
        Ok(())
    }

    fn build(&self, project: &Project, options: &BuildOptions, needs_extension: bool) -> Result<Box<dyn Build>> {
        self.0.build(project, options, needs_extension)
    }

    fn boot_hint(&self) -> Option<BootHint> {
        self.0.boot_hint()
    }
}

/// The providers' scripts.
fn overlay() -> Overlay {
    let text = |name: &str| embedded::text(&format!("templates/check/{name}")).to_owned();
    let names = ["provider.gd", "files.gd", "extension.gd", "bindings.gd"];
    names.into_iter().map(|name| (format!("{SCRIPTS}{name}"), text(name))).collect()
}
