//! `assert_snapshot` and the files that it keeps in the user's project.

use super::project_with_suite;

const STORED: &str = "test/__snapshots__/a/0.gdsnap";

#[test]
fn a_snapshot_is_created_outside_ci_and_changed_only_on_request() {
    let project = project_with_suite("func test_a():\n\tassert_snapshot({\"hp\": 3})\n");
    let in_ci = project.test_with(&[], |command| _ = command.env("CI", "true"));
    in_ci.has("test_a", "fail", "a.gd:3 the snapshot res://test/__snapshots__/a/0.gdsnap is missing");
    assert!(!project.exists("test/__snapshots__"));

    project.test(&[]).exits(0).says("created the snapshot");
    assert_eq!(project.read(STORED), "{\n\"hp\": 3\n}");
    project.write(STORED, "\u{feff}{\r\n\"hp\": 3\r\n}");
    project.test(&[]).exits(0);

    project.write(STORED, "{\n\"hp\": 4\n}");
    project.test(&[]).has("test_a", "fail", "--update-snapshots").says("\"hp\": 4");
    assert_eq!(project.read(STORED), "{\n\"hp\": 4\n}");
    project.test(&["--update-snapshots"]).exits(0);
    assert_eq!(project.read(STORED), "{\n\"hp\": 3\n}");
}

#[test]
fn tests_cannot_overwrite_each_others_snapshots_or_write_elsewhere() {
    let project = project_with_suite(
        "func test_a():\n\tassert_snapshot(1)\n\tassert_snapshot(2, \"named\")\n\tassert_snapshot(3)\n\
         func test_b():\n\tassert_snapshot(4)\n\
         func test_c():\n\tassert_snapshot(5, \"../../../outside\")\n",
    );
    let run = project.test(&["--update-snapshots"]);
    run.passed("test_a").has("test_b", "fail", "test_a also uses").has("test_c", "fail", "cannot name a snapshot");
    let stored = ["0", "named", "2"].map(|key| project.read(&format!("test/__snapshots__/a/{key}.gdsnap")));
    assert_eq!(stored, ["1", "2", "3"]);
    assert!(!project.exists("outside.gdsnap"));
}
