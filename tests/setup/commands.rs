use super::project_with_suite;
use crate::support::{Run, Sandbox};

#[test]
#[ignore = "needs git"]
fn a_run_leaves_nothing_for_git_and_clean_removes_what_it_built() {
    let sandbox = project_with_suite();
    sandbox.write("build/mine.txt", "").write(".gdextest.toml", "[gdextest]\nbuild_dir = 'build/tests'");
    let git = |arguments: &[&str]| Run::of(sandbox.program("git").args(arguments)).stdout;
    git(&["init", "--quiet"]);
    let before = git(&["status", "--porcelain", "--untracked-files=all"]);
    sandbox.test(&[]).exits(0).passed("test_it");
    assert_eq!(git(&["status", "--porcelain", "--untracked-files=all"]), before);
    assert!(sandbox.exists("build/tests/.gdignore"));

    sandbox.run(&["clean"]).exits(0).says("removed");
    assert!(!sandbox.exists("build/tests") && sandbox.exists("build/mine.txt"));
    sandbox.run(&["clean"]).exits(0);
}

#[test]
fn clean_removes_a_build_directory_of_the_earlier_tool() {
    let sandbox = Sandbox::new();
    sandbox.write("build/gdextest/obj/a.os", "").write("bin/libgdextest.so", "");
    sandbox.run(&["clean"]).exits(0);
    assert!(!sandbox.exists("build/gdextest") && sandbox.exists("bin/libgdextest.so"));
}

#[test]
fn doctor_marks_what_is_wrong_and_writes_nothing() {
    let sandbox = project_with_suite();
    sandbox.run(&["doctor"]).exits(0).says("[ok] Godot: ").says("[ok] GDScript suites: files: 1, tests: 1");
    assert!(!sandbox.exists("build") && !sandbox.exists(".gdextest.toml"));
    sandbox.run(&["doctor", "--godot", "./nothing"]).exits(2).says("[!!] Godot: ");
    sandbox.write("x.gdextension", "# mine\n[configuration]\nentry_symbol = \"x\"\n");
    sandbox.run(&["doctor"]).exits(2).says("only `;` starts a comment");
    sandbox.write(".gdextest.toml", "[gdextest]\ngodott = 'x'");
    sandbox.run(&["doctor"]).exits(2).says("[!!] configuration: ").says("did you mean `godot`?");
}

#[test]
fn a_mistyped_command_is_named_unless_the_word_selects_tests() {
    let sandbox = project_with_suite();
    sandbox.run(&["docter"]).exits(4).says("did you mean the command `doctor`?");
    sandbox.run(&["--project-root", ".", "scafold", "--apply"]).exits(2).says("did you mean the command `scaffold`?");
    sandbox.write("checks/b.gd", "extends GdTest\nfunc test_it():\n\tassert_true(true)\n");
    for (arguments, code) in
        [(&["checks"][..], 0), (&["checks", "--tag", "none"], 4), (&["test", "docter"], 4), (&["fox"], 4)]
    {
        let run = sandbox.run(arguments);
        assert!(!run.exits(code).stderr.contains("did you mean the command"), "{run}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs bash"]
fn bash_completes_commands_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("completions", sandbox.run(&["completions", "bash"]).stdout);
    for (typed, expected) in [("inst", "install-godot"), ("--changed-s", "--changed-since"), ("sco", "")] {
        let script = format!(
            ". ./completions; COMP_WORDS=(gdextest {typed}); COMP_CWORD=1; _gdextest gdextest {typed} gdextest; echo $COMPREPLY"
        );
        assert_eq!(Run::of(sandbox.program("bash").args(["-c", &script])).stdout.trim_end(), expected);
    }
}

#[test]
fn doctor_calls_no_manifest_ok_that_the_engine_would_not_load() {
    let sandbox = Sandbox::godot_project();
    let doctor = |bounds: &str| {
        let manifest = format!("[configuration]\nentry_symbol = \"a\"\n{bounds}\n[libraries]\ndebug = \"a.so\"\n");
        sandbox.write("a.gdextension", manifest).run(&["doctor"])
    };
    doctor("").says("[..] manifest: a.gdextension names a.so, which is not built");
    sandbox.write("a.so", "");
    doctor("compatibility_minimum = 4.5\ncompatibility_maximum = \"4.99\"").says("[ok] manifest");
    doctor("compatibility_minimum = \"4.99\"").says("[!!] manifest: a.gdextension has compatibility_minimum = 4.99");
    doctor("compatibility_maximum = 4.4").says("[!!] manifest: a.gdextension has compatibility_maximum = 4.4");
}
