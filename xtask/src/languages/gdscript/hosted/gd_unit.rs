//! gdUnit4's rules.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use camino::Utf8PathBuf;
use regex::Regex;
use serde_json::{Map, Value};

use super::{Found, Reading, Rules};
use crate::host::godot::ConfigFile;
use crate::host::project::Project;
use crate::languages::gdscript::outline::Body;
use crate::model::census::Obstacle;
use crate::model::settings::Clock;
use crate::model::test_case::TestCase;

/// gdUnit4's own scripts name each other by this path.
const ADDON: &str = "addons/gdUnit4";
/// Earlier releases do not compile on Godot 4.5.
const OLDEST_MAJOR: u32 = 6;
const ADVICE: &str = "install gdUnit4 6.0 or later for Godot 4.5, and 6.1 or later for Godot 4.6";

const DEFAULT_TIMEOUT_MS: u64 = 300_000;
const DEFAULT_FUZZER_ITERATIONS: u64 = 1000;
/// gdUnit4 spends a frame on each iteration of a fuzzer. This is two frames of the fixed clock.
const FUZZER_ITERATION_MS: u64 = 34;
/// For the hooks, and for gdUnit4 to report its own timeout before ours ends the test.
const TIMEOUT_MARGIN_MS: u64 = 5000;

/// A parameter with a default, and the default if it is a plain number.
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)[(,]\s*_?(timeout|fuzzer_iterations)\s*(?::\s*\w*\s*)?=\s*(?:([\d_]+)\s*[,)])?")
        .expect("a valid pattern")
});

pub struct GdUnit {
    addon: Option<Utf8PathBuf>,
    /// The project's `test_timeout_seconds`.
    project_timeout_ms: Option<u64>,
    /// Our own timeout, unless the user chose it: then it holds for every test.
    default_limit_ms: Option<u64>,
}

impl GdUnit {
    pub fn of(project: &Project) -> Result<GdUnit> {
        let dir = project.godot_dir.as_ref();
        let settings = dir.map(|dir| ConfigFile::read(&dir.join("project.godot"))).transpose()?;
        let seconds = settings.as_ref().and_then(|it| it.string("gdunit4", "settings/test/test_timeout_seconds"));
        let config = &project.config.test;
        Ok(GdUnit {
            addon: dir.map(|dir| dir.join(ADDON)),
            project_timeout_ms: seconds.and_then(|text| text.parse::<f64>().ok()).map(|it| (it * 1000.0) as u64),
            default_limit_ms: match config.timeout {
                Some(_) => None,
                None => Some(config.test_limit_ms()),
            },
        })
    }

    /// A longer limit than ours, for a test that the project gives more time.
    fn limit_ms(&self, test: &Body) -> Option<u64> {
        let allowed = number_parameter(test, "timeout").flatten().or(self.project_timeout_ms)?;
        let limit = allowed.saturating_add(TIMEOUT_MARGIN_MS);
        if limit > self.default_limit_ms? { Some(limit) } else { None }
    }

    /// Whether nothing in the function depends on how long a frame really takes.
    fn is_timeless(&self, function: &Body) -> bool {
        if function.text.contains("await") || number_parameter(function, "timeout").is_some() {
            return false;
        }
        let iterations = match number_parameter(function, "fuzzer_iterations") {
            Some(given) => given.unwrap_or(u64::MAX),
            None if function.text.contains("uzzer") => DEFAULT_FUZZER_ITERATIONS,
            None => 1,
        };
        iterations.saturating_mul(FUZZER_ITERATION_MS) < self.project_timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS)
    }
}

/// None if the function lacks the parameter, and `Some(None)` if its default is no plain number.
fn number_parameter(function: &Body, name: &str) -> Option<Option<u64>> {
    let parameter = PARAMETER.captures_iter(&function.text).find(|found| &found[1] == name)?;
    Some(parameter.get(2).and_then(|number| number.as_str().replace('_', "").parse().ok()))
}

impl Rules for GdUnit {
    fn adapter(&self) -> &'static str {
        "gd_unit"
    }

    fn read(&self, script: &Found) -> Result<Reading> {
        let lineage = &script.lineages[0];
        // gdUnit4 runs no inner classes; they are fixtures.
        if lineage.framework.is_none() {
            return Ok(Reading::NoTest);
        }
        let mut functions = script.functions(&lineage.own);
        // gdUnit4 waits out several frames around each test. On the fixed clock those frames pass at once.
        let mut bodies = lineage.own.iter().flat_map(|class| &class.class().bodies);
        let clock = if bodies.all(|body| self.is_timeless(body)) { Some(Clock::Fixed) } else { None };
        functions.retain(|(body, _)| body.name.starts_with("test_"));
        if functions.is_empty() && !script.candidate.source.contains("\nfunc test_") {
            return Ok(Reading::NoTest);
        }
        if lineage.own[0].class().is_abstract {
            return Ok(Reading::LeftOut(Obstacle::NoHeir));
        }
        let test = |(body, line): (&Body, u32)| TestCase {
            clock,
            timeout_ms: self.limit_ms(body),
            ..script.test(body.name.clone(), body, line)
        };
        Ok(Reading::Tests(functions.into_iter().map(test).collect()))
    }

    fn options(&self) -> Result<Map<String, Value>> {
        let manifest = self.addon.as_ref().map(|addon| addon.join("plugin.cfg"));
        let Some(manifest) = manifest.filter(|manifest| manifest.is_file()) else {
            bail!("the project has suites for gdUnit4, but no {ADDON}/plugin.cfg; {ADVICE}");
        };
        let manifest = ConfigFile::read(&manifest)?;
        let version = manifest.string("plugin", "version").unwrap_or("of an unknown version");
        let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok());
        ensure!(
            major.is_none_or(|major| major >= OLDEST_MAJOR),
            "{ADDON} is gdUnit4 {version}, which does not work on Godot 4.5 or later; {ADVICE}"
        );
        Ok(Map::from_iter([("release".into(), format!("gdUnit4 {version}").into()), ("advice".into(), ADVICE.into())]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn function(text: &str) -> Body {
        Body { name: String::new(), line: 1, text: text.into() }
    }

    fn rules(project_timeout_ms: Option<u64>) -> GdUnit {
        GdUnit { addon: None, project_timeout_ms, default_limit_ms: Some(60_000) }
    }

    #[test]
    fn a_test_gets_the_time_that_its_project_allows() {
        assert_eq!(rules(None).limit_ms(&function("test_a(_timeout: int = 120_000):")), Some(125_000));
        assert_eq!(rules(Some(90_000)).limit_ms(&function("test_a():")), Some(95_000));
        assert_eq!(rules(Some(90_000)).limit_ms(&function("test_a(timeout := 100):")), None);
        assert_eq!(rules(None).limit_ms(&function("test_a():")), None);
    }

    #[test]
    fn only_what_cannot_tell_the_difference_gets_the_fixed_clock() {
        let is_timeless = |text| rules(None).is_timeless(&function(text));
        assert!(is_timeless("test_a():\n\tassert_int(1).is_equal(1)"));
        assert!(is_timeless("test_a(fuzzer := Fuzzers.rangei(0, 9)):"));
        assert!(!is_timeless("test_a():\n\tawait await_millis(5)"));
        assert!(!is_timeless("test_a(timeout = LIMIT):"));
        assert!(!is_timeless("test_a(fuzzer := Fuzzers.rangei(0, 9), fuzzer_iterations = 20000):"));
        assert!(!rules(Some(10_000)).is_timeless(&function("test_a(fuzzer := Fuzzers.rangei(0, 9)):")));
    }
}
