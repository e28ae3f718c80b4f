//! Divides the selected tests into jobs, each of which gets an engine.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::history::History;
use super::select::{Filter, Selector};
use super::settings::{Clock, Isolation, TestConfig};
use super::suite::Suite;
use super::test_case::{HostId, TestCase};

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

#[derive(Clone, Debug, Default)]
pub struct Job<'a> {
    pub host: HostId,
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
                jobs.push(Job::new(suite.host, &suite.path, config.clock, config.isolation));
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
            let (host, clock) = (test.host_to_run_in(config), test.clock_to_run_on(config));
            let key = (host, test.opened_as(), clock, isolation);
            // Without isolation, native tests keep their exact order, even if it alternates between suites.
            let may_reorder = isolation == Isolation::Suite || test.is_script();
            let index = match open_jobs.get(&key) {
                Some(&index) if isolation != Isolation::Test && (may_reorder || index + 1 == jobs.len()) => index,
                _ => {
                    jobs.push(Job::new(host, test.opened_as(), clock, isolation));
                    jobs.len() - 1
                }
            };
            open_jobs.insert(key, index);
            jobs[index].tests.push(test);
            jobs[index].serial_groups.extend(test.serial.as_deref());
        }
        jobs
    }
}

impl<'a> Job<'a> {
    fn new(host: HostId, suite: &'a str, clock: Clock, isolation: Isolation) -> Job<'a> {
        Job { host, suite, clock, shares_engine: isolation == Isolation::None, ..Job::default() }
    }

    pub fn may_run_beside(&self, other: &Job) -> bool {
        self.serial_groups.is_disjoint(&other.serial_groups)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::TestResult;

    /// `ids` are such as `a.1`, for test 1 of suite `a`.
    fn tests(ids: &str) -> Vec<TestCase> {
        let to_test = |(suite, name)| TestCase::named(Default::default(), suite, name);
        ids.split(' ').filter_map(|id| id.rsplit_once('.')).map(to_test).collect()
    }

    fn plan<'a>(tests: &'a [TestCase], selector: &'a Selector) -> Plan<'a> {
        Plan { tests: tests.iter().collect(), suites: Vec::new(), selector, repeat: 1, keeps_order: true }
    }

    fn names(jobs: &[Job]) -> Vec<String> {
        jobs.iter().map(|job| job.tests.iter().map(|test| test.name.as_str()).collect()).collect()
    }

    #[test]
    fn isolation_decides_which_tests_share_a_job() {
        for (ids, isolation, expected) in [
            ("a.1 b.2 a.3", Isolation::Suite, &["13", "2"][..]),
            ("a.1 a.2", Isolation::Test, &["1", "2"]),
            ("a.1 a.2 b.3 a.4", Isolation::None, &["12", "3", "4"]),
            ("res://a.gd.1 res://b.gd.2 res://a.gd.3", Isolation::None, &["13", "2"]),
        ] {
            let (tests, selector) = (tests(ids), Selector::default());
            let config = TestConfig { isolation, ..TestConfig::default() };
            assert_eq!(names(&plan(&tests, &selector).jobs(&config, &History::default())), expected, "{ids}");
        }
    }

    #[test]
    fn long_and_unknown_suites_go_first_and_a_host_is_torn_down_once() {
        let (tests, selector, config) = (tests("quick.1 slow.2 new.3"), Selector::default(), TestConfig::default());
        let timed = |suite: &str, duration_us| TestResult { suite: suite.into(), duration_us, ..Default::default() };
        let mut history = History::default();
        history.add(&[timed("quick", 1), timed("slow", 9)]);
        let jobs = Plan { keeps_order: false, repeat: 2, ..plan(&tests, &selector) }.jobs(&config, &history);
        assert_eq!(names(&jobs), ["3", "2", "1", "3", "2", "1"]);
        assert_eq!(jobs.iter().filter(|job| job.tears_down).count(), 1);
    }

    #[test]
    fn a_serial_group_keeps_its_jobs_apart() {
        let (mut tests, selector) = (tests("a.1 b.2 c.3"), Selector::default());
        tests[0].serial = Some("port".into());
        let config = TestConfig { serial_groups: [("port".into(), vec!["b".into()])].into(), ..TestConfig::default() };
        let jobs = plan(&tests, &selector).jobs(&config, &History::default());
        assert!(!jobs[0].may_run_beside(&jobs[1]) && jobs[0].may_run_beside(&jobs[2]));
    }
}
