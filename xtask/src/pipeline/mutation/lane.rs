//! Tries mutants one after another, in a staged project and a booted engine of its own.

use std::collections::HashMap;

use anyhow::{Context as _, Result, bail};

use super::outcome::Fate;
use super::reach::{Subset, TestsByLine};
use crate::host::engine::Engine;
use crate::host::language::Staging;
use crate::model::host::Host;
use crate::model::mutants::{Mutant, Mutation};
use crate::model::paths::file_of;
use crate::model::results::TestResult;
use crate::model::settings::TestConfig;
use crate::runner::{Context, Pool};

pub struct Lane<'a> {
    pub staging: &'a Staging<'a>,
    pub config: &'a TestConfig,
    pub engine: &'a Engine,
    pub hosts: &'a [Host],
    pub reach: &'a TestsByLine<'a>,
    pub mutation: &'a Mutation,
}

pub type Judge<'j> = &'j mut dyn FnMut(&Mutant) -> Result<Fate>;

impl Lane<'_> {
    pub fn work<T>(&self, work: impl FnOnce(Judge) -> Result<T>) -> Result<T> {
        self.with_pool(|pool| {
            // The engine that is cloned has to boot with the original.
            self.write(&self.mutation.source)?;
            pool.boot(&self.reach.plan(&self.reach.tests_of(None)))?;
            // In a clone the script is reloaded, so first check that the tests survive a reload of the original.
            let unchanged = format!("{}\n", self.mutation.source);
            let can_clone =
                pool.is_worth_keeping() && self.first_failure(Some(pool), &unchanged, &self.reach.users())?.is_none();

            let mut stands_alone: HashMap<Subset, bool> = HashMap::new();
            work(&mut |mutant| {
                let pool = if can_clone && !self.reach.may_run_before_cloning(mutant.counted_line) {
                    Some(pool)
                } else {
                    None
                };
                let covering = self.reach.tests_of(mutant.counted_line);
                let everything = self.reach.tests_of(None);
                // Tests may depend on their neighbours, so a kill counts only if the same tests pass on the original.
                for subset in [covering.clone(), self.reach.with_their_suites(&covering), everything] {
                    if stands_alone.get(&subset) == Some(&false) {
                        continue;
                    }
                    let fate = Fate::of(self.first_failure(pool, &mutant.text, &subset)?, !covering.is_empty());
                    if !matches!(fate, Fate::Killed(_)) || stands_alone.contains_key(&subset) {
                        return Ok(fate);
                    }
                    let passes = self.first_failure(pool, &unchanged, &subset)?.is_none();
                    stands_alone.insert(subset, passes);
                    if passes {
                        return Ok(fate);
                    }
                }
                bail!("the tests passed once but now fail without a mutant; --repeat helps to find the flaky one")
            })
        })
    }

    /// Runs `subset` with `text` as the script: in clones from `pool`, or without one in engines that boot with it.
    fn first_failure(&self, pool: Option<&Pool>, text: &str, subset: &Subset) -> Result<Option<TestResult>> {
        self.write(text)?;
        let plan = self.reach.plan(subset);
        if let Some(pool) = pool {
            return pool.first_failure(&plan);
        }
        self.with_pool(|pool| match pool.boot(&plan) {
            Ok(()) => pool.first_failure(&plan),
            // The original boots, so the mutant is to blame.
            Err(_) => Ok(Some(TestResult { name: "(startup)".into(), ..TestResult::default() })),
        })
    }

    fn with_pool<T>(&self, work: impl FnOnce(&Pool) -> Result<T>) -> Result<T> {
        let (mut context, notices) =
            Context::new(self.staging.project, self.config, self.engine, self.staging.scratch, false)?;
        // A mutant is broken on purpose, so nothing that it writes is kept.
        context.is_for_mutants = true;
        let hosts: Vec<_> = self.hosts.iter().map(|host| Host { user_dir: None, ..host.clone() }).collect();
        work(&Pool::new(&context, notices, &hosts))
    }

    fn write(&self, text: &str) -> Result<()> {
        self.hosts.iter().try_for_each(|host| {
            let file = host.project_dir.join(file_of(&self.mutation.path));
            std::fs::write(&file, text).with_context(|| format!("cannot write {file}"))
        })
    }
}
