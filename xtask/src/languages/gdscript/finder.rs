//! The GDScript part of the census: which scripts are suites that can run, and which only look like it.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;

use super::candidates::{Place, candidates};
use super::checks::Helpers;
use super::examined::{Examined, Kind};
use super::hosted::{Found, Frameworks, Reading};
use super::inheritance::Ancestry;
use crate::host::project::Project;
use crate::model::census::{Census, Framework, Obstacle};
use crate::model::suite::Suite;

/// `targets` are absolute files and folders. They are searched even where the survey does not enter.
pub fn find_tests(project: &Project, targets: &[Utf8PathBuf], census: &mut Census) -> Result<()> {
    for script in targets.iter().filter(|target| target.extension() == Some("gd")) {
        let dir = project.require_godot_dir()?;
        ensure!(
            script.starts_with(dir),
            "{script} is outside the Godot project in {dir}; choose another with --project-path"
        );
    }
    let mut inside = Ancestry::new(project.godot_dir.as_ref().unwrap_or(&project.root));
    let mut outside = Ancestry::new(&project.root);
    let mut scripts = Vec::new();
    for (candidate, class) in candidates(project, targets, &mut census.passed_over)? {
        let ancestry = if candidate.is_inside { &mut inside } else { &mut outside };
        scripts.push(Examined::new(candidate, class, ancestry)?);
    }
    let mut finder = Finder::new(project, &scripts, inside);
    scripts.iter().try_for_each(|script| finder.add(script, census))
}

struct Finder<'a> {
    project: &'a Project,
    scripts: &'a [Examined],
    helpers: Helpers<'a>,
    /// The titles of the classes that another one extends.
    inherited: HashSet<String>,
    ancestry: Ancestry<'a>,
    frameworks: Frameworks,
}

impl<'a> Finder<'a> {
    fn new(project: &'a Project, scripts: &'a [Examined], ancestry: Ancestry<'a>) -> Finder<'a> {
        let (mut helpers, mut inherited) = (Helpers::new(), HashSet::new());
        for lineage in scripts.iter().flat_map(|script| &script.lineages) {
            for body in &lineage.own[0].class().bodies {
                helpers.entry(&body.name).or_default().push(body);
            }
            inherited.extend(lineage.own[1..].iter().map(|base| base.title()));
        }
        Finder { project, scripts, helpers, inherited, ancestry, frameworks: Frameworks::default() }
    }

    fn add(&mut self, script: &Examined, census: &mut Census) -> Result<()> {
        // The tests of a base run in the suites that extend it.
        let is_base = self.inherited.contains(&script.located.title());
        if is_base && (script.located.script.is_abstract || script.candidate.place < Place::TestFileName) {
            return Ok(());
        }
        if let Some(framework) = script.hosting_framework() {
            return self.add_hosted(script, framework, is_base, census);
        }
        match script.kind(&self.helpers) {
            Kind::NoTest => {}
            Kind::Blocked(framework, obstacle, line) => {
                census.sightings.push(script.blocked(framework, obstacle, line))
            }
            Kind::Suite => self.add_suite(script, census)?,
        }
        Ok(())
    }

    fn add_suite(&mut self, script: &Examined, census: &mut Census) -> Result<()> {
        if script.is_deselected_by_include(self.project) {
            if script.has_tests() {
                census.passed_over.insert(script.candidate.file.clone().into());
            }
            return Ok(());
        }
        let obstacle =
            if script.located.script.is_abstract { Some(Obstacle::NoHeir) } else { script.misplacement(self.project) };
        match obstacle {
            Some(obstacle) if script.has_tests() => {
                census.sightings.push(script.blocked(Framework::Gdextest, obstacle, 1))
            }
            Some(_) => {}
            None => {
                census.sightings.extend(script.uncalled_tests(&self.inherited, self.scripts));
                census.suites.push(Suite::new(script.located.clone(), &mut self.ancestry, &self.project.config)?);
            }
        }
        Ok(())
    }

    fn add_hosted(
        &mut self,
        script: &Examined,
        framework: Framework,
        is_base: bool,
        census: &mut Census,
    ) -> Result<()> {
        let project = self.project;
        let found = Found { candidate: &script.candidate, lineages: &script.lineages, is_base };
        let mut reading = match script.misplacement(project) {
            _ if script.is_deselected_by_include(project) => Reading::PassedOver,
            Some(obstacle) => Reading::LeftOut(obstacle),
            None => self.frameworks.read(project, framework, &found)?,
        };
        // A copy that `migrate` wrote is the way forward where the addon is gone.
        let has_addon = script.lineages.iter().any(|lineage| lineage.has_addon);
        if !has_addon && let Some(copy) = script.migrated_copy(project, framework, self.scripts) {
            reading = Reading::LeftOut(Obstacle::Migrated(copy));
        }
        match reading {
            Reading::Tests(tests) => {
                census.suites.push(self.frameworks.suite(framework, &found, tests, &project.config))
            }
            _ if !script.has_tests() && !script.candidate.mentions_tests() => {}
            Reading::NoTest => {}
            Reading::PassedOver => _ = census.passed_over.insert(script.candidate.file.clone().into()),
            Reading::LeftOut(obstacle) => {
                census.sightings.push(script.blocked(framework, obstacle, script.located.script.extends_line()));
            }
        }
        Ok(())
    }
}
