//! `gdextest list`: the first half of a run, up to the selection.

use anyhow::Result;

use super::impact::Impact;
use super::{preparation, reports};
use crate::host::language::{Languages, Staging};
use crate::host::scratch::Scratch;
use crate::model::exit::Exit;
use crate::model::options::{ProjectOptions, TestOptions};
use crate::model::status;
use crate::model::test_case::TestCase;
use crate::report;
use crate::runner::{Context, Pool};

/// `as_flag` asks for the format of `test --list`.
pub fn list(languages: Languages, place: &ProjectOptions, options: &TestOptions, as_flag: bool) -> Result<Exit> {
    let (project, packed) = &mut preparation::open(place, options)?;
    let candidates = preparation::find_candidates(languages, project, options, packed.as_ref())?;
    let (mut builds, listing) = preparation::build(languages, project, options, &candidates, packed.take(), false)?;
    let mut listed: Vec<TestCase> = Vec::new();
    if !listing.is_empty() {
        let (scratch, extensions) = (Scratch::create()?, builds.extensions());
        // With no suites and no analysis, which is enough to list tests.
        let staging = Staging {
            project,
            options,
            scratch: &scratch,
            coverage: None,
            extensions: &extensions,
            running: &listing,
            all_suites: &[],
            selected_suites: &[],
            is_for_mutants: false,
        };
        let (engine, hosts) = builds.stage(&staging)?;
        let (context, notices) = Context::new(project, &project.config.test, &engine, &scratch, false)?;
        listed = Pool::new(&context, notices, &hosts).list(|_| Ok(()))?.into_iter().cloned().collect();
    }
    let listed: &[&TestCase] = &Vec::from_iter(&listed);
    let impact = Impact::of(project, options, &builds, listed)?;
    let left_out = candidates.left_out(listed);
    left_out.iter().for_each(|sighting| status::warning(format_args!("left out: {sighting}")));
    let selection = preparation::select(&candidates, listed, impact.as_ref());
    let may_be_empty = candidates.division.is_some() || impact.is_some();
    let is_met = |tests: &[&TestCase]| {
        candidates.unmatched_targets(listed).next().is_none() && (may_be_empty || !tests.is_empty())
    };
    match selection {
        Some(selection) if !left_out.is_empty() || is_met(&selection.tests) => {
            report::print_list(reports::setup(project, &options.report), &selection.tests, as_flag)
                .map(|()| Exit::Green)
        }
        _ => Err(candidates.explain_empty_selection(&project.root, &project.config.test, listed, &[]).into()),
    }
}
