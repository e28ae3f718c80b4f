//! The engine's own debugger for GDScript: at a prompt in the terminal, or in an editor that waits for it.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::host::disk::real_path;
use crate::host::godot::syntax::{Script, line, read_source, statements};
use crate::host::godot::{res_path, resolve};
use crate::host::project::Project;
use crate::model::paths::file_of;
use crate::model::test_case::TestCase;

/// Where Godot's editor listens unless its settings say otherwise.
const USUAL_SERVER: &str = "tcp://127.0.0.1:6007";

#[derive(Clone, Debug)]
pub struct GodotDebugger {
    /// None for the terminal.
    pub server: Option<String>,
    /// Each is `res://path:line`.
    breakpoints: Vec<String>,
}

impl GodotDebugger {
    pub fn in_editor(project: &Project, server: Option<&str>, breakpoints: &[String]) -> Result<GodotDebugger> {
        let server = server.map_or(Ok(USUAL_SERVER.into()), server_uri)?;
        Ok(GodotDebugger { server: Some(server), breakpoints: resolve_all(project, breakpoints)? })
    }

    /// With nowhere else to stop, it stops at the start of each test.
    pub fn in_terminal(project: &Project, selection: &[&TestCase], breakpoints: &[String]) -> Result<GodotDebugger> {
        ensure!(
            selection.iter().all(|test| test.suite == selection[0].suite),
            "--debug opens one suite, but several are selected; name one, or a test that `gdextest list` shows"
        );
        let mut breakpoints = resolve_all(project, breakpoints)?;
        if breakpoints.is_empty()
            && let Some(dir) = &project.godot_dir
        {
            let start = |test: &&TestCase| start_of(test, &read_source(&dir.join(file_of(&test.file))).ok()?);
            breakpoints.extend(selection.iter().filter(|test| test.is_script()).filter_map(start));
        }
        Ok(GodotDebugger { server: None, breakpoints })
    }

    pub fn prepare(&self, engine: &mut Command) {
        match &self.server {
            // By the variable, the worker knows to check the connection.
            Some(server) => engine.args(["--remote-debug", server]).env("GDEXTEST_DEBUG_SERVER", server),
            None => engine.arg("--debug"),
        };
        if !self.breakpoints.is_empty() {
            engine.arg("--breakpoints").arg(self.breakpoints.join(",").replace(' ', "%20"));
        }
    }
}

/// Takes a port alone, `HOST:PORT`, or a URI as Godot does.
fn server_uri(written: &str) -> Result<String> {
    if written.contains("://") {
        return Ok(written.into());
    }
    let (host, port) = written.rsplit_once(':').unwrap_or(("127.0.0.1", written));
    ensure!(
        port.parse::<u16>().is_ok(),
        "--remote-debug takes a port or an address such as {USUAL_SERVER}, not {written}"
    );
    Ok(format!("tcp://{host}:{port}"))
}

fn resolve_all(project: &Project, breakpoints: &[String]) -> Result<Vec<String>> {
    let resolve_one = |written: &String| {
        let dir = project.require_godot_dir()?;
        let (file, line) = written.rsplit_once(':').unwrap_or((written, ""));
        ensure!(line.parse::<u32>().is_ok_and(|line| line > 0), "expected FILE:LINE, such as test/bag.gd:12");
        let starts = [&real_path(".")?, &project.root, dir];
        // A script that is built into a scene is `scene.tscn::id`.
        let exists = |path: &camino::Utf8PathBuf| path.as_str().contains("::") || path.is_file();
        let found =
            starts.iter().map(|start| resolve(file, dir, start)).find(exists).context("there is no such file")?;
        let path = res_path(&found, dir).with_context(|| format!("the file is not in the Godot project in {dir}"))?;
        ensure!(!path.contains(','), "Godot takes no breakpoint in a path with a comma; write `breakpoint` there");
        Ok(format!("{path}:{line}"))
    };
    breakpoints.iter().map(|it| resolve_one(it).with_context(|| format!("--breakpoint {it}"))).collect()
}

/// None if the suite stops by itself, or inherits the test.
fn start_of(test: &TestCase, source: &str) -> Option<String> {
    let script = Script::parse(source);
    if script.nodes().any(|node| node.kind() == "breakpoint_statement") {
        return None;
    }
    let name = test.key.rsplit('/').next()?;
    let mut functions = script.nodes().filter(|node| node.kind() == "function_definition");
    let function = functions.find(|node| script.field_text(*node, "name") == Some(name) && line(*node) >= test.line)?;
    let (first, _) = *statements(function.child_by_field_name("body")?).first()?;
    Some(format!("{}:{}", test.file, line(first)))
}
