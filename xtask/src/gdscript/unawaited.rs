//! Lets the run notice a test that ends before a coroutine that it started has made its checks.

use std::collections::BTreeSet;

use camino::Utf8Path;
use rayon::prelude::*;

use super::calls::{Reader, Summary};
use super::outline::Role;
use super::syntax::{Edit, Script, descendants, descendants_where, read_source};
use super::{Suite, file_of};
use crate::godot::{Scope, walk};

/// What tells a script that helps tests from the code under test.
const TEST_API: [&str; 4] = ["Gdt.", "GdTest", ".assert_", ".expect_"];

/// The bases of `suites`, and the project's scripts that serve tests and have none.
pub fn helpers(dir: &Utf8Path, suites: &[&Suite]) -> Vec<Summary> {
    let bases: BTreeSet<&str> = suites.iter().flat_map(|suite| &suite.bases).map(|path| file_of(path)).collect();
    let with_tests = suites.iter().filter(|suite| !suite.tests.is_empty());
    let with_tests: BTreeSet<&str> = with_tests.map(|suite| file_of(&suite.path)).collect();
    let all = walk(dir, Scope::OwnFiles);
    let others = all.iter().map(String::as_str).filter(|file| file.ends_with(".gd") && !with_tests.contains(file));
    let files: BTreeSet<&str> = others.chain(bases.iter().copied()).collect();
    let summarize = |file: &str| {
        let source = read_source(&dir.join(file)).ok()?;
        let serves_tests = file.ends_with("_support.gd") || TEST_API.iter().any(|word| source.contains(word));
        (bases.contains(file) || serves_tests && !source.contains("\nfunc test_")).then(|| {
            let uid = read_source(&dir.join(format!("{file}.uid"))).ok().map(|uid| uid.trim().to_owned());
            Summary::of(&Script::parse(&source), &format!("res://{file}"), uid)
        })
    };
    files.into_par_iter().filter_map(summarize).collect()
}

/// Whether the script may start a coroutine. It spares most suites a second parse.
pub fn may_start_one(source: &str, helpers: &[Summary]) -> bool {
    source.contains("await") || helpers.iter().flat_map(Summary::coroutine_names).any(|name| source.contains(name))
}

/// Wraps each statement of a test that calls, without `await`, a function or lambda that waits and then checks.
pub fn edits(script: &Script, path: &str, helpers: &[Summary]) -> Vec<Edit> {
    if !may_start_one(script.source, helpers) {
        return Vec::new();
    }
    let (summary, reader) = (Summary::of(script, path, None), Reader { script, path });
    // What a hook starts may go on into the test.
    let of_hooks = summary.reached_from(|name| Role::of(name) == Some(Role::Hook));
    let of_tests = summary.reached_from(|name| matches!(Role::of(name), Some(Role::Test | Role::Focused)));
    let is_of_test = |name: &str| of_tests.contains(name) && !of_hooks.contains(name);
    script
        .sound_nodes()
        .filter(|node| node.kind() == "function_definition" && script.field_text(*node, "name").is_some_and(is_of_test))
        .flat_map(|function| descendants(function).filter(|node| node.kind() == "expression_statement"))
        .filter_map(|statement| statement.named_child(0))
        .filter(|call| reader.last_call(*call).is_some_and(|call| summary.checks_late(&call, helpers)))
        .filter(|call| descendants_where(*call, |node| node.kind() != "lambda").all(|node| node.kind() != "await"))
        .flat_map(|call| {
            let (start, end) = (call.start_byte(), call.end_byte());
            [(start..start, "Gdt._unawaited(func() -> void: await ".into()), (end..end, ")".into())]
        })
        .collect()
}
