use super::{passing, suite};
use crate::analyses::changed::commit;
use crate::support::{Run, Sandbox};

/// Packs `project`, and returns what the tool said and the project's files in the archive.
fn pack(project: &Sandbox, archive: &std::path::Path) -> (Run, Vec<String>) {
    let settings = archive.with_file_name("settings");
    let run = Run::of(project.command(&["archive", "-o", archive.to_str().unwrap()]).env("XDG_CONFIG_HOME", settings));
    run.exits(0);
    let listing = Run::of(project.program("tar").arg("-tf").arg(archive)).stdout;
    (run, listing.lines().filter_map(|line| line.strip_prefix("project/")).map(String::from).collect())
}

#[test]
#[ignore = "needs git"]
fn an_archive_holds_what_git_ignores_only_if_the_run_needs_it_or_the_config_names_it() {
    let (project, runner) = (passing(), Sandbox::new());
    runner.write("settings/git/ignore", "*.pem\n");
    project
        .write(".gitignore", "secrets.json\n*.keystore\naddons/\ngenerated/\n*.uid\ntest/local.gd\nextra/\n")
        .write(".gdextest.toml", "[gdextest.archive]\ninclude = ['extra/']\n")
        .write("online.gd", "var key = FileAccess.open(\"res://secrets.json\", FileAccess.READ)\n")
        .write("keys/.gitignore", "*.txt\n!public.txt\n")
        .write("addons/dice/dice.gd", "class_name Dice\nstatic func roll(): return load(\"uid://b1\").N\n")
        .write("generated/number.gd", "const N = 1\n")
        .write("generated/number.gd.uid", "uid://b1\n")
        .write("test/local.gd", suite("Dice.roll() * FileAccess.get_size(\"res://generated/one.dat\")"));
    let secrets = ["secrets.json", "release.keystore", "keys/private.txt", "key.pem", "export_credentials.cfg"];
    let unused = ["generated/unused.gd", "addons/other/other.gd"];
    for file in
        [&secrets[..], &unused, &["keys/public.txt", "addons/dice/sides.dat", "generated/one.dat", "extra/a"]].concat()
    {
        project.write(file, "#");
    }
    let expected = [
        ".gdextest.toml",
        "addons/dice/dice.gd",
        "addons/dice/sides.dat",
        "extra/a",
        "generated/number.gd",
        "generated/number.gd.uid",
        "generated/one.dat",
        "keys/public.txt",
        "online.gd",
        "project.godot",
        "test/a.gd",
        "test/local.gd",
    ];
    let archive = runner.root.join("a.tgz");
    assert_eq!(pack(&project, &archive).1, expected, "without a repository");
    Run::of(project.program("git").args(["init", "-q"])).exits(0);
    let (run, files) = pack(&project, &archive);
    assert_eq!(files, expected);
    run.says("not packed: addons/other/other.gd, generated/unused.gd, key.pem and 3 more (ignored by git");
    runner.test(&["--archive", "a.tgz"]).exits(0).passed("res://test/local.gd::test_it");
}

#[test]
#[cfg(unix)]
#[ignore = "needs git"]
fn links_bring_in_nothing_from_outside_and_nothing_ignored() {
    let (project, elsewhere) = (passing(), Sandbox::new());
    elsewhere.write("keys/id_key", "secret");
    project.write(".gitignore", "secrets.json\n").write("secrets.json", "secret").write("shared.txt", "words");
    project.write(".gdextest.toml", "[gdextest.archive]\ninclude = ['linked']\n");
    let keys = elsewhere.root.join("keys");
    for (target, link) in [
        (&*keys, "linked"),
        (&keys.join("id_key"), "key"),
        ("secrets.json".as_ref(), "alias"),
        ("shared.txt".as_ref(), "words"),
    ] {
        std::os::unix::fs::symlink(target, project.root.join(link)).unwrap();
    }
    commit(&project);
    let (run, files) = pack(&project, &elsewhere.root.join("a.tgz"));
    assert_eq!(files, [".gdextest.toml", "project.godot", "shared.txt", "test/a.gd", "words"]);
    run.says("not packed: key, linked/id_key (outside the project); alias, secrets.json (ignored by git");
}
