//! Suites that run under the project's own copy of another framework.
//!
//! Each framework has its rules in a file here, and an adapter of the same name in `src/addon/hosted/`.

mod gd_unit;
mod gut;

use std::collections::hash_map::{Entry, HashMap};
use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use serde_json::{Map, Value};

pub use self::gut::Settings as GutSettings;
use super::HOST;
use super::candidates::Candidate;
use super::framework::Lineage;
use super::hosts::HostKind;
use super::inheritance::Located;
use super::outline::Body;
use super::suite::shared_annotations;
use crate::host::project::Project;
use crate::model::census::{Framework, Obstacle};
use crate::model::settings::Config;
use crate::model::suite::Suite;
use crate::model::test_case::TestCase;

/// A framework as one project has set it up.
trait Rules {
    /// The name of its adapter's file, without `.gd`.
    fn adapter(&self) -> &'static str;

    fn read(&self, script: &Found) -> Result<Reading>;

    /// What the adapter needs to know. Fails if the addon is missing or cannot be driven.
    fn options(&self) -> Result<Map<String, Value>>;

    /// The `res://` paths of the settings and hook scripts that each of its suites runs with.
    fn shared_files(&self) -> Vec<String> {
        Vec::new()
    }
}

fn rules(project: &Project, framework: Framework) -> Result<Box<dyn Rules>> {
    Ok(match framework {
        Framework::Gut => Box::new(gut::Gut::of(project)?),
        Framework::GdUnit4 => Box::new(gd_unit::GdUnit::of(project)?),
        _ => bail!("gdextest cannot host {framework:?}"),
    })
}

pub(super) fn can_host(framework: Framework) -> bool {
    matches!(framework, Framework::Gut | Framework::GdUnit4)
}

/// A script of the Godot project that is written for a hosted framework.
pub(super) struct Found<'a> {
    pub candidate: &'a Candidate,
    /// The script's own, then those of its inner classes.
    pub lineages: &'a [Lineage],
    /// Another script extends it.
    pub is_base: bool,
}

/// What a framework makes of a script.
pub(super) enum Reading {
    NoTest,
    /// The framework's settings keep it out of a run.
    PassedOver,
    LeftOut(Obstacle),
    /// In the order in which the framework runs them. With none, the engine decides.
    Tests(Vec<TestCase>),
}

impl Found<'_> {
    /// The test that the adapter calls `key`.
    fn test(&self, key: String, function: &Body, line: u32) -> TestCase {
        let (suite, file) = (self.candidate.label(), self.candidate.label());
        TestCase {
            host: HOST,
            language: HOST.language,
            name: key.clone(),
            key,
            suite,
            file,
            line,
            may_have_cases: function.has_parameters(),
            ..TestCase::default()
        }
    }

    /// The functions of `chain[0]`, its own first, each with its line. One from another file stands at `extends`.
    fn functions<'b>(&self, chain: &'b [Located]) -> Vec<(&'b Body, u32)> {
        let extends_line = self.lineages[0].own[0].class().extends_line();
        let (mut names, mut functions) = (HashSet::new(), Vec::new());
        for class in chain {
            let is_here = class.file == self.candidate.file;
            for body in class.class().bodies.iter().filter(|body| names.insert(&body.name)) {
                functions.push((body, if is_here { body.line } else { extends_line }));
            }
        }
        functions
    }
}

/// Reads each framework's settings once, and only if the project has a script for it.
#[derive(Default)]
pub(super) struct Frameworks(HashMap<Framework, Box<dyn Rules>>);

impl Frameworks {
    /// The suite of a script in which `read` has found `tests`.
    pub fn suite(&self, framework: Framework, script: &Found, mut tests: Vec<TestCase>, config: &Config) -> Suite {
        let chain = &script.lineages[0].own;
        let shared = shared_annotations(chain);
        // Many such suites are `@tool` scripts, yet their frameworks run them outside the editor.
        let host_for = |annotations| HostKind::for_test(&annotations, false, config).id(config);
        for test in &mut tests {
            let function = chain.iter().flat_map(|class| &class.class().functions).find(|it| it.name == test.key);
            let annotations = function.map_or_else(|| shared.clone(), |it| it.annotations.within(&shared));
            test.display = annotations.display;
            test.host = host_for(annotations);
            test.hosted_by = Some(framework.name());
        }
        let classes = script.lineages.iter().flat_map(|lineage| &lineage.own);
        let bases = classes.filter(|class| class.file != script.candidate.file);
        let bases = bases.map(|class| format!("res://{}", class.file)).chain(self.0[&framework].shared_files());
        let path = script.candidate.label();
        let host = host_for(shared);
        Suite { host, path, tests, bases: bases.collect(), hosted_by: Some(framework), ..Suite::default() }
    }

    pub fn read(&mut self, project: &Project, framework: Framework, script: &Found) -> Result<Reading> {
        match self.0.entry(framework) {
            Entry::Occupied(known) => known.get().read(script),
            Entry::Vacant(new) => new.insert(rules(project, framework)?).read(script),
        }
    }
}

/// The provider's options for the suites that other frameworks run.
#[derive(serde::Serialize)]
pub struct HostedOptions {
    /// By the name of each adapter, its options and its suites' `paths`.
    hosted: Map<String, Value>,
    is_all_hosted: bool,
}

pub fn hosted_options(project: &Project, suites: &[&Suite]) -> Result<HostedOptions> {
    let mut paths: BTreeMap<Framework, Vec<&str>> = BTreeMap::new();
    for suite in suites {
        if let Some(framework) = suite.hosted_by {
            paths.entry(framework).or_default().push(&suite.path);
        }
    }
    let mut adapters = Map::new();
    for (framework, paths) in paths {
        let rules = rules(project, framework)?;
        let mut options = rules.options()?;
        options.insert("paths".into(), paths.into());
        adapters.insert(rules.adapter().into(), options.into());
    }
    let is_all_hosted = !suites.is_empty() && suites.iter().all(|suite| suite.hosted_by.is_some());
    Ok(HostedOptions { hosted: adapters, is_all_hosted })
}
