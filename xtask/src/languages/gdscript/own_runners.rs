//! Finds the scenes and scripts that run a project's home-made suites, and runs them or offers the config for that.

use std::sync::LazyLock;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::external;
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

struct Runner {
    /// The `res://` path of what the engine is started with: the script, or its scene.
    entry: String,
    script: String,
    source: String,
}

impl Runner {
    /// With a line for each check, a runner that checked nothing cannot pass, so it is safe to run unasked.
    fn prints_its_checks(&self) -> bool {
        self.source.contains("\"PASS ") || self.source.contains("\"PASS:")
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

/// Drops the sightings that a configured runner covers, and runs the other runners or says how to.
pub fn add_to_census(project: &Project, census: &mut Census) -> Result<()> {
    let is_home_made = |sighting: &Sighting| sighting.framework == Framework::HomeMade;
    let has_other_tests = !census.suites.is_empty() || !census.sightings.is_empty() || !census.external.is_empty();
    for runner in find(project)? {
        let is_covered = |sighting: &Sighting| is_home_made(sighting) && runner.runs(&sighting.file);
        let is_mentioned = census.sightings.iter().any(is_covered);
        // A script may only start suites that are known already. A scene is a test of its own.
        let is_suite = census.suites.iter().any(|suite| suite.path == runner.script && !suite.tests.is_empty());
        let is_test = !is_suite && (runner.entry != runner.script || !has_other_tests);
        let is_configured = census.external.iter().any(|test| test.suite == runner.entry);
        if is_configured || runner.prints_its_checks() && (is_mentioned || is_test) {
            census.sightings.retain(|sighting| !is_covered(sighting));
            if !is_configured {
                census.external.push(external::test(&runner.entry, String::new()));
            }
            continue;
        }
        let config = format!("[[gdextest.external]]\nglob = {:?}", globset::escape(file_of(&runner.entry)));
        let conversion = format!("to run it, add this gdextest.external table to .gdextest.toml:\n{config}");
        for sighting in census.sightings.iter_mut().filter(|sighting| is_covered(sighting)) {
            sighting.conversion = conversion.clone();
        }
        if !is_mentioned && is_test {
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

/// The script or scene to start the engine with. None unless the script reports failures through its exit status, and
/// needs no framework for it.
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
