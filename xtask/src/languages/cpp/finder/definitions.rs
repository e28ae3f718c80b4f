//! Reads the tests that one file defines, for any framework.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::cpp::code::code_of;
use crate::model::text::pattern;

/// The macros that define a test, of ours and of doctest, Catch2, GoogleTest and Boost.
const TEST_MACROS: [&str; 5] = [
    r"GDEX_(?:TEST|BENCH)\w*",
    r"(?:DOCTEST_|CATCH_)?(?:TEMPLATE_(?:PRODUCT_|LIST_)?)?(?:TEST_CASE|SCENARIO)(?:_FIXTURE|_METHOD|_CLASS|_PERSISTENT_FIXTURE|_TEMPLATE(?:_DEFINE)?)?(?:_SIG)?",
    r"(?:CATCH_)?METHOD_AS_TEST_CASE",
    r"(?:TYPED_|GTEST_)?TEST(?:_[FP])?",
    r"BOOST_(?:AUTO|FIXTURE|DATA)_TEST_CASE(?:_TEMPLATE|_F)?",
];
/// How the names of our macros that define a test or a benchmark begin.
pub const OUR_MACROS: [&str; 2] = ["GDEX_TEST", "GDEX_BENCH"];
pub static TEST_MACRO: LazyLock<Regex> = LazyLock::new(|| call_of(&[]));
/// Captures the name and the body of a macro with parameters.
static MACRO_DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"#[ \t]*define[ \t]+(\w+)\([^)]*\)((?:.*\\\r?\n)*.*)"));
/// Their tests are often plain functions, which a generated `main` calls.
static C_FRAMEWORK: LazyLock<Regex> = LazyLock::new(|| {
    let headers = r#"(?:unity|cmocka|munit|greatest|utest|acutest|criterion)\.h[">]|<check\.h>"#;
    pattern(&format!(r"^\s*#\s*include.*(?:\b|\s)(?:{headers})"))
});
/// A test function, or a check in a program of its own.
static PLAIN_TEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\b(?:(?:void|int|bool)\s+test_\w+|assert|RUN_TEST)\s*\("));

pub struct Definition {
    pub macro_name: String,
    pub suite: String,
    pub name: String,
    pub line: u32,
}

impl Definition {
    pub fn is_ours(&self) -> bool {
        self.macro_name.starts_with("GDEX_")
    }
}

/// Matches a call of a test macro, or of one of `wrappers`. Captures it, and its first two arguments if those are names.
pub fn call_of(wrappers: &[String]) -> Regex {
    let names: Vec<&str> = TEST_MACROS.into_iter().chain(wrappers.iter().map(String::as_str)).collect();
    let call = format!(r"(?-u)(?:^|[{{}};])[ \t]*({})[ \t]*(?:\(\s*(\w*)(?:\s*,\s*(\w+))?|\r?$)", names.join("|"));
    pattern(&call)
}

/// The macros that `source` defines in terms of another framework's, as in `#define SPEC(name) TEST(Spec, name)`.
pub fn wrappers_in(source: &str) -> Vec<String> {
    let wraps_a_test = |definition: &regex::Captures| {
        let mut calls = definition[2].lines().filter_map(|line| TEST_MACRO.captures(line));
        calls.any(|call| !call[1].starts_with("GDEX_"))
    };
    let names = MACRO_DEFINITION.captures_iter(source).filter(wraps_a_test).map(|found| found[1].to_owned());
    names.filter(|name| name.is_ascii()).collect()
}

/// The tests that `source` defines. One behind an `#if` of the user's own is left out of a build on purpose.
pub fn definitions(source: &str, test_macro: &Regex) -> Vec<Definition> {
    let code = code_of(source);
    let lines: Vec<&str> = code.lines().collect();
    let written: Vec<&str> = source.lines().collect();
    // The open `#if`s. Each is true if it is only an include guard or asks whether tests are being built.
    let mut conditions: Vec<(bool, &str)> = Vec::new();
    let mut found = Vec::new();
    for (row, line) in lines.iter().enumerate() {
        if let Some(directive) = line.trim().strip_prefix('#').map(str::trim_start) {
            let is_guard =
                directive.starts_with("ifndef") && lines.get(row + 1).is_some_and(|it| it.contains("define"));
            if directive.starts_with("if") {
                conditions.push((is_guard || directive.trim_end_matches(')').ends_with("GDEXTEST_ENABLED"), directive));
            } else if directive.starts_with("el") {
                conditions.pop();
                conditions.push((false, directive));
            } else if directive.starts_with("endif") {
                conditions.pop();
            }
            continue;
        }
        for call in test_macro.captures_iter(line) {
            let first = call.get(2).map_or("", |name| name.as_str());
            let (macro_name, second) = (call[1].to_owned(), call.get(3).map(|name| name.as_str().to_owned()));
            let title = written.get(row).and_then(|line| line.split('"').nth(1));
            let (suite, name) = match (second, title) {
                (Some(name), _) => (first.to_owned(), name),
                (None, title) => (String::new(), title.unwrap_or(first).to_owned()),
            };
            let definition = Definition { macro_name, suite, name, line: row as u32 + 1 };
            let is_active = match definition.is_ours() {
                true => conditions.iter().all(|(is_plain, _)| *is_plain),
                false => conditions.iter().all(|(_, directive)| *directive != "if 0"),
            };
            // `TEST(flags, BIT);` is a statement, and no test.
            let is_statement = line.trim_end().ends_with(");") && !line.contains('{');
            let has_arguments =
                call.get(2).is_some() || lines.get(row + 1).is_some_and(|next| next.trim_start().starts_with('('));
            if is_active && has_arguments && !is_statement {
                found.push(definition);
            }
        }
    }
    found
}

/// The `main` of a program that runs tests with no framework, or the line that includes a framework for C.
pub fn own_program(source: &str) -> Option<Definition> {
    let code = code_of(source);
    let main = code.lines().position(|line| line.starts_with("int main"));
    let row = match main {
        Some(row) if PLAIN_TEST.is_match(&code) => row,
        _ => source.lines().position(|line| C_FRAMEWORK.is_match(line))?,
    };
    Some(Definition { macro_name: String::new(), suite: String::new(), name: "main".into(), line: row as u32 + 1 })
}

#[cfg(test)]
mod tests {
    use super::{TEST_MACRO, definitions};

    #[test]
    fn only_live_definitions_are_tests() {
        let source = "#ifndef A_H\n#define A_H\n// GDEX_TEST(no, a) {}\nauto glob = \"*/*\";\nGDEX_TEST(yes, a) {}\n\
                      /*\nTEST(no, b) {}\n*/\n#define MINE(x) \\\n  GDEX_TEST(no, x)\n#ifdef _WIN32\nGDEX_TEST(no, c) {}\n\
                      #endif\n#if 0\nTEST_CASE(\"no\") {}\n#endif\nTEST(flags, BIT);\nTEST_CASE(\"a b\") {}\n#endif\n";
        let found: Vec<_> =
            definitions(source, &TEST_MACRO).into_iter().map(|test| (test.suite, test.name, test.line)).collect();
        assert_eq!(found, [("yes".into(), "a".into(), 5), (String::new(), "a b".into(), 18)]);
    }
}
