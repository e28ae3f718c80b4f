//! Converts GUT and gdUnit4 suites on their syntax trees.
//!
//! A call keeps its meaning or is flagged. Where our function of the same name is more lenient than the framework's,
//! the copy calls the addon's `compat/` scripts, so that no failing test starts to pass.

mod calls;
mod catalog;
mod classes;
mod comparison;
mod gdunit;
mod groups;
mod gut;
mod hooks;
mod indirect;
mod names;
mod output;
mod rewriter;
mod settings;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use rayon::prelude::*;

use self::catalog::Catalog;
pub use self::comparison::differences;
pub use self::output::Output;
use self::rewriter::{Findings, Rewriter};
use super::finder::find_tests;
use super::hosted::GutSettings;
use super::runs_without_include;
use crate::host::disk::real_path;
use crate::host::godot::syntax::Node;
use crate::host::godot::{Scope, res_path, walk};
use crate::host::project::Project;
use crate::model::census::Census;
use crate::model::paths::{file_of, globs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Gut,
    Gdunit4,
}

impl Framework {
    pub fn name(self) -> &'static str {
        self.dialect().name
    }

    fn dialect(self) -> &'static Dialect {
        match self {
            Framework::Gut => &gut::DIALECT,
            Framework::Gdunit4 => &gdunit::DIALECT,
        }
    }
}

/// What differs between the two conversions.
struct Dialect {
    name: &'static str,
    base_class: &'static str,
    base_script: &'static str,
    new_base_class: &'static str,
    /// The addon's class with the framework's own versions of functions.
    compat_class: &'static str,
    hooks: hooks::Hooks<&'static str>,
    /// The lines for those hooks that make a suite run by the framework's rules.
    rule_lines: fn(&Rewriter) -> hooks::HookLines,
    /// The function by which a suite skips itself.
    skip_function: Option<&'static str>,
    /// What the names of the inner classes that hold tests start with.
    group_prefix: Option<&'static str>,
    /// Converts a whole chain of calls, and says whether it did.
    chain: fn(&mut Rewriter, &calls::Chain) -> bool,
    /// How to convert a call of one of the base class's functions.
    rule: fn(&str) -> Option<calls::Rule>,
    /// Converts a name that is not called.
    name_use: fn(&mut Rewriter, Node),
    /// Converts what the framework reads from a function's signature, and gives the lines to start its body with.
    function: fn(&mut Rewriter, Node) -> Vec<String>,
    is_own_type: fn(&str) -> bool,
}

pub struct ConvertedScript {
    /// Relative to the Godot project.
    file: String,
    text: String,
    findings: Findings,
}

/// Converts the suites among `inputs`, and the base scripts that they extend.
pub fn convert(project: &Project, framework: Framework, inputs: &[String]) -> Result<Vec<ConvertedScript>> {
    let (dir, dialect) = (project.require_godot_dir()?, framework.dialect());
    let gut = if framework == Framework::Gut { GutSettings::read(project)? } else { GutSettings::default() };
    let mut scripts = scripts(dir, inputs)?;
    if inputs.is_empty() {
        scripts.retain(|file| gut.collects(file, false) != Some(false));
    }
    let catalog = Catalog::read(dir, dialect, scripts)?;
    let (class, place) = (dialect.base_class, if inputs.is_empty() { dir.to_string() } else { inputs.join(", ") });
    ensure!(!catalog.suites.is_empty(), "no script in {place} extends {class}; name the folder of the suites");
    let (include, exclude) = (globs(&project.config.test.include)?, globs(&project.config.test.exclude)?);
    let convert = |(file, suite): (&String, &catalog::SuiteScript)| {
        let (text, mut findings) = Rewriter::convert(&catalog, dialect, file, suite);
        let is_found = (include.is_match(file) || runs_without_include(project, file))
            && !exclude.is_match(file)
            && !file.starts_with("addons/");
        findings.is_undiscovered = suite.source.contains("func test_") && !is_found;
        if suite.source.contains("func test_") {
            findings.manual_followups.extend(settings::open_points(&gut));
        }
        let text = output::open_points(&findings) + &text;
        let text = if suite.has_crlf { text.replace('\n', "\r\n") } else { text };
        ConvertedScript { file: file.clone(), text, findings }
    };
    Ok(catalog.suites.par_iter().map(convert).collect())
}

/// The paths in the project of those originals that have tests to run. None if the framework is not installed.
pub fn runnable_originals(
    project: &Project,
    framework: Framework,
    copies: &[ConvertedScript],
) -> Result<Option<Vec<String>>> {
    let dir = project.require_godot_dir()?;
    if !dir.join(framework.dialect().base_script).is_file() {
        return Ok(None);
    }
    let (originals, mut census) = (Vec::from_iter(copies.iter().map(|copy| dir.join(&copy.file))), Census::default());
    find_tests(project, &originals, &mut census)?;
    let files = census.suites.iter().filter(|suite| !suite.tests.is_empty()).map(|suite| file_of(&suite.path));
    Ok(Some(files.filter(|file| copies.iter().any(|copy| copy.file == *file)).map(String::from).collect()))
}

fn scripts(dir: &Utf8Path, inputs: &[String]) -> Result<BTreeSet<String>> {
    let mut files = BTreeSet::new();
    for input in inputs.iter().map(String::as_str).chain(inputs.is_empty().then_some("res://")) {
        let typed = Utf8Path::new(input);
        let path = if typed.exists() { typed.to_owned() } else { dir.join(file_of(input)) };
        let path = real_path(&path).with_context(|| format!("cannot open {input}"))?;
        let found = if path.is_dir() {
            walk(&path, Scope::OwnFiles).iter().map(|file| path.join(file)).collect()
        } else {
            vec![path]
        };
        for script in found.iter().filter(|file| file.extension() == Some("gd")) {
            let inside =
                res_path(script, dir).with_context(|| format!("{input} is outside the Godot project {dir}"))?;
            files.insert(file_of(&inside).to_owned());
        }
    }
    Ok(files)
}
