//! What tests write stays out of the user's project, and out of other suites.

use crate::support::Sandbox;

/// Cloned and fresh engines, each with lazy and with real copies.
const WAYS: [(&[&str], &str); 4] =
    [(&[], "true"), (&["--no-snapshot"], "true"), (&[], "false"), (&["--no-snapshot"], "false")];

#[test]
fn writes_work_for_the_test_and_reach_neither_the_project_nor_other_suites() {
    let project = Sandbox::copy_of("testdata/project-files");
    let before = project.files();
    for (flags, copy_on_write) in WAYS {
        let run = project.test_with(&[flags, &["-j", "1", "--deny", "risky"]].concat(), |command| {
            command.env("GDEXTEST_COPY_ON_WRITE", copy_on_write);
        });
        run.exits(0).passed("test_overwrites").passed("test_sees_the_project_as_it_is");
        assert!(project.files() == before, "{flags:?} {copy_on_write}: {run}");
    }
}

#[test]
#[cfg(unix)]
fn a_link_of_the_user_and_a_program_that_a_test_starts_are_no_way_out() {
    let project = Sandbox::godot_project();
    project.write("../shared/deep/a.txt", "shared").write("data/deep/b.txt", "b").write("tools/deep/c.txt", "c");
    std::os::unix::fs::symlink("../shared", project.root.join("linked")).unwrap();
    std::os::unix::fs::symlink("../missing.txt", project.root.join("dangling.txt")).unwrap();
    project.write(
        "harm.sh",
        r#"set -e
(cd "$1/data/deep" && echo changed > b.txt && test "$(cat "$1/data/deep/b.txt")" = changed)
cp -r "$1/linked/deep" "$1/../copy" && echo changed > "$1/../copy/a.txt"
echo changed >> "$(realpath "$1/linked/deep/a.txt")"
echo new > "$1/dangling.txt"
rm -r "$1/tools/deep" && test ! -e "$1/tools/deep"
chmod 600 "$1/project.godot"
"#,
    );
    project.write(
        "test/a.gd",
        "extends GdTest\nfunc test_harm():\n\tvar dir := ProjectSettings.globalize_path('res://')\n\tvar output := []\n\
         \tassert_eq(OS.execute('sh', [dir + 'harm.sh', dir], output, true), 0, str(output))\n",
    );
    let state = || (project.files(), project.root.join("project.godot").metadata().unwrap().permissions());
    let before = state();
    for (flags, copy_on_write) in WAYS {
        project.test_with(flags, |command| _ = command.env("GDEXTEST_COPY_ON_WRITE", copy_on_write)).exits(0);
        assert!(state() == before, "{flags:?} {copy_on_write}");
        assert_eq!(project.read("../shared/deep/a.txt"), "shared");
        assert!(!project.exists("../missing.txt"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn reading_a_file_does_not_copy_it() {
    let project = Sandbox::godot_project();
    project.write("data/big.bin", "contents").write(
        "test/a.gd",
        "extends GdTest\nfunc test_reads():\n\tassert_eq(FileAccess.get_file_as_string('res://data/big.bin'), 'contents')\n\
         \tvar output := []\n\tOS.execute('stat', ['-Lc%i', 'data/big.bin', OS.get_environment('SANDBOX') + '/data/big.bin'], output)\n\
         \tassert_eq(output[0].get_slice('\\n', 0), output[0].get_slice('\\n', 1))\n",
    );
    project.test_both_ways(&[]).exits(0);
}

#[test]
fn a_native_test_does_not_change_what_the_next_suite_reads() {
    let project = Sandbox::new();
    project.write("data/a.txt", "old").write(".gdextest.toml", "[gdextest.fixture]\nassets = ['data']\n");
    let check = "std::string text;\nstd::ifstream(\"data/a.txt\") >> text;\nGDEX_EXPECT_TRUE(text == \"old\");\n\
                 std::ofstream(\"data/a.txt\") << \"new\";\n\
                 std::ifstream(\"data/a.txt\") >> text;\nGDEX_EXPECT_TRUE(text == \"new\");";
    project.write(
        "tests/a.cpp",
        format!(
            "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\n#include <fstream>\n\
             GDEX_TEST(a, writes) {{ {check} }}\nGDEX_TEST(b, writes) {{ {check} }}\n"
        ),
    );
    project.test_both_ways(&["-j", "1"]).exits(0).passed("a.writes").passed("b.writes");
}

#[test]
fn a_writable_folder_keeps_what_tests_do_to_it() {
    for (flags, copy_on_write) in WAYS {
        let project = Sandbox::copy_of("testdata/project-files");
        project.write(".gdextest.toml", "[gdextest.test]\nwritable = ['res://data', 'test/', 'fresh']\n");
        let mut expected = project.files();
        let run = project.test_with(&[flags, &["game/test/a_writer.gd"]].concat(), |command| {
            command.env("GDEXTEST_COPY_ON_WRITE", copy_on_write);
        });
        run.exits(0);
        for gone in ["game/data/doomed.txt", "game/data/moved/inner.txt"] {
            expected.remove(std::path::Path::new(gone));
        }
        for (path, text) in [
            ("game/data/level.txt", "changed"),
            ("game/data/log.txt", "first\nsecond"),
            ("game/data/renamed/inner.txt", "inner\n"),
            ("game/test/golden.txt", "new"),
            ("game/fresh/deep/new.txt", "new"),
        ] {
            expected.insert(path.into(), text.into());
        }
        assert!(project.files() == expected, "{flags:?} {copy_on_write}: {:?}", project.files().keys());
    }
}

#[test]
fn a_mutant_deletes_nothing_even_in_a_writable_folder() {
    let project = Sandbox::godot_project();
    project.write("data/level.txt", "level").write(".gdextest.toml", "[gdextest.test]\nwritable = ['data']\n");
    project.write(
        "cache.gd",
        "static func clear():\n\tfor file in DirAccess.get_files_at('res://data'):\n\
         \t\tif file.get_extension() == 'tmp':\n\t\t\tDirAccess.remove_absolute('res://data/' + file)\n",
    );
    project.write(
        "test/a.gd",
        "extends GdTest\nfunc test_keeps_levels():\n\tpreload('res://cache.gd').clear()\n\
         \tassert_true(FileAccess.file_exists('res://data/level.txt'))\n",
    );
    project.run(&["--mutate", "cache.gd"]).exits(0).says("1/1");
    assert_eq!(project.read("data/level.txt"), "level");
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_by_the_real_path_is_refused_and_fails_its_test() {
    let project = Sandbox::godot_project();
    project.write("data/a.txt", "a").write("../shared/b.txt", "b").write("target/CACHEDIR.TAG", "");
    std::os::unix::fs::symlink("../shared", project.root.join("linked")).unwrap();
    project.write(".gdextest.toml", "[gdextest.test]\nwritable = ['kept']\n").write(
        "test/a.gd",
        r#"extends GdTest
var real := OS.get_environment("SANDBOX")
func shell(line): return OS.execute("sh", ["-c", line.replace("REAL", "'%s'" % real)])
func test_reads():
	assert_eq(FileAccess.get_file_as_string(real + "/data/a.txt"), "a")
	assert_eq(DirAccess.make_dir_recursive_absolute(real + "/data"), OK)
	assert_eq(shell("rm -f REAL/data/missing"), 0)
func test_overwrites(): FileAccess.open(real + "/data/a.txt", FileAccess.WRITE)
func test_creates(): DirAccess.make_dir_absolute(real + "/fresh")
func test_writes_elsewhere():
	assert_eq(shell("mkdir -p REAL/kept REAL/target/tmp && touch REAL/kept/new REAL/../beside"), 0)
	assert_snapshot(1)
func test_deletes(): DirAccess.remove_absolute(real + "/data/a.txt")
func test_moves_the_project(): DirAccess.rename_absolute(real, real + " moved")
func test_follows_a_link(): shell("echo new >> REAL/linked/b.txt")
func test_resolves_a_descriptor(): shell("exec 7< data/a.txt; echo new > /proc/self/fd/7")
"#,
    );
    let before = project.files();
    let run = project.test_both_ways(&[]);
    run.passed("test_reads").passed("test_writes_elsewhere").has("test_creates", "fail", "refused to change fresh");
    for test in ["test_overwrites", "test_deletes", "test_resolves_a_descriptor"] {
        run.has(test, "fail", "refused to change data/a.txt in your project");
    }
    run.has("test_moves_the_project", "fail", "refused").has("test_follows_a_link", "fail", "shared/b.txt");
    let mut after = project.files();
    assert!(
        ["kept/new", "test/__snapshots__/a/0.gdsnap"]
            .iter()
            .all(|new| after.remove(std::path::Path::new(new)).is_some())
    );
    assert!(after == before && project.read("../shared/b.txt") == "b", "{run}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_mutant_reaches_no_writable_folder_by_its_real_path() {
    let project = Sandbox::godot_project();
    project.write("data/level.txt", "level").write(".gdextest.toml", "[gdextest.test]\nwritable = ['data']\n");
    let clear = "static func clear():\n\tif false:\n\t\tDirAccess.remove_absolute(OS.get_environment('SANDBOX').path_join('data/level.txt'))\n";
    project.write("cache.gd", clear);
    project.write("test/a.gd", "extends GdTest\nfunc test_it():\n\tpreload('res://cache.gd').clear()\n\tpass_test()\n");
    project.run(&["--mutate", "cache.gd"]).exits(0).says("1/1");
    assert_eq!(project.read("data/level.txt"), "level");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_can_delete_a_whole_folder_of_the_copy() {
    let project = Sandbox::godot_project();
    project.write("data/deep/er/a.txt", "a").write("levels/one/a.txt", "a").write(
        "test/a.gd",
        "extends GdTest
func test_it():
\tassert_ne(DirAccess.remove_absolute('res://levels/one'), OK, 'it is not empty')
\tassert_eq(OS.execute('rm', ['-r', ProjectSettings.globalize_path('res://data')]), 0)
\tassert_false(DirAccess.dir_exists_absolute('res://data'))
",
    );
    let before = project.files();
    project.test_both_ways(&[]).exits(0);
    assert!(project.files() == before);
}
