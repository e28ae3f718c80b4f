//! From the command line and the project's sources to the tests of this run.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use camino::Utf8PathBuf;

use super::Builds;
use crate::census::{self, Census, Sighting};
use crate::changed::Impact;
use crate::cli::TestArgs;
use crate::exit::Exit;
use crate::gdscript::{self, Suite};
use crate::project::Project;
use crate::results::{Shard, Status, TestResult};
use crate::run::{History, Plan};
use crate::select::{self, Again, Division, Filter, Selector, Target};
use crate::test_case::{Language, TestCase};
use crate::{report, status, watch};

/// A test, and the index of the host that runs it.
type Hosted<'a> = (usize, &'a TestCase);

/// What is known without an engine.
pub struct Candidates {
    pub selector: Selector,
    pub suites: Vec<Suite>,
    external: Vec<TestCase>,
    sightings: Vec<Sighting>,
    division: Option<Division>,
    shuffle: Option<u32>,
    filter_text: Vec<String>,
}

pub struct Selection<'a> {
    pub tests: Vec<Hosted<'a>>,
    pub suites: Vec<(usize, &'a Suite)>,
    pub shard: Option<Shard>,
}

impl Candidates {
    /// `packed` are the builds of an archive.
    pub fn discover(
        project: &Project,
        args: &TestArgs,
        history: &History,
        packed: Option<&Builds>,
    ) -> Result<Candidates> {
        let (packages, is_mutating) = (&args.build.cargo.packages, args.mutate.is_some());
        // Coverage is a figure of the whole selection.
        let may_narrow = args.watch && !args.coverage.coverage;
        let args = &args.selection;
        let mut selector = Selector {
            targets: args.targets.iter().map(|text| Target::parse(project, text)).collect::<Result<_>>()?,
            filter: Filter::parse(&args.filter),
            include_tags: project.config.test.include_tags.clone(),
            exclude_tags: project.config.test.exclude_tags.clone(),
            bench: args.bench,
            again: args.failed.then(|| Again::failures(&history.failed)),
        };
        let external = find_external(project)?;
        let paths: Vec<_> = selector.targets.iter().filter_map(Target::path).map(ToOwned::to_owned).collect();
        let census = Census::take(project, &paths, packages)?;
        if selector.targets.is_empty()
            && let Some(line) = census.passed_over_line()
        {
            status::note(line);
        }
        let Census { suites, mut sightings, .. } = census;
        if let Some(packed) = packed {
            sightings.retain(|sighting| packed.sightings.iter().all(|carried| carried.file != sighting.file));
            sightings.extend(packed.sightings.iter().cloned());
        }
        // Mutation tests scripts alone.
        sightings.retain(|sighting| !is_mutating || sighting.language == Language::Gdscript);
        if may_narrow && selector.again.is_none() {
            selector.again = edited_suites(project, &suites, &selector).map(Again::suites);
        }

        let mut division = args.shard.clone().or_else(|| args.partition.clone());
        if let Some(path) = &args.balance {
            let earlier = report::merge::merge(std::slice::from_ref(path))?.results;
            division = division.map(|division| division.balanced_by(&earlier));
        }
        let shuffle = args.shuffle.map(|seed| seed as u32);
        Ok(Candidates { selector, suites, external, sightings, division, shuffle, filter_text: args.filter.clone() })
    }

    pub fn is_divided(&self) -> bool {
        self.division.is_some()
    }

    /// The selected tests that cannot run. In a divided run they belong to the first part.
    pub fn left_out(&self, native: &[Hosted]) -> Vec<&Sighting> {
        if self.division.as_ref().is_some_and(|division| !division.is_first()) {
            return Vec::new();
        }
        census::left_out(&self.sightings, &self.selector, native.iter().map(|(_, test)| *test))
    }

    pub fn names_only_scripts(&self) -> bool {
        !self.selector.targets.is_empty() && self.selector.targets.iter().all(Target::is_script)
    }

    pub fn is_single_test(&self) -> bool {
        matches!(self.selector.targets.as_slice(), [target] if target.is_function()) && self.filter_text.is_empty()
    }

    /// Whether anything has to run in the user's Godot project.
    pub fn needs_engine(&self) -> bool {
        self.suites.iter().any(|suite| self.wants(suite))
            || self.external.iter().any(|test| self.selector.accepts(test))
    }

    pub fn wanted_suites(&self) -> Vec<&Suite> {
        self.suites.iter().filter(|suite| self.wants(suite)).collect()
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

    fn all<'a>(&'a self, native: &[Hosted<'a>], script_host: usize) -> impl Iterator<Item = Hosted<'a>> {
        let scripts = self.suites.iter().flat_map(|suite| &suite.tests).chain(&self.external);
        native.iter().copied().chain(scripts.map(move |test| (script_host, test)))
    }

    pub fn unmatched_targets(&self, native: &[Hosted]) -> impl Iterator<Item = &Target> {
        self.selector.targets.iter().filter(move |target| !self.all(native, 0).any(|(_, test)| target.names(test)))
    }

    /// None if nothing is selected, or a target names nothing. A part of a divided run may be empty, and so may
    /// the part that `impact` leaves.
    pub fn select<'a>(
        &'a self,
        native: &[Hosted<'a>],
        script_host: usize,
        impact: Option<&Impact>,
    ) -> Option<Selection<'a>> {
        let mut tests: Vec<_> = self.all(native, script_host).filter(|(_, test)| self.selector.accepts(test)).collect();
        let mut suites = self.wanted_suites();
        let is_empty = tests.is_empty() && suites.is_empty();
        let is_unmet = is_empty || self.unmatched_targets(native).any(|target| !target.is_script());
        if is_unmet && self.left_out(native).is_empty() {
            return None;
        }
        if self.selector.filter.has_positives() {
            let all: Vec<_> = self.all(native, 0).map(|(_, test)| test).collect();
            for glob in self.selector.filter.idle_globs(&all) {
                status::warning(format_args!("`{glob}` in --filter matches no test"));
            }
        }
        if let Some(impact) = impact {
            impact.keep_affected(&mut tests, &mut suites);
        }
        let mut shard = None;
        if let Some(division) = &self.division {
            let whole: Vec<_> = tests.iter().map(|(_, test)| *test).collect();
            let kept = division.keeps(&whole);
            shard = Some(division.label(&whole));
            // A file is checked as a whole by the part that has its first test.
            let mut has_first_test = HashMap::new();
            for ((_, test), &is_kept) in tests.iter().zip(&kept) {
                has_first_test.entry(test.suite.as_str()).or_insert(is_kept);
            }
            suites.retain(|suite| has_first_test.get(suite.path.as_str()).copied().unwrap_or(division.is_first()));
            tests = tests.into_iter().zip(kept).filter_map(|(test, is_kept)| is_kept.then_some(test)).collect();
        }
        if let Some(seed) = self.shuffle {
            select::shuffle(&mut tests, seed);
        }
        Some(Selection { tests, suites: suites.into_iter().map(|suite| (script_host, suite)).collect(), shard })
    }

    /// Whether a run without failures can have a verdict: it tested what was asked for, or says what it left out.
    pub fn is_satisfied(&self, native: &[Hosted], plan: &Plan, results: &[TestResult]) -> bool {
        let is_answered = |target: &Target| results.iter().any(|result| target.names_exactly(&as_test(result)));
        let planned: HashSet<String> = plan.tests.iter().map(|(_, test)| test.id()).collect();
        let runs_in_another_part =
            |(_, test): Hosted| test.skip.is_none() && self.selector.accepts(test) && !planned.contains(&test.id());
        let something_ran = results.iter().any(|result| result.status != Status::Skipped)
            || self.division.is_some() && self.all(native, 0).any(runs_in_another_part);
        // Which cases a test has is known only now.
        let mut cases = self.selector.targets.iter().filter(|target| target.is_case() && self.division.is_none());
        let is_met = something_ran && self.unmatched_targets(native).all(is_answered) && cases.all(is_answered);
        is_met || !self.left_out(native).is_empty()
    }

    /// Only results tell which cases a test has.
    pub fn explain_unmet_targets(&self, project: &Project, native: &[Hosted], results: &[TestResult]) -> Exit {
        let cases: Vec<_> = results.iter().filter(|result| result.name.ends_with(']')).map(as_test).collect();
        let cases = cases.iter().filter(|case| !native.iter().any(|(_, test)| test.id() == case.id()));
        self.explain_empty_selection(
            project,
            &native.iter().copied().chain(cases.map(|case| (0, case))).collect::<Vec<_>>(),
        )
    }

    pub fn explain_empty_selection(&self, project: &Project, native: &[Hosted]) -> Exit {
        let all = || self.all(native, 0).map(|(_, test)| test);
        let is_unknown_case = |target: &&Target| target.is_case() && !all().any(|test| target.names_exactly(test));
        let cases = self.selector.targets.iter().filter(is_unknown_case);
        let unmatched = self.unmatched_targets(native).chain(cases).next().map(|target| &target.text);
        if all().next().is_none() && unmatched.is_none() {
            status::error(format_args!(
                "no tests found in {}. C++ suites go in tests/, GDScript suites in {} of the Godot project, \
                 and Rust tests behind the Cargo feature `gdextest`",
                project.root,
                project.config.test.include.join(" or "),
            ));
        } else if unmatched.is_none() && all().any(|test| self.selector.accepts(test)) {
            status::error("no test ran: every selected one is marked as skipped, or skipped itself");
        } else if let Some(wanted) = unmatched.or(self.filter_text.first()) {
            let nearest = select::nearest_ids(wanted, all());
            let hint = if nearest.is_empty() {
                String::new()
            } else {
                format!("; the nearest are:\n  {}", nearest.join("\n  "))
            };
            status::error(format_args!("no test selected by {wanted}{hint}"));
        } else if self.selector.again.is_some() {
            status::error("no test selected: none of them failed when it last ran");
        } else {
            let mut tags: Vec<_> =
                all().flat_map(|test| &test.tags).map(String::as_str).collect::<HashSet<_>>().into_iter().collect();
            tags.sort_unstable();
            status::error(format_args!(
                "no test selected; `gdextest list` shows them all, and their tags are [{}]",
                tags.join(", ")
            ));
        }
        Exit::NothingSelected
    }
}

fn as_test(result: &TestResult) -> TestCase {
    TestCase {
        language: result.language,
        suite: result.suite.clone(),
        name: result.name.clone(),
        ..TestCase::default()
    }
}

/// In a round of `--watch`, the selected suites that changed, unless anything else did too or another extends one.
fn edited_suites(project: &Project, suites: &[Suite], selector: &Selector) -> Option<HashSet<String>> {
    let dir = project.godot_dir.as_ref()?;
    let as_suite = |file: Utf8PathBuf| {
        let suite = suites.iter().find(|suite| dir.join(gdscript::file_of(&suite.path)) == file)?;
        let is_base = suites.iter().any(|other| other.bases.contains(&suite.path));
        (!is_base && suite.tests.iter().any(|test| selector.accepts(test))).then(|| suite.path.clone())
    };
    watch::round_changes()?.into_iter().map(as_suite).collect()
}

fn find_external(project: &Project) -> Result<Vec<TestCase>> {
    let mut tests: Vec<TestCase> = Vec::new();
    for external in &project.config.external {
        let files = gdscript::find_files(project, &external.glob)?;
        let suites: Vec<_> =
            files.into_iter().filter(|file| [".gd", ".tscn", ".scn"].iter().any(|end| file.ends_with(end))).collect();
        anyhow::ensure!(
            !suites.is_empty(),
            "the glob {} in [[gdextest.external]] matches no scene or script",
            external.glob
        );
        tests.extend(suites.into_iter().map(|file| TestCase {
            language: Language::External,
            key: external.summary.clone(),
            suite: file.clone(),
            name: "summary".into(),
            file,
            ..TestCase::default()
        }));
    }
    Ok(tests)
}
