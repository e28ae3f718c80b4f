//! Warns of tests that look as if they ran, and do not.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use rayon::prelude::*;

use super::inheritance::{Ancestry, is_suite};
use super::outline::{Class, outline};
use super::syntax::read_source;
use super::{Suite, exclusion, file_of, globs};
use crate::disk::real_path;
use crate::godot::{Scope, walk};
use crate::project::Project;
use crate::status;

/// `suites` are all those of the project.
pub fn warn_of_left_out_tests(project: &Project, suites: &[Suite]) -> Result<()> {
    let inherited: HashSet<_> = suites.iter().flat_map(|suite| &suite.inner_bases).collect();
    let classes: BTreeSet<_> = suites.iter().flat_map(|suite| &suite.other_classes).collect();
    for class in classes.into_iter().filter(|class| !inherited.contains(class)) {
        status::warning(format_args!(
            "the tests of {class} do not run; make it a top-level class whose name starts with describe_"
        ));
    }
    warn_of_scripts(project, suites)
}

fn warn_of_scripts(project: &Project, suites: &[Suite]) -> Result<()> {
    let Some(dir) = &project.godot_dir else { return Ok(()) };
    let (include, is_excluded) = (globs(&project.config.test.include)?, exclusion(project)?);
    let external = globs(&project.config.external.iter().map(|external| &external.glob).collect::<Vec<_>>())?;
    let used: HashSet<&str> = suites.iter().flat_map(Suite::files).map(file_of).collect();
    let mut files = walk(dir, Scope::Everything);
    files.retain(|file| {
        file.ends_with(".gd")
            && !used.contains(file.as_str())
            && !file.split('/').any(|folder| folder == "addons")
            && !is_excluded(file)
            && !external.is_match(file)
    });
    let read = |file: String| {
        let source = read_source(&dir.join(&file)).ok()?;
        let may_test = include.is_match(&file) || source.contains("func test_") || source.contains("func ftest_");
        let script = may_test.then(|| outline(&source, &file).ok())??;
        (!script.is_abstract).then_some((file, script))
    };
    let scripts: Vec<(String, Class)> = files.into_par_iter().filter_map(read).collect();
    let mut ancestry = Ancestry::new(dir);
    for (file, script) in scripts {
        let chains = ancestry.chains(&file, script);
        if !include.is_match(&file) {
            if chains.iter().any(|chain| is_suite(chain)) {
                status::warning(format_args!(
                    "the tests of res://{file} do not run; add it to `include` in [gdextest.test], or to `exclude`"
                ));
            }
        } else if chains.iter().flatten().any(|class| class.class().has_tests()) {
            let real = real_path(dir.join(&file))?;
            let runs_elsewhere = real.strip_prefix(dir).is_ok_and(|real| used.contains(real.as_str()));
            if !runs_elsewhere {
                status::warning(format_args!(
                    "the tests of res://{file} do not run, because the search follows no link; \
                     put the file itself there, or a script that extends it"
                ));
            }
        }
    }
    Ok(())
}
