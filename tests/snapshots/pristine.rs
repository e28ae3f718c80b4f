//! A clone cannot be told from a fresh boot.

use std::collections::HashSet;

use serde_json::Value;

use super::write_suites;
use crate::support::{Sandbox, checkout};

const SUITES: usize = 3;

struct Probe(Sandbox);

impl Probe {
    fn new() -> Probe {
        let project = Sandbox::copy_of("testdata/snapshots/pristine");
        project.write("lines.txt", format!("first\nsecond\n{}", "third\n".repeat(5000)));
        write_suites(&project, SUITES, &project.read("suite.gd"));
        Probe(project)
    }

    /// Checks that every test passes, and returns what each suite saw.
    fn run(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Notes {
        let notes = tempfile::tempdir().unwrap();
        let run = self.0.test_with(arguments, |command| {
            command.env("NOTES", notes.path()).envs(variables.iter().copied());
        });
        run.exits(0);
        let read = |index| std::fs::read(notes.path().join(format!("suite_{index}.gd"))).unwrap();
        let notes: Vec<Value> = (0..SUITES).map(|index| serde_json::from_slice(&read(index)).unwrap()).collect();
        let should_clone = !arguments.contains(&"--no-snapshot");
        assert!(notes.iter().all(|note| note["is_clone"] == should_clone), "{notes:?}\n{run}");
        Notes(notes)
    }
}

struct Notes(Vec<Value>);

impl Notes {
    fn values(&self, key: &str) -> HashSet<String> {
        self.0.iter().map(|note| note[key].to_string()).collect()
    }

    fn distinct(&self, keys: [&str; 3]) -> [usize; 3] {
        keys.map(|key| self.values(key).len())
    }
}

const RANDOM: [&str; 3] = ["random", "generator", "seeded_generator"];

#[test]
fn every_suite_starts_from_the_booted_state() {
    let probe = Probe::new();
    for notes in [probe.run(&[], &[]), probe.run(&["--no-snapshot"], &[])] {
        assert_eq!(notes.values("pid").len(), SUITES);
        assert_eq!(notes.distinct(RANDOM), [SUITES, SUITES, 1]);
    }
}

#[test]
fn randomize_in_an_autoload_does_not_make_clones_alike() {
    assert_eq!(Probe::new().run(&[], &[("BOOT_SEED", "randomize")]).distinct(RANDOM), [SUITES, SUITES, 1]);
}

#[test]
fn the_seed_that_an_autoload_chose_survives() {
    let (probe, chosen) = (Probe::new(), [("BOOT_SEED", "chosen")]);
    let cloned = probe.run(&[], &chosen);
    assert_eq!(cloned.distinct(RANDOM), [1, SUITES, 1]);
    assert_eq!(cloned.values("random"), probe.run(&["--no-snapshot"], &chosen).values("random"));
}

#[test]
fn the_users_seed_fixes_all_randomness() {
    let (probe, randomize) = (Probe::new(), [("BOOT_SEED", "randomize")]);
    let cloned = probe.run(&["--seed", "5"], &randomize);
    let fresh = probe.run(&["--seed", "5", "--no-snapshot"], &randomize);
    let other = probe.run(&["--seed", "6"], &randomize);
    for key in ["random", "generator"] {
        assert_eq!(cloned.values(key), fresh.values(key));
        assert_ne!(cloned.values(key), other.values(key));
    }
}

#[test]
fn time_stands_still_while_the_engine_is_paused() {
    let notes = Probe::new().run(&["-j", "1"], &[("DELAY_MS", "1000")]);
    let ticks = || notes.0.iter().map(|note| note["ticks_ms"].as_i64().unwrap());
    // The last clone starts at least two seconds after the first.
    assert!(ticks().max().unwrap() - ticks().min().unwrap() < 2000, "{:?}", notes.0);
}

#[test]
fn the_kernel_knows_each_thread_again_in_both_host_modes() {
    let project = Sandbox::new();
    let source = std::fs::read_to_string(checkout().join("testdata/snapshots/native/tests/kernel_state.cpp")).unwrap();
    project.write("tests/kernel_state.cpp", source);
    project.write(
        "tests/other.cpp",
        "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\nGDEX_TEST(other, runs) { GDEX_EXPECT(true); }\n",
    );
    for mode in ["runtime", "editor"] {
        project.write(".gdextest.toml", format!("[gdextest.host]\nmode = \"{mode}\"\n"));
        project.test(&[]).exits(0).passed("is_a_clone").passed("main_thread").passed("boot_thread");
    }
}
