//! `--filter`: comma-separated globs with `-` exclusions, or for GDScript also a regular expression.

use regex::Regex;

use super::parent_id;
use crate::model::paths::file_of;
use crate::model::test_case::TestCase;

#[derive(Debug, Default)]
pub struct Filter {
    positives: Vec<String>,
    exclusions: Vec<String>,
    expressions: Vec<Regex>,
}

impl Filter {
    pub fn parse(specs: &[String]) -> Filter {
        let expressions = specs.iter().filter(|spec| !spec.is_empty()).filter_map(|spec| Regex::new(spec).ok());
        Filter { expressions: expressions.collect(), ..Filter::globs(specs) }
    }

    pub fn globs(specs: &[String]) -> Filter {
        let mut filter = Filter::default();
        for pattern in specs.iter().flat_map(|spec| spec.split(',')).filter(|pattern| !pattern.is_empty()) {
            match pattern.strip_prefix('-') {
                Some(exclusion) => filter.exclusions.push(exclusion.into()),
                None => filter.positives.push(pattern.into()),
            }
        }
        filter
    }

    pub fn has_positives(&self) -> bool {
        !self.positives.is_empty()
    }

    /// A test whose cases are not known yet is also kept if a glob may name one of them.
    pub fn keeps(&self, test: &TestCase) -> bool {
        let may_want_a_case = || self.positives.iter().any(|glob| may_name_case(glob, test));
        !self.excludes(test) && (self.wants(test) || may_want_a_case())
    }

    pub fn keeps_case(&self, parent: &TestCase, case: &TestCase) -> bool {
        !self.excludes(case) && (self.wants(parent) || self.wants(case))
    }

    fn excludes(&self, test: &TestCase) -> bool {
        !self.exclusions.is_empty() && any_hit(&self.exclusions, &names_of(test, &test.id()))
    }

    fn wants(&self, test: &TestCase) -> bool {
        if !self.has_positives() {
            return true;
        }
        let id = test.id();
        let is_found = || {
            let listed = format!("{} :: {}", test.suite, test.name);
            self.expressions.iter().any(|expression| expression.is_match(&id) || expression.is_match(&listed))
        };
        any_hit(&self.positives, &names_of(test, &id)) || test.is_script() && is_found()
    }

    /// The globs that match none of `tests`, where another does: a list with a slip in it.
    pub fn idle_globs(&self, tests: &[&TestCase]) -> Vec<&String> {
        let hits = |glob: &String, test: &TestCase| {
            any_hit(std::slice::from_ref(glob), &names_of(test, &test.id())) || may_name_case(glob, test)
        };
        let is_idle = |glob: &&String| !tests.iter().any(|test| hits(glob, test));
        let idle: Vec<_> = self.positives.iter().filter(is_idle).collect();
        if idle.len() < self.positives.len() { idle } else { Vec::new() }
    }

    pub fn names_suite_or_file(&self, test: &TestCase) -> bool {
        let names = [test.suite.as_str(), &test.file, file_of(&test.file)];
        any_hit(&self.positives, &names) && !any_hit(&self.exclusions, &names)
    }
}

/// Whether `glob` is such as `test_x[first*]`, with a part before the bracket that matches `test`.
fn may_name_case(glob: &str, test: &TestCase) -> bool {
    let names_test = |(bracket, _): (usize, &str)| any_hit(&[glob[..bracket].into()], &[&test.id(), &test.name]);
    test.may_have_cases && glob.match_indices('[').any(names_test)
}

fn names_of<'a>(test: &'a TestCase, id: &'a str) -> [&'a str; 5] {
    [id, &test.suite, &test.name, parent_id(id), parent_id(&test.name)]
}

fn any_hit(patterns: &[String], names: &[&str]) -> bool {
    patterns.iter().any(|pattern| names.iter().any(|name| matches(pattern.as_bytes(), name.as_bytes())))
}

/// `*` is any run of bytes and `?` is one byte. Glob libraries give `[` and `\` meanings that ids cannot afford.
fn matches(pattern: &[u8], text: &[u8]) -> bool {
    let (mut at_pattern, mut at_text, mut last_star) = (0, 0, None);
    while at_text < text.len() {
        match pattern.get(at_pattern) {
            Some(b'*') => (at_pattern, last_star) = (at_pattern + 1, Some((at_pattern + 1, at_text))),
            Some(&byte) if byte == b'?' || byte == text[at_text] => {
                (at_pattern, at_text) = (at_pattern + 1, at_text + 1)
            }
            _ => {
                let Some((after_star, swallowed_up_to)) = last_star else { return false };
                (at_pattern, at_text) = (after_star, swallowed_up_to + 1);
                last_star = Some((after_star, at_text));
            }
        }
    }
    pattern[at_pattern..].iter().all(|&byte| byte == b'*')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn keeps(spec: &str, suite: &str, name: &str) -> bool {
        Filter::parse(&[spec.into()]).keeps(&TestCase::named(Default::default(), suite, name))
    }

    #[test]
    fn globs_match_the_whole_id_suite_or_name() {
        for (spec, kept) in [
            ("math.add", true),
            ("math", true),
            ("add", true),
            ("m*d", true),
            ("a?d", true),
            ("mat", false),
            (" math", false),
            (",,io,math", true),
            ("-io", true),
            ("math,-add", false),
            ("ad+", false),
        ] {
            assert_eq!(keeps(spec, "math", "add"), kept, "{spec}");
        }
    }

    #[test]
    fn gdscript_also_takes_a_regular_expression() {
        for (spec, kept) in
            [("jump$", true), ("a.gd :: test_j", true), ("^jump", false), ("*jump", true), ("-*jump", false)]
        {
            assert_eq!(keeps(spec, "res://a.gd", "test_jump"), kept, "{spec}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_glob_agrees_with_its_regular_expression(pattern in "[ab*?\\[]{0,7}", text in "[ab*\\[]{0,8}") {
            let expression = regex::escape(&pattern).replace(r"\*", ".*").replace(r"\?", ".");
            let expected = Regex::new(&format!("^{expression}$")).unwrap().is_match(&text);
            prop_assert_eq!(matches(pattern.as_bytes(), text.as_bytes()), expected);
        }
    }
}
