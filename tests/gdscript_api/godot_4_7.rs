//! From Godot 4.7, an override that names no return type inherits one. A double writes that type out, which lets an
//! older engine check the code that 4.7 will get.

use super::project_with_suite;

const BASE: &str = "extends Node2D
func reset() -> void: pass
func children() -> Array[Node2D]: return []
func mode() -> ProcessMode: return process_mode
";
const UNTYPED: &str = "extends 'base.gd'
func reset(): pass
func children(): return super()
func mode(): return super()
func _get_configuration_warnings(): return PackedStringArray(['real'])
func _ready(): pass
";
const SUITE: &str = "
const Source := preload('res://addons/gdextest/runtime/double_source.gd')
const Untyped := preload('../untyped.gd')
func before_all():
\tSource.inherits_return_types = true
func check(double):
\tvar code: String = double.get_script().source_code
\tfor signature in ['reset(..._gdt_args) -> void', 'children(..._gdt_args) -> Array[Node2D]', '-> ProcessMode']:
\t\tassert_true(signature in code, signature)
\tdouble.reset()
\tassert_eq(double.children().get_typed_class_name(), &'Node2D')
func test_ours():
\tcheck(mock(Untyped))
func test_guts():
\tvar double = GdtGut.double(Untyped).new()
\tcheck(double)
\tassert_true('_ready(..._gdt_args) -> void' in double.get_script().source_code)
\tassert_eq(double._get_configuration_warnings(), PackedStringArray())
func test_gdunits():
\tcheck(GdtUnit.mock(Untyped))
";

#[test]
fn doubles_write_out_the_inherited_return_type() {
    let project = project_with_suite(SUITE);
    let run = project.write("base.gd", BASE).write("untyped.gd", UNTYPED).test(&[]);
    run.exits(0).passed("test_ours").passed("test_guts").passed("test_gdunits");
}
