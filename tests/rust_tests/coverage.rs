#![cfg(target_os = "linux")]

use super::{CargoSandbox, example, extension_manifest, gdextension, share_builds, test_crate};
use crate::support::{Run, checkout};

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
    project.copy(&checkout().join("testdata/rust_coverage"), "");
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
#[ignore = "needs rustc's LLVM tools"]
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
        assert!(lcov.lines().any(|row| row.starts_with("FNDA:5,") && row.ends_with("double")), "{lcov}");
        assert!(!lcov.contains("doubles"), "{lcov}");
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
#[ignore = "needs rustc's LLVM tools"]
fn the_minimum_is_refused_while_a_crate_has_no_counters() {
    let project = workspace();
    project.write("Cargo.toml", project.read("Cargo.toml") + "exclude = [\"sums\"]\n");
    project.run(&["test", "--coverage", "--min-coverage", "1"]).exits(2).says("crate in sums has no coverage counters");
    project.test(&["--coverage", "--min-coverage", "1", "--coverage-exclude", "sums/**"]).exits(0).says("src/lib.rs");
}

#[test]
#[ignore = "needs rustc's LLVM tools and genhtml"]
fn three_languages_share_one_report_that_genhtml_accepts() {
    let project = example();
    project.copy(&checkout().join("testdata/native_coverage"), "");
    project.write("godot/rules.gd", "static func double(number):\n\treturn 2 * number\n");
    project
        .write("godot/test/rules.gd", "extends GdTest\nfunc test_it():\n\tassert(preload('../rules.gd').double(1))\n");
    project.test(&["--coverage", "--min-coverage", "50"]).exits(0);
    let lcov = project.read("coverage/lcov.info");
    let genhtml = Run::of(project.program("genhtml").args(["coverage/lcov.info", "-o", "build/html"]));
    assert_eq!(genhtml.exits(0).stderr, "");
    for file in ["godot/rules.gd", "rust/src/health.rs", "src/rules.cpp"] {
        let record = lcov.split("end_of_record").find(|record| record.contains(&format!("SF:{file}\n")));
        assert!(record.is_some_and(|record| !record.contains("LH:0")), "{file}\n{lcov}");
        genhtml.says(file);
    }
}

#[test]
fn the_readers_are_found_in_the_toolchain_or_named_before_the_build() {
    let project = workspace();
    let script = |path: &str, body: &str| {
        project.write(path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(project.root.join(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    };
    script(
        "toolchain/rustc",
        r#"[ "$2" != target-libdir ] || exec echo "${0%/*}/lib"
           rustc "$@" | sed 's/^LLVM version.*/LLVM version: 999.0.0/'"#,
    );
    let rustc = project.root.join("toolchain/rustc");
    let run = |arguments| Run::of(share_builds(&mut project.command(arguments)).env("RUSTC", &rustc));
    let message = "needs `llvm-profdata` of LLVM 999";
    assert!(!run(&["test", "--coverage"]).exits(2).says(message).stderr.contains("Compiling"));
    run(&["doctor"]).says(message);

    // Where rustup's llvm-tools component puts them.
    script("toolchain/bin/llvm-profdata", "echo LLVM version 999.0.0-rust");
    run(&["doctor"]).says("needs `llvm-cov` of LLVM 999");
    script("toolchain/bin/llvm-cov", "echo LLVM version 999.0.0-rust");
    assert!(!run(&["doctor"]).stdout.contains("LLVM 999"));
}
