//! `--mutate`: changes one token of a script at a time, and asks whether any test notices.
//!
//! The run itself is the baseline. It counts the script's lines, which tells each mutant the tests that reach it.

mod lane;
mod mutants;
mod outcome;
mod reach;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};

use self::lane::Lane;
use self::mutants::Mutant;
use self::outcome::Fate;
use self::reach::Reach;
use crate::config::{Isolation, TestConfig};
use crate::coverage::Instrumented;
use crate::disk::real_path;
use crate::engine::Engine;
use crate::gdscript::file_of;
use crate::gdscript::syntax::{Script, read_rewritable};
use crate::godot::{res_path, resolve};
use crate::host::Host;
use crate::project::Project;
use crate::results::{RunRecord, TestResult};
use crate::run::{Plan, Scratch, interrupt};
use crate::stage::Overlay;
use crate::{embedded, status};

const PROVIDER: &str = "res://addons/gdextest/mutation_provider.gd";

pub struct Mutation {
    /// The `res://` path.
    path: String,
    source: String,
    counters: Instrumented,
}

/// What the baseline leaves for the mutants.
pub struct Baseline<'a> {
    pub project: &'a Project,
    pub engine: &'a Engine,
    pub scratch: &'a Scratch,
    pub plan: &'a Plan<'a>,
    pub record: &'a RunRecord,
    /// Stages another GDScript host.
    pub stage: &'a dyn Fn(Overlay) -> Result<Host>,
}

impl Mutation {
    /// Puts the script that `file` names in the baseline's `overlay`.
    pub fn prepare(project: &Project, file: &str, overlay: &mut Overlay, scratch: &Scratch) -> Result<Mutation> {
        let dir = project.require_godot_dir()?;
        let starts = [&real_path(".")?, &project.root, dir];
        let found = starts.iter().map(|start| resolve(file, dir, start)).find(|path| path.is_file());
        let found = found.with_context(|| format!("--mutate: there is no file {file}"))?;
        let path = res_path(&found, dir).filter(|path| path.ends_with(".gd"));
        let path = path.with_context(|| format!("--mutate takes a .gd file of the project in {dir}, not {file}"))?;
        let source = read_rewritable(&found).with_context(|| format!("cannot read {found} as UTF-8"))?;
        let counters = Instrumented::new(dir, vec![file_of(&path).into()], overlay, scratch)?;
        Ok(Mutation { path, source, counters })
    }

    /// For the baseline's GDScript host.
    pub fn equip(&self, host: &mut Host) {
        self.counters.equip(host);
    }

    /// A result for each mutant; none if no mutant compiles. The baseline has to be green.
    pub fn run(&self, baseline: &Baseline) -> Result<Vec<TestResult>> {
        let script = Script::parse(&self.source);
        let mutants = Mutant::all(&script);
        let texts: Vec<String> = mutants.iter().map(|mutant| mutant.applied_to(&script)).collect();
        let fates = self.judge_all(baseline, &mutants, &texts)?;
        if fates.iter().all(|fate| matches!(fate, Fate::Invalid)) {
            status::error(format_args!("no mutant was tested: {} has no operator that can be swapped", self.path));
            return Ok(Vec::new());
        }
        status::note(outcome::score(&fates));
        let result =
            |(index, fate)| outcome::result(index, &mutants[index], fate, &self.path, [&self.source, &texts[index]]);
        Ok(fates.iter().enumerate().map(result).collect())
    }

    /// The fate of each mutant, in their order. Each lane takes the next that is left.
    fn judge_all(&self, baseline: &Baseline, mutants: &[Mutant], texts: &[String]) -> Result<Vec<Fate>> {
        let (project, reach) = (&with_mutant_settings(baseline), &Reach::new(baseline, self.counters.steps()?));
        let lane_count = lane_count(baseline).min(mutants.len());
        let hosts = (0..lane_count).map(|_| self.stage(baseline)).collect::<Result<Vec<_>>>()?;
        let (engine, scratch, next) = (baseline.engine, baseline.scratch, AtomicUsize::new(0));
        let work = |host: &Host| {
            Lane { project, engine, scratch, host, reach, path: &self.path, source: &self.source }.work(|judge| {
                let mut fates = Vec::new();
                while let index = next.fetch_add(1, Ordering::Relaxed)
                    && index < mutants.len()
                {
                    let fate = judge(&mutants[index], &texts[index])?;
                    ensure!(!interrupt::requested(), "interrupted");
                    status::note(outcome::progress(index, mutants, &fate));
                    fates.push((index, fate));
                }
                Ok(fates)
            })
        };
        let by_lane = std::thread::scope(|scope| {
            let lanes: Vec<_> = hosts.iter().map(|host| scope.spawn(|| work(host))).collect();
            lanes.into_iter().map(|lane| lane.join().expect("a lane panicked")).collect::<Result<Vec<_>>>()
        })?;
        Ok(by_lane.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values().collect())
    }

    fn stage(&self, baseline: &Baseline) -> Result<Host> {
        // Being in the overlay makes the script a file of the view's own, which a lane may write to.
        let provider = embedded::text("templates/mutate/provider.gd").into();
        let mut host =
            (baseline.stage)([(self.path.clone(), self.source.clone()), (PROVIDER.into(), provider)].into())?;
        host.options.insert("provider".into(), PROVIDER.into());
        host.options.insert("mutated_script".into(), self.path.as_str().into());
        // As in CI, a missing snapshot is not written: it would hold the mutant's result.
        host.options.insert("ci".into(), true.into());
        // However few the suites, the engine is cloned many times.
        host.options.insert("suites".into(), u16::MAX.into());
        Ok(host)
    }
}

fn with_mutant_settings(baseline: &Baseline) -> Project {
    let mut project = baseline.project.clone();
    let config = &mut project.config.test;
    *config = TestConfig {
        // Also keeps engines from booting ahead, with the wrong mutant.
        jobs: Some(1),
        fail_fast: true,
        update_snapshots: false,
        timeout_warn: None,
        // Hooks have no limits of their own.
        timeout: Some(reach::time_limit(baseline.record.duration)),
        isolation: if config.isolation == Isolation::None { Isolation::Suite } else { config.isolation },
        ..config.clone()
    };
    project
}

fn lane_count(baseline: &Baseline) -> usize {
    let config = &baseline.project.config.test;
    if !config.serial_groups.is_empty() || baseline.plan.tests.iter().any(|(_, test)| test.serial.is_some()) {
        return 1;
    }
    config.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}
