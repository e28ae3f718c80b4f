//! What is particular to GUT.

mod doubles;

use tree_sitter::Node;

use super::Dialect;
use super::calls::{Chain, Rule, is_one_of};
use super::rewriter::Rewriter;
use crate::gdscript::syntax::children;

pub static DIALECT: Dialect = Dialect {
    name: "gut",
    base_class: "GutTest",
    base_script: "addons/gut/test.gd",
    new_base_class: "GdTest",
    compat_class: "GdtGut",
    hooks: ["before_all", "after_all", "before_each", "after_each"],
    chain,
    rule,
    name_use,
    function,
    is_own_type: |name| name == "GutTest",
};

const COMPAT: &str = "add_child_autofree assert_accessors assert_almost_eq assert_almost_ne assert_call_count
    assert_called assert_called_count assert_connected assert_does_not_have assert_engine_error
    assert_engine_error_count assert_eq_deep assert_file_does_not_exist assert_file_empty assert_file_exists
    assert_file_not_empty assert_has assert_is assert_ne assert_ne_deep assert_not_between assert_not_called
    assert_not_connected assert_property assert_property_with_backing_variable assert_push_error
    assert_push_error_count assert_push_warning assert_push_warning_count assert_signal_emit_count
    assert_signal_emitted assert_signal_emitted_with_parameters assert_signal_not_emitted assert_string_contains
    assert_string_ends_with assert_string_starts_with did_wait_timeout get_call_count get_call_parameters
    get_signal_emit_count get_signal_parameters is_passing pending replace_node simulate
    skip_if_godot_version_lt skip_if_godot_version_ne wait_for_signal wait_until wait_while yield_to";
const RUNNER_HELPERS: &str = "p simulate file_touch file_delete is_file_empty get_file_as_text directory_delete_files";
const RUNNER_STATE: &str = "clear_signal_watcher compare_deep get_assert_count get_elapsed_idle_frames get_elapsed_msec
    get_elapsed_physics_frames get_elapsed_process_frames get_elapsed_sec get_elapsed_usec get_errors get_fail_count
    get_logger get_pass_count get_pending_count get_summary get_summary_text print_tracked_errors reset_start_times
    set_logger _fail _pass _str";
const REMOVED_FROM_GUT: &str =
    "assert_eq_shallow assert_ne_shallow assert_setget compare_shallow double_inner double_scene double_script";
const NO_RUNNER: &str = "this is part of GUT's runner; check the outcome with an assertion instead";

fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "assert_no_new_orphans" | "pass_test" => Rule::Same { message: 0 },
        "assert_null" | "assert_not_null" | "assert_freed" | "assert_not_freed" => Rule::Same { message: 1 },
        "assert_eq" | "assert_gt" | "assert_gte" | "assert_lt" | "assert_lte" | "assert_same" | "assert_not_same"
        | "assert_typeof" | "assert_not_typeof" | "assert_has_method" | "assert_has_signal" => {
            Rule::Same { message: 2 }
        }
        "assert_between" => Rule::Same { message: 3 },
        "fail_test" => Rule::Ours("fail", 1),
        "autoqfree" => Rule::Ours("autofree", 1),
        "wait_seconds" => Rule::Ours("wait_seconds", 1),
        "yield_for" => Rule::Ours("wait_physics_seconds", 1),
        "yield_frames" | "wait_frames" | "wait_physics_frames" => Rule::Ours("wait_physics_frames", 1),
        "wait_idle_frames" | "wait_process_frames" => Rule::Ours("wait_process_frames", 1),
        "add_child_autoqfree" => Rule::CompatAs("add_child_autofree"),
        "is_failing" => Rule::CompatAs("has_failed"),
        "register_inner_classes" | "pause_before_teardown" => Rule::Text("pass"),
        "assert_set_property" | "assert_readonly_property" => {
            Rule::Text("GdtGut.pending(\"GUT never implemented this check\")")
        }
        "double_singleton" | "partial_double_singleton" => {
            Rule::Blocked("engine singletons cannot be doubled; for an autoload, use mock_singleton(name)")
        }
        "stub" => Rule::Blocked("write stub(double, \"method\", value), or one of the stub_to_* functions"),
        "use_parameters" | "run_x_times" => Rule::Blocked("give the test a get_<test>_cases() function"),
        "ignore_method_when_doubling" | "get_double_strategy" => {
            Rule::Blocked("doubles cover the public methods of a script; use stub_to_call_super to keep one real")
        }
        _ if is_one_of(name, COMPAT) => Rule::Compat,
        _ if is_one_of(name, RUNNER_STATE) => Rule::Blocked(NO_RUNNER),
        _ if is_one_of(name, REMOVED_FROM_GUT) => Rule::Blocked("GUT 9 has removed this too; replace it"),
        _ => return None,
    })
}

fn chain(rewriter: &mut Rewriter, chain: &Chain) -> bool {
    let first = &chain.links[0];
    let arguments = first.arguments();
    let receiver = chain.receiver.map(|receiver| rewriter.text(receiver)).filter(|name| !rewriter.is_users(name));
    let text = |index: usize| arguments.get(index).map_or("", |argument| rewriter.text(*argument));
    match (chain.receiver.is_some(), receiver, &rewriter.names(chain)[..]) {
        (_, Some("gut"), [name, ..]) if is_one_of(name, RUNNER_HELPERS) => rewriter.apply(Rule::Compat, chain),
        (_, Some("ParameterFactory"), ["named_parameters", ..]) => rewriter.apply(Rule::Compat, chain),
        (_, Some("gut"), ["pause_before_teardown"]) => rewriter.apply(Rule::Text("pass"), chain),
        (true, ..) => return false,
        (_, _, [kind @ ("double" | "partial_double"), ..]) if !arguments.is_empty() => {
            doubles::double(rewriter, chain, kind)
        }
        (_, _, ["set_double_strategy"]) => {
            rewriter.follow_up(first.name, "double strategy", doubles::NO_STRATEGY);
            rewriter.apply(Rule::Text("pass"), chain);
        }
        (_, _, ["stub", _, ..]) => return doubles::stub(rewriter, chain).is_some(),
        (_, _, [name @ ("assert_true" | "assert_false")]) if !arguments.is_empty() => {
            rewriter.stringify(arguments.get(1).copied());
            // Ours take a number for a truth value, and GUT's do not.
            if !is_boolean(rewriter, arguments[0]) {
                let value = rewriter.converted(arguments[0]);
                rewriter.edit(arguments[0].byte_range(), format!("{value}, {}", &name["assert_".len()..]));
                rewriter.apply(Rule::Ours("assert_eq", 2), chain);
            }
        }
        (_, _, ["assert_ne"]) if text(1) == "null" => rewriter.apply(Rule::Same { message: 2 }, chain),
        (_, _, ["wait_idle_frames" | "wait_process_frames"]) if text(0) == "1" => {
            rewriter.apply(Rule::Text("wait_process_frame()"), chain);
        }
        (_, _, ["assert_signal_emitted" | "assert_signal_not_emitted"]) if names_member(&arguments, text(1)) => {
            rewriter.apply(Rule::Same { message: 2 }, chain);
        }
        (_, _, ["assert_signal_emit_count"]) if names_member(&arguments, text(1)) => {
            rewriter.apply(Rule::Same { message: 3 }, chain);
        }
        (_, _, ["assert_called" | "assert_not_called"])
            if arguments.len() == 2 && names_member(&arguments, text(1)) => {}
        _ => return false,
    }
    true
}

/// Whether the arguments start like `door, "opened"`, and not with a signal or a callable.
fn names_member(arguments: &[Node], second: &str) -> bool {
    let is_name =
        second.trim_matches(['"', '\'']).chars().all(|character| character.is_alphanumeric() || character == '_');
    matches!(arguments, [object, name, ..] if object.kind() == "identifier" && name.kind() == "string") && is_name
}

/// Whether the syntax alone shows that `value` is a `bool`.
fn is_boolean(rewriter: &Rewriter, value: Node) -> bool {
    let is_comparison = |token: Node| is_one_of(rewriter.text(token), "== != < <= > >= is in not ! and or && ||");
    match value.kind() {
        "true" | "false" => true,
        "parenthesized_expression" => children(value).iter().all(|inner| is_boolean(rewriter, *inner)),
        "binary_operator" | "unary_operator" => value.children(&mut value.walk()).any(is_comparison),
        // How the grammar reads `a == b.c`.
        "attribute" => children(value)
            .first()
            .is_some_and(|first| first.kind().ends_with("_operator") && is_boolean(rewriter, *first)),
        _ => false,
    }
}

fn name_use(rewriter: &mut Rewriter, node: Node) {
    let name = rewriter.text(node);
    let is_in_suite = rewriter.scope.class.is_some();
    let is_receiver = rewriter.suite.source[node.end_byte()..].starts_with('.');
    match name {
        "gut" | "collected_script" | "wait_log_delay" | "_awaiter" | "_lgr" | "_signal_watcher" | "_strutils"
        | "_summary"
            if is_in_suite && !rewriter.is_local(node) =>
        {
            rewriter.block_range(node, node.byte_range(), name, NO_RUNNER);
        }
        "InputSender" | "InputFactory" | "DOUBLE_STRATEGY" | "CompareResult" | "ParameterFactory"
            if is_in_suite && is_receiver =>
        {
            let global = if name.starts_with("Input") { format!("Gut{name}") } else { format!("GutUtils.{name}") };
            rewriter.rewrite(node, node.byte_range(), name, &global);
            rewriter.needs_framework(node);
        }
        _ if name.strip_prefix("Gut").is_some_and(|rest| rest.starts_with(char::is_uppercase)) => {
            rewriter.needs_framework(node)
        }
        _ => {}
    }
}

/// `func test_x(row = use_parameters(rows))` becomes a test with cases.
fn function(rewriter: &mut Rewriter, definition: Node) -> Vec<String> {
    let parameters = definition.child_by_field_name("parameters").map_or(Vec::new(), children);
    let name = rewriter.script.field_text(definition, "name").unwrap_or_default();
    if let [parameter] = parameters[..]
        && let Some(chain) = parameter.child_by_field_name("value").and_then(|value| rewriter.chain(value))
        && let [source @ ("use_parameters" | "run_x_times")] = rewriter.names(&chain)[..]
        && let [rows] = &rewriter.converted_arguments(&chain.links[0])[..]
    {
        let rows = if source == "run_x_times" { format!("range({rows})") } else { rows.clone() };
        let equals = rewriter.suite.source[..chain.start].trim_end_matches([' ', '=', ':']).len();
        rewriter.edit(equals..parameter.end_byte(), "");
        rewriter.add_cases(parameter, source, name, &rows);
    }
    Vec::new()
}
