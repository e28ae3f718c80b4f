//! Finds tests that look as if they ran, and do not.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use camino::Utf8PathBuf;
use rayon::prelude::*;

use super::inheritance::{Ancestry, is_suite};
use super::outline::{Class, outline};
use super::syntax::read_source;
use super::{Suite, exclusion, file_of, globs, only_suites};
use crate::disk::{is_same_file, real_path};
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

/// A line for each suite in a test folder of the repository that the engine cannot see.
pub fn suites_outside_the_project(project: &Project) -> Result<Vec<String>> {
    let is_outside = |dir: &Utf8PathBuf| {
        let is_linked_in =
            project.godot_dirs.iter().any(|holder| is_same_file(holder.join(project.relative(dir)), dir));
        !is_linked_in
            && !dir.join(".gdignore").exists()
            && !dir.ancestors().any(|above| above.join("project.godot").exists())
    };
    let folders = ["test", "tests"].map(|name| project.root.join(name)).into_iter().filter(is_outside);
    let files = folders.flat_map(|dir| walk(&dir, Scope::OwnFiles).into_iter().map(move |file| dir.join(file)));
    let scripts = files.filter(|file| file.extension() == Some("gd")).map(|file| project.relative(&file).to_string());
    let remedy = "move it to the `test` folder beside project.godot, or give its folder a .gdignore file";
    let stranded = only_suites(&project.root, scripts.collect())?;
    Ok(stranded.iter().map(|file| format!("{file} is outside the Godot project; {remedy}")).collect())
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
