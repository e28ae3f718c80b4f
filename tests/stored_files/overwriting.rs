use super::passing;

const FLAGS: [&str; 4] = ["--json", "--junit", "--html-report", "--raw-log"];
const USERS_FILES: [(&str, &str); 5] = [
    ("levels.json", r#"{"totals": {"gold": 1}, "results": [1]}"#),
    ("NOTES.md", "notes"),
    ("map.xml", "<?xml version=\"1.0\"?><map><testsuite/></map>"),
    ("index.html", "<!doctype html><title>Passed: my game</title>"),
    ("travel.log", "day one"),
];

#[test]
fn no_flag_replaces_a_file_of_the_users() {
    let project = passing();
    project.write("in.xml", r#"<testsuite><testcase name="a"/></testsuite>"#);
    USERS_FILES.iter().for_each(|(name, text)| _ = project.write(name, text));
    let before = project.files();
    for (name, _) in USERS_FILES {
        for flag in FLAGS {
            project.run(&[flag, name]).exits(2).says(&format!("refusing to replace {name}"));
        }
        for flag in &FLAGS[..3] {
            project.run(&["report", "in.xml", flag, name]).exits(2).says("refusing to replace");
        }
        project.run(&["aggregate", "in.xml", "--output", name]).exits(2).says("refusing to replace");
        project.run(&["--json", name, "--no-such-flag"]).exits(2);
    }
    project.run(&["--json", "in.xml"]).exits(2).says("not a JSON report");
    project.run(&["--json", "out", "--junit", "out"]).exits(2).says("two reports would go to out");
    assert_eq!(project.files(), before);
}

#[test]
fn each_flag_replaces_its_own_report_and_a_refusal_leaves_none_stale() {
    let project = passing();
    project.write("project.godot", "config_version=5\n[application]\nrun/print_header=false\n");
    project.write("test/b.gd", super::suite("1") + "\tprint(\"chatter\")\n").write("NOTES.md", "notes").write("1", "");
    let flags = ["--json=1", "--junit=2", "--html-report=3", "--raw-log=4"];
    project.run(&flags).exits(0);
    project.run(&flags).exits(0);
    project.run(&["--json=NOTES.md", "--junit=2"]).exits(2);
    assert!(!project.exists("2"));
}

#[test]
fn an_output_directory_loses_only_events() {
    let project = passing();
    project.write("saves/20240101.json", r#"{"kind": "summary"}"#).run(&["--output-dir", "saves"]).exits(0);
    project.run(&["--output-dir", "saves"]).exits(0);
    project.write("saves/00000002.json", "{}").run(&["--output-dir", "saves"]).exits(2).says("a folder of its own");
    let left: Vec<_> = project.files().into_keys().filter(|path| path.starts_with("saves")).collect();
    assert_eq!(left, ["saves/00000002.json", "saves/20240101.json"].map(std::path::PathBuf::from));
}
