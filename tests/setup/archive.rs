use super::{CPP_HEADERS, SUITE, project_with_suite};
use crate::support::{Run, Sandbox};

const ARCHIVE: &str = "gdextest-tests.tar.gz";

fn mixed_project() -> Sandbox {
    let sandbox = Sandbox::new();
    let tests: String =
        (0..12).map(|n| format!("GDEX_TEST(s{n}, adds) {{ GDEX_EXPECT_EQ({n} + 1, {}); }}\n", n.max(1) + 1)).collect();
    sandbox.write("tests/a.cpp", format!("{CPP_HEADERS}{tests}"));
    sandbox.write(".gdextest.toml", "[gdextest.test]\nexclude = ['test/broken.gd']");
    sandbox.write("game/project.godot", "config_version=5\n").write("game/test/broken.gd", "func test_(");
    sandbox.write("game/data/.gdignore", "").write("game/data/word.txt", "word").write("game/.env", "secret");
    sandbox.write("game/native/inline.hxx", "");
    let reads = "func test_reads():\n\tassert_eq(FileAccess.get_file_as_string(\"res://data/word.txt\"), \"word\")\n";
    sandbox.write("game/test/a.gd", format!("{SUITE}{reads}")).write("game/test/b.gd", SUITE);
    sandbox
}

#[test]
fn eight_shards_of_an_archive_merge_into_the_results_of_a_single_run() {
    let source = mixed_project();
    let single = source.test(&[]);
    single.exits(1).has("s0.adds", "fail", "tests/a.cpp:3").passed("s11.adds").passed("test_reads");
    source.run(&["archive"]).exits(0);
    let listing = Run::of(source.program("tar").args(["-tf", ARCHIVE])).stdout;
    let is_listed = |name| listing.contains(name);
    assert_eq!(["word.txt", ".cpp", ".hxx", ".env"].map(is_listed), [true, false, false, false], "{listing}");

    let runner = Sandbox::new();
    std::fs::copy(source.root.join(ARCHIVE), runner.root.join(ARCHIVE)).unwrap();
    drop(source);
    for shard in 0..8 {
        let (part, json) = (format!("{shard}/8"), format!("shard{shard}.json"));
        let mut job = runner.command(&["test", "--archive", ARCHIVE, "--shard", &part, "--json", &json]);
        let job = Run::of(job.env("PATH", ""));
        assert!(job.code < 2, "{job}");
    }
    let report = runner.run(&["report", "shard*.json"]);
    let merged = Run { json: serde_json::from_str(&report.stdout).unwrap(), ..report };
    merged.exits(1).has("s0.adds", "fail", "tests/a.cpp:3");
    assert_eq!(merged.outcomes(), single.outcomes());
}

#[test]
fn a_damaged_or_foreign_archive_is_refused() {
    let sandbox = project_with_suite();
    sandbox.run(&["archive", "--output", "test/a.gd"]).exits(2).says("is not an archive");
    assert_eq!(sandbox.read("test/a.gd"), SUITE);
    sandbox.run(&["archive"]).exits(0);
    let bytes = std::fs::read(sandbox.root.join(ARCHIVE)).unwrap();
    sandbox.write("cut.tar.gz", &bytes[..bytes.len() - 4]);
    sandbox.run(&["test", "--archive", "cut.tar.gz"]).exits(2).says("cannot unpack cut.tar.gz");

    for (name, kind, complaint) in [
        ("../../../../outside", tar::EntryType::Regular, "is not a plain file inside it"),
        ("project", tar::EntryType::Symlink, "is not a plain file inside it"),
        ("gdextest-archive.json", tar::EntryType::Regular, "it was made by another"),
        ("other.txt", tar::EntryType::Regular, "`gdextest archive` did not write it"),
    ] {
        let text = br#"{"made_by": "another"}"#;
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        tar.append(&header, &text[..]).unwrap();
        sandbox.write("other.tar.gz", tar.into_inner().unwrap().finish().unwrap());
        sandbox.run(&["test", "--archive", "other.tar.gz"]).exits(2).says(complaint);
    }
    assert!(!sandbox.exists("outside"));

    std::fs::remove_file(sandbox.root.join("test/a.gd")).unwrap();
    sandbox.run(&["archive"]).exits(4);
    assert!(!sandbox.exists(ARCHIVE));
}

#[cfg(unix)]
#[test]
fn an_index_cannot_lead_out_of_the_archive() {
    let (sandbox, other) = (project_with_suite(), project_with_suite());
    sandbox.run(&["archive"]).exits(0);
    Run::of(sandbox.program("tar").args(["-xf", ARCHIVE, "gdextest-archive.json"])).exits(0);
    let mut index: serde_json::Value = serde_json::from_str(&sandbox.read("gdextest-archive.json")).unwrap();
    index["godot_dir"] = other.root.to_str().into();
    sandbox.write("gdextest-archive.json", index.to_string());
    Run::of(sandbox.program("tar").args(["-czf", ARCHIVE, "gdextest-archive.json"])).exits(0);
    sandbox.run(&["test", "--archive", ARCHIVE]).exits(2).says("leads out of it");
}

#[cfg(target_os = "linux")]
#[test]
fn a_shared_library_of_the_project_goes_along() {
    let source = Sandbox::new();
    source.write("lib/seven.c", "int seven(void) { return 7; }");
    let compile = ["-shared", "-fPIC", "-Wl,-soname,libseven.so", "lib/seven.c", "-o", "lib/libseven.so"];
    Run::of(source.program("cc").args(compile)).exits(0);
    let rpath = format!("-Wl,-rpath,{}/lib", source.root.display());
    source.write(".gdextest.toml", format!("[gdextest.build]\nlibraries = ['lib/libseven.so', '{rpath}']"));
    let test = "extern \"C\" int seven();\nGDEX_TEST(linked, calls) { GDEX_EXPECT_EQ(seven(), 7); }\n";
    source.write("tests/a.cpp", format!("{CPP_HEADERS}{test}"));

    let runner = Sandbox::new();
    source.run(&["archive", "--output", runner.root.join(ARCHIVE).to_str().unwrap()]).exits(0);
    drop(source);
    runner.test(&["--archive", ARCHIVE]).exits(0).passed("linked.calls");
}
