//! What is particular to gdUnit4.

use super::Dialect;
use super::calls::{Chain, Link, Rule, is_one_of};
use super::hooks::{HookLines, Hooks};
use super::names::parameter_name;
use super::rewriter::Rewriter;
use crate::host::godot::syntax::{Node, children};

pub static DIALECT: Dialect = Dialect {
    name: "gdunit4",
    base_class: "GdUnitTestSuite",
    base_script: "addons/gdUnit4/src/GdUnitTestSuite.gd",
    new_base_class: "GdTestCompatGdUnit",
    compat_class: "GdtUnit",
    hooks: Hooks { before_all: "before", after_all: "after", before_each: "before_test", after_each: "after_test" },
    rule_lines,
    skip_function: None,
    group_prefix: None,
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
    assert_result await_idle_frame await_millis is_failure verify_no_more_interactions";
const RUNNER_MEMBERS: &str = "__active_test_case __awaiter __is_skipped __skip_reason";
const FUZZERS: &str = "boolean eveni oddi rangef rangei rangev2 rangev3";
const TYPED_MATCHERS: &str = "aabb array basis color dictionary node_path object packed_byte_array packed_color_array
    packed_float32_array packed_float64_array packed_int32_array packed_int64_array packed_string_array
    packed_vector2_array packed_vector3_array plane rect2 rid vector2 vector2i vector3 vector3i vector4 vector4i";

fn rule_lines(rewriter: &Rewriter) -> HookLines {
    let waits = rewriter.family_has(|suite| suite.source.contains("await"));
    let has = |kind: &str| children(rewriter.script.root()).iter().any(|member| member.kind() == kind);
    let doubles = ["mock", "spy"].iter().any(|name| rewriter.suite.words.contains(*name));
    let refuses = doubles && has("class_definition") && !has("class_name_statement");
    let refusal = refuses.then(|| "GdtUnit.refuse_inner_classes()".into());
    Hooks {
        before_all: ["GdtUnit.ignore_pushed_errors()".into()].into_iter().chain(refusal).collect(),
        before_each: if waits { vec!["await GdtUnit.begin_test()".into()] } else { Vec::new() },
        after_each: vec!["await GdtUnit.end_test()".into()],
        ..Hooks::default()
    }
}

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
        (Some("Fuzzers"), [name, ..], _) if is_one_of(name, FUZZERS) => rewriter.apply(Rule::Compat, chain),
        (Some(_), ..) => return false,
        (_, ["verify", _, ..], [_] | [_, _]) if chain.links[1].list.is_some() => verify(rewriter, chain),
        (_, ["do_return", "on", method, ..], [value]) if chain.links[2].list.is_some() => {
            let (value, double) =
                (rewriter.converted(*value), rewriter.converted_arguments(&chain.links[1]).join(", "));
            let given = rewriter.converted_arguments(&chain.links[2]).join(", ");
            rewriter.rewrite_chain(chain, 2, &format!("GdtUnit.stub({double}, \"{method}\", [{given}], {value})"));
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
        "has_line" if is_failure_chain => {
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
    let tracks_verified_calls = rewriter.family_has(|suite| suite.words.contains("verify_no_more_interactions"));
    let call = if given.is_empty() && never_has_parameters(rewriter, method) && !tracks_verified_calls {
        format!("assert_call_count({double}, \"{method}\", {times})")
    } else {
        format!("GdtUnit.verify({double}, \"{method}\", [{given}], {times})")
    };
    rewriter.rewrite_chain(chain, 1, &call);
}

fn never_has_parameters(rewriter: &Rewriter, method: &str) -> bool {
    rewriter.catalog.signatures.get(method).is_some_and(|lists| lists.iter().all(|list| list.trim().is_empty()))
}

fn name_use(rewriter: &mut Rewriter, node: Node) {
    let name = rewriter.text(node);
    let is_receiver = rewriter.suite.source[node.end_byte()..].starts_with('.');
    match name {
        "RETURN_DEFAULTS" | "RETURN_DEEP_STUB" | "CALL_REAL_FUNC" | "Comparator" => {
            rewriter.rewrite(node, node.byte_range(), name, &format!("GdtUnit.{name}"));
        }
        _ if is_one_of(name, RUNNER_MEMBERS) && rewriter.scope.class.is_some() => {
            rewriter
                .block_name(node, "this is part of gdUnit4's runner; keep what you need in a variable of the suite");
        }
        _ if let Some(chain) = chain_class(name) => {
            rewriter.rewrite(node, node.byte_range(), name, &format!("GdtUnit.{chain}"));
        }
        // What these find goes to gdUnit4's runner, where nobody would see it.
        _ if name.starts_with("GdUnit") && name.ends_with("AssertImpl") && is_receiver => {
            rewriter.block_name(node, "this reports to gdUnit4; call an assertion of the suite");
        }
        _ if name.starts_with("GdUnit") || name.starts_with("Fuzzer") => rewriter.needs_framework(node),
        _ => {}
    }
}

/// Our class for one of gdUnit4's assertion classes.
fn chain_class(name: &str) -> Option<String> {
    let kind = name.strip_prefix("GdUnit")?.strip_suffix("Assert")?;
    let (script, kind) = match kind {
        "" => return Some("GdtOthers.GdtCheck".into()),
        "Bool" | "Int" | "Float" | "Vector" | "Object" => ("Scalars", kind),
        "String" => ("Scalars", "Text"),
        "Array" | "Dictionary" => ("Collections", kind),
        "Signal" | "Func" => ("Waiting", kind),
        "GodotError" => ("Waiting", "Error"),
        "Failure" | "File" | "Result" => ("Others", kind),
        _ => return None,
    };
    Some(format!("Gdt{script}.Gdt{kind}Chain"))
}

/// gdUnit4 reads a test's settings from the names of its parameters.
fn function(rewriter: &mut Rewriter, definition: Node) -> Vec<String> {
    let name = rewriter.script.field_text(definition, "name").unwrap_or_default();
    let takes_options = name.starts_with("test_") || name == "before";
    let list = if takes_options { definition.child_by_field_name("parameters") } else { None };
    let parameters = list.map_or(Vec::new(), children);
    let script = rewriter.script;
    let name_of = |parameter: &Node| parameter_name(script, *parameter);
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
        lines.extend(convert_rows(rewriter, definition, &parameters[..=index], rows));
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

/// The last of `parameters` is the one that holds the `rows`. Gives the lines to start the test with.
fn convert_rows(rewriter: &mut Rewriter, definition: Node, parameters: &[Node], rows: Node) -> Vec<String> {
    let script = rewriter.script;
    let [given @ .., holder] = parameters else { return Vec::new() };
    let (name, body) = (script.field_text(definition, "name"), script.field_text(definition, "body"));
    let (name, cases) = (name.unwrap_or_default(), rewriter.converted(rows));
    if body.is_some_and(|body| body.contains(parameter_name(script, *holder))) {
        // gdUnit4 passes none to the test itself.
        rewriter.edit(rows.byte_range(), "[]");
    } else {
        rewriter.edit(given[given.len() - 1].end_byte()..holder.end_byte(), "");
    }
    let is_required = |parameter: &Node| parameter.child_by_field_name("value").is_none();
    if rows.kind() != "array" || !rewriter.reads_members(rows) || !given.iter().all(is_required) {
        rewriter.add_cases(*holder, "test_parameters", name, &cases);
        return Vec::new();
    }
    // gdUnit4 reads a row after `before_test`, and cases are read before it. So a case is only the index of its row.
    let indices: Vec<_> = (0..children(rows).len()).map(|index| [index]).collect();
    rewriter.add_cases(*holder, "test_parameters", name, &format!("{indices:?}"));
    let mut lines = vec![format!("var _row: Array = GdtUnit.row({cases}, _row_index, {})", given.len())];
    for (index, parameter) in given.iter().enumerate() {
        let declaration = rewriter.converted(*parameter);
        lines.push(if declaration.contains('[') {
            format!("var {declaration}; {}.assign(_row[{index}])", parameter_name(script, *parameter))
        } else {
            format!("var {declaration} = _row[{index}]")
        });
    }
    rewriter.edit(given[0].start_byte()..given[given.len() - 1].end_byte(), "_row_index: int");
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
