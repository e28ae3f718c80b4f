//! Finds the scenes and scripts that run a project's home-made suites, and offers the config for them.

use std::sync::LazyLock;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use crate::host::godot::res_path;
use crate::host::godot::syntax::read_source;
use crate::host::project::{Project, is_in_test_folder};
use crate::model::census::{Census, Framework, Obstacle, Sighting};
use crate::model::paths::file_of;
use crate::model::test_case::LanguageId;

/// A `quit` whose status may be other than 0.
static FAILING_QUIT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[^#\n]*[.\t ]quit\( *(?:[^) 0]|0 if)").expect("a valid pattern"));
static FRAMEWORK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)addons/gut|\bGut|[gG]dUnit|\bGdt|GdTest").expect("a valid pattern"));
const CHECK_LINE: &str = r"^\s*(?:PASS|(?<fail>FAIL))[: ]+(?<name>[^(:]+)";

struct Runner {
    /// The `res://` path of what the engine is started with: the script, or its scene.
    entry: String,
    script: String,
    source: String,
}

impl Runner {
    fn config(&self) -> String {
        let mut config = format!("[[gdextest.external]]\nglob = {:?}", globset::escape(file_of(&self.entry)));
        if self.source.contains("\"PASS ") || self.source.contains("\"PASS:") {
            config += &format!("\ncheck = '{CHECK_LINE}'");
        }
        config
    }

    /// Whether `file` is its script, or it names the file or a folder above it.
    fn runs(&self, file: &str) -> bool {
        let is_named = |path: &str| self.source.contains(&format!("\"{path}\""));
        let mut folders = file.match_indices('/').skip(2).map(|(end, _)| &file[..end]);
        file == self.script
            || is_named(file)
            || folders.any(|folder| is_named(folder) || is_named(&format!("{folder}/")))
    }
}

/// Drops the sightings that a configured runner covers, and gives the rest the config of the runner that they need.
pub fn add_to_census(project: &Project, census: &mut Census) -> Result<()> {
    let is_home_made = |sighting: &Sighting| sighting.framework == Framework::HomeMade;
    let has_other_tests = !census.suites.is_empty() || !census.sightings.is_empty() || !census.external.is_empty();
    for runner in find(project)? {
        if census.external.iter().any(|test| test.suite == runner.entry) {
            census.sightings.retain(|sighting| !(is_home_made(sighting) && runner.runs(&sighting.file)));
            continue;
        }
        let conversion = format!("to run it, add this gdextest.external table to .gdextest.toml:\n{}", runner.config());
        let mut is_mentioned = false;
        for sighting in census.sightings.iter_mut().filter(|it| is_home_made(it) && runner.runs(&it.file)) {
            (sighting.conversion, is_mentioned) = (conversion.clone(), true);
        }
        // A script may only start suites that are known already. A scene is a test of its own.
        let is_suite = census.suites.iter().any(|suite| suite.path == runner.script && !suite.tests.is_empty());
        if !is_mentioned && !is_suite && (runner.entry != runner.script || !has_other_tests) {
            census.sightings.push(Sighting {
                file: runner.entry,
                line: 1,
                language: LanguageId::GDSCRIPT,
                conversion,
                framework: Framework::HomeMade,
                tests: Vec::new(),
                obstacle: Obstacle::OtherFramework,
                witnesses: Vec::new(),
            });
        }
    }
    Ok(())
}

fn find(project: &Project) -> Result<Vec<Runner>> {
    let Some(dir) = &project.godot_dir else { return Ok(Vec::new()) };
    let is_excluded = project.exclusion()?;
    let mut runners = Vec::new();
    for file in project.source_files() {
        if !file.is_script() || file.foreign_folder.is_some() || file.apart_folder.is_some() {
            continue;
        }
        let Some(script) = res_path(&file.path, dir) else { continue };
        if is_in_test_folder(file_of(&script).as_ref()) && !is_excluded(file_of(&script)) {
            let source = read_source(&file.path).unwrap_or_default();
            match entry_of(&file.path, &source).and_then(|entry| res_path(&entry, dir)) {
                Some(entry) if !is_excluded(file_of(&entry)) => runners.push(Runner { entry, script, source }),
                _ => {}
            }
        }
    }
    Ok(runners)
}

/// None unless the script reports failures through its exit status, and needs no framework for it.
fn entry_of(script: &Utf8Path, source: &str) -> Option<Utf8PathBuf> {
    if !FAILING_QUIT.is_match(source) || !source.to_lowercase().contains("fail") || FRAMEWORK.is_match(source) {
        return None;
    }
    if source.lines().any(|line| line.starts_with("extends SceneTree")) {
        return Some(script.into());
    }
    let scene = script.with_extension("tscn");
    if read_source(&scene).ok()?.contains(script.file_name()?) { Some(scene) } else { None }
}
