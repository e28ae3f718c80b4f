//! GDScript suites that run inside the editor.

use anyhow::Result;

use super::timing::FEW;
use super::workload::Workload;
use super::{Bench, Target};

pub fn runs(bench: &mut Bench) -> Result<()> {
    let editor_boot = bench.engine_boot(&Workload::godot_project(bench)?, &["--editor", "--quit"], FEW)?;
    for (case, suites, boots) in [("One editor suite of 5 tests", 1, 1.5), ("20 such suites", 20, 2.5)] {
        let project = Workload::scripts(bench, "GdTest\n## @host editor\n", "trivial.gd", suites, 5)?;
        let target = Target::Derived(boots * editor_boot, format!("{boots} editor boots"));
        bench.row(case, project.time(bench, FEW, "")?, target);
    }
    Ok(())
}
