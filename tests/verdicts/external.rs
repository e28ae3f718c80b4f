use crate::support::Sandbox;

#[test]
fn home_made_suites_are_judged_by_their_summary() {
    let project = Sandbox::godot_project();
    let summary = "summary = '(?<pass>\\d+) passed, (?<fail>\\d+) failed'";
    project.write(".gdextest.toml", format!("[[gdextest.external]]\nglob = 'test/*.{{gd,tscn}}'\n{summary}"));
    for (name, body) in [
        ("good", "print('3 passed, 0 failed'); quit()"),
        ("bad", "print('2 passed, 1 failed'); quit()"),
        ("silent", "quit()"),
        ("empty", "print('0 passed, 0 failed'); quit()"),
        ("erring", "broken(); print('1 passed, 0 failed'); quit()\nfunc broken(nothing = null): nothing.go()"),
        ("crashing", "print('1 passed, 0 failed'); OS.kill(OS.get_process_id())"),
        ("rich", "print_rich('[color=green]3[/color] passed, 0 failed'); quit()"),
        ("pushing", "push_error('wrong'); print('1 passed, 0 failed'); quit()"),
        ("stuck", "pass"),
    ] {
        project.write(format!("test/{name}.gd"), format!("extends SceneTree\nfunc _initialize(): {body}\n"));
    }
    project.write("scene.gd", "extends Node\nfunc _ready(): print('1 passed, 0 failed'); get_tree().quit()");
    project.write(
        "test/scene.tscn",
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://scene.gd\" id=\"1\"]\n\
         [node name=\"Suite\" type=\"Node\"]\nscript = ExtResource(\"1\")\n",
    );
    let run = project.test(&["--filter", "-*stuck*"]);
    for (file, status, cause) in [
        ("good.gd", "pass", ""),
        ("scene.tscn", "pass", ""),
        ("rich.gd", "pass", ""),
        ("pushing.gd", "fail", "wrong"),
        ("bad.gd", "fail", "1 failed and 2 passed"),
        ("silent.gd", "fail", "no summary"),
        ("empty.gd", "fail", "no tests"),
        ("erring.gd", "fail", "res://test/erring.gd:3 Invalid call"),
        // On Windows, OS.kill() leaves the status of a clean exit.
        #[cfg(unix)]
        ("crashing.gd", "crashed", "SIGKILL"),
    ] {
        run.exits(1).has(&format!("res://test/{file}::summary"), status, cause);
    }
    assert_eq!(run.results().len(), 9);
    project.test(&["test/stuck.gd", "--timeout", "500"]).exits(1).has("summary", "fail", "timed out");
    project.test(&["res://test/scene.tscn::summary"]).exits(0);
}

#[test]
fn a_home_made_runner_gets_a_result_for_each_check_or_else_its_config() {
    let project = Sandbox::godot_project();
    let runner = |lines: &str, status: u8| {
        let body = format!("print(\"PASS doors (2 checks){lines}\")\n\tget_tree().quit(failures)");
        project.write("tests/main.gd", format!("extends Node\nvar failures = {status}\nfunc _ready():\n\t{body}\n"))
    };
    project.write(
        "tests/main.tscn",
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://tests/main.gd\" id=\"1\"]\n\
         [node name=\"Main\" type=\"Node\"]\nscript = ExtResource(\"1\")\n",
    );
    runner("", 0).test(&[]).exits(0).passed("summary[doors]").passed("summary");
    runner("", 4).test(&[]).exits(1).passed("summary[doors]").has("summary", "fail", "status 4");
    let failing = runner("\\nFAIL keys: none left\\nPASS keys", 0).test(&["res://tests/main.tscn::summary[keys]"]);
    failing.exits(1).has("summary[keys]", "fail", "none left").has("summary", "fail", "1 of its 2 checks");

    // Its exit status alone would not show that it checked anything.
    runner("", 0).write("tests/main.gd", project.read("tests/main.gd").replace("PASS", "fine"));
    let unconfigured = project.test(&[]);
    let advice = unconfigured.exits(1).results()[0]["failures"][0]["message"].as_str().unwrap();
    project.write(".gdextest.toml", advice.lines().skip(1).take(2).collect::<Vec<_>>().join("\n"));
    project.test(&[]).exits(0).passed("summary");
}
