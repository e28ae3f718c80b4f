use super::{check, edit};
use crate::support::Sandbox;

const LEVEL: &str = "scenes/level.tscn";

fn scene_using(dependency: &str) -> String {
    format!("[gd_scene format=3]\n\n[ext_resource {dependency} id=\"1\"]\n\n[node name=\"A\" type=\"Node\"]\n")
}

#[test]
fn a_sound_game_passes_as_users_save_it_and_other_peoples_addons_are_opt_in() {
    let project = Sandbox::copy_of("testdata/check/game");
    project.write("player.gd", format!("\u{feff}{}", project.read("player.gd").replace('\n', "\r\n")));
    project.write(LEVEL, project.read(LEVEL).replace('\n', "\r\n"));
    project.write(".gdextest.toml", "[gdextest.test]\ninclude_tags = ['unit']\ndeny = ['risky', 'leaky']\n");
    let before = project.files();
    let run = check(&project, &[]);
    run.exits(0).says("pass --addon vendor").passed("res://sword.tres::loads").passed("res://project.godot::paths");
    assert_eq!((run.results().len(), project.files()), (10, before), "{run}");

    let broken = "res://addons/vendor/broken.gd::compiles";
    check(&project, &["--addon", "vendor", broken]).exits(1).has(broken, "fail", "broken.gd:1 Parse Error");
    project.write(".gdextest.toml", "[gdextest.check]\naddons = ['*']\nexclude = ['scenes/', '**/*.gdshader']\n");
    let listed = project.run(&["check", "--list"]);
    assert!(!listed.exits(0).says(broken).stdout.contains("level") && !listed.stdout.contains("glow"), "{listed}");
}

#[test]
fn each_fault_fails_its_own_item_whatever_the_order() {
    let project = Sandbox::copy_of("testdata/check/game");
    let script = |code: &str| format!("extends Node\nfunc f():\n\t{code}\n");
    let uses_broken = scene_using("type=\"Script\" path=\"res://typo.gd\"");
    let built_in_shader = "[gd_resource type=\"ShaderMaterial\" format=3]\n[sub_resource type=\"Shader\" id=\"s\"]\n\
                           code = \"shader_type spatial; void fragment() { oops; }\"\n[resource]\n\
                           shader = SubResource(\"s\")\n";
    let faults = [
        ("typo.gd", script("nope()"), "res://typo.gd:3 Parse Error"),
        ("a_user.tscn", uses_broken.clone(), "res://typo.gd:3"),
        ("z_user.tscn", uses_broken, "res://typo.gd:3"),
        ("late.gd", script("load('res://gone.tres')"), "late.gd:3 res://gone.tres does not exist"),
        ("cased.gd", script("print('res://Scenes/level.tscn')"), "letter case: it is res://scenes/level.tscn"),
        ("by_uid.gd", script("load('uid://bgone')"), "by_uid.gd:3 no file has the uid uid://bgone"),
        ("lacks.tscn", scene_using("type=\"Resource\" path=\"res://gone.tres\""), ":3 res://gone.tres does not exist"),
        ("dangles.tscn", scene_using("type=\"Script\" uid=\"uid://bgone\" path=\"res://item.gd\""), "uid://bgone"),
        (
            "cased.tscn",
            scene_using("type=\"Script\" uid=\"uid://bp1ayeraaaaa\" path=\"res://Player.gd\""),
            "res://Player.gd has the wrong letter case",
        ),
        ("merged.tscn", "[gd_scene format=3]\n<<<<<<< HEAD\n[node name=\"A\"".into(), "Parse Error"),
        ("unknown.tscn", "[gd_scene format=3]\n[node name=\"A\" type=\"Gone\"]\n".into(), "A is a Gone"),
        ("bad.gdshader", "shader_type spatial;\nvoid fragment() {\n\toops;\n}\n".into(), "res://bad.gdshader:3"),
        ("material.tres", built_in_shader.into(), "oops"),
        ("junk.res", "not a resource".into(), "junk.res"),
    ];
    for (file, text, _) in &faults {
        project.write(file, text);
    }
    project.write("crash.gd", "static func _static_init():\n\tOS.crash('now')\n");
    edit(&project, "project.godot", "[autoload]", "config/icon=\"res://gone.svg\"\n[autoload]");

    let run = check(&project, &["-j", "1", "--junit", "build/out.xml"]);
    for (file, _, cause) in &faults {
        let verb = if file.contains(".gd") { "compiles" } else { "loads" };
        run.has(&format!("res://{file}::{verb}"), "fail", cause);
    }
    run.exits(1).has("res://crash.gd::compiles", "crashed", "").has("paths", "fail", "res://gone.svg does not exist");
    run.says("rerun: gdextest check").passed("res://scenes/level.tscn::loads");
    assert_eq!(run.json["totals"]["fail"], faults.len() + 2, "{run}");
    project.run(&["report", "build/out.xml"]).exits(1);
    assert_eq!(check(&project, &["shaders", "player.gd"]).exits(0).results().len(), 2);
}

#[test]
fn an_autoload_is_checked_although_the_engine_loads_it_first() {
    let project = Sandbox::new();
    project.write("project.godot", "config_version=5\n[autoload]\nGame=\"*res://game.gd\"\n");
    let (item, stumble) = ("res://game.gd::compiles", "\n\tvar nothing = null\n\tnothing.go()\n");
    for (source, id, cause) in [
        ("extends Node\nfunc f(): nope()\n".to_owned(), item, "game.gd:2 Parse Error"),
        (format!("extends Node\nstatic func _static_init():{stumble}"), item, "game.gd:4"),
        (format!("extends Node\nfunc _init():{stumble}"), item, "game.gd:4"),
        ("extends Node\nstatic func _static_init(): push_error('bad')\n".into(), item, "bad"),
        ("extends RefCounted\n".into(), "(startup)", "res://game.gd"),
        ("extends Node\nfunc _init(_needed): pass\n".into(), "(startup)", "game.gd"),
    ] {
        check(project.write("game.gd", source), &[]).exits(1).has(id, "fail", cause);
    }
    project.write("game.gd", format!("extends Node\nfunc _init(): push_error('no server')\nfunc _ready():{stumble}"));
    check(&project, &[]).exits(0).passed(item);
}

#[test]
fn nothing_to_check_and_flags_for_tests_are_refused() {
    let project = Sandbox::new();
    project.run(&["check"]).exits(4).says("nothing to check");
    project.run(&["check", "--coverage"]).exits(2).says("--coverage");
}
