//! GDScript workloads: the pool itself, and the features on top of it.

use anyhow::Result;
use xshell::cmd;

use super::timing::{self, FEW, MANY};
use super::workload::Workload;
use super::{Bench, Target};

const MOST_MEGABYTES: u64 = 100;
pub const NEW_TEST: &str = "func test_NUMBER(): assert_true(true)";

pub fn trivial(bench: &Bench, files: usize, tests: usize) -> Result<Workload> {
    Workload::scripts(bench, "GdTest", "trivial.gd", files, tests)
}

pub fn runs(bench: &mut Bench) -> Result<()> {
    let one = trivial(bench, 1, 1)?;
    bench.row("One GDScript test", one.time(bench, MANY, "")?, Target::Boots(1.5));
    let fresh = one.time_after(bench, MANY, || Ok(bench.tools.shell.remove_path(one.root.join("build"))?))?;
    bench.row("The same on a fresh checkout", fresh, Target::Boots(3.0));

    let hundred_suites = trivial(bench, 100, 20)?;
    let two_thousand = hundred_suites.time(bench, MANY, "")?;
    bench.row("100 suites of 20 tests, each suite isolated", two_thousand, Target::Boots(4.5));
    bench.row("The same with `--no-snapshot`", hundred_suites.time(bench, 1, "--no-snapshot")?, Target::None);
    let isolated = trivial(bench, 5, 20)?.time(bench, MANY, "--isolation test")?;
    bench.row("100 tests, `--isolation test`", isolated, Target::Boots(4.5));

    let timers = Workload::scripts(bench, "GdTest", "timer.gd", 20, 5)?;
    bench.row("20 suites of 5 tests that await 0.1 s", timers.time(bench, FEW, "")?, Target::Seconds(1.8));
    bench.row("The same with `--clock fixed`", timers.time(bench, MANY, "--clock fixed")?, Target::Boots(2.5));

    let slow = trivial(bench, 61, 5)?;
    slow.write("slow.gd", &slow.repeat("slow_autoload.gd", 0..1)?)?;
    slow.write("project.godot", "config_version=5\n[autoload]\nSlow=\"*res://slow.gd\"\n")?;
    let target = Target::Derived(1.5 * bench.engine_boot(&slow, &[], 1)?, "1.5 of its boots".into());
    bench.row("61 suites, with an autoload that computes for 3 s", slow.time(bench, FEW, "")?, target);
    let watch = timing::save_to_verdict(&mut slow.gdextest(bench, ""), || slow.edit("test/suite_0.gd", NEW_TEST))?;
    bench.row("One of them edited, `--watch`", watch, Target::Seconds(0.15));

    let huge = trivial(bench, 1000, 20)?;
    let target = Target::Derived(12.0 * two_thousand, "12 times 100 suites".into());
    bench.row("1,000 suites of 20 tests", huge.time(bench, FEW, "")?, target);
    if let Some(peak) = timing::peak_megabytes(&mut huge.gdextest(bench, "--json out.json --junit out.xml"))? {
        let verdict = bench.verdict(peak < MOST_MEGABYTES);
        println!("| The tool's own memory in that run: {peak} MB | | | {MOST_MEGABYTES} MB | {verdict} |");
    }
    Ok(())
}

pub fn features(bench: &mut Bench) -> Result<()> {
    let project = Workload::scripts(bench, "GdTest", "rule_test.gd", 100, 20)?;
    project.write("rules.gd", &project.repeat("rule.gd", 0..20)?)?;
    let plain = project.time(bench, MANY, "")?;
    bench.row("2,000 tests of one script", plain, Target::None);
    let target = Target::Derived(2.0 * plain, "twice that".into());
    bench.row("The same with `--coverage`", project.time(bench, MANY, "--coverage")?, target);
    bench.row("The same with `--html-report`", project.time(bench, MANY, "--html-report")?, Target::None);
    let as_panel = project.time(bench, FEW, "--reporter json")?;
    bench.row("The same as the editor panel runs it, `--reporter json`", as_panel, Target::None);

    let shell = &bench.tools.shell;
    let commit = "-c user.name=bench -c user.email=bench@example.invalid commit --quiet --message bench";
    for arguments in ["init --quiet", "add project.godot rules.gd test", commit].map(|line| line.split(' ')) {
        timing::time(&mut project.inside(cmd!(shell, "git {arguments...}")), 0)?;
    }
    project.edit("test/suite_0.gd", NEW_TEST)?;
    bench.row("One suite edited, `--changed-only`", project.time(bench, MANY, "--changed-only")?, Target::None);
    let watch =
        timing::save_to_verdict(&mut project.gdextest(bench, ""), || project.edit("test/suite_0.gd", NEW_TEST))?;
    bench.row("One suite edited, `--watch`", watch, Target::Boots(3.0));

    // Each rule has five operators, and the tests let some of their mutants survive.
    let small = Workload::scripts(bench, "GdTest", "rule_test.gd", 1, 20)?;
    small.write("rules.gd", &small.repeat("rule.gd", 0..20)?)?;
    let mutation = timing::median(FEW, || timing::time(&mut small.gdextest(bench, "--mutate rules.gd"), 1))?;
    bench.row("100 mutants, `--mutate`", mutation, Target::Boots(25.0));
    Ok(())
}

/// 3,000 scripts, 47,000 small resources and 2 GB in 20 files, with a test that reads one of those and changes a resource.
pub fn large_project(bench: &mut Bench) -> Result<()> {
    let project = Workload::scripts(bench, "GdTest", "writer.gd", 10, 1)?;
    for number in 0..50_000 {
        let (suffix, text) =
            if number < 3000 { ("gd", "extends Node\n") } else { ("tres", "[gd_resource format=3]\n") };
        project.write(&format!("game/{}/{number}.{suffix}", number % 500), text)?;
    }
    let pack = "x".repeat(100 << 20);
    (0..20).try_for_each(|number| project.write(&format!("packs/{number}.bin"), &pack))?;
    for (name, copy_on_write) in [("50,000 files and 2 GB", "true"), ("The same with real copies", "false")] {
        let run = || timing::time(project.gdextest(bench, "-j 2").env("GDEXTEST_COPY_ON_WRITE", copy_on_write), 0);
        let (first, warm) = (run()?, timing::median(FEW, run)?);
        let files = ignore::WalkBuilder::new(project.root.join("build")).standard_filters(false).build().flatten();
        let megabytes = files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum::<u64>() >> 20;
        bench.row(&format!("{name}, first run, which leaves {megabytes} MB"), first, Target::None);
        bench.row("The next run", warm, if copy_on_write == "true" { Target::Seconds(2.0) } else { Target::None });
    }
    Ok(())
}
