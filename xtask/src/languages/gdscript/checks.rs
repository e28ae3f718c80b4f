//! Tells whether a suite's failures would reach the runner.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::outline::Body;
use super::role::Role;
use crate::model::census::without;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static COMMENTS_AND_STRINGS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"#.*|"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#));
/// Captures the dot of a call on another object, and the function's name.
static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)(\.?)(\w+)[ \t]*\("));
/// Matches where a function notes a failure for a runner of its own to read.
static KEEPS_SCORE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)(fail|error)\w*(\s*\+=|\.append|\.push_back|\s*=\s*true)|\b_?(passed|ok|success)\s*=\s*false")
});
static COMPARES: LazyLock<Regex> = LazyLock::new(|| pattern(r"[=!<>]=| [<>] |(?-u:\b)if not "));
static RETURNS_A_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)return[ \t]+[^ \t\r\n]"));

const CHECK_WORDS: [&str; 12] =
    ["assert", "expect", "check", "verify", "require", "ensure", "should", "fail", "ok", "eq", "equal", "equals"];
const PRINTS: [&str; 6] = ["print", "printerr", "prints", "print_rich", "push_warning", "quit"];

/// The weakest sign of unseen checks: a stand-in's `test_connection()` has it too.
pub const RETURNS_ITS_RESULT: &str = "returns its result";

#[derive(Debug, PartialEq)]
pub enum Checks {
    Seen,
    /// Holds the line and the sign that gives them away.
    Unseen(u32, String),
    Absent,
}

/// The functions of the scripts that tests may call on, by name.
pub type Helpers<'a> = HashMap<&'a str, Vec<&'a Body>>;

/// `own` are the functions of a class and of its bases in the project. `has_our_base` is true below `GdTest`.
pub fn checks(own: &[&Body], helpers: &Helpers, has_our_base: bool) -> Checks {
    let reader = Reader { own, helpers };
    if has_our_base && !own.iter().any(|body| is_named_as_check(&body.name)) {
        return Checks::Seen;
    }
    let tests = || own.iter().filter(|body| Role::of(&body.name).is_some_and(|role| role != Role::Hook));
    for test in tests() {
        if let Some(sign) = reader.unseen_sign(test, has_our_base) {
            return Checks::Unseen(test.line, sign);
        }
    }
    if has_our_base || own.iter().any(|body| Role::of(&body.name).is_some() && !reader.is_silent(body)) {
        return Checks::Seen;
    }
    // With no check in sight, any function of the tests' own may be one, and so may any comparison.
    for test in tests() {
        let code = code_of(test);
        let may_check = |(is_on_another, name): &(bool, &str)| {
            is_named_as_check(name) || !reader.callees(*is_on_another, name).is_empty()
        };
        if let Some((_, name)) = calls(&code).find(may_check) {
            return Checks::Unseen(test.line, format!("has no check but perhaps {name}()"));
        }
        if COMPARES.is_match(&code) {
            return Checks::Unseen(test.line, "compares values without an assertion".into());
        }
    }
    Checks::Absent
}

/// Whether the function itself calls `assert()` or something named like our assertions.
pub fn has_assertion(body: &Body) -> bool {
    let code = code_of(body);
    code.contains("Gdt.") || calls(&code).any(|(_, name)| is_assertion(name) || name == "fail")
}

/// Without comments, strings and the function's own name.
fn code_of(body: &Body) -> String {
    without(&COMMENTS_AND_STRINGS, body.text.split_once('(').map_or("", |(_, rest)| rest))
}

/// Whether each call is on another object, and the function's name.
fn calls(code: &str) -> impl Iterator<Item = (bool, &str)> {
    CALL.captures_iter(code).map(|call| call.extract().1).map(|[dot, name]| (!dot.is_empty(), name))
}

/// In snake case or camel case.
fn first_word(name: &str) -> &str {
    name.trim_start_matches('_').split(|letter: char| !letter.is_ascii_lowercase()).next().unwrap_or_default()
}

fn is_assertion(name: &str) -> bool {
    matches!(first_word(name), "assert" | "expect")
}

fn is_named_as_check(name: &str) -> bool {
    CHECK_WORDS.contains(&first_word(name))
}

struct Reader<'a> {
    own: &'a [&'a Body],
    helpers: &'a Helpers<'a>,
}

impl<'a> Reader<'a> {
    fn callees(&self, is_on_another: bool, name: &str) -> Vec<&'a Body> {
        let own = self.own.iter().find(|body| body.name == name);
        match (self.helpers.get(name), own) {
            (Some(helpers), _) if is_on_another => helpers.clone(),
            _ => own.into_iter().copied().collect(),
        }
    }

    /// Whether the function can make a test fail, by itself or through what it calls.
    fn reports(&self, body: &'a Body, visited: &mut HashSet<*const Body>) -> bool {
        if !visited.insert(body) {
            return false;
        }
        let code = code_of(body);
        code.contains("Gdt.")
            || code.contains("GdTest.")
            || calls(&code).any(|(is_on_another, name)| match self.callees(is_on_another, name).as_slice() {
                // A check that no script defines is `GdTest`'s, or else the engine refuses the suite.
                [] => !is_on_another && (name == "push_error" || is_named_as_check(name)),
                callees => callees.iter().any(|callee| self.reports(callee, visited)),
            })
    }

    fn is_silent(&self, body: &'a Body) -> bool {
        !self.reports(body, &mut HashSet::new())
    }

    fn unseen_sign(&self, test: &'a Body, has_our_base: bool) -> Option<String> {
        if let Some(name) = self.silent_check(test, has_our_base, &mut HashSet::new()) {
            return Some(format!("checks with {name}()"));
        }
        if has_our_base {
            return None;
        }
        let code = code_of(test);
        if let Some(name) = code.lines().find_map(|line| self.recorder_in(line)) {
            return Some(format!("checks with {name}()"));
        }
        if !self.is_silent(test) {
            return None;
        }
        if KEEPS_SCORE.is_match(&code) || calls(&code).any(|(_, name)| PRINTS.contains(&name)) && code.contains("if ") {
            return Some("reports its own results".into());
        }
        if RETURNS_A_VALUE.is_match(&code) && !code.contains("func") {
            return Some(RETURNS_ITS_RESULT.into());
        }
        // The object may be a tester from an addon, or one that a runner passes in.
        let foreign =
            calls(&code).find(|(is_on_another, name)| *is_on_another && (is_assertion(name) || *name == "is_equal"));
        foreign.map(|(_, name)| format!("checks with {name}()"))
    }

    /// The function that `line` calls, if that only keeps the outcome of a comparison, as in `record("hp", hp == 3)`.
    fn recorder_in<'l>(&self, line: &'l str) -> Option<&'l str> {
        let (name, arguments) = line.trim_start().split_once('(')?;
        let callee = self.own.iter().find(|body| body.name == name)?;
        let keeps_it = [".append(", ".push_back("].iter().any(|call| callee.text.contains(call));
        if keeps_it && COMPARES.is_match(arguments) && self.is_silent(callee) { Some(name) } else { None }
    }

    /// A function that `body` leads to, and that notes a failure where only its own runner looks.
    fn silent_check(&self, body: &'a Body, has_our_base: bool, visited: &mut HashSet<*const Body>) -> Option<String> {
        if !visited.insert(body) {
            return None;
        }
        let is_silent_check = |callee: &&'a Body, is_on_another: bool| {
            let code = code_of(callee);
            let tells = KEEPS_SCORE.is_match(&code) || calls(&code).any(|(_, name)| PRINTS.contains(&name));
            let looks_like_one = if has_our_base {
                !is_on_another && is_named_as_check(&callee.name) && tells && !RETURNS_A_VALUE.is_match(&code)
            } else if is_named_as_check(&callee.name) {
                tells || is_assertion(&callee.name) || !RETURNS_A_VALUE.is_match(&code)
            } else {
                !is_on_another && KEEPS_SCORE.is_match(&code) && code.contains("if ")
            };
            looks_like_one && self.is_silent(callee)
        };
        calls(&code_of(body)).find_map(|(is_on_another, name)| {
            let callees = self.callees(is_on_another, name);
            if !callees.is_empty() && callees.iter().all(|callee| is_silent_check(callee, is_on_another)) {
                return Some(name.to_owned());
            }
            // A check that reports may keep a count besides.
            let may_hide_one = |callee: &&'a Body| !is_named_as_check(&callee.name) || self.is_silent(callee);
            let mut onward = callees.into_iter().filter(|callee| !is_on_another && may_hide_one(callee));
            onward.find_map(|callee| self.silent_check(callee, has_our_base, visited))
        })
    }
}
