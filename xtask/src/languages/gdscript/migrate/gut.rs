//! What is particular to GUT.

use super::Dialect;
use super::calls::{Chain, Rule, is_one_of};
use super::catalog::SuiteScript;
use super::hooks::{HookLines, Hooks};
use super::names::parameter_name;
use super::rewriter::Rewriter;
use crate::host::godot::syntax::{Node, children};

pub static DIALECT: Dialect = Dialect {
    name: "gut",
    base_class: "GutTest",
    base_script: "addons/gut/test.gd",
    new_base_class: "GdTest",
    compat_class: "GdtGut",
    hooks: Hooks {
        before_all: "before_all",
        after_all: "after_all",
        before_each: "before_each",
        after_each: "after_each",
    },
    rule_lines,
    skip_function: Some("should_skip_script"),
    group_prefix: Some("Test"),
    chain,
    rule,
    name_use,
    function,
    is_own_type: |name| name == "GutTest",
};

const COMPAT: &str = "add_child_autofree assert_accessors assert_almost_eq assert_almost_ne assert_call_count
    assert_called assert_called_count assert_connected assert_does_not_have assert_engine_error
    assert_engine_error_count assert_eq_deep assert_exports assert_false assert_file_does_not_exist assert_file_empty
    assert_file_exists assert_file_not_empty assert_has assert_has_signal assert_is assert_ne assert_ne_deep
    assert_no_new_orphans assert_not_between assert_not_called assert_not_connected assert_not_typeof assert_property
    assert_property_with_backing_variable assert_push_error assert_push_error_count assert_push_warning
    assert_push_warning_count assert_signal_emit_count assert_signal_emitted assert_signal_emitted_with_parameters
    assert_signal_not_emitted assert_string_contains assert_string_ends_with assert_string_starts_with assert_true
    assert_typeof clear_signal_watcher compare_deep did_wait_timeout double double_singleton get_assert_count
    get_call_count get_call_parameters get_double_strategy get_errors get_fail_count get_logger get_pass_count get_signal_emit_count get_signal_parameters
    ignore_method_when_doubling is_passing partial_double partial_double_singleton pending register_inner_classes
    replace_node set_double_strategy simulate skip_if_godot_version_lt skip_if_godot_version_ne stub wait_for_signal
    wait_physics_frames wait_process_frames wait_seconds wait_until wait_while yield_to";
const RUNNER_HELPERS: &str =
    "p get_logger simulate file_touch file_delete is_file_empty get_file_as_text directory_delete_files";
const CLOCKS: &str = "get_elapsed_idle_frames get_elapsed_msec get_elapsed_physics_frames get_elapsed_process_frames
    get_elapsed_sec get_elapsed_usec reset_start_times";
const RUNNER_STATE: &str =
    "get_pending_count get_summary get_summary_text print_tracked_errors set_logger _fail _pass _str";
const RUNNER_MEMBERS: &str = "gut collected_script _awaiter _signal_watcher _strutils _summary";
const REMOVED_FROM_GUT: &str =
    "assert_eq_shallow assert_ne_shallow assert_setget compare_shallow double_inner double_scene double_script";
const NO_RUNNER: &str = "this is part of GUT's runner; check the outcome with an assertion instead";

/// For the assertions that GUT fails if their message is no string.
const STRICT_MESSAGE: &str = "GdtGut.message";

fn rule_lines(rewriter: &Rewriter) -> HookLines {
    let has = |hook: &str| rewriter.scope.class.is_some_and(|class| class.members.contains(hook));
    let line_in = |hook: &str, line: &str| if has(hook) { vec![line.to_owned()] } else { Vec::new() };
    Hooks {
        before_all: line_in("before_all", "GdtGut.begin_suite()"),
        after_all: line_in("after_all", "GdtGut.ignore_errors_of_hooks()"),
        before_each: vec!["GdtGut.begin_test()".into()],
        after_each: line_in("after_each", "GdtGut.clear_signal_watcher()"),
    }
}

fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "pass_test" => Rule::Same(0, STRICT_MESSAGE),
        "assert_null" | "assert_not_null" | "assert_freed" | "assert_not_freed" => Rule::Same(1, "str"),
        "assert_eq" | "assert_gt" | "assert_gte" | "assert_lt" | "assert_lte" | "assert_same" | "assert_not_same"
        | "assert_has_method" => Rule::Same(2, STRICT_MESSAGE),
        "assert_between" => Rule::Same(3, STRICT_MESSAGE),
        "fail_test" => Rule::Ours("fail", 1),
        "autoqfree" => Rule::Ours("autofree", 1),
        "yield_for" => Rule::CompatAs("wait_seconds"),
        "yield_frames" | "wait_frames" => Rule::CompatAs("wait_physics_frames"),
        "wait_idle_frames" => Rule::CompatAs("wait_process_frames"),
        "add_child_autoqfree" => Rule::CompatAs("add_child_autofree"),
        "is_failing" => Rule::CompatAs("has_failed"),
        "pause_before_teardown" => Rule::Text("pass"),
        "assert_set_property" | "assert_readonly_property" => {
            Rule::Text("GdtGut.pending(\"GUT never implemented this check\")")
        }
        "use_parameters" | "run_x_times" => Rule::Blocked("give the test a get_<test>_cases() function"),
        _ if is_one_of(name, COMPAT) || is_one_of(name, CLOCKS) => Rule::Compat,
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
        (_, Some("gut"), ["logger", _, ..]) => rewriter.rewrite_chain(chain, 0, "GdtGut.get_logger()"),
        (_, Some("ParameterFactory"), ["named_parameters", ..]) => rewriter.apply(Rule::Compat, chain),
        (_, Some("gut"), ["pause_before_teardown"]) => rewriter.apply(Rule::Text("pass"), chain),
        (true, ..) => return false,
        (_, _, [name @ ("assert_true" | "assert_false")]) if !arguments.is_empty() => {
            rewriter.stringify(arguments.get(1).copied(), STRICT_MESSAGE);
            // Ours take a number for a truth value, and GUT's do not.
            if !is_boolean(rewriter, arguments[0]) {
                let value = rewriter.converted(arguments[0]);
                rewriter.edit(arguments[0].byte_range(), format!("{value}, {}", &name["assert_".len()..]));
                rewriter.apply(Rule::Ours("assert_eq", 2), chain);
            }
        }
        (_, _, ["assert_typeof" | "assert_not_typeof"]) if text(1).starts_with("TYPE_") => {
            rewriter.apply(Rule::Same(2, STRICT_MESSAGE), chain);
        }
        (_, _, ["watch_signals"]) if rewriter.family_has(reads_signal_arguments) => rewriter.apply(Rule::Compat, chain),
        (_, _, ["assert_has_signal" | "assert_signal_emitted" | "assert_signal_not_emitted"])
            if names_member(&arguments, text(1)) =>
        {
            rewriter.apply(Rule::Same(2, "str"), chain);
        }
        (_, _, ["assert_signal_emit_count"]) if names_member(&arguments, text(1)) => {
            rewriter.apply(Rule::Same(3, "str"), chain);
        }
        (_, _, ["assert_called" | "assert_not_called"])
            if arguments.len() == 2 && names_member(&arguments, text(1)) => {}
        _ => return false,
    }
    true
}

/// Our watcher copies the arguments of an emission, and GUT's does not.
fn reads_signal_arguments(suite: &SuiteScript) -> bool {
    ["assert_signal_emitted_with_parameters", "get_signal_parameters"].iter().any(|name| suite.words.contains(*name))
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
        "binary_operator" | "unary_operator" => value.all_children().any(is_comparison),
        _ => false,
    }
}

fn name_use(rewriter: &mut Rewriter, node: Node) {
    let name = rewriter.text(node);
    let is_inherited = rewriter.scope.class.is_some() && !rewriter.is_local(node);
    let mut replace = |replacement: &str| rewriter.rewrite(node, node.byte_range(), name, replacement);
    match name {
        _ if name.strip_prefix("Gut").is_some_and(|rest| rest.starts_with(char::is_uppercase)) => {
            rewriter.needs_framework(node)
        }
        _ if !is_inherited => {}
        "DOUBLE_STRATEGY" => replace("GdtGut.Strategy"),
        "wait_log_delay" => replace("GdtGut.wait_log_delay"),
        "_lgr" => replace("GdtGut.get_logger()"),
        "InputSender" | "InputFactory" | "CompareResult" | "ParameterFactory" => {
            replace(&if name.starts_with("Input") { format!("Gut{name}") } else { format!("GutUtils.{name}") });
            rewriter.needs_framework(node);
        }
        _ if is_one_of(name, RUNNER_MEMBERS) => rewriter.block_name(node, NO_RUNNER),
        _ => {}
    }
}

/// `func test_x(row = use_parameters(rows))` becomes a test with cases.
fn function(rewriter: &mut Rewriter, definition: Node) -> Vec<String> {
    let parameters = definition.child_by_field_name("parameters").map_or(Vec::new(), children);
    let name = rewriter.script.field_text(definition, "name").unwrap_or_default();
    let mut lines = Vec::new();
    if let [parameter] = parameters[..]
        && let Some(chain) = parameter.child_by_field_name("value").and_then(|value| rewriter.chain(value))
        && let [source @ ("use_parameters" | "run_x_times")] = rewriter.names(&chain)[..]
        && let [rows] = &rewriter.converted_arguments(&chain.links[0])[..]
    {
        let rows = if source == "run_x_times" { format!("range({rows})") } else { rows.clone() };
        let equals = rewriter.suite.source[..chain.start].trim_end_matches([' ', '=', ':']).len();
        rewriter.edit(equals..parameter.end_byte(), "");
        rewriter.add_cases(parameter, source, name, &rows);
        let has_hook = |suite: &SuiteScript| suite.source.contains("func before_each");
        if rewriter.reads_members(chain.links[0].arguments()[0]) && rewriter.family_has(has_hook) {
            lines.push(format!("{} = GdtGut.current({rows})", parameter_name(rewriter.script, parameter)));
        }
    }
    let reads_clock = |suite: &SuiteScript| CLOCKS.split_whitespace().any(|clock| suite.words.contains(clock));
    let starts_clocks = name.starts_with("test_") && rewriter.family_has(reads_clock);
    lines.extend(starts_clocks.then(|| "GdtGut.reset_start_times()".into()));
    lines
}
