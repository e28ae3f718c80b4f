//! The second executor: hands a plan to the project's own SCons, which links it with the stock godot-cpp.

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::Context;
use super::ledger::Ledger;
use super::plan::Plan;
use super::probe::{self, Caller, Request};
use super::{TestLibrary, command_line, libraries, paths};
use crate::host::project::Project;
use crate::model::embedded;
use crate::model::options::BuildOptions;

/// How the fragment tells the tool which library SCons has built.
const LIBRARY_VARIABLE: &str = "GDEXTEST_SCONS_LIBRARY";

/// The test library, if this process was started by SCons after building it.
pub fn built_library() -> Result<Option<TestLibrary>> {
    let Ok(text) = std::env::var(LIBRARY_VARIABLE) else { return Ok(None) };
    serde_json::from_str(&text).with_context(|| format!("{LIBRARY_VARIABLE} is for the SConscript alone; unset it"))
}

/// Python for the SConscript to run, in a SCons that was given `arguments`.
pub fn generate(project: &Project, arguments: &[String]) -> Result<String> {
    // A build through SCons uses the project's own optimisation.
    let options = BuildOptions { release: true, ..BuildOptions::default() };
    let context = Context::open(project, &options, Ledger::default())?;
    let description =
        probe::describe(&context, &Request { arguments: arguments.to_vec(), caller: Caller::Scons, fit: None })?;
    let plan = Plan::new(&context, &description, false, project.framework_dir()?)?;
    let tests = plan
        .tests
        .as_ref()
        .context("there are no C++ suites; add one in tests/, or set `sources` in [gdextest.tests]")?;
    let (root, library) = (&project.root, &tests.library);

    let objects_dir = project.build_dir()?.join("obj");
    let (mut steps, mut objects) = (Vec::new(), Vec::new());
    for unit in &library.units {
        let suffix = unit.compiler.platform.dialect.object_suffix;
        let object =
            objects_dir.join(format!("{}{}.{suffix}", paths::mirrored(root, &unit.source), description.suffix));
        let arguments = command_line::compile(root, &unit.compiler, &unit.flags, &unit.source, &object);
        steps.push(json!({
            "output": object,
            "sources": [unit.source],
            "command": Vec::from_iter(unit.compiler.launcher.iter().chain(&unit.compiler.words).chain(&arguments)),
            "message": format!("Compiling {} for the tests", project.relative(&unit.source)),
            "include_dirs": Vec::from_iter(unit.flags.search_dirs()),
        }));
        objects.push(object);
    }
    let output = paths::absolute(root, &tests.exports.apply(project).config.output.directory).join(&library.file_name);
    let inputs = objects.iter().map(|object| paths::argument(root, object));
    let linked_files = libraries::candidates(root, library);
    let link = command_line::link(library, inputs, &libraries::run_time_dirs(library, &linked_files), &output);
    let data = json!({
        "root": root,
        "environment": description.environment,
        "objects": steps,
        "link": {
            "output": output,
            "sources": objects,
            "command": Vec::from_iter(library.compiler.words.iter().chain(&link)),
            "message": format!("Linking {}", library.file_name),
        },
        "libraries": linked_files,
        "library": tests.built_as(output.clone(), &plan),
        "fixture": tests.exports.generate_fixture.unwrap_or(true),
    });
    // A JSON string is a Python string too.
    let literal = serde_json::to_string(&data.to_string())?;
    Ok(format!("{}\n\nPLAN = json.loads({literal})\n", embedded::text("templates/scons/fragment.py")))
}
