use super::{passing, suite};
use crate::support::Sandbox;

fn game() -> Sandbox {
    let project = passing();
    project.write("test/b.gd", suite("1")).write("hero.gd", "const WORDS = \"res://words/%s.txt\"\n");
    project.write("words/en.txt", "yes\n").write("items.json", "[]").write("native/a.cpp", "// a\n");
    project
}

fn run_shard(project: &Sandbox, index: u32, more: &[&str]) {
    let flags = [format!("--shard={index}/2"), format!("--json=s{index}.json"), format!("--junit=s{index}.xml")];
    project.run(&[&flags.each_ref().map(String::as_str), more].concat()).exits(0);
}

#[test]
fn shards_of_different_sources_are_refused() {
    let project = game();
    run_shard(&project, 0, &[]);
    for file in ["test/b.gd", "hero.gd", "words/en.txt", "items.json", "native/a.cpp", "project.godot"] {
        let original = project.read(file);
        run_shard(project.write(file, format!("{original}\n")), 1, &[]);
        for inputs in [["s0.json", "s1.json"], ["s0.xml", "s1.xml"], ["s0.json", "s1.xml"]] {
            project.run(&["report", inputs[0], inputs[1]]).exits(2).says("different sources");
        }
        project.write(file, original);
    }
    let mut picture = vec![0; 100_000];
    run_shard(project.write("hidden/.gdignore", "").write("hidden/map.png", &picture), 0, &[]);
    picture[50_000] = 1;
    run_shard(project.write("hidden/map.png", &picture), 1, &[]);
    project.run(&["report", "s0.json", "s1.json"]).exits(2).says("different sources");
}

#[test]
#[ignore = "needs git"]
fn checkouts_and_archives_of_the_same_sources_agree_whatever_runs_left_in_them() {
    let (first, second, runner) = (game(), game(), Sandbox::new());
    run_shard(&first, 0, &["--html-report", "--coverage", "--raw-log=raw.txt", "--output-dir=events"]);
    first.write("console.txt", "PASSED").write("redirected.json", "").write("hero.gd.uid", "uid://b1");
    first.run(&["archive", "-o", runner.root.join("a.tgz").to_str().unwrap()]).exits(0);
    second.write("hero.gd", second.read("hero.gd").replace('\n', "\r\n"));
    crate::analyses::changed::commit(&second);
    for (project, more) in [(&first, &[][..]), (&second, &[]), (&runner, &["--archive", "a.tgz"])] {
        run_shard(project, 1, more);
        assert!(project.read("s1.xml").contains("gdextest.sources"));
        first.run(&["report", "s0.json", project.root.join("s1.xml").to_str().unwrap()]).exits(0);
    }
}
