//! The items for a Godot project's files: every script compiles, and every scene, resource and shader loads.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use camino::Utf8Path;
use serde_json::json;

use super::manifest::Manifests;
use super::overlay;
use super::references::Resolver;
use crate::host::addons;
use crate::host::engine::{Engine, Wanted};
use crate::host::godot::syntax::read_source;
use crate::host::godot::{ConfigFile, Scope, walk};
use crate::host::language::Staging;
use crate::host::project::{Project, is_in_test_folder, matcher_of_files_and_folders};
use crate::host::stage::uids::is_binary_resource;
use crate::host::stage::{Demand, StageRequest, is_runner_file, stage_without};
use crate::model::facts::{EngineError, Fact};
use crate::model::host::{Host, Provider};
use crate::model::paths::{addon_of, file_of, in_addon};
use crate::model::settings::Isolation;
use crate::model::suite::Suite;
use crate::model::test_case::{CHECKED_FILES, HostId, LanguageId, TestCase};
use crate::model::text::words;
use crate::model::verdict::compile_errors::is_about_loading;
use crate::model::verdict::{Reviewer, Step};
use crate::model::{status, wording};

pub const TARGET_SUFFIXES: [&str; 12] =
    ["gd", "tscn", "tres", "gdshader", "scn", "res", "material", "mesh", "theme", "godot", "gdextension", "xml"];
const HOST: HostId = HostId { language: LanguageId::CHECK, number: 0 };
const SETTINGS: &str = "project.godot";
/// The suffix of files that the engine of a run may be unable to load although nothing is wrong, and why.
const OUT_OF_REACH: [(&str, &str); 2] =
    [(".blend", "it needs a .blend file, which only the editor can import"), (".cs", "it needs a C# script")];

/// An item for each file of the Godot project in `dir`.
pub fn find(project: &Project, dir: &Utf8Path) -> Result<Suite> {
    let is_excluded = exclusion(project)?;
    let settings = ConfigFile::read(&dir.join(SETTINGS))?;
    // The editor's script templates hold placeholders such as `_BASE_`.
    let templates = settings.string("editor", "script/templates_search_path").unwrap_or("script_templates");
    let mut files = walk(dir, Scope::Everything);
    files.retain(|file| templates.is_empty() || !Utf8Path::new(file).starts_with(file_of(templates)));
    files.retain(|file| verb(file).is_some() && !is_runner_file(file) && !is_excluded(file));

    let tests: HashSet<&str> = files.iter().map(String::as_str).filter(|file| is_test_outside_addons(file)).collect();
    let mut foreign = addons::foreign(&project.root, dir, &files, &tests);
    foreign.retain(|addon| !is_opted_in(project, addon));
    if let Some(first) = foreign.first() {
        status::note(format_args!(
            "passed over other people's addons: {}. To check one, pass --addon {}",
            wording::first_few(&Vec::from_iter(&foreign), 4),
            shlex::try_quote(addon_name(first))?
        ));
    }
    let item = |file: &String| {
        let path = format!("res://{file}");
        let key = if file == SETTINGS { String::new() } else { path.clone() };
        let named = TestCase::named(HOST.language, &path, verb(file)?);
        Some(TestCase { host: HOST, key, file: path, line: 1, isolation: Some(Isolation::None), ..named })
    };
    let own = files.iter().filter(|file| addon_of(file).is_none_or(|addon| !foreign.contains(addon)));
    let tests = own.filter_map(item).collect();
    Ok(Suite { host: HOST, path: CHECKED_FILES.into(), tests, is_support: true, ..Suite::default() })
}

/// Tells whether `[gdextest.check] exclude` names a file or a folder above it.
pub fn exclusion(project: &Project) -> Result<impl Fn(&str) -> bool + use<>> {
    matcher_of_files_and_folders(&project.config.check.exclude)
}

/// `addon` is such as `addons/name/`.
pub fn is_opted_in(project: &Project, addon: &str) -> bool {
    project.config.check.addons.iter().any(|name| name == "*" || addon_name(name) == addon_name(addon))
}

fn addon_name(addon: &str) -> &str {
    file_of(addon).trim_start_matches("addons/").trim_end_matches('/')
}

/// Other people's addons often come with their tests.
fn is_test_outside_addons(file: &str) -> bool {
    file.ends_with(".gd") && addon_of(file).is_none() && is_in_test_folder(file.as_ref())
}

/// The name of the file's item, if it has one.
fn verb(file: &str) -> Option<&'static str> {
    match Utf8Path::new(file).extension()? {
        "gd" | "gdshader" => Some("compiles"),
        "tscn" | "tres" => Some("loads"),
        // The importer makes translations.
        suffix if is_binary_resource(suffix) && suffix != "translation" => Some("loads"),
        _ if file == SETTINGS => Some("paths"),
        _ => None,
    }
}

pub fn host(staging: &Staging, engine: &Engine, manifests: &Manifests) -> Result<Host> {
    let Staging { project, extensions, .. } = *staging;
    let dir = project.require_godot_dir()?;
    if let Some(newer) = Wanted::by(project).project.filter(|saved_by| *saved_by > engine.version) {
        let running = engine.version;
        status::warning(format_args!("the project is for Godot {newer}, so Godot {running} may reject what is sound"));
    }
    let request = StageRequest {
        id: HOST,
        provider: Provider {
            name: concat!("res://", in_addon!("check/files.gd")),
            options: json!({ "holds_autoloads": true }),
            ..Provider::default()
        },
        godot_dir: Some(dir),
        extensions,
        overlay: &overlay(),
        demand: staging.imports(Demand::Everything),
    };
    let mut host =
        stage_without(&manifests.unloadable(), project, engine, &request, &staging.scratch.directory("check")?)?;
    let settings = ConfigFile::read(&dir.join(SETTINGS))?;
    let deployed = extensions.iter().flat_map(|extension| &extension.origin.outputs).cloned().collect();
    host.provider.reviewer = Some(Arc::new(FileReviewer {
        resolver: Resolver::new(dir, &host, deployed),
        autoloads: settings.section("autoload").map(|(name, _)| name.to_owned()).collect(),
    }));
    Ok(host)
}

#[derive(Debug)]
struct FileReviewer {
    resolver: Resolver,
    autoloads: BTreeSet<String>,
}

impl Reviewer for FileReviewer {
    fn review(&self, item: &TestCase, step: &mut Step) {
        let file = file_of(&item.file);
        let mut findings = self.resolver.examine(file);
        let errors = || step.facts.iter().filter_map(as_error);
        if is_binary_resource(Utf8Path::new(file).extension().unwrap_or_default()) {
            // Only the engine can read the uids in there, and it merely warns of them.
            let dangling = errors().filter(|it| it.message.contains("invalid UID") && it.message.contains(&item.file));
            dangling.for_each(|warning| findings.fault(0, &warning.message));
        }
        let out_of_reach = OUT_OF_REACH.iter().find(|(suffix, _)| errors().any(|it| names_file_of_kind(it, suffix)));
        if let Some((_, reason)) = out_of_reach {
            step.facts = vec![Fact::Skip { reason: (*reason).into(), pending: false }];
        }
        // The engine says in several ways that a file is missing, and none has the line.
        let is_explained = !findings.faults.is_empty() && !file.ends_with(".gd");
        let is_noise = |error: &EngineError| {
            is_explained && !error.script || self.needs_autoload(error) || self.is_load_cycle(error)
        };
        step.facts.retain(|fact| !as_error(fact).is_some_and(is_noise));
        if is_explained {
            step.output.clear();
        }
        for fact in &mut step.facts {
            // The shader compiler gives the line, but no file.
            if let Fact::Error(error) = fact
                && error.file.is_empty()
                && file.ends_with(".gdshader")
            {
                error.file.clone_from(&item.file);
            }
        }
        findings.add_to(step, &item.file);
    }
}

impl FileReviewer {
    /// A script may lead to a scene that has that very script. The engine calls it missing only if the script is the
    /// first of the two to load, which is the check's choice and not the game's.
    fn is_load_cycle(&self, error: &EngineError) -> bool {
        let Some((_, path)) = error.message.split_once("referenced non-existent resource at: ") else { return false };
        let file = file_of(path.trim_end_matches('.'));
        file.ends_with(".gd") && self.resolver.dir.join(file).is_file()
    }

    /// Whether code that ran during the load used an autoload, which a check never starts, and so may be sound.
    fn needs_autoload(&self, error: &EngineError) -> bool {
        let names_one = |file: &str, line: u32| {
            let source = read_source(&self.resolver.dir.join(file_of(file))).unwrap_or_default();
            let text = source.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default();
            words(text).any(|word| self.autoloads.contains(word))
        };
        !is_about_loading(&error.message) && error.stack.iter().any(|frame| names_one(&frame.file, frame.line))
    }
}

fn as_error(fact: &Fact) -> Option<&EngineError> {
    if let Fact::Error(error) = fact { Some(error) } else { None }
}

fn names_file_of_kind(error: &EngineError, suffix: &str) -> bool {
    let mut words = error.message.split([' ', '"', '\'']).map(|word| word.trim_end_matches(['.', ',']));
    !error.warning && words.any(|word| word.ends_with(suffix))
}
