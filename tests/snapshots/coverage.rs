//! A clone skips the end of the engine's teardown, yet writes the coverage counters of every extension once.

use super::{add_extension, project_with_autoload, write_suites};
use crate::support::{Run, Sandbox, marked_line};

const SUITES: usize = 4;
const SUITE: &str = "extends GdTest
func test_hits_the_counted_line():
\tassert_true(Boot.pid != OS.get_process_id())
\tOS.execute(\"kill\", [\"-USR1\", str(OS.get_process_id())])
";

fn run_instrumented(compiler: &[&str]) -> Sandbox {
    let project = project_with_autoload("");
    add_extension(&project, compiler);
    write_suites(&project, SUITES, SUITE);
    let profile = project.root.join("probe.profraw");
    project.test_with(&[], |command| _ = command.env("LLVM_PROFILE_FILE", profile)).exits(0);
    project
}

#[test]
#[ignore = "needs gcc and gcov"]
fn gcov_counts_each_clone() {
    let project = run_instrumented(&["gcc", "--coverage", "-s"]);
    let report = Run::of(project.program("gcov").args(["--stdout", "libprobe.so-probe.gcda"]));
    report.says(&format!(" {SUITES}:{:5}:", marked_line(&project.read("probe.c"), "counted")));
}

#[test]
#[ignore = "needs clang and llvm-profdata"]
fn llvm_profiles_count_each_clone() {
    let project = run_instrumented(&["clang", "-fprofile-instr-generate"]);
    Run::of(project.program("llvm-profdata").args(["merge", "probe.profraw", "-o", "probe.profdata"])).exits(0);
    let report = Run::of(project.program("llvm-profdata").args(["show", "--function=count_hit", "probe.profdata"]));
    report.says(&format!("Function count: {SUITES}\n"));
}
