//! From the tests that exist to those of this run, and what to say if there are none.

use std::collections::{BTreeSet, HashMap, HashSet};

use camino::Utf8Path;

use super::{Division, Selector, Target, nearest_ids, shuffle};
use crate::model::census::{Census, Sighting};
use crate::model::exit::NothingSelected;
use crate::model::results::{Shard, Status, TestResult};
use crate::model::settings::TestConfig;
use crate::model::suite::Suite;
use crate::model::test_case::{LanguageId, TestCase};

/// What is known without an engine. The methods take the tests that the engines have `listed`.
pub struct Candidates {
    pub selector: Selector,
    pub census: Census,
    pub division: Option<Division>,
    pub shuffle: Option<u32>,
    pub filter_text: Vec<String>,
}

pub struct Selection<'a> {
    pub tests: Vec<&'a TestCase>,
    pub suites: Vec<&'a Suite>,
    pub shard: Option<Shard>,
}

impl Candidates {
    /// The selected tests that cannot run. In a divided run they belong to the first part.
    pub fn left_out(&self, listed: &[&TestCase]) -> Vec<&Sighting> {
        if self.division.as_ref().is_some_and(|division| !division.is_first()) {
            return Vec::new();
        }
        super::left_out::among(&self.census.sightings, &self.selector, listed)
    }

    /// The failed results for tests that stay out of the run unseen. Focus is for the developer's own loop, so it
    /// counts only where every test has to run.
    pub fn missed_gates(&self, listed: &[&TestCase], suites: &[&Suite], forbids_focus: bool) -> Vec<TestResult> {
        let mut missed = Vec::from_iter(super::left_out::as_result(&self.left_out(listed)));
        let advise = |suite: &&Suite| format!("an ftest_ function hides the other tests of {}; rename it", suite.path);
        let focused: Vec<_> = suites.iter().filter(|suite| suite.is_narrowed).map(advise).collect();
        if forbids_focus && !focused.is_empty() {
            missed.push(TestResult::own_failure("focus", focused.join("\n")));
        }
        if let Some(edited) = &self.selector.edited {
            let tests = self.all(listed).filter(|test| self.selector.asks_for(test));
            let files = self.census.suites.iter().map(|suite| &*suite.path);
            missed.extend(edited.standing_failures(tests, files.filter(|path| self.selector.asks_for_file(path))));
        }
        missed
    }

    pub fn names_only_scripts(&self) -> bool {
        !self.selector.targets.is_empty() && self.selector.targets.iter().all(Target::is_script)
    }

    pub fn is_single_test(&self) -> bool {
        matches!(self.selector.targets.as_slice(), [target] if target.is_function()) && self.filter_text.is_empty()
    }

    /// The languages of the selected tests that are known from their source.
    pub fn selected_languages(&self) -> Vec<LanguageId> {
        let external = self.census.external.iter().filter(|test| self.selector.accepts(test)).map(|test| test.host);
        let hosts = self.wanted_suites().into_iter().map(|suite| suite.host).chain(external);
        hosts.map(|host| host.language).collect::<HashSet<_>>().into_iter().collect()
    }

    pub fn wanted_suites(&self) -> Vec<&Suite> {
        self.census.suites.iter().filter(|suite| self.wants(suite)).collect()
    }

    /// Also a file in which discovery found nothing, or not what a target names: the engine has the last word.
    fn wants(&self, suite: &Suite) -> bool {
        let is_unmatched = |target: &Target| {
            target.is_function()
                && target.touches_file(&suite.path)
                && !suite.tests.iter().any(|test| target.names(test))
        };
        suite.tests.iter().any(|test| self.selector.accepts(test))
            || suite.tests.is_empty() && self.selector.covers_file(&suite.path)
            || self.selector.targets.iter().any(is_unmatched)
    }

    fn all<'a>(&'a self, listed: &[&'a TestCase]) -> impl Iterator<Item = &'a TestCase> {
        listed
            .iter()
            .copied()
            .chain(self.census.suites.iter().flat_map(|suite| &suite.tests))
            .chain(&self.census.external)
    }

    pub fn unmatched_targets(&self, listed: &[&TestCase]) -> impl Iterator<Item = &Target> {
        self.selector.targets.iter().filter(move |target| !self.all(listed).any(|test| target.names(test)))
    }

    /// The globs of `--filter` that are probably misspelt.
    pub fn idle_globs(&self, listed: &[&TestCase]) -> Vec<&String> {
        self.selector.filter.idle_globs(&Vec::from_iter(self.all(listed)))
    }

    /// None if nothing is selected, or a target names nothing. A part of a divided run may be empty, and so may
    /// the part that `narrow` leaves.
    pub fn select<'a>(
        &'a self,
        listed: &[&'a TestCase],
        narrow: impl FnOnce(&mut Vec<&TestCase>, &mut Vec<&Suite>),
    ) -> Option<Selection<'a>> {
        let mut tests: Vec<_> = self.all(listed).filter(|test| self.selector.accepts(test)).collect();
        let mut suites = self.wanted_suites();
        let is_empty = tests.is_empty() && suites.is_empty();
        let is_unmet = is_empty || self.unmatched_targets(listed).any(|target| !target.is_script());
        if is_unmet && self.left_out(listed).is_empty() {
            return None;
        }
        narrow(&mut tests, &mut suites);
        let mut shard = None;
        if let Some(division) = &self.division {
            let kept = division.keeps(&tests);
            shard = Some(division.label(&tests));
            // A file is checked as a whole by the part that has its first test.
            let mut has_first_test = HashMap::new();
            for (test, &is_kept) in tests.iter().zip(&kept) {
                has_first_test.entry(test.suite.as_str()).or_insert(is_kept);
            }
            suites.retain(|suite| has_first_test.get(suite.path.as_str()).copied().unwrap_or(division.is_first()));
            tests = tests.into_iter().zip(kept).filter_map(|(test, is_kept)| is_kept.then_some(test)).collect();
        }
        if let Some(seed) = self.shuffle {
            shuffle(&mut tests, seed);
        }
        Some(Selection { tests, suites, shard })
    }

    /// Whether a run without failures can have a verdict: it tested what was asked for, or says what it left out.
    pub fn is_satisfied(&self, listed: &[&TestCase], planned: &[&TestCase], results: &[TestResult]) -> bool {
        let is_answered = |target: &Target| results.iter().any(|result| target.names_exactly(&as_test(result)));
        let planned: HashSet<String> = planned.iter().map(|test| test.id()).collect();
        let runs_in_another_part =
            |test: &TestCase| test.skip.is_none() && self.selector.accepts(test) && !planned.contains(&test.id());
        let something_ran = results.iter().any(|result| result.status != Status::Skipped)
            || self.division.is_some() && self.all(listed).any(runs_in_another_part);
        // Which cases a test has is known only now.
        let mut cases = self.selector.targets.iter().filter(|target| target.is_case() && self.division.is_none());
        let is_met = something_ran && self.unmatched_targets(listed).all(is_answered) && cases.all(is_answered);
        is_met || !self.left_out(listed).is_empty()
    }

    /// `results` tell which cases the tests have, if any has run.
    pub fn explain_empty_selection(
        &self,
        root: &Utf8Path,
        config: &TestConfig,
        listed: &[&TestCase],
        results: &[TestResult],
    ) -> NothingSelected {
        let mut cases: Vec<_> = results.iter().filter(|result| result.name.ends_with(']')).map(as_test).collect();
        cases.retain(|case| !listed.iter().any(|test| test.id() == case.id()));
        let known: Vec<_> = listed.iter().copied().chain(&cases).collect();
        let all = || self.all(&known);
        let is_unknown_case = |target: &&Target| target.is_case() && !all().any(|test| target.names_exactly(test));
        let unknown_cases = self.selector.targets.iter().filter(is_unknown_case);
        let unmatched = self.unmatched_targets(&known).chain(unknown_cases).next().map(|target| &target.text);
        NothingSelected(if all().next().is_none() && unmatched.is_none() {
            format!(
                "no tests found in {root}\n  \
                 GDScript suites go in {} of the Godot project\n  \
                 C++ suites go in tests/\n  \
                 Rust tests are marked `#[gdextest::test]`, and `gdextest scaffold --apply` adds the first",
                config.include.join(" or "),
            )
        } else if unmatched.is_none() && !results.is_empty() && all().any(|test| self.selector.accepts(test)) {
            "no test ran: every selected one is marked as skipped, or skipped itself".into()
        } else if let Some(wanted) = unmatched.or(self.filter_text.first()) {
            match nearest_ids(wanted, all()).join("\n  ") {
                nearest if nearest.is_empty() => format!("no test selected by {wanted}"),
                nearest => format!("no test selected by {wanted}; the nearest are:\n  {nearest}"),
            }
        } else if self.selector.rerun.is_some() {
            "no test selected: none of them failed when it last ran".into()
        } else {
            let tags: BTreeSet<_> = all().flat_map(|test| &test.tags).map(String::as_str).collect();
            format!(
                "no test selected; `gdextest list` shows them all, and their tags are [{}]",
                Vec::from_iter(tags).join(", ")
            )
        })
    }
}

fn as_test(result: &TestResult) -> TestCase {
    TestCase::named(result.language, &result.suite, &result.name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::select::{Filter, Rerun, TargetKind};

    /// The ids that `selector` picks from three listed tests, or None if it names nothing.
    fn selected(selector: Selector) -> Option<String> {
        let mut listed = [("math", "add"), ("math", "sub"), ("io", "read")]
            .map(|(suite, name)| TestCase::named(LanguageId::default(), suite, name));
        listed[2].tags.push("slow".into());
        let candidates =
            Candidates { selector, census: Census::default(), division: None, shuffle: None, filter_text: Vec::new() };
        let selection = candidates.select(&listed.each_ref(), |_, _| {})?;
        Some(selection.tests.iter().map(|test| test.id()).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn each_way_of_selecting() {
        let all = Selector::default;
        let id = |id: &&str| Target { text: id.to_string(), kind: TargetKind::Id(id.to_string()) };
        let targets = |ids: &[&str]| Selector { targets: ids.iter().map(id).collect(), ..all() };
        let failed = |id: &str| Selector { rerun: Some(Rerun::failures(&[id.into()].into())), ..all() };
        for (selector, expected) in [
            (all(), Some("math.add math.sub io.read")),
            (targets(&["math"]), Some("math.add math.sub")),
            (targets(&["math.add[2]"]), Some("math.add")),
            (targets(&["math", "misspelt"]), None),
            (Selector { filter: Filter::parse(&["math,-sub".into()]), ..all() }, Some("math.add")),
            (Selector { include_tags: vec!["slow".into()], ..all() }, Some("io.read")),
            (Selector { exclude_tags: vec!["slow".into()], ..all() }, Some("math.add math.sub")),
            (Selector { bench: true, ..all() }, None),
            (failed("math.sub[1]"), Some("math.sub")),
            (failed("math.(before_all)"), Some("math.add math.sub")),
        ] {
            let shown = format!("{selector:?}");
            assert_eq!(selected(selector).as_deref(), expected, "{shown}");
        }
    }
}
