//! Makes a plan from the description of a project's build.

use std::sync::Arc;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::contents::Contents;
use super::recipes::{Purpose, Recipes};
use super::{DEFAULT_ENTRY, Library, OwnExtension, Plan, Role, Tests, Unit};
use crate::host::project::Project;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::finder::OUR_MACROS;
use crate::languages::cpp::flags::Flags;
use crate::languages::cpp::probe::{Description, Target};
use crate::languages::cpp::scanner::{Mentions, Scanner};
use crate::languages::cpp::{Exports, paths, shared_sources, sources};
use crate::model::settings::{HostConfig, HostMode};

const DEFAULT_ADAPTER: &str = "src/support/adapter.cpp";

impl Plan {
    /// `framework` holds gdextest's `include/` and `src/`.
    pub fn new(
        context: &Context,
        description: &Description,
        needs_extension: bool,
        framework: Utf8PathBuf,
    ) -> Result<Plan> {
        let exports = description.exports.clone().unwrap_or_default();
        let project = exports.apply(context.project);
        let mut scanner = Scanner::new(&context.ledger);
        let contents = Contents::new(&project, &context.ledger, description, &exports, &mut scanner)?;
        let recipes = Recipes::new(context, description, framework.join("include"));
        let mut planner = Planner { context, project, description, recipes, scanner, framework };

        let has_tests = !contents.suites.is_empty() || !contents.hosted.is_empty();
        let tests = if has_tests { Some(planner.tests(&contents, exports)?) } else { None };
        let mut extensions = Vec::new();
        for own in contents.extensions.iter().filter(|_| !context.project.config.build.prebuilt_extension) {
            // The user's Godot project loads each of its extensions, unless the test library takes that one's place.
            let is_loaded_with = |tests: &Tests| {
                let is_compiled_in = tests.chained_entry.as_ref() == Some(&own.entry_symbol);
                own.is_consumer || context.project.config.host.in_project && !is_compiled_in
            };
            if needs_extension || tests.as_ref().is_some_and(is_loaded_with) {
                let library = planner.extension(own.target, &own.entry_symbol, &contents)?;
                let origin = description.origin_of(own.target, &context.project.root);
                extensions.push(OwnExtension { library, is_consumer: own.is_consumer, origin });
            }
        }
        Ok(Plan { tests, extensions, godot_cpp: description.godot_cpp.clone() })
    }
}

pub(super) struct Planner<'a> {
    pub context: &'a Context<'a>,
    /// With the SConstruct's exports applied.
    pub project: Project,
    pub description: &'a Description,
    pub recipes: Recipes<'a>,
    pub scanner: Scanner<'a>,
    pub framework: Utf8PathBuf,
}

impl Planner<'_> {
    fn tests(&mut self, contents: &Contents, exports: Exports) -> Result<Tests> {
        let host = self.project.config.host.clone();
        let passed = self.description.test_environment.as_ref();
        let (target, extra) = match contents.main {
            Some(main) if contents.compiles_main || passed.is_none() => (main, passed),
            _ => (passed.expect("a description has a target or a test environment"), None),
        };
        let mut units = self.own_units(contents, target, extra)?;
        let hosted = self.add_hosted(contents, (target, extra), &mut units)?;

        // An adapter may register the extension's classes, and its own entry must not register them again.
        let has_adapter = units.iter().any(|unit| unit.mentions.adapter);
        let chained_entry = contents.chainable_entry.clone().filter(|_| contents.compiles_main || !has_adapter);
        let (compiler, flags) = self.recipes.get(target.cxx_recipe, true, Purpose::Framework, None)?;
        let mut entry_flags = Flags::clone(&flags);
        entry_flags.defines.extend(entry_defines(&host, chained_entry.as_deref()));
        let framework_unit = |source: Utf8PathBuf, role: Role, flags: &Arc<Flags>| Unit {
            source,
            role,
            compiler: compiler.clone(),
            flags: flags.clone(),
            mentions: Mentions { godot_cpp: self.description.godot_cpp.is_some(), ..Mentions::default() },
            in_extension: false,
        };
        match units.iter_mut().find(|unit| Some(&unit.source) == contents.entry.as_ref()) {
            Some(unit) => {
                let flags = Arc::make_mut(&mut unit.flags);
                flags.defines.extend(entry_defines(&host, chained_entry.as_deref()));
                flags.include_dirs.push(self.framework.join("src"));
                unit.mentions.godot_cpp |= self.description.godot_cpp.is_some();
            }
            None => units.push(framework_unit(self.framework.join(DEFAULT_ENTRY), Role::Entry, &entry_flags.into())),
        }
        let adapter = exports.adapter.is_none().then(|| self.framework.join(DEFAULT_ADAPTER));
        let core = shared_sources::framework_core(&self.framework)?;
        units.extend(core.into_iter().chain(adapter).map(|source| framework_unit(source, Role::Framework, &flags)));

        let needs_editor = contents.has_custom_entry || host.plugin_class != HostConfig::default().plugin_class;
        let mode = host.mode.unwrap_or(if needs_editor { HostMode::Editor } else { HostMode::Runtime });
        let name = &self.project.config.output.name;
        ensure!(Utf8Path::new(name).file_name() == Some(name), "the output name `{name}` must be a plain file name");
        let stem = format!("{name}{}", self.description.suffix);
        let mut library = self.library(stem, &host.entry_symbol, units, target, extra)?;
        library.libraries.extend(hosted.libraries);
        Ok(Tests { library, mode, chained_entry, exports, data: hosted.data })
    }

    /// The suites, and the sources of `target` that are compiled in with them.
    fn own_units(&mut self, contents: &Contents, target: &Target, extra: Option<&Target>) -> Result<Vec<Unit>> {
        let mut units = Vec::new();
        let own_recipe = |source: &Utf8Path| contents.main?.sources.iter().find(|own| own.0 == source).map(|own| own.1);
        for source in contents.suites.iter().chain(&contents.replacements) {
            units.push(match own_recipe(source) {
                Some(recipe) if !self.is_suite(source) => self.unit(source, recipe, Purpose::UnderTest, None)?,
                _ => self.unit(source, target.recipe_for(source), Purpose::Suite, extra)?,
            });
        }
        for (source, recipe) in target.sources.iter().filter(|(source, _)| contents.adds(source)) {
            units.push(self.unit(source, *recipe, Purpose::UnderTest, None)?);
        }
        Ok(units)
    }

    fn extension(&mut self, target: &Target, entry_symbol: &str, contents: &Contents) -> Result<Library> {
        let mut units = Vec::new();
        for (source, recipe) in &target.sources {
            // Most files read the same with and without tests, so both libraries share their objects.
            let unit = self.unit(source, *recipe, Purpose::UnderTest, None)?;
            if !unit.mentions.gdextest && !unit.mentions.other_framework {
                units.push(unit);
            } else if !contents.suites.contains(source) || !self.is_suite(source) {
                units.push(Unit { role: Role::Shipped, ..self.unit(source, *recipe, Purpose::Shipped, None)? });
            }
        }
        let name = target.output.file_name().unwrap_or_default();
        let stem = [".so", ".dll", ".dylib"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        self.library(stem.into(), entry_symbol, units, target, None)
    }

    /// Whether the file is nothing but tests, although the project's build compiles it with the rest.
    fn is_suite(&self, source: &Utf8Path) -> bool {
        let text = self.context.ledger.text(source);
        OUR_MACROS.iter().any(|word| text.contains(word)) && !text.contains("GDEXTEST_ENABLED")
    }

    pub fn unit(&mut self, source: &Utf8Path, recipe: usize, purpose: Purpose, extra: Option<&Target>) -> Result<Unit> {
        let (compiler, flags) = self.recipes.get(recipe, sources::is_cxx(source), purpose, extra)?;
        let mentions = self.scanner.mentions(source, &Vec::from_iter(flags.own_dirs().cloned()));
        if purpose == Purpose::UnderTest && mentions.framework_header {
            return self.unit(source, recipe, Purpose::UnderTestWithSuites, extra);
        }
        if purpose == Purpose::Hosted && mentions.framework_header {
            return self.unit(source, recipe, Purpose::Suite, extra);
        }
        Ok(Unit {
            source: source.to_owned(),
            role: Role::Test,
            compiler,
            flags,
            mentions,
            in_extension: !matches!(purpose, Purpose::Suite | Purpose::Hosted),
        })
    }

    fn library(
        &mut self,
        stem: String,
        entry_symbol: &str,
        units: Vec<Unit>,
        target: &Target,
        extra: Option<&Target>,
    ) -> Result<Library> {
        let (compiler, flags) = self.recipes.get(target.cxx_recipe, true, Purpose::Framework, None)?;
        let (link_flags, libraries) = self.recipes.link(&compiler, target, extra);
        Ok(Library {
            file_name: format!("{stem}.{}", compiler.platform.library_suffix),
            entry_symbol: entry_symbol.into(),
            units,
            compiler,
            flags,
            link_flags,
            libraries,
            shipped_dir: paths::absolute(&self.project.root, target.output.parent().unwrap_or(Utf8Path::new(""))),
        })
    }
}

fn entry_defines(host: &HostConfig, chained_entry: Option<&str>) -> Vec<String> {
    let mut defines = vec![
        format!("GDEXTEST_ENTRY_SYMBOL={}", host.entry_symbol),
        format!("GDEXTEST_PLUGIN_CLASS={}", host.plugin_class),
    ];
    defines.extend(chained_entry.map(|symbol| format!("GDEXTEST_CHAINED_ENTRY={symbol}")));
    defines
}
