use super::passing;

const FILES: [&str; 3] = ["out.json", "out.xml", "out.html"];
const FLAGS: [&str; 6] = ["--json", FILES[0], "--junit", FILES[1], "--html-report", FILES[2]];

#[test]
fn no_stale_report_survives_a_run_that_writes_none() {
    let sandbox = passing();
    for (config, more, code) in
        [("", &["--filter", "nothing"][..], 4), ("", &["--godot", "missing"], 2), ("[oops", &[], 2)]
    {
        sandbox.write(".gdextest.toml", "").run(&FLAGS).exits(0);
        sandbox.write(".gdextest.toml", config);
        sandbox.run(&[&FLAGS[..], more].concat()).exits(code);
        assert_eq!(FILES.map(|file| sandbox.exists(file)), [false; 3], "{more:?}");
    }
}

#[test]
fn a_suite_taken_for_a_report_path_is_left_alone() {
    let sandbox = passing();
    let before = sandbox.write("SConstruct", "").write("src/a.hh", "").files();
    for flag in ["--json", "--html-report"] {
        for source in ["test/a.gd", "SConstruct", "src/a.hh"] {
            sandbox.run(&[flag, source]).exits(2).says("named like a source file");
        }
        sandbox.run(&[flag, "test"]).exits(2).says("it is a directory");
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn one_unwritable_file_does_not_cost_the_others() {
    let sandbox = passing();
    sandbox.run(&["--json", "project.godot/out", "--junit", "new/folder/out.xml"]).exits(2).says("cannot write");
    assert!(sandbox.read("new/folder/out.xml").contains(r#"tests="2""#));
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link_and_a_new_file_is_as_readable_as_any() {
    let sandbox = passing();
    sandbox.write("real.json", r#"{"totals": {"pass": 9, "fail": 0}, "results": []}"#);
    std::os::unix::fs::symlink("real.json", sandbox.root.join("link.json")).unwrap();
    let permissions = |file: &str| sandbox.root.join(file).metadata().unwrap().permissions();
    sandbox.run(&["--json", "link.json", "--junit", "out.xml"]).exits(0);
    assert!(sandbox.root.join("link.json").is_symlink() && sandbox.read("real.json").contains(r#""pass": 2"#));
    assert_eq!(permissions("out.xml"), permissions("project.godot"));
}
