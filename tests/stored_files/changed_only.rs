//! Suites that reach a file in every way that we know of, and the promise that `--changed-only` misses none of them.

use std::collections::BTreeSet;

use super::suite;
use crate::analyses::changed::commit;
use crate::support::{Run, Sandbox};

/// Expressions that give the constant `N` of the script `$DIR/$NAME.gd`, whose class is `Class$NAME`.
const WAYS: [&str; 14] = [
    r#"preload("res://$DIR/$NAME.gd").N"#,
    r#"preload("../$DIR/$NAME.gd").N"#,
    "Class$NAME.N",
    r#"preload("res://test/hidden/$NAME.gd").N"#,
    r#"preload("res://.hidden/$NAME.gd").N"#,
    r#"load("res://$DIR/%s.gd" % "$NAME").N"#,
    "load(SETTING).N",
    "[SETTING].map(load)[0].N",
    r#"ResourceLoader.call("load", SETTING).N"#,
    r#"load("res://test/" + ".." + "/$DIR" + "/$NAME" + ".gd").N"#,
    r#"load("res://test/a.gd" if false else SETTING).N"#,
    r#"int(Array(DirAccess.get_files_at("$DIR")).has("$NAME" + ".gd"))"#,
    r#"ProjectSettings.get_global_class_list().filter(func(it): return it.class == "Class" + "$NAME").size()"#,
    r#"int(FileAccess.get_file_as_string(ProjectSettings.globalize_path(SETTING)).contains("= 1"))"#,
];
const FOLDERS: [&str; 3] = ["rules", "items", "ignored"];
const SCRIPTS: usize = 6;

fn script(index: usize) -> String {
    format!("{}/n{index}.gd", FOLDERS[index % FOLDERS.len()])
}

fn project(random: &mut fastrand::Rng) -> Sandbox {
    let project = Sandbox::new();
    let mut settings = String::from("config_version=5\n[application]\n");
    let victim_of_main_scene = random.usize(..SCRIPTS);
    settings += &format!("run/main_scene=\"res://{}\"\n", script(victim_of_main_scene));
    for index in 0..SCRIPTS {
        let forward = format!("const N = preload(\"res://{}\").N\n", script(index));
        project.write(script(index), format!("class_name Classn{index}\nconst N = 1\n"));
        project.write(format!("test/hidden/n{index}.gd"), &forward).write(format!(".hidden/n{index}.gd"), &forward);
    }
    for (number, way) in WAYS.iter().enumerate() {
        // Other settings are part of the boot, and would select every suite.
        let index =
            if way.contains("SETTING") || random.u8(..4) > 0 { victim_of_main_scene } else { random.usize(..SCRIPTS) };
        let code = way.replace("$DIR", FOLDERS[index % FOLDERS.len()]).replace("$NAME", &format!("n{index}"));
        let setting = "var SETTING = ProjectSettings.get_setting(\"application/run/main_scene\")\n";
        project.write(format!("test/way{number}.gd"), suite(&code) + setting);
    }
    project.write("project.godot", settings).write("test/hidden/.gdignore", "").write(".gitignore", "ignored/\n");
    project.write("test/unrelated.gd", suite("1"));
    commit(&project);
    project
}

fn red_suites(run: &Run) -> BTreeSet<String> {
    let red = run.results().iter().filter(|result| result["status"] != "pass");
    red.map(|result| result["suite"].as_str().unwrap().into()).collect()
}

#[test]
#[ignore = "needs git"]
fn every_suite_that_fails_the_full_run_is_selected() {
    let mut failures = BTreeSet::new();
    for seed in 0..4 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let project = project(random);
        if seed == 0 {
            project.test(&[]).exits(0);
        }
        let main_scene = project.read("project.godot");
        let is_main = |index: &usize| main_scene.contains(&script(*index));
        let victim = script((0..SCRIPTS).find(is_main).unwrap());
        let path = project.root.join(&victim);
        match seed % 3 {
            0 => _ = project.write(&victim, project.read(&victim).replace("= 1", "= 2")),
            1 => std::fs::remove_file(path).unwrap(),
            _ => std::fs::rename(&path, path.with_file_name("renamed.gd")).unwrap(),
        }
        let (selected, full) = (project.run(&["list", "--changed-only"]), project.test(&[]));
        for suite in red_suites(full.exits(1)) {
            assert!(selected.exits(0).stdout.contains(&suite), "seed {seed}: {victim} broke {suite}, but {selected}");
        }
        assert!(!selected.stdout.contains("unrelated"), "seed {seed}: {selected}");
        failures.extend(red_suites(&full));
    }
    assert_eq!(failures.len(), WAYS.len(), "each way has to be put to the test: {failures:?}");
}

#[test]
#[ignore = "needs git"]
fn what_git_is_told_not_to_look_at_is_in_doubt() {
    let project = Sandbox::godot_project();
    project.write("a.gd", "const N = 1\n").write("test/a.gd", suite("preload(\"res://a.gd\").N"));
    project.write("test/b.gd", suite("1")).write(".gitignore", "override.cfg\n");
    commit(&project);
    Run::of(project.program("git").args(["update-index", "--assume-unchanged", "a.gd"])).exits(0);
    project.run(&["list", "--changed-only"]).exits(0).says("1 of 2 test files");
    project.write("override.cfg", "").run(&["list", "--changed-only"]).exits(0).says("2 of 2 test files");
}

#[test]
#[ignore = "needs git"]
fn an_empty_folder_is_in_doubt() {
    let project = Sandbox::godot_project();
    project.write("levels/first/map.txt", "").write("test/b.gd", suite("1"));
    project.write("test/a.gd", suite("DirAccess.get_directories_at(\"res://levels\").size()"));
    commit(&project);
    project.run(&["list", "--changed-only"]).exits(0).says("0 of 2 test files");
    std::fs::create_dir_all(project.root.join("levels/second/art")).unwrap();
    project.test(&["--changed-only"]).exits(1).says("1 of 2 test files");
}

#[test]
#[ignore = "needs git"]
fn an_ignored_file_that_is_gone_is_in_doubt() {
    let project = Sandbox::godot_project();
    project.write(".gitignore", "made/\n").write("test/b.gd", suite("1"));
    project.write("test/relative.gd", suite("preload(\"../made/a.gd\").N"));
    project.write("test/pattern.gd", suite("load(\"res://made/%s.gd\" % name).N"));
    commit(&project);
    project.run(&["list", "--changed-only"]).exits(0).says("2 of 3 test files");
}

#[test]
#[ignore = "needs git"]
fn a_class_or_uid_that_no_file_has_is_in_doubt() {
    let project = Sandbox::godot_project();
    project
        .write("project.godot", "config_version=5\n[autoload]\nScore=\"*res://here.gd\"\n")
        .write(".gitignore", "made/\n");
    project.write("here.gd", "extends Node\nenum Mood { Calm }\n").write("here.gd.uid", "uid://here\n");
    project
        .write("native/door.h", "class Door : public Node {};\n")
        .write("via.gd", "class_name Via extends made_base\n");
    let gone = [("class", "Made.N"), ("capitals", "UI.N"), ("base", "Via.N"), ("uid", "load('uid://gone').N")];
    for (name, code) in gone {
        project.write(format!("test/{name}.gd"), suite(code));
    }
    let sound = "[Score, Node.PROCESS_MODE_ALWAYS, KEY_A, Door, Gdt, Own, load('uid://here'), 'Made', $Made] # Made";
    project.write("test/sound.gd", suite(&format!("{sound}\n")) + "class Own: pass\n");
    commit(&project);
    let run = project.run(&["list", "--changed-only"]);
    assert!(!run.exits(0).says("4 of 5 test files").stdout.contains("sound"), "{run}");
}

#[test]
#[ignore = "needs git"]
fn the_main_scene_counts_for_the_suites_that_boot_it() {
    let project = Sandbox::new();
    project.write("project.godot", "config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n");
    project.write("main.tscn", "[gd_scene format=3]\n").write("test/plain.gd", suite("1"));
    project.write("test/marked.gd", format!("## @main_scene\n{}", suite("1")));
    commit(&project);
    project.write("main.tscn", "[gd_scene format=3]\n\n");
    let mut list = project.command(&["list", "--changed-only"]);
    Run::of(&mut list).exits(0).says("1 of 2 test files").says("marked.gd");
    Run::of(list.env("GDEXTEST_MAIN_SCENE", "true")).exits(0).says("2 of 2 test files");
}

#[test]
#[ignore = "needs git"]
fn the_script_that_makes_every_suite_run_is_named() {
    let project = Sandbox::new();
    project.write("project.godot", "config_version=5\n[autoload]\nGame=\"*res://game.gd\"\n");
    project.write("game.gd", "extends Node\nvar saves: Saves\n").write("test/a.gd", suite("1"));
    let loads = "func read(path): return load(path)\n";
    project.write("an_editor_tool.gd", loads).write("saves.gd", format!("class_name Saves\n{loads}"));
    commit(&project);
    project.write("level.tres", "").run(&["list", "--changed-only"]).exits(0).says("res://saves.gd may read any file");
}
