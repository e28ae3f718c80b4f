//! Lets the run notice a test that ends before a coroutine has made its checks, however that was started.
//!
//! Each function that waits and then checks tells `runtime/unawaited.gd` when it begins, and around each wait.

use std::collections::BTreeSet;

use camino::Utf8Path;
use rayon::prelude::*;

use super::calls::{Reader, Summary, own_nodes};
use crate::host::godot::syntax::{Edit, Node, Script, descendants, line, read_source, statements};
use crate::host::godot::{Scope, quote, walk};
use crate::host::stage::is_runner_file;
use crate::languages::gdscript::role::Role;
use crate::model::paths::{file_of, in_addon};
use crate::model::suite::Suite;

pub const WATCHER: &str = concat!("preload(\"res://", in_addon!("runtime/unawaited.gd"), "\")");
/// What tells a script that helps tests from the code under test.
const TEST_API: [&str; 2] = ["Gdt.", "GdTest"];
/// These count only outside `addons`, where other test frameworks use them too.
const CHECK_CALLS: [&str; 2] = [".assert_", ".expect_"];
const SIMPLE_STATEMENTS: [&str; 2] = ["expression_statement", "variable_statement"];

/// The bases of `suites`, and the other scripts that tests may call on for their checks.
pub fn helpers(dir: &Utf8Path, suites: &[&Suite]) -> Vec<Summary> {
    let bases: BTreeSet<&str> = suites.iter().flat_map(|suite| &suite.bases).map(|path| file_of(path)).collect();
    let all = walk(dir, Scope::Everything);
    let scripts = all.iter().map(String::as_str).filter(|file| file.ends_with(".gd") && !is_runner_file(file));
    let files: BTreeSet<&str> = scripts.chain(bases.iter().copied()).collect();
    let summarize = |file: &str| {
        let source = read_source(&dir.join(file)).ok()?;
        if !bases.contains(file) && !is_helper(file, &source) {
            return None;
        }
        let uid = read_source(&dir.join(format!("{file}.uid"))).ok().map(|uid| uid.trim().to_owned());
        Some(Summary::of(&Script::parse(&source), &format!("res://{file}"), uid))
    };
    files.into_par_iter().filter_map(summarize).collect()
}

fn is_helper(file: &str, source: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| source.contains(word));
    let is_only_a_suite = has(&["\nfunc test_"]) && !has(&["\nstatic func ", "class_name "]);
    let is_own = !file.split('/').any(|folder| folder == "addons");
    !is_only_a_suite && (has(&TEST_API) || is_own && (file.ends_with("_support.gd") || has(&CHECK_CALLS)))
}

pub fn edits(script: &Script, path: &str, helpers: &[Summary], is_debugged: bool) -> Vec<Edit> {
    let reader = Reader { script, path };
    // The runner awaits a test, so only one that the script calls by itself can be left behind.
    let is_only_run =
        |name: &str| Role::of(name).is_some_and(|role| role != Role::Hook) && script.source.matches(name).count() == 1;
    let coroutines: Vec<Node> = (script.nodes())
        .filter(|node| matches!(node.kind(), "function_definition" | "lambda"))
        .filter(|routine| has_await(*routine) && !script.field_text(*routine, "name").is_some_and(is_only_run))
        .collect();
    if coroutines.is_empty() {
        return Vec::new();
    }
    let summary = Summary::of(script, path, None);
    let checks_late = |routine: &Node| summary.reaches_a_check(&reader.late_calls(*routine), helpers);
    coroutines
        .into_iter()
        .filter(checks_late)
        .filter_map(|routine| watch(script, routine, is_debugged))
        .flatten()
        .collect()
}

fn watch(script: &Script, routine: Node, is_debugged: bool) -> Option<Vec<Edit>> {
    let insert = |at: usize, text: String| (at..at, text);
    let (_, start) = *statements(routine.child_by_field_name("body")?).first()?;
    // A local variable lives as long as the call. A lambda may not reuse the name of an outer one.
    let ticket = format!("_gdt_ticket_{start}");
    let name = script.field_text(routine, "name").unwrap_or("a lambda");
    let repeats = own_nodes(routine).any(|node| node.kind() == "while_statement" && has_await(node));
    let mut edits =
        vec![insert(start, format!("var {ticket}: RefCounted = {WATCHER}.begin({}, {repeats}); ", quote(name)))];
    // A debugger stops at each statement of a line, so it would stop three times at a wait.
    if is_debugged {
        return Some(edits);
    }
    for (statement, start) in own_nodes(routine).filter(|node| node.kind() == "body").flat_map(statements) {
        // What follows such a statement on its line would become part of the lambda.
        let ends_with_lambda =
            descendants(statement).any(|node| node.kind() == "lambda" && node.end_byte() == statement.end_byte());
        if SIMPLE_STATEMENTS.contains(&statement.kind()) && has_await(statement) && !ends_with_lambda {
            edits.push(insert(start, format!("{WATCHER}.wait_at({ticket}, {}); ", line(statement))));
            edits.push(insert(statement.end_byte(), format!("; {WATCHER}.go_on({ticket})")));
        }
    }
    Some(edits)
}

fn has_await(node: Node) -> bool {
    own_nodes(node).any(|inner| inner.kind() == "await")
}
