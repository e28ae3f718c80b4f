//! The tasks that need an engine.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use regex::Regex;

use crate::tools::{RUST_API, TOOL, Tools};

/// Variables that name the folder of another test framework's addon.
const ADDONS: [&str; 2] = ["GUT_ADDON", "GDUNIT4_ADDON"];

pub fn all(tools: &Tools, arguments: &[String]) -> Result<()> {
    prepare(tools)?;
    let unrunnable = unrunnable_tests(tools)?;
    let skips = unrunnable.values().flatten().map(|name| format!("--skip=::{name}"));
    let test = |workspace| tools.cargo("test", workspace).args(["--no-fail-fast", "--"]).args(arguments).quiet();
    let outcomes = [test(TOOL).arg("--include-ignored").args(skips).run(), test(RUST_API).run()];
    for (need, names) in &unrunnable {
        eprintln!("xtask: not run, for lack of {need}: {}", names.join(", "));
    }
    ensure!(outcomes.iter().all(Result::is_ok), "tests failed");
    Ok(())
}

/// The tests marked `#[ignore = "needs X and Y"]` whose variable or program is missing, by what is missing.
fn unrunnable_tests(tools: &Tools) -> Result<BTreeMap<String, Vec<String>>> {
    let marked = Regex::new(r#"(?m)^ *#\[ignore = "needs (.+)"\](?:\s*#.*)*\s*fn (\w+)"#)?;
    let is_missing = |need: &&str| match *need {
        "GODOT_CPP" => tools.godot_cpp().is_none(),
        addon if ADDONS.contains(&addon) => tools.shell.var_os(addon).is_none(),
        "rustc's LLVM tools" => !can_cover_rust(tools),
        variable @ ("CATCH2_PREFIX" | "MACOS_SDK") => tools.shell.var_os(variable).is_none(),
        header if header.ends_with(".h") || header.ends_with(".hpp") => {
            let preprocess = xshell::cmd!(tools.shell, "c++ -xc++ -E -").stdin(format!("#include <{header}>\n"));
            preprocess.quiet().ignore_stdout().ignore_stderr().run().is_err()
        }
        program => !program.contains(' ') && tools.find(program).is_none(),
    };
    let mut tests = BTreeMap::<_, Vec<_>>::new();
    // Not by asking git, which the tests must be able to do without.
    let folders = ["tests", "xtask/src"].map(|folder| tools.shell.current_dir().join(folder));
    let files = folders.iter().flat_map(ignore::Walk::new).flatten().map(ignore::DirEntry::into_path);
    for file in files.filter(|file| file.extension().is_some_and(|suffix| suffix == "rs")) {
        for (_, [needs, name]) in marked.captures_iter(&tools.shell.read_file(file)?).map(|found| found.extract()) {
            if let Some(need) = needs.split(" and ").find(is_missing) {
                tests.entry(need.into()).or_default().push(name.into());
            }
        }
    }
    Ok(tests)
}

/// Whether the tool finds the programs that read Rust's coverage counters.
pub fn can_cover_rust(tools: &Tools) -> bool {
    let doctor =
        || anyhow::Ok(tools.gdextest()?.args(["doctor", "--project-root", "examples/rust"]).ignore_status().read()?);
    doctor().is_ok_and(|checks| !checks.contains("the coverage of Rust needs"))
}

pub fn examples(tools: &Tools, names: &[String]) -> Result<()> {
    let names = tools.folders("examples", names)?;
    prepare(tools)?;
    let _shared_target = share_rust_target(tools);
    let mut leave_out: &[&str] = &[];
    if !tools.can_open_windows() {
        eprintln!("xtask: not run, for lack of a display or Xvfb: the screenshots");
        leave_out = &["--exclude-tag", "screenshot"];
    }
    let mut summary = Vec::new();
    for name in &names {
        let verdict = if tools.godot_cpp().is_none() && needs_godot_cpp(tools, name)? {
            "not run: set GODOT_CPP to a checkout of godot-cpp"
        } else {
            eprintln!("xtask: examples/{name}");
            let _inside = tools.shell.push_dir(format!("examples/{name}"));
            let mut outcome = tools.gdextest()?.arg("test").args(leave_out).run();
            // A plain library has neither a Godot project nor an extension to check.
            if outcome.is_ok() && name != "cpp-plain" {
                outcome = tools.gdextest()?.arg("check").run();
            }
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

/// Cargo's settings as in the tests, so that godot-rust is compiled only once.
pub fn share_rust_target(tools: &Tools) -> [xshell::PushEnv<'_>; 2] {
    let target = tools.shell.current_dir().join("target/tmp/rust");
    [tools.shell.push_env("CARGO_TARGET_DIR", target), tools.shell.push_env("CARGO_PROFILE_DEV_DEBUG", "false")]
}

pub fn prepare(tools: &Tools) -> Result<()> {
    if let Some(dir) = tools.godot_cpp() {
        ensure!(dir.join("SConstruct").is_file(), "GODOT_CPP: {} is not a checkout of godot-cpp", dir.display());
        tools.shell.set_var("GODOT_CPP", dir);
    }
    for variable in ADDONS {
        if let Some(dir) = tools.shell.var_os(variable) {
            let dir = std::path::absolute(dir)?;
            ensure!(dir.join("plugin.cfg").is_file(), "{variable}: {} is not an addon's folder", dir.display());
            tools.shell.set_var(variable, dir);
        }
    }
    tools.python_program("scons", "scons").map(drop)?;
    tools.provide_engine()
}

fn needs_godot_cpp(tools: &Tools, name: &str) -> Result<bool> {
    let sources = tools.files(&[&format!("examples/{name}/*.cpp"), &format!("examples/{name}/*.h")])?;
    Ok(sources.iter().any(|file| tools.shell.read_file(file).is_ok_and(|text| text.contains("<godot_cpp/"))))
}
