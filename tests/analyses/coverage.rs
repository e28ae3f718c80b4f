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

/// The lcov file without its rows for functions and branches.
fn lines_of_lcov(project: &Sandbox) -> String {
    let lcov = project.read("coverage/lcov.info");
    lcov.split_inclusive('\n').filter(|row| !row.starts_with("FN") && !row.starts_with("BR")).collect()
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
        assert_eq!(lines_of_lcov(&project), expected.concat(), "{run}");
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
    assert_eq!(lines_of_lcov(&project), expected_record(&project, "demo/boot.gd"));
    project
        .test(&["--coverage", "--min-coverage", "1", "--coverage-exclude", "**"])
        .exits(1)
        .says("no line was measured");
    project.run(&["--coverage", "--min-coverage", "101"]).exits(2).says("from 0 to 100");
    project.run(&["--min-coverage", "50"]).exits(2).says("--coverage");
}

#[test]
fn branches_and_functions_are_counted_and_have_minimums_of_their_own() {
    let project = in_subfolder();
    let choices = "const ONE = 1 if true else 2\nstatic func pick(a, b = 1 if ONE else 2):\n\
                   \tconst TWO = 2 if ONE else 3\n\twhile true:\n\t\treturn b if a else TWO if b else 0\n";
    project.write("demo/choices.gd", choices);
    let suite =
        "extends GdTest\nfunc test_it():\n\tassert_eq([[], null, 'x'].map(load('res://choices.gd').pick), [2, 2, 1])";
    project.write("demo/test/choices.gd", suite);
    let run = project.test(&["--coverage", "--min-branch-coverage", "90", "--min-function-coverage", "80"]);
    run.exits(1).has("gdextest.min_branch_coverage", "fail", "branch coverage is 83.3%, below the minimum of 90%");
    assert_eq!(run.json["totals"]["fail"], 1, "{run}");

    let lcov = project.read("coverage/lcov.info");
    let rows = |file: &str, kind: &str| {
        let record = lcov.split("end_of_record").find(|record| record.contains(file)).unwrap();
        record.lines().filter_map(|row| row.strip_prefix(kind)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(rows("choices.gd", "BRDA:"), "5,0,0,1 5,0,1,2 5,0,2,2 5,0,3,0");
    assert_eq!(
        rows("shapes.gd", "BRDA:"),
        "19,0,0,1 19,0,1,2 21,0,0,1 21,0,1,1 23,0,0,0 23,0,1,1 30,0,0,1 30,0,1,1 30,0,2,0 30,0,3,1 \
         49,0,0,1 49,0,1,2 62,0,0,2 62,0,1,1"
    );
    assert_eq!(
        rows("shapes.gd", "FNDA:"),
        "1,size.set 1,size.get 2,_one 3,grade 3,kind 1,sum 1,later 1,Inner._init 2000,Inner.on_thread"
    );
    let missed = project.test(&["--coverage", "--min-function-coverage", "100"]);
    missed.exits(1).has("gdextest.min_function_coverage", "fail", "below the minimum of 100%");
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
    assert!(lines_of_lcov(&project).contains(&expected_record(&project, "code.gd")), "{run}");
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
