#![cfg(target_os = "linux")]

use super::{CargoSandbox, extension_manifest, gdextension, share_builds, test_crate};

const SUITE: &str = "extends GdTest\nfunc test_it():\n\tassert_eq(Rules.double(2), 4)\n";

/// An extension with a build script, which both use a library of the workspace.
fn workspace() -> CargoSandbox {
    let project = CargoSandbox::new();
    let rest = format!(
        "sums = {{ path = \"sums\" }}\ngdextest = {{ path = {}, optional = true }}\n\n\
         [build-dependencies]\nsums = {{ path = \"sums\" }}\n\n\
         [features]\ngdextest = [\"dep:gdextest\"]\n\n[workspace]\n",
        test_crate()
    );
    project.copy(&crate::support::checkout().join("testdata/rust_coverage"), "");
    project.write("Cargo.toml", extension_manifest("counted") + &rest);
    project.write("sums/Cargo.toml", "[package]\nname = \"sums\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    project.lock("Cargo.lock");
    project.write("game/project.godot", "config_version=5\n");
    project.write("game/counted.gdextension", gdextension("libcounted.so"));
    for index in 0..3 {
        project.write(format!("game/test/suite_{index}_test.gd"), SUITE);
    }
    project
}

#[test]
#[ignore = "needs LLVM_PROFDATA and LLVM_COV"]
fn rust_counts_are_exact() {
    let project = workspace();
    project.test(&[]).exits(0);
    let before = project.files();
    for flags in [&["--coverage"][..], &["--coverage", "--no-snapshot"]] {
        let run = project.test(flags);
        let stderr = &run.exits(0).stderr;
        assert!(!stderr.contains("fresh engines") && !stderr.contains("Compiling godot"), "{run}");
        let lcov = project.read("coverage/lcov.info");
        let files = ["src/lib.rs", "sums/src/lib.rs"];
        assert_eq!(lcov.matches("SF:").count(), files.len(), "{lcov}\n{run}");
        for (file, record) in files.into_iter().zip(lcov.split("end_of_record")) {
            assert!(record.contains(&format!("SF:{file}\n")), "{lcov}");
            for (line, text) in (1..).zip(project.read(file).lines()) {
                let Some((_, expected)) = text.split_once("// hits ") else { continue };
                let count = record.lines().find_map(|row| row.strip_prefix(&format!("DA:{line},")));
                assert_eq!(count.unwrap_or("nothing"), expected, "{file}:{line}\n{lcov}\n{run}");
            }
        }
    }
    // The next plain run must not load the library with counters, which would write a profile where it is told to.
    let profile = project.root.join("stale.profraw");
    project.test_with(&[], |command| _ = share_builds(command).env("LLVM_PROFILE_FILE", profile)).exits(0);
    let mut after = project.files();
    after.retain(|path, _| !path.starts_with("coverage"));
    assert_eq!(after, before);
}

#[test]
#[ignore = "needs LLVM_PROFDATA and LLVM_COV"]
fn the_minimum_is_refused_while_a_crate_has_no_counters() {
    let project = workspace();
    project.write("Cargo.toml", project.read("Cargo.toml") + "exclude = [\"sums\"]\n");
    project.run(&["test", "--coverage", "--min-coverage", "1"]).exits(2).says("crate in sums has no coverage counters");
    project.test(&["--coverage", "--min-coverage", "1", "--coverage-exclude", "sums/**"]).exits(0).says("src/lib.rs");
}

#[test]
fn a_missing_reader_is_named_before_the_build() {
    use std::os::unix::fs::PermissionsExt;

    let project = workspace();
    let rustc = project.root.join("other-rustc");
    project.write("other-rustc", "#!/bin/sh\nrustc \"$@\" | sed 's/^LLVM version.*/LLVM version: 999.0.0/'\n");
    std::fs::set_permissions(&rustc, std::fs::Permissions::from_mode(0o755)).unwrap();
    let run = |arguments| crate::support::Run::of(share_builds(&mut project.command(arguments)).env("RUSTC", &rustc));
    let message = "needs `llvm-profdata` of LLVM 999";
    assert!(!run(&["test", "--coverage"]).exits(2).says(message).stderr.contains("Compiling"));
    run(&["doctor"]).says(message);
}
