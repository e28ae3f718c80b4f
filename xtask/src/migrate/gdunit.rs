//! What is particular to gdUnit4.

use tree_sitter::Node;

use super::Dialect;
use super::calls::{Chain, Link, Rule, is_one_of};
use super::rewriter::Rewriter;
use crate::gdscript::syntax::children;

pub static DIALECT: Dialect = Dialect {
    name: "gdunit4",
    base_class: "GdUnitTestSuite",
    base_script: "addons/gdUnit4/src/GdUnitTestSuite.gd",
    new_base_class: "GdTestCompatGdUnit",
    compat_class: "GdtUnit",
    hooks: ["before", "after", "before_test", "after_test"],
    chain,
    rule,
    name_use,
    function,
    is_own_type: |name| is_one_of(name, OWN_TYPES) || (name.starts_with("GdUnit") && name.ends_with("Assert")),
};

const OWN_TYPES: &str =
    "GdUnitTestSuite GdUnitSceneRunner GdUnitTuple GdUnitValueExtractor GdUnitArgumentMatcher Fuzzer
    BoolFuzzer FloatFuzzer IntFuzzer Vector2Fuzzer Vector3Fuzzer";
const COMPAT: &str = "any_class any_vector assert_array assert_bool assert_dict assert_error assert_failure
    assert_failure_await assert_file assert_float assert_func assert_int assert_object assert_signal assert_str
    assert_that assert_vector await_signal_on clean_temp_dir create_temp_dir create_temp_file extr mock
    monitor_signals reset resource_as_array resource_as_string resource_as_var scene_runner spy tuple
    assert_result is_failure verify_no_more_interactions";
const FUZZERS: &str = "boolean eveni oddi rangef rangei rangev2 rangev3";
const TYPED_MATCHERS: &str = "aabb array basis color dictionary node_path object packed_byte_array packed_color_array
    packed_float32_array packed_float64_array packed_int32_array packed_int64_array packed_string_array
    packed_vector2_array packed_vector3_array plane rect2 rid vector2 vector2i vector3 vector3i vector4 vector4i";
const RUNNER_METHODS_LEFT_OUT: &str = "move_window_to_background move_window_to_foreground
    simulate_screen_touch_drag_absolute simulate_screen_touch_drag_drop simulate_screen_touch_drag_relative";

fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "any" => Rule::Text("Gdt.any()"),
        "any_bool" => Rule::Text("Gdt.any_bool()"),
        "any_int" => Rule::Text("Gdt.any_int()"),
        "any_float" => Rule::Text("Gdt.any_float()"),
        "any_string" => Rule::Text("Gdt.any_string()"),
        "any_quat" => Rule::Text("Gdt.any_of_type(TYPE_QUATERNION)"),
        "any_transform_2d" => Rule::Text("Gdt.any_of_type(TYPE_TRANSFORM2D)"),
        "any_transform_3d" => Rule::Text("Gdt.any_of_type(TYPE_TRANSFORM3D)"),
        "assert_not_yet_implemented" => Rule::Text("fail(\"not yet implemented\")"),
        "error_as_string" => Rule::Ours("error_string", 1),
        "verify_no_interactions" => Rule::Ours("assert_no_calls", 1),
        "verify" => Rule::Blocked("write assert_call_count_with(double, \"method\", [arguments], times)"),
        "do_return" => Rule::Blocked("write stub_with_args(double, \"method\", [arguments], value)"),
        "discard_error_interupted_by_timeout" | "set_active_test_case" => {
            Rule::Blocked("this steers gdUnit4's runner; a test that times out always fails here")
        }
        _ if is_one_of(name, COMPAT) => Rule::Compat,
        _ => return None,
    })
}

fn chain(rewriter: &mut Rewriter, chain: &Chain) -> bool {
    let names = rewriter.names(chain);
    let first = &chain.links[0];
    let arguments = first.arguments();
    for link in &chain.links {
        later_link(rewriter, &names, link);
    }
    match (chain.receiver.map(|receiver| rewriter.text(receiver)), &names[..], &arguments[..]) {
        (Some(_), ["await_input_processed"], []) => rewriter.rewrite_chain(chain, 0, "wait_process_frame()"),
        (Some("Fuzzers"), [name, ..], _) if is_one_of(name, FUZZERS) => rewriter.apply(Rule::Compat, chain),
        (Some(_), ..) => return false,
        (_, ["verify", _, ..], [_] | [_, _]) if chain.links[1].list.is_some() => verify(rewriter, chain),
        (_, ["do_return", "on", method, ..], [value]) if chain.links[2].list.is_some() => {
            let (value, double) =
                (rewriter.converted(*value), rewriter.converted_arguments(&chain.links[1]).join(", "));
            let call = match rewriter.converted_arguments(&chain.links[2]).join(", ") {
                given if given.is_empty() && never_has_parameters(rewriter, method) => {
                    format!("stub({double}, \"{method}\", {value})")
                }
                given => format!("GdtUnit.stub({double}, \"{method}\", [{given}], {value})"),
            };
            rewriter.rewrite_chain(chain, 2, &call);
        }
        (_, ["scene_runner", ..], [path, ..]) if path.kind() == "string" => {
            rewriter.apply(Rule::Compat, chain);
            rewriter.edit(path.byte_range(), format!("load({})", rewriter.text(*path)));
        }
        (_, [name], []) if name.strip_prefix("any_").is_some_and(|kind| is_one_of(kind, TYPED_MATCHERS)) => {
            rewriter.rewrite_chain(chain, 0, &format!("Gdt.any_of_type(TYPE_{})", name["any_".len()..].to_uppercase()));
        }
        _ => return false,
    }
    true
}

fn later_link(rewriter: &mut Rewriter, names: &[&str], link: &Link) {
    let name = rewriter.text(link.name);
    let is_failure_chain = names[0].starts_with("assert_failure");
    match name {
        _ if link.node.kind() != "attribute_call" => {}
        "simulate_action_release" | "simulate_key_release" | "simulate_mouse_button_release" => {
            rewriter.rewrite(link.name, link.name.byte_range(), name, &format!("{name}d"));
        }
        "has_message" | "starts_with_message" | "contains_message" if is_failure_chain => {
            rewriter.follow_up(
                link.name,
                name,
                "failures are worded differently here; update the text unless it is your own",
            );
        }
        // Calling a method that the compat classes lack fails the test.
        _ if is_one_of(name, RUNNER_METHODS_LEFT_OUT) || (name == "has_line" && is_failure_chain) => {
            rewriter.block(link.name, name, "this has no equivalent; remove or replace the call");
        }
        _ => {}
    }
}

/// `verify(double).method()` wants exactly one call, with exactly those arguments.
fn verify(rewriter: &mut Rewriter, chain: &Chain) {
    let method = rewriter.text(chain.links[1].name);
    let subject = rewriter.converted_arguments(&chain.links[0]);
    let (double, times) = (&subject[0], subject.get(1).map_or("1", String::as_str));
    let given = rewriter.converted_arguments(&chain.links[1]).join(", ");
    let tracks_verified_calls = rewriter.family().any(|suite| suite.words.contains("verify_no_more_interactions"));
    let call = match given.is_empty() && never_has_parameters(rewriter, method) && !tracks_verified_calls {
        true => format!("assert_call_count({double}, \"{method}\", {times})"),
        false => format!("GdtUnit.verify({double}, \"{method}\", [{given}], {times})"),
    };
    rewriter.rewrite_chain(chain, 1, &call);
}

fn never_has_parameters(rewriter: &Rewriter, method: &str) -> bool {
    rewriter.catalog.has_parameters.get(method) == Some(&false)
}

fn name_use(rewriter: &mut Rewriter, node: Node) {
    let name = rewriter.text(node);
    let is_receiver = rewriter.suite.source[node.end_byte()..].starts_with('.');
    match name {
        "RETURN_DEFAULTS" | "CALL_REAL_FUNC" | "Comparator" => {
            rewriter.rewrite(node, node.byte_range(), name, &format!("GdtUnit.{name}"));
        }
        "RETURN_DEEP_STUB" => rewriter.block_range(node, node.byte_range(), name, "stub each method to return a mock"),
        // What these find goes to gdUnit4's runner, where nobody would see it.
        _ if name.starts_with("GdUnit") && name.ends_with("AssertImpl") && is_receiver => {
            rewriter.block_range(
                node,
                node.byte_range(),
                name,
                "this reports to gdUnit4; call an assertion of the suite",
            );
        }
        _ if name.starts_with("GdUnit") || name.starts_with("Fuzzer") => rewriter.needs_framework(node),
        _ => {}
    }
}

/// gdUnit4 reads a test's settings from the names of its parameters.
fn function(rewriter: &mut Rewriter, definition: Node) -> Vec<String> {
    let name = rewriter.script.field_text(definition, "name").unwrap_or_default();
    let list = definition.child_by_field_name("parameters").filter(|_| name.starts_with("test_") || name == "before");
    let parameters = list.map_or(Vec::new(), children);
    let script = rewriter.script;
    let name_of = |parameter: &Node| script.text(parameter.named_child(0).unwrap_or(*parameter));
    let setting = |wanted: &str| parameters.iter().position(|each| name_of(each).trim_start_matches('_') == wanted);
    let variable = |wanted: &str| setting(wanted).map(|index| name_of(&parameters[index]));
    let value = |wanted: &str| parameters[setting(wanted)?].child_by_field_name("value");
    let mut lines = Vec::new();
    if let Some(timeout) = value("timeout") {
        annotate_timeout(rewriter, definition, timeout);
    }
    if let Some(condition) = variable("do_skip") {
        let (unit, reason) = (rewriter.unit(), variable("skip_reason").unwrap_or_default());
        lines.extend([format!("if {condition}:"), format!("{unit}skip({reason})"), format!("{unit}return")]);
        rewriter.record(definition, "do_skip", "skip()");
    }
    if let (Some(index @ 1..), Some(rows)) = (setting("test_parameters"), value("test_parameters")) {
        let rows = rewriter.converted(rows);
        let body = script.field_text(definition, "body").unwrap_or_default();
        if !body.contains(name_of(&parameters[index])) {
            rewriter.edit(parameters[index - 1].end_byte()..parameters[index].end_byte(), "");
        }
        rewriter.add_cases(parameters[index], "test_parameters", name, &rows);
    }
    let is_fuzzer = |parameter: &Node| {
        let value = script.field_text(*parameter, "value").unwrap_or_default();
        script.text(*parameter).to_lowercase().contains("fuzzer") && value.ends_with(')')
    };
    if parameters.iter().any(is_fuzzer) {
        let names: Vec<_> = parameters.iter().map(name_of).collect();
        let (iterations, seed) =
            (variable("fuzzer_iterations").unwrap_or("1000"), variable("fuzzer_seed").unwrap_or("-1"));
        let repeat = |parameter: &Node| match parameter.kind() {
            "default_parameter" => format!("{}: Variant = null", name_of(parameter)),
            _ => rewriter.converted(*parameter),
        };
        let repeated: Vec<_> = parameters.iter().map(repeat).collect();
        lines.push(format!("await GdtUnit.fuzz(self, _{name}_once.bind({}), {iterations}, {seed})", names.join(", ")));
        lines.push(format!("func _{name}_once({}) -> void:", repeated.join(", ")));
        rewriter.record(definition, "fuzzer", "GdtUnit.fuzz");
    }
    lines
}

fn annotate_timeout(rewriter: &mut Rewriter, definition: Node, timeout: Node) {
    match rewriter.text(timeout).replace('_', "").parse::<u64>() {
        Ok(milliseconds) if milliseconds > 0 => {
            let annotation = format!("## @timeout {milliseconds}");
            rewriter.insert(definition.start_byte(), format!("{annotation}\n{}", rewriter.indent_of(definition)));
            rewriter.record(timeout, "timeout", &annotation);
        }
        _ => {
            let call = rewriter.block(timeout, "timeout", "write the milliseconds as `## @timeout N` above the test");
            rewriter.edit(timeout.byte_range(), call + ")");
        }
    }
}
