use crate::support::{Run, Sandbox};

/// The record that the `# hits N` comments of a script ask for.
fn expected_record(project: &Sandbox, file: &str) -> String {
    let source = project.read(file);
    let count = |(index, line): (usize, &str)| Some((index + 1, line.split_once("# hits ")?.1.parse::<u64>().unwrap()));
    let counts: Vec<_> = source.lines().enumerate().filter_map(count).collect();
    let lines: String = counts.iter().map(|(line, count)| format!("DA:{line},{count}\n")).collect();
    let hit = counts.iter().filter(|(_, count)| *count > 0).count();
    format!("TN:\nSF:{file}\n{lines}LH:{hit}\nLF:{}\nend_of_record\n", counts.len())
}

fn in_subfolder() -> Sandbox {
    let project = Sandbox::new();
    project.copy(&crate::support::checkout().join("testdata/coverage"), "demo");
    project
}

#[test]
fn counts_are_exact_with_clones_and_with_fresh_engines() {
    let project = in_subfolder();
    let expected = ["boot", "never_loaded", "shapes"].map(|name| expected_record(&project, &format!("demo/{name}.gd")));
    let before = project.files();
    for flags in [&["--coverage"][..], &["--coverage", "--no-snapshot"]] {
        let run = project.test(&[flags, &["--deny", "leaky"]].concat());
        run.exits(0).says("0/1  demo/never_loaded.gd");
        assert_eq!(project.read("coverage/lcov.info"), expected.concat(), "{run}");
    }
    let mut after = project.files();
    after.retain(|path, _| !path.starts_with("coverage"));
    assert_eq!(after, before);

    if which::which("genhtml").is_ok() {
        Run::of(project.program("genhtml").args(["coverage/lcov.info", "-o", "build/html"])).exits(0);
    }
}

#[test]
fn the_minimum_is_a_gate_and_excluded_files_do_not_count() {
    let project = in_subfolder();
    let missed = project.test(&["--coverage", "--min-coverage", "100", "--junit", "out.xml"]);
    missed.exits(1).has("gdextest.min_coverage", "fail", "below the minimum of 100%");
    assert!(missed.json["green"] == false && !missed.stdout.contains("PASSED"), "{missed}");
    project.run(&["report", "out.xml"]).exits(1);
    project.test(&["--coverage", "--min-coverage", "100", "--coverage-exclude", "shapes.gd,demo/never_*"]).exits(0);
    assert_eq!(project.read("coverage/lcov.info"), expected_record(&project, "demo/boot.gd"));
    project
        .test(&["--coverage", "--min-coverage", "1", "--coverage-exclude", "**"])
        .exits(1)
        .says("no line was measured");
    project.run(&["--coverage", "--min-coverage", "101"]).exits(2).says("from 0 to 100");
    project.run(&["--min-coverage", "50"]).exits(2).says("--coverage");
}

#[test]
fn a_crash_keeps_earlier_counts_and_errors_keep_their_lines() {
    let project = Sandbox::godot_project();
    project
        .write(
            "code.gd",
            "class_name Code\nstatic func fine():\n\tpass # hits 1\nstatic func bad(x):\n\tx.no() # hits 1\n",
        )
        .write("broken.gd", "func f():\n\tpass\nfunc g(:\n")
        .write(
            "test/a.gd",
            "extends GdTest\nfunc test_fine():\n\tCode.fine()\nfunc test_error():\n\tCode.bad(null)\n\
             func test_crash():\n\tOS.crash(\"now\")\n",
        );
    let run = project.test(&["--coverage"]);
    run.exits(1).has("test_error", "fail", "res://code.gd:5").says("cannot parse res://broken.gd");
    assert!(project.read("coverage/lcov.info").contains(&expected_record(&project, "code.gd")), "{run}");
}

#[test]
fn helpers_and_the_output_folder_stay_out_of_the_way() {
    let project = Sandbox::godot_project();
    project.write("test/a.gd", "extends GdTest\nfunc test_it(): assert(true)");
    project.write("test/a_support.gd", "static func help() -> int:\n\treturn 1\n");
    let run = project.test(&["--coverage"]);
    assert!(!run.exits(0).says("no line to measure").stderr.contains("has no tests"), "{run}");
    assert!(project.exists("coverage/.gdignore"));
}
