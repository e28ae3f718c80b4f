//! Tells whether one script is a suite, and what keeps its tests from running.

use std::collections::HashSet;

use anyhow::Result;

use super::candidates::{Candidate, Place};
use super::checks::{Checks, Helpers, RETURNS_ITS_RESULT, checks, has_assertion};
use super::framework::Lineage;
use super::hosted::can_host;
use super::inheritance::{Ancestry, Located};
use super::outline::{Body, Class};
use super::role::{GROUP_PREFIX, Role};
use super::{has_default_include, is_support};
use crate::host::project::Project;
use crate::model::census::{Framework, Obstacle, Sighting};
use crate::model::test_case::LanguageId;

const STAND_IN_WORDS: [&str; 6] = ["fake", "mock", "stub", "fixture", "doubles", "dummy"];

/// What a script turns out to be.
pub enum Kind {
    NoTest,
    Suite,
    /// With the line to point at.
    Blocked(Framework, Obstacle, u32),
}

/// A candidate, with its outline and the bases of its classes.
pub struct Examined {
    pub candidate: Candidate,
    pub located: Located,
    /// The script's own, then those of its inner classes.
    pub lineages: Vec<Lineage>,
}

fn bodies(lineage: &Lineage) -> Vec<&Body> {
    lineage.own.iter().flat_map(|class| &class.class().bodies).collect()
}

/// Other frameworks also take `testJump`.
fn is_named_like_test(name: &str) -> bool {
    let rest = name.strip_prefix("test").or(name.strip_prefix("Test"));
    rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// As in `jump_test`, `it_jumps` and `should_jump`.
fn is_named_like_spec(name: &str) -> bool {
    name.ends_with("_test") && !name.starts_with('_') || name.starts_with("it_") || name.starts_with("should_")
}

impl Examined {
    pub fn new(candidate: Candidate, outline: Class, ancestry: &mut Ancestry) -> Result<Examined> {
        let located = Located::top(&candidate.file, outline);
        let classes = std::iter::once(located.clone()).chain(located.inner_classes());
        let lineages = classes.map(|class| ancestry.chain(class).map(Lineage::of)).collect::<Result<_>>()?;
        Ok(Examined { candidate, located, lineages })
    }

    pub fn has_tests(&self) -> bool {
        !self.test_names().is_empty()
    }

    fn test_names(&self) -> Vec<String> {
        let names = self.lineages.iter().flat_map(bodies).map(|body| &body.name);
        let is_test = |name: &&String| is_named_like_test(name) || Role::of(name).is_some_and(|it| it != Role::Hook);
        names.filter(is_test).cloned().collect()
    }

    pub fn hosting_framework(&self) -> Option<Framework> {
        self.lineages.iter().filter_map(|lineage| lineage.framework).find(|framework| can_host(*framework))
    }

    pub fn kind(&self, helpers: &Helpers) -> Kind {
        let (place, top) = (self.candidate.place, &self.lineages[0]);
        let extends_line = self.located.script.extends_line();
        for lineage in &self.lineages {
            if let Some(framework) = lineage.framework.filter(|framework| *framework != Framework::Gdextest) {
                let is_missing = !lineage.has_addon && self.candidate.is_inside;
                let obstacle = if is_missing { Obstacle::MissingAddon } else { Obstacle::OtherFramework };
                let has_tests = self.has_tests() || self.candidate.mentions_tests();
                return if has_tests { Kind::Blocked(framework, obstacle, extends_line) } else { Kind::NoTest };
            }
        }
        let has_our_base = self.lineages.iter().any(|lineage| lineage.framework.is_some());
        let found = self.checks(helpers);
        let is_meant_as_test = has_our_base || self.is_meant_as_test(&found);
        if !has_our_base && self.is_own_runner() {
            return Kind::Blocked(Framework::HomeMade, Obstacle::OtherFramework, extends_line);
        }
        if !is_meant_as_test {
            // The engine has the last word on a file that may be too broken to read.
            let may_be_broken =
                place >= Place::TestFolder && self.candidate.mentions_tests() || place >= Place::Included;
            return if may_be_broken && !top.has_tests() { Kind::Suite } else { Kind::NoTest };
        }
        if let Checks::Unseen(line, sign) = found {
            let line = if top.own.len() > 1 { extends_line } else { line };
            return Kind::Blocked(Framework::HomeMade, Obstacle::UnseenChecks(sign), line);
        }
        let base_path = top.root().and_then(|root| root.path.clone());
        match base_path {
            // Where `include` matches, the engine reports the missing base.
            Some(path) if top.framework.is_none() && place < Place::Included && self.candidate.is_inside => {
                Kind::Blocked(Framework::HomeMade, Obstacle::MissingBase(path), extends_line)
            }
            _ if place >= Place::TestFolder || self.has_tests() || self.candidate.mentions_tests() => Kind::Suite,
            _ => Kind::NoTest,
        }
    }

    /// How the tests check things: those of the script, and of the inner classes that are named as groups of tests.
    fn checks(&self, helpers: &Helpers) -> Checks {
        let mut found = Checks::Absent;
        for lineage in &self.lineages {
            let class = &lineage.own[0];
            let is_group = [GROUP_PREFIX, "Test"].iter().any(|prefix| class.class().name.starts_with(prefix));
            if class.nesting.is_empty() || is_group {
                match checks(&bodies(lineage), helpers, lineage.framework.is_some()) {
                    Checks::Absent => {}
                    Checks::Seen => found = Checks::Seen,
                    unseen => return unseen,
                }
            }
        }
        found
    }

    /// Decides for a script with no framework's base class. A game's own `test_connection()` is no test.
    fn is_meant_as_test(&self, found: &Checks) -> bool {
        let Candidate { place, file, source, is_inside, .. } = &self.candidate;
        let functions = || self.lineages.iter().flat_map(bodies).filter(|body| is_named_like_test(&body.name));
        let asserts = functions().any(has_assertion);
        let uses_test_api = asserts && ["Gdt.", "assert_eq(", "assert_true("].iter().any(|call| source.contains(call));
        let lower_case = file.to_lowercase();
        let has_own_checks = matches!(found, Checks::Unseen(_, sign) if sign != RETURNS_ITS_RESULT);
        let is_stand_in = !has_own_checks
            && !self.candidate.has_test_file_name()
            && (is_support(file) || STAND_IN_WORDS.iter().any(|word| lower_case.contains(word)));
        match place {
            _ if uses_test_api => true,
            Place::Anywhere => false,
            Place::NamedFolder => asserts,
            _ if asserts || *found == Checks::Seen && *place > Place::TestFileName => true,
            Place::NamedFile => self.has_tests(),
            _ if is_stand_in => false,
            _ if *found != Checks::Absent => true,
            Place::TestFileName => false,
            _ => *is_inside && self.lineages[0].has_tests(),
        }
    }

    /// Whether it is a script for `godot -s` that tests things and sets the exit code.
    fn is_own_runner(&self) -> bool {
        let Candidate { place, source, found, .. } = &self.candidate;
        let root = self.lineages[0].root().and_then(|root| root.names.first());
        let is_main_loop = root.is_some_and(|name| name == "SceneTree" || name == "MainLoop");
        // A script that only starts other scripts' tests loses none.
        let is_driver = found.path.file_name().is_some_and(|name| name.to_lowercase().contains("run"));
        let checks_inline = self.candidate.has_test_file_name()
            && !is_driver
            && (source.contains("assert") || source.to_lowercase().contains("fail"));
        is_main_loop && *place >= Place::TestFileName && (self.lineages[0].has_tests() || checks_inline)
    }

    /// Whether the default `include` matches it, but the user's narrower one does not.
    pub fn is_deselected_by_include(&self, project: &Project) -> bool {
        let Candidate { file, place, is_inside, is_targeted, .. } = &self.candidate;
        let is_usual = file.starts_with("test/") || file.starts_with("tests/") || file.ends_with(".test.gd");
        *is_inside && !is_targeted && *place < Place::Included && is_usual && !has_default_include(project)
    }

    /// Why a sound suite cannot run from where it is.
    pub fn misplacement(&self, project: &Project) -> Option<Obstacle> {
        let Candidate { file, place, is_inside, is_targeted, found, .. } = &self.candidate;
        if !is_inside {
            let rival = project.godot_dirs.iter().find(|dir| found.path.starts_with(dir));
            let rival = rival.map(|dir| Obstacle::OtherGodotProject(project.relative(dir).into_string()));
            Some(rival.unwrap_or(Obstacle::OutsideGodotProject))
        } else if !file.ends_with(".gd") {
            Some(Obstacle::UpperCaseSuffix)
        } else if !is_targeted && *place < Place::Included && !has_default_include(project) {
            Some(Obstacle::NotIncluded)
        } else {
            None
        }
    }

    /// The tests in a running suite that the engine will not call.
    pub fn uncalled_tests(&self, inherited: &HashSet<String>, scripts: &[Examined]) -> Vec<Sighting> {
        let mut uncalled = Vec::new();
        for lineage in &self.lineages {
            let (located, class) = (&lineage.own[0], lineage.own[0].class());
            let is_named_as_group = class.name.starts_with(GROUP_PREFIX);
            if located.nesting.is_empty() || is_named_as_group && located.nesting.len() == 1 {
                for body in class.bodies.iter().filter(|body| self.is_misnamed_test(body, scripts)) {
                    let obstacle = Obstacle::MisnamedFunction(body.name.clone());
                    uncalled.push(self.sighting(Framework::Gdextest, obstacle, body.line, vec![body.name.clone()]));
                }
                continue;
            }
            let tests: Vec<_> = bodies(lineage).into_iter().filter(|body| body.name.starts_with("test_")).collect();
            let is_suite = lineage.framework.is_some() || is_named_as_group || tests.iter().any(|it| has_assertion(it));
            if is_suite && lineage.has_tests() && !class.is_abstract && !inherited.contains(&located.title()) {
                let names = tests.iter().map(|test| test.name.clone()).collect();
                let obstacle = Obstacle::InnerClass(located.dotted_name());
                uncalled.push(self.sighting(Framework::Gdextest, obstacle, class.line, names));
            }
        }
        uncalled
    }

    fn is_misnamed_test(&self, body: &Body, scripts: &[Examined]) -> bool {
        let name = &body.name;
        let is_called = || self.candidate.source.matches(&format!("{name}(")).count() > 1;
        // A helper may have such a name too, and then some script uses it.
        let is_used = |script: &Examined| {
            let source = &script.candidate.source;
            source.matches(name.as_str()).count() > source.matches(&format!("func {name}")).count()
        };
        let is_misnamed = is_named_like_test(name) || is_named_like_spec(name) && !scripts.iter().any(is_used);
        Role::of(name).is_none() && is_misnamed && !body.has_parameters() && has_assertion(body) && !is_called()
    }

    pub fn migrated_copy(&self, project: &Project, framework: Framework, scripts: &[Examined]) -> Option<String> {
        let folder = match framework {
            Framework::Gut => "gut",
            Framework::GdUnit4 => "gdunit4",
            _ => return None,
        };
        let default = format!(".gdtest_rewrite/{folder}/{}", self.candidate.file);
        if project.godot_dir.as_ref()?.join(&default).is_file() {
            return Some(default);
        }
        let ending = format!("/{}", self.candidate.file);
        let is_copy = |other: &&Examined| {
            other.candidate.file.ends_with(&ending) && other.lineages[0].framework == Some(Framework::Gdextest)
        };
        scripts.iter().find(is_copy).map(|copy| copy.candidate.file.clone())
    }

    /// A sighting of all its tests.
    pub fn blocked(&self, framework: Framework, obstacle: Obstacle, line: u32) -> Sighting {
        self.sighting(framework, obstacle, line, self.test_names())
    }

    fn sighting(&self, framework: Framework, obstacle: Obstacle, line: u32, names: Vec<String>) -> Sighting {
        let file = self.candidate.label();
        let tests = names.into_iter().map(|name| (file.clone(), name)).collect();
        let conversion =
            "extend GdTest and use its assertions, or name the script that runs it in [[gdextest.external]]".into();
        let language = LanguageId::GDSCRIPT;
        Sighting { file, line, language, conversion, framework, tests, obstacle, witnesses: Vec::new() }
    }
}
