//! Suites that have a window, and take screenshots.

use anyhow::Result;

use super::timing::{self, FEW};
use super::workload::Workload;
use super::{Bench, Target, gdscript};

pub fn runs(bench: &mut Bench) -> Result<()> {
    let one = time_screenshots(bench, &Workload::godot_project(bench)?, 1)?;
    bench.row("One windowed suite with one screenshot", one, Target::Boots(12.0));
    let twenty = time_screenshots(bench, &Workload::godot_project(bench)?, 20)?;
    bench.row("The same with 20 screenshots", twenty, Target::None);

    let others = gdscript::trivial(bench, 100, 20)?;
    let target = Target::Derived(others.time(bench, FEW, "")? + one, "the sum of both".into());
    bench.row("One windowed suite among 100 headless ones", time_screenshots(bench, &others, 1)?, target);
    Ok(())
}

/// Adds a windowed suite with `count` screenshots to `project`, and times the whole project.
fn time_screenshots(bench: &Bench, project: &Workload, count: usize) -> Result<f64> {
    let tests = project.repeat("screenshot.gd", 0..count)?;
    project.write("test/look.gd", &format!("## @display windowed\nextends GdTest\n{tests}"))?;
    // Where `CI` is set, a plain run would store no picture.
    timing::time(&mut project.gdextest(bench, "--update-snapshots test/look.gd"), 0)?;
    project.time(bench, FEW, "")
}
