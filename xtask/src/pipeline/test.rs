//! `gdextest test`: one run, one for each engine, or one for each change.

use anyhow::Result;

use super::run::{build_and_then, stage_for_one_engine};
use super::{comparison, engines, watch};
use crate::host::engine::several;
use crate::host::language::Languages;
use crate::host::project::Project;
use crate::model::exit::Exit;
use crate::model::options::{ProjectOptions, TestOptions};
use crate::model::select::Candidates;
use crate::report::Reporters;

pub fn test(languages: Languages, place: &ProjectOptions, options: &TestOptions) -> Result<Exit> {
    comparison::read_earlier(options)?;
    Reporters::clear_stale(&options.report)?;
    if options.watch {
        return watch::run(languages, place, options);
    }
    let wanted = |_: &Project, it: &mut Candidates| it.wanted_suites().iter().map(|it| it.path.clone()).collect();
    build_and_then(languages, place, options, wanted, |staging, candidates, builds| {
        if options.mutate.is_none() && options.build.debug.is_none() && several::names_engines(staging.project) {
            return engines::run_on_each(staging, candidates, builds);
        }
        stage_for_one_engine(staging, candidates, builds, |run| run.execute_and_then(|outcome, _| outcome))
    })
}
