//! Has every language build, pools their extensions, and stages their hosts.

use anyhow::Result;
use camino::Utf8PathBuf;
use serde_json::Value;

use crate::host::engine::{self, Engine};
use crate::host::language::{Build, Languages, Staging};
use crate::host::project::Project;
use crate::model::host::{Extension, Host};
use crate::model::options::BuildOptions;
use crate::model::settings::{Config, HostMode};
use crate::model::status;
use crate::model::test_case::LanguageId;

pub struct Builds<'a> {
    languages: Languages<'a>,
    builds: Vec<(LanguageId, Box<dyn Build>)>,
}

impl<'a> Builds<'a> {
    /// `needs_extensions` asks for the project's extensions even where they have no tests of their own.
    pub fn compile(
        languages: Languages<'a>,
        project: &Project,
        options: &BuildOptions,
        needs_extensions: bool,
    ) -> Result<Self> {
        let mut builds = Builds { languages, builds: Vec::new() };
        for language in languages {
            let build = language.build(project, options, needs_extensions || !builds.with_tests().is_empty())?;
            builds.builds.push((language.id(), build));
        }
        // The languages before the first that has tests did not know yet that their extensions are needed.
        let unaware = builds.builds.iter().position(|(_, build)| build.has_tests()).unwrap_or(0);
        for (language, (_, build)) in languages.iter().zip(&mut builds.builds).take(unaware) {
            if !needs_extensions {
                *build = language.build(project, options, true)?;
            }
        }
        Ok(builds)
    }

    /// Spares the other languages their builds, for a command that needs neither their tests nor their extensions.
    pub fn only(wanted: &[LanguageId], languages: Languages<'a>, project: &Project) -> Result<Self> {
        let wanted = languages.iter().filter(|language| wanted.contains(&language.id()));
        let builds =
            wanted.map(|language| Ok((language.id(), language.build(project, &BuildOptions::default(), false)?)));
        Ok(Builds { languages, builds: builds.collect::<Result<_>>()? })
    }

    /// The reverse of [`Builds::pack`]. An archive is opened only by the tool that made it, so the languages agree.
    pub fn unpack(languages: Languages<'a>, project: &Project, packed: Vec<Value>) -> Result<Self> {
        let builds =
            languages.iter().zip(packed).map(|(language, build)| Ok((language.id(), language.unpack(project, build)?)));
        Ok(Builds { languages, builds: builds.collect::<Result<_>>()? })
    }

    pub fn pack(&self) -> Vec<Value> {
        self.iter().map(|(_, build)| build.pack()).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (LanguageId, &dyn Build)> {
        self.builds.iter().map(|(id, build)| (*id, &**build))
    }

    /// The languages whose tests only an engine can list.
    pub fn with_tests(&self) -> Vec<LanguageId> {
        self.iter().filter(|(_, build)| build.has_tests()).map(|(id, _)| id).collect()
    }

    pub fn extensions(&self) -> Vec<Extension> {
        self.iter().flat_map(|(_, build)| build.extensions()).cloned().collect()
    }

    pub fn inputs(&self, project: &Project) -> Result<Vec<Utf8PathBuf>> {
        Ok(self.languages.iter().map(|language| language.inputs(project)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The engine, ready to load what was built, and the hosts for it.
    pub fn stage(&mut self, staging: &Staging) -> Result<(Engine, Vec<Host>)> {
        let mut engine = engine::find_or_install(staging.project)?;
        let mut counter_variables = Vec::new();
        for (_, build) in &mut self.builds {
            counter_variables.extend(build.prepare(staging, &mut engine)?);
        }
        let hosts = self.hosts(staging, &engine)?;
        note_idle_settings(&hosts, &staging.project.config);
        let mut hosts = crate::model::display::with_twins(hosts);
        // Any host may load any language's extension.
        for host in &mut hosts {
            host.boot_hints.extend(self.languages.iter().filter_map(|language| language.boot_hint()));
            if !counter_variables.is_empty() {
                let claims = staging.scratch.directory("claims")?.into_string();
                host.environment.extend(counter_variables.iter().cloned());
                host.environment.push(("GDEXTEST_COVERAGE_CLAIMS".into(), claims));
            }
        }
        Ok((engine, hosts))
    }

    pub fn hosts(&self, staging: &Staging, engine: &Engine) -> Result<Vec<Host>> {
        let running = self.iter().filter(|(id, _)| staging.running.contains(id));
        Ok(running.map(|(_, build)| build.hosts(staging, engine)).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// Tells of settings that do not apply to a native language. GDScript does so suite by suite.
fn note_idle_settings(hosts: &[Host], config: &Config) {
    let native = || hosts.iter().filter(|host| host.provider.lists_tests);
    if config.host.mode == Some(HostMode::Editor) && native().any(|host| host.mode != HostMode::Editor) {
        status::note("host.mode = \"editor\" does not apply to Rust tests, which run outside the editor");
    }
    if config.test.main_scene && native().any(|host| !host.provider.boots_main_scene) {
        status::note("`main_scene` does not apply to C++ tests, which run in a project of their own");
    }
}
