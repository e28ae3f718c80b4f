//! Divides the selected tests into jobs, each of which gets an engine.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::history::History;
use super::select::{Filter, Selector};
use super::settings::{Clock, Isolation, TestConfig};
use super::suite::Suite;
use super::test_case::HostId;
use super::test_case::{LanguageId, TestCase};

pub struct Plan<'a> {
    /// In the order of the selection.
    pub tests: Vec<&'a TestCase>,
    /// The files on whose tests the engine gets the last word.
    pub suites: Vec<&'a Suite>,
    pub selector: &'a Selector,
    pub repeat: usize,
    /// The order is part of what the user asked for.
    pub keeps_order: bool,
}

#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub host: HostId,
    pub language: LanguageId,
    pub suite: &'a str,
    pub tests: Vec<&'a TestCase>,
    pub clock: Clock,
    pub shares_engine: bool,
    pub serial_groups: BTreeSet<&'a str>,
    /// This job also runs the tests of that file which the engine sees and discovery missed.
    pub adopts: Option<&'a Suite>,
    /// One job of each host gets a thorough teardown even if nothing leaks, to find the crashes that need no test.
    pub tears_down: bool,
}

impl<'a> Plan<'a> {
    pub fn jobs(&self, config: &'a TestConfig, history: &History) -> Vec<Job<'a>> {
        let mut jobs = self.group_tests(config);
        let mut first_jobs = HashMap::new();
        for (index, job) in jobs.iter().enumerate() {
            first_jobs.entry(job.suite).or_insert(index);
        }
        for &suite in &self.suites {
            let index = first_jobs.get(suite.path.as_str()).copied().unwrap_or_else(|| {
                jobs.push(empty_job(config, suite.host, suite.host.language, &suite.path));
                jobs.len() - 1
            });
            jobs[index].adopts = Some(suite);
        }

        let groups: Vec<_> = config.serial_groups.iter().map(|(name, globs)| (name, Filter::globs(globs))).collect();
        let mut hosts_seen = HashSet::new();
        for job in &mut jobs {
            job.tears_down = hosts_seen.insert(job.host);
            let holds = |globs: &Filter| job.tests.iter().any(|test| globs.names_suite_or_file(test));
            let configured: Vec<_> = groups.iter().filter(|(_, globs)| holds(globs)).collect();
            job.serial_groups.extend(configured.iter().map(|(name, _)| name.as_str()));
        }
        if !self.keeps_order {
            jobs.sort_by_cached_key(|job| std::cmp::Reverse(history.estimate(job.suite, job.tests.len())));
        }
        let again: Vec<_> = jobs.iter().map(|job| Job { tears_down: false, ..job.clone() }).collect();
        jobs.extend(again.iter().cycle().take(again.len() * (self.repeat - 1)).cloned());
        jobs
    }

    fn group_tests(&self, config: &TestConfig) -> Vec<Job<'a>> {
        let mut jobs: Vec<Job> = Vec::new();
        let mut open_jobs: HashMap<_, usize> = HashMap::new();
        for &test in self.tests.iter().filter(|test| test.skip.is_none()) {
            let isolation = test.isolation.unwrap_or(config.isolation);
            let clock = test.clock.unwrap_or(config.clock);
            let key = (test.host, test.suite.as_str(), clock, isolation);
            // Native suites have no hooks, so without isolation their tests keep their exact order.
            let may_reorder = isolation == Isolation::Suite || test.language == LanguageId::GDSCRIPT;
            let joined = open_jobs.get(&key).filter(|&&index| may_reorder || index + 1 == jobs.len());
            let index = joined.copied().filter(|_| isolation != Isolation::Test).unwrap_or_else(|| {
                let shares_engine = isolation == Isolation::None;
                jobs.push(Job { clock, shares_engine, ..empty_job(config, test.host, test.language, &test.suite) });
                jobs.len() - 1
            });
            open_jobs.insert(key, index);
            jobs[index].tests.push(test);
            jobs[index].serial_groups.extend(test.serial.as_deref());
        }
        jobs
    }
}

fn empty_job<'a>(config: &TestConfig, host: HostId, language: LanguageId, suite: &'a str) -> Job<'a> {
    Job {
        host,
        language,
        suite,
        tests: Vec::new(),
        clock: config.clock,
        shares_engine: config.isolation == Isolation::None,
        serial_groups: BTreeSet::new(),
        adopts: None,
        tears_down: false,
    }
}
