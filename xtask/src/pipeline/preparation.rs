//! What `test` and `list` both do before any engine starts: open the project, find its tests and build them.

use anyhow::{Result, ensure};

use super::archive::{self, Packed};
use super::builds::Builds;
use super::impact::Impact;
use super::{census, history, targets};
use crate::host::language::Languages;
use crate::host::project::Project;
use crate::model::options::{BuildOptions, ProjectOptions, TestOptions};
use crate::model::select::{Candidates, Filter, Rerun, Selection, Selector, Target};
use crate::model::status;
use crate::model::test_case::{LanguageId, TestCase};
use crate::report::merge;

/// With `--archive` the project is the packed one, and its builds come with it.
pub fn open(place: &ProjectOptions, options: &TestOptions) -> Result<(Project, Option<Packed>)> {
    let (project, packed) = match &options.archive {
        Some(path) => archive::unpack(place, path).map(|(project, packed)| (project, Some(packed)))?,
        None => (Project::find(place)?, None),
    };
    let config = &project.config.test;
    let limit = config.test_limit_ms();
    ensure!(config.timeout_warn < Some(limit), "--timeout-warn must be less than the timeout, which is {limit} ms");
    Ok((project, packed))
}

pub fn find_candidates(
    languages: Languages,
    project: &Project,
    options: &TestOptions,
    packed: Option<&Packed>,
) -> Result<Candidates> {
    let suffixes: Vec<&str> = languages.iter().flat_map(|language| language.suffixes()).copied().collect();
    let mut selector = Selector {
        targets: options.targets.iter().map(|text| targets::parse(project, &suffixes, text)).collect::<Result<_>>()?,
        filter: Filter::parse(&options.filter),
        include_tags: project.config.test.include_tags.clone(),
        exclude_tags: project.config.test.exclude_tags.clone(),
        bench: options.bench,
        rerun: None,
        edited: None,
    };
    let paths: Vec<_> = selector.targets.iter().filter_map(Target::path).map(ToOwned::to_owned).collect();
    let mut census = census::take(languages, project, &paths, &options.build)?;
    if selector.targets.is_empty() {
        census.passed_over_lines().into_iter().for_each(status::note);
    }
    if let Some(packed) = packed {
        census.sightings.retain(|sighting| packed.sightings.iter().all(|carried| carried.file != sighting.file));
        census.sightings.extend(packed.sightings.iter().cloned());
    }
    // Mutation tests the Godot project's scripts alone.
    census.sightings.retain(|sighting| options.mutate.is_none() || sighting.file.starts_with("res://"));
    if options.failed {
        selector.rerun = Some(Rerun::failures(&history::load(project).failed));
    }
    let mut division = options.division.clone();
    if let Some(path) = &options.balance {
        let earlier = merge::merge(std::slice::from_ref(path))?.results;
        division = division.map(|division| division.balanced_by(&earlier));
    }
    Ok(Candidates { selector, census, division, shuffle: options.shuffle, filter_text: options.filter.clone() })
}

/// The builds, and the languages whose tests an engine has to list. `runs_scripts` says that suites will load them.
pub fn build<'a>(
    languages: Languages<'a>,
    project: &Project,
    options: &TestOptions,
    candidates: &Candidates,
    packed: Option<Packed>,
    runs_scripts: bool,
) -> Result<(Builds<'a>, Vec<LanguageId>)> {
    let wants_only_scripts = candidates.names_only_scripts() || options.mutate.is_some();
    // Only gdb and lldb are worth a build with full debug information.
    let debug = options.build.debug.filter(|kind| kind.is_native(wants_only_scripts));
    let build = BuildOptions { counts_lines: options.coverage && cfg!(unix), debug, ..options.build.clone() };
    let builds = match packed {
        Some(packed) => Builds::unpack(languages, project, packed.builds)?,
        None if wants_only_scripts && !runs_scripts => {
            Builds::only(&candidates.selected_languages(), languages, project)?
        }
        None => Builds::compile(languages, project, &build, runs_scripts)?,
    };
    let listing = if wants_only_scripts { Vec::new() } else { builds.with_tests() };
    Ok((builds, listing))
}

pub fn select<'a>(
    candidates: &'a Candidates,
    listed: &[&'a TestCase],
    impact: Option<&Impact>,
) -> Option<Selection<'a>> {
    let selection = candidates.select(listed, |tests, suites| {
        if let Some(impact) = impact {
            impact.keep_affected(tests, suites);
        }
    })?;
    for glob in candidates.idle_globs(listed) {
        status::warning(format_args!("`{glob}` in --filter matches no test"));
    }
    Some(selection)
}
