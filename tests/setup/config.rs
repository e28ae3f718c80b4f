use super::{SUITE, project_with_suite};
use crate::support::{Run, Sandbox, checkout};

#[test]
fn a_mistake_names_its_line_and_the_remedy() {
    let sandbox = Sandbox::new();
    for (table, line, complaint) in [
        ("gdextest", "timeout_ms = 5", "write `timeout_ms` under [gdextest.test]"),
        ("gdextest", "test_sources = []", "write `sources` under [gdextest.tests]"),
        ("gdextest", "fixture_dir = 'x'", "write `directory` under [gdextest.fixture]"),
        ("gdextest", "minimum_required_godot_version = '4'", "not a version"),
        ("gdextest", "godot_source = 'ftp'", "expected auto, official, debian"),
        ("gdextest", "build_dir = '.'", "a directory of its own"),
        ("gdextest", "build_dir = 'a/../..'", "inside the project"),
        ("gdextest", "build_dir = '/tmp'", "inside the project"),
        ("gdextest", r"build_dir = 'C:\x'", "inside the project"),
        ("gdextest", "build_dir = '.git/x'", "inside .git"),
        ("gdextest", "build_dir = ", "quoted"),
        ("gdextest.test", "timout = 5", "did you mean `timeout`?"),
        ("gdextest.test", "jobs = 0", "greater than 0"),
        ("gdextest.test", "flaky_retries = -1", "invalid value"),
        ("gdextest.test", "isolation = 'thread'", "expected one of"),
        ("gdextest.test", "allow_errors = ['(']", "regex parse error"),
        ("gdextest.test", "allow_errors = ['']", "every error"),
        ("gdextest.test", "include = ['[']", "glob"),
        ("gdextest.test", "raw_log = '../x.log'", "inside the project"),
        ("gdextest.tests", "sources = []", "must not be empty"),
        ("gdextest.host", "entry_symbol = '1st'", "identifier"),
        ("gdextest.fixture", "directory = '..'", "inside the project"),
        ("gdextest.fixture", "assets = ['../*']", "inside the project"),
        ("gdextest.fixture", "manifest_name = '../x'", "a file name"),
        ("gdextest.output", "name = 'a/b'", "a file name"),
        ("gdextest.output", "directory = '../bin'", "inside the project"),
        ("gdextest.build", "args = ['-j4']", "identifier=value"),
        ("profile.unused", "retrys = 1", "did you mean `retries`?"),
        ("[gdextest.external]", "summary = 'ok'", "`pass` and `fail`"),
    ] {
        sandbox.write(".gdextest.toml", format!("\u{feff}# é\r\n[{table}]\r\n{line}\r\n"));
        sandbox.run(&["test"]).exits(2).says(".gdextest.toml:3: ").says(line.trim_end()).says(complaint);
    }
    sandbox.write(".gdextest.toml", "jobs = 1\n[gdextest]\n");
    sandbox.run(&["test"]).exits(2).says(":1: unknown key `jobs`; write `jobs` under [gdextest.test]");
    std::fs::rename(sandbox.root.join(".gdextest.toml"), sandbox.root.join("gdextest.toml")).unwrap();
    sandbox.run(&["test"]).exits(2).says("rename it to .gdextest.toml");
}

#[test]
fn each_layer_overrides_the_one_below() {
    let sandbox = Sandbox::godot_project();
    for name in ["gdtest", "main", "profile", "old", "new"] {
        sandbox.write(format!("{name}/a.gd"), SUITE);
    }
    let lists_only = |folder: &str, arguments: &[&str], variables: &[(&str, &str)]| {
        let run = Run::of(sandbox.command(&["list"]).args(arguments).envs(variables.iter().copied()));
        run.exits(0).says(&format!("res://{folder}/a.gd"));
        assert_eq!(run.stdout.matches("res://").count(), 1, "{run}");
    };
    sandbox.write("gdtest.toml", "patterns = ['gdtest/*']\n[profile.ci]\npatterns = ['profile/*']\n");
    lists_only("gdtest", &[], &[]);
    sandbox.run(&["init"]).exits(0);
    lists_only("gdtest", &[], &[]);
    // Without a `gdextest` table, the top level is that table.
    sandbox.write(".gdextest.toml", "[test]\ninclude = ['main/*']\n");
    lists_only("main", &[], &[("GDTEST_INCLUDE", ""), ("GDTEST_SEED", "18446744073709551615")]);
    lists_only("profile", &["--profile", "ci"], &[]);
    lists_only("profile", &[], &[("GDEXTEST_PROFILE", "ci")]);
    lists_only("old", &["--profile", "ci"], &[("GDTEST_INCLUDE", "none/*, old/*")]);
    lists_only("new", &[], &[("GDTEST_INCLUDE", "old/*"), ("GDEXTEST_INCLUDE", "new/*")]);

    sandbox.run(&["list", "--profile", "nightly"]).exits(2).says("known profiles: ci");
    for (name, value) in [("GDTEST_JOBS", "many"), ("GDTEST_TIMEOUT", "0"), ("GDEXTEST_FAIL_FAST", "maybe")] {
        Run::of(sandbox.command(&["list"]).env(name, value)).exits(2).says(&format!("{name}={value}: "));
    }
}

#[test]
fn a_directory_with_the_users_files_is_never_used_or_deleted() {
    let sandbox = project_with_suite();
    for config in ["[gdextest]\nbuild_dir = 'test'", "[gdextest.fixture]\ndirectory = 'test'"] {
        sandbox.write(".gdextest.toml", config);
        let before = sandbox.files();
        sandbox.run(&["test"]).exits(2).says("holds files that gdextest did not create");
        sandbox.run(&["clean"]).exits(2).says("was not created by gdextest");
        assert_eq!(sandbox.files(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_place_of_the_build_directory_is_not_adopted() {
    let sandbox = project_with_suite();
    sandbox.write("build/other", "");
    std::os::unix::fs::symlink("../test", sandbox.root.join("build/gdextest")).unwrap();
    let before = sandbox.files();
    sandbox.run(&["test"]).exits(2).says("did not create");
    sandbox.run(&["clean"]).exits(2);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_checkout_in_place_of_the_build_directory_is_not_adopted() {
    let sandbox = project_with_suite();
    sandbox.write("build/gdextest/.git", "gitdir: elsewhere").write("build/gdextest/mine.txt", "");
    sandbox.run(&["test"]).exits(2).says("did not create");
    sandbox.run(&["clean"]).exits(2);
    assert!(sandbox.exists("build/gdextest/mine.txt"));
}

#[test]
fn the_committed_schema_is_current_and_every_key_is_documented() {
    let schema = Sandbox::new().run(&["schema"]).stdout;
    let read = |path| std::fs::read_to_string(checkout().join(path)).unwrap();
    assert!(schema == read("docs/gdextest.schema.json"), "the schema is stale: run `cargo xtask schema`");

    let (schema, manual): (serde_json::Value, _) =
        (serde_json::from_str(&schema).unwrap(), read("docs/configuration.md"));
    let tables =
        schema["definitions"].as_object().unwrap().values().filter_map(|table| table["properties"].as_object());
    let is_documented =
        |key: &&String| manual.contains(&format!("`{key}`")) || manual.contains(&format!("[gdextest.{key}]"));
    let missing: Vec<_> = tables.flat_map(|keys| keys.keys()).filter(|key| !is_documented(key)).collect();
    assert!(missing.is_empty(), "docs/configuration.md lacks {missing:?}");
}
