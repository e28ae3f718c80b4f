#![cfg(target_os = "linux")]

use crate::support::{Run, Sandbox, checkout, marked_line};

const BOTH_WAYS: [&[&str]; 2] = [&["--coverage"], &["--coverage", "--no-snapshot"]];

#[track_caller]
fn has_count(project: &Sandbox, run: &Run, file: &str, line: usize, count: &str) {
    let lcov = project.read("coverage/lcov.info");
    let record = lcov.split("end_of_record").find(|record| record.contains(&format!("SF:{file}\n")));
    assert!(
        record.is_some_and(|record| record.contains(&format!("DA:{line},{count}\n"))),
        "{file}:{line}\n{lcov}\n{run}"
    );
}

fn counts_are_exact(compiler: &str) {
    let project = Sandbox::copy_of("testdata/native_coverage");
    for flags in BOTH_WAYS {
        let run = project.test_with(flags, |command| _ = command.env("CXX", compiler));
        run.exits(0);
        assert!(!run.stderr.contains("fresh engines"), "{run}");
        let files = ["src/rules.cpp", "src/rules.h", "src/unused.cpp"];
        assert_eq!(project.read("coverage/lcov.info").matches("SF:").count(), files.len(), "{run}");
        let lcov = project.read("coverage/lcov.info");
        for row in
            ["FN:14,damage(int)", "FNDA:3,damage(int)", "FNDA:0,unused(int)", "BRDA:15,0,0,0\nBRDA:15,0,1,3\nBRF:2"]
        {
            assert!(lcov.contains(row), "{row}\n{lcov}");
        }
        assert_eq!(lcov.matches("FNDA:4,").count(), 1, "the instances of `twice` are one function\n{lcov}");
        for file in files {
            for (index, text) in project.read(file).lines().enumerate() {
                if let Some((_, count)) = text.split_once("// hits ") {
                    has_count(&project, &run, file, index + 1, count);
                }
            }
        }
    }
}

#[test]
#[ignore = "needs g++ and gcov"]
fn gcc_counts_are_exact() {
    counts_are_exact("g++");
}

#[test]
#[ignore = "needs clang and llvm-cov"]
fn clang_counts_are_exact() {
    counts_are_exact("clang++");
}

#[test]
#[ignore = "needs gcov"]
fn scripts_add_to_the_counts_of_the_extension_that_they_call() {
    let project = Sandbox::godot_project();
    project.copy(&checkout().join("testdata/snapshots/extension"), "");
    project.write("SConstruct", "Default(SharedLibrary('probe', ['probe.c'], LINKFLAGS=['-Wl,-z,nodelete']))\n");
    let suite = "extends GdTest\nfunc test_it():\n\tassert_eq(OS.execute(\"kill\", [\"-USR1\", str(OS.get_process_id())]), 0)\n";
    for index in 0..3 {
        project.write(format!("test/suite_{index}.gd"), suite);
    }
    let source = project.read("probe.c");
    for flags in BOTH_WAYS {
        let run = project.test(flags);
        has_count(&project, run.exits(0), "probe.c", marked_line(&source, "counted"), "3");
        has_count(&project, &run, "probe.c", marked_line(&source, "boot"), "1");
    }
}

#[test]
fn a_prebuilt_extension_is_named_and_the_minimum_refused_unless_it_is_an_addon() {
    let project = Sandbox::godot_project();
    project.write("rules.gd", "static func one():\n\treturn 1\n");
    project.write("test/a.gd", "extends GdTest\nfunc test_it():\n\tassert(preload('../rules.gd').one())\n");
    let source = checkout().join("testdata/snapshots/extension");
    Run::of(project.program("cc").args(["-shared", "-fPIC", "-o", "libprobe.so"]).arg(source.join("probe.c"))).exits(0);
    project.write("probe.gdextension", std::fs::read(source.join("probe.gdextension")).unwrap());
    let gate = ["--coverage", "--min-coverage", "100"];
    let problem = "extension probe.gdextension has no coverage counters";
    project.test(&["--coverage"]).exits(0).says("the report is incomplete").says(problem);
    project.test(&gate).exits(2).says(problem);
    project.test(&[&gate[..], &["--coverage-exclude", "probe.gdextension"]].concat()).exits(0);

    project.write("addons/other/probe.gdextension", project.read("probe.gdextension"));
    std::fs::remove_file(project.root.join("probe.gdextension")).unwrap();
    project.test(&gate).exits(0).says("addons/other/probe.gdextension are not counted");
    project.write(".gdextest.toml", "[gdextest.build]\nprebuilt_extension = true\n");
    project.test(&gate).exits(2).says("has no coverage counters");
}
