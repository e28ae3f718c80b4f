//! Finds tests in the scripts that are saved inside a scene or resource. A suite is a file, so they are left out.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::checks::has_assertion;
use super::framework::Lineage;
use super::inheritance::{Ancestry, Located};
use super::outline::{Class, outline};
use super::role::Role;
use crate::host::godot::syntax::read_source;
use crate::host::godot::{ConfigFile, Scope, walk};
use crate::host::project::Project;
use crate::model::census::{Census, Framework, Obstacle, Sighting};
use crate::model::test_case::LanguageId;
use crate::model::text::line_at;

const SOURCE_KEY: &str = "script/source";
static SOURCE_ENTRY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?ms)^script/source = "(?:[^"\\]|\\.)*""#).expect("a valid pattern"));

pub fn add_to_census(project: &Project, census: &mut Census) -> Result<()> {
    let Some(dir) = &project.godot_dir else { return Ok(()) };
    let is_excluded = project.exclusion()?;
    let mut ancestry = Ancestry::new(dir);
    for file in walk(dir, Scope::OwnFiles).iter().filter(|file| may_hold_tests(file) && !is_excluded(file)) {
        let path = format!("res://{file}");
        if census.external.iter().any(|test| test.suite == path) {
            continue;
        }
        let text = read_source(&dir.join(file)).unwrap_or_default();
        for entry in SOURCE_ENTRY.find_iter(&text) {
            let Some(script) = outline_of(entry.as_str(), &path) else { continue };
            let names = test_names(Located::top(file, script), &mut ancestry)?;
            if !names.is_empty() {
                census.sightings.push(Sighting {
                    file: path.clone(),
                    line: line_at(&text, entry.start()),
                    language: LanguageId::GDSCRIPT,
                    conversion: String::new(),
                    framework: Framework::Gdextest,
                    tests: names.into_iter().map(|name| (path.clone(), name)).collect(),
                    obstacle: Obstacle::BuiltInScript,
                    witnesses: Vec::new(),
                });
            }
        }
    }
    Ok(())
}

/// Goes by the path, because reading all the scenes of a game would take longer than most runs do.
fn may_hold_tests(file: &str) -> bool {
    let file = file.to_lowercase();
    (file.ends_with(".tscn") || file.ends_with(".tres")) && (file.contains("test") || file.contains("spec"))
}

fn outline_of(entry: &str, path: &str) -> Option<Class> {
    outline(ConfigFile::parse(entry).ok()?.string("", SOURCE_KEY)?, path).ok()
}

/// Without a framework's base class, only a function that asserts is a test: a game may have a `test_connection()`.
fn test_names(script: Located, ancestry: &mut Ancestry) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for class in std::iter::once(script.clone()).chain(script.inner_classes()) {
        let has_test_base = Lineage::of(ancestry.chain(class.clone())?).framework.is_some();
        for body in &class.class().bodies {
            let is_named_as_test = matches!(Role::of(&body.name), Some(Role::Test | Role::Focused));
            if is_named_as_test && (has_test_base || has_assertion(body)) {
                names.push(body.name.clone());
            }
        }
    }
    Ok(names)
}
