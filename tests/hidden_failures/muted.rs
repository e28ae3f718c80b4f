use super::add_autoloads;
use crate::verdicts::script_project;

const ABORTS: &str = "func test_aborts():\n\tassert_true(true)\n\tvar nothing = null\n\tnothing.go()\n";
const MUTE: &str = "Engine.print_error_messages = false";
const UNMUTE: &str = "Engine.print_error_messages = true";

#[test]
fn no_setting_or_autoload_hides_an_error() {
    let project = script_project(&[("a", ABORTS), ("b", "func test_passes(): assert_true(true)")]);
    project.write("override.cfg", "[application]\nrun/disable_stderr.debug=true\n");
    let quiet = format!("func _ready(): {MUTE}\nfunc _exit_tree(): {MUTE}");
    let broken = "var nothing\nfunc _ready(): nothing.begin()\nfunc _exit_tree(): nothing.end()";
    add_autoloads(&project, &[("Before", &quiet), ("Broken", broken), ("After", &quiet)]);
    let run = project.test_both_ways(&[]);
    run.exits(1).has("test_aborts", "fail", "'go'").passed("test_passes");
    run.has("(startup)", "fail", "'begin'").has("(shutdown)", "fail", "res://Broken.gd:4");
}

#[test]
fn an_autoload_hides_none_of_its_own_errors() {
    let project = script_project(&[("a", "func test_passes(): assert_true(true)")]);
    let in_each = |hook: &str| format!("func {hook}():\n\t{MUTE}\n\tnothing.in{hook}()\n");
    let hides = format!("var nothing\n{}", ["_init", "_ready", "_exit_tree"].map(in_each).concat());
    let means_it = format!(
        "func _ready():\n\t{MUTE}\n\tassert(not Engine.print_error_messages)\n\tpush_error('meant')\n\t{UNMUTE}"
    );
    let gets_past = "func _ready(): Engine.call('set_print_error_messages', false)";
    add_autoloads(&project, &[("Hides", &hides), ("MeansIt", &means_it), ("GetsPast", gets_past)]);
    let run = project.test(&[]);
    run.passed("test_passes").has("(startup)", "fail", "in_init").has("(startup)", "fail", "in_ready");
    run.has("(startup)", "fail", "print_error_messages").has("(shutdown)", "fail", "in_exit_tree");
    assert_eq!(run.result("(startup)")["failures"].as_array().unwrap().len(), 3, "{run}");
}

#[test]
fn a_test_may_mute_errors_only_for_a_while() {
    let on_purpose =
        format!("func test_on_purpose():\n\t{MUTE}\n\tpush_error('meant')\n\t{UNMUTE}\n\tassert_true(true)\n");
    let forgets = format!("func test_forgets():\n\t{MUTE}\n\tassert_true(true)\n");
    let cleaned_up = format!("func after_each(): {UNMUTE}\nfunc test_hidden():\n\t{MUTE}\n\tvar no = null\n\tno.go()");
    let project = script_project(&[
        ("a", &[&on_purpose, &forgets, ABORTS].concat()),
        ("b", &cleaned_up),
        ("c", &format!("func before_all(): {MUTE}\nfunc test_after_hook(): push_error('heard')")),
    ]);
    let run = project.test(&[]);
    run.exits(1).passed("test_on_purpose").has("test_aborts", "fail", "'go'").has("test_after_hook", "fail", "heard");
    for muted in ["test_forgets", "test_hidden", "(before_all)"] {
        run.has(muted, "fail", "print_error_messages");
    }
}

#[test]
fn a_test_that_mutes_errors_still_fails_on_a_script_error() {
    let muted = |name: &str, lines: &str| format!("func test_{name}():\n\t{MUTE}\n\t{lines}\n\t{UNMUTE}\n");
    let tests = [
        "func check_more():\n\tvar nothing = null\n\tnothing.go()\n\tfail()\n".to_owned(),
        muted("helper", "check_more()"),
        muted("waits", "await wait_process_frame()\n\tcheck_more()"),
        muted("claimed", "check_more()") + "\tassert_engine_error(\"'go'\")\n",
        muted("other_errors", "push_error('meant')\n\tload('res://broken.gd')") + "\tassert_no_push_error()\n",
        "func test_migrated():\n\tGdtGut.begin_test()\n\ttest_other_errors()\n".into(),
        "func test_setter(): preload('res://quiet.gd').run(check_more)\n".into(),
    ];
    let project = script_project(&[("a", &tests.concat())]);
    let quiet = "static func run(work):\n\tEngine.set_print_error_messages(false)\n\
                 \tassert(not Engine.is_printing_error_messages())\n\twork.call()\n\
                 \tEngine.set_print_error_messages(true)\n";
    project.write("quiet.gd", quiet).write("broken.gd", "func (");
    let run = project.test_both_ways(&[]);
    run.exits(1).passed("test_claimed").passed("test_other_errors").passed("test_migrated");
    for test in ["test_helper", "test_waits", "test_setter"] {
        run.has(test, "fail", "'go'");
    }
}

#[test]
fn errors_that_only_a_headless_engine_raises_fail_nothing() {
    let project = script_project(&[(
        "a",
        "func compile(code):
\tvar shader = Shader.new()
\tshader.code = 'shader_type canvas_item;' + code
\tassert_true(shader.get_rid().is_valid())
func test_sampler():
\tcompile('vec4 tap(sampler2D t) { return texture(t, vec2(0)); } void fragment() { COLOR = tap(TEXTURE); }')
func test_display():
\tDisplayServer.clipboard_get()
\tassert_eq(DisplayServer.keyboard_get_keycode_from_physical(KEY_A), KEY_A)
func test_viewport(): assert_null(Engine.get_main_loop().root.get_texture().get_image())
func test_wrong_shader(): compile('void fragment() { COLOR = nothing; }')",
    )]);
    let run = project.test(&[]);
    run.passed("test_sampler").passed("test_display").passed("test_viewport");
    run.has("test_wrong_shader", "fail", "nothing");
}
