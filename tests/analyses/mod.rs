//! Coverage, mutation testing and the selection of changed tests.

mod benchmarks;
pub mod changed;
mod coverage;
mod mutation;
mod native_coverage;

use crate::support::Sandbox;

#[test]
fn rewritten_scripts_load_where_warnings_are_errors() {
    let warnings = [
        "untyped_declaration",
        "inferred_declaration",
        "unsafe_property_access",
        "unsafe_method_access",
        "unsafe_cast",
        "unsafe_call_argument",
        "return_value_discarded",
        "redundant_await",
        "unused_variable",
        "unused_parameter",
        "shadowed_variable_base_class",
        "standalone_expression",
        "incompatible_ternary",
        "unreachable_code",
        "assert_always_true",
        "static_called_on_instance",
    ];
    let settings: String = warnings.iter().map(|name| format!("gdscript/warnings/{name}=2\n")).collect();
    let everywhere = "gdscript/warnings/exclude_addons=false\ngdscript/warnings/directory_rules={}\n";
    let project = Sandbox::godot_project();
    project
        .write("project.godot", format!("config_version=5\n[debug]\n{everywhere}{settings}"))
        .write(
            "sign.gd",
            "class_name Sign
static func of(number: int) -> int:
	@warning_ignore(\"unused_variable\")
	var unused: int = 0
	if number == 0:
		return 0
	elif number != 1:
		return -1
	return 1
",
        )
        .write(
            "test/sign.gd",
            "extends GdTest
func test_it() -> void:
	assert(Sign.of(1) == 1, \"positive\")
	assert(not Sign.of(0))
",
        );
    project.test(&["--coverage"]).exits(0).says("5/6  sign.gd");
    project.test(&["--mutate", "sign.gd"]).exits(0).says("2/2 mutants killed");
}
