//! The tasks that need an engine.

use anyhow::{Result, ensure};

use crate::tools::{RUST_API, TOOL, Tools};

pub fn all(tools: &Tools, arguments: &[String]) -> Result<()> {
    prepare(tools)?;
    let ignored_tier = tools.godot_cpp().map(|_| "--include-ignored");
    let test = |workspace| tools.cargo("test", workspace).args(["--no-fail-fast", "--"]);
    let outcomes = [test(TOOL).args(ignored_tier).args(arguments).run(), test(RUST_API).args(arguments).run()];
    if ignored_tier.is_none() {
        eprintln!("xtask: the tests that need godot-cpp were not run; set GODOT_CPP to a checkout of it");
    }
    Ok(outcomes.into_iter().collect::<Result<(), _>>()?)
}

pub fn examples(tools: &Tools, names: &[String]) -> Result<()> {
    let folders = tools.shell.read_dir("examples")?.into_iter().filter(|path| path.is_dir());
    let known: Vec<String> = folders.filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect();
    for name in names {
        ensure!(known.contains(name), "there is no example `{name}`; there are {}", known.join(", "));
    }
    prepare(tools)?;
    // As in the tests, so that godot-rust is compiled once for both.
    tools.shell.set_var("CARGO_TARGET_DIR", tools.shell.current_dir().join("target/tmp/rust"));
    tools.shell.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    let mut summary = Vec::new();
    for name in if names.is_empty() { &known } else { names } {
        let verdict = if tools.godot_cpp().is_none() && needs_godot_cpp(tools, name)? {
            "not run: set GODOT_CPP to a checkout of godot-cpp"
        } else {
            eprintln!("xtask: examples/{name}");
            let _inside = tools.shell.push_dir(format!("examples/{name}"));
            let outcome = tools.gdextest()?.arg("test").run();
            if outcome.is_ok() { "passed" } else { "failed" }
        };
        summary.push((name, verdict));
    }
    for (name, verdict) in &summary {
        eprintln!("xtask: examples/{name}: {verdict}");
    }
    ensure!(summary.iter().all(|(_, verdict)| *verdict != "failed"), "an example failed");
    ensure!(summary.iter().any(|(_, verdict)| *verdict == "passed"), "no example ran");
    Ok(())
}

fn prepare(tools: &Tools) -> Result<()> {
    if let Some(dir) = tools.godot_cpp() {
        ensure!(dir.join("SConstruct").is_file(), "GODOT_CPP: {} is not a checkout of godot-cpp", dir.display());
        tools.shell.set_var("GODOT_CPP", dir);
    }
    tools.python_program("scons", "scons").map(drop)?;
    tools.provide_engine()
}

fn needs_godot_cpp(tools: &Tools, name: &str) -> Result<bool> {
    let sources = tools.files(&[&format!("examples/{name}/*.cpp"), &format!("examples/{name}/*.h")])?;
    Ok(sources.iter().any(|file| tools.shell.read_file(file).is_ok_and(|text| text.contains("<godot_cpp/"))))
}
