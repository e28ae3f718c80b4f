//! Finds the names that two test files both define. That is fine while each is a program of its own.
//!
//! In one library, two functions would not link, and of two classes the linker would silently keep the code of one.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use crate::languages::cpp::code::{block, code_of};
use crate::model::text::pattern;

/// Directives, and characters such as `'}'`.
static NOISE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*#.*|'[{};]'"));
static NAMESPACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:namespace [\w:]+|(?:DOCTEST_)?TEST_SUITE ?\(.*\))$"));
static CLASS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:template ?<.+> ?)?(?:struct|class|union) (\w+)(?: final)?(?: ?:[^:].*)?$"));
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^(=]+[ *&](\w+) ?\(.*\)[\w ]*$"));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^(=]+[ *&](\w+)(?: ?\[\w*\])?(?: ?=.*)?$"));
/// Starts a declaration that defines nothing, or nothing that another file can see.
static NO_SYMBOL: LazyLock<Regex> = LazyLock::new(|| {
    let keywords = r"^(?:extern|using|typedef|namespace|enum|struct|class|union)\b|^[^(=]*\b(?:static|constexpr)\b";
    pattern(&format!(r"{keywords}|^[^(=]*\bconst [^(*=]*(?:=.*)?$"))
});

struct Definition {
    name: String,
    /// Equal for the definitions that the linker takes for one.
    identity: String,
    /// Some where equal definitions may share their code.
    shareable_body: Option<String>,
}

/// For each of `sources`, the names that clash with those of an earlier one.
pub fn clashing_names(sources: &[String]) -> Vec<BTreeSet<String>> {
    let mut first = HashMap::new();
    let mut all = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let mut names = BTreeSet::new();
        for Definition { name, identity, shareable_body } in definitions(source) {
            let (owner, body) = first.entry(identity).or_insert((index, shareable_body.clone()));
            if *owner != index && name != "main" && (shareable_body.is_none() || *body != shareable_body) {
                names.insert(name);
            }
        }
        all.push(names);
    }
    all
}

/// Those outside functions, classes and unnamed namespaces.
fn definitions(source: &str) -> Vec<Definition> {
    let code = NOISE.replace_all(&code_of(source), "").split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut rest, mut namespaces, mut found) = (code.as_str(), Vec::new(), Vec::new());
    while let Some(end) = rest.find(['{', '}', ';']) {
        let (head, mark) = (rest[..end].trim(), &rest[end..=end]);
        rest = &rest[end + 1..];
        if mark == "}" {
            namespaces.pop();
        } else if mark == "{" && NAMESPACE.is_match(head) {
            // A suite's namespace is named after a counter, so two files may well use the same.
            namespaces.push(if head.starts_with("namespace") { head } else { "suite" });
        } else {
            let body = if mark == "{" { Some(block(rest)) } else { None };
            rest = &rest[body.map_or(0, str::len)..];
            found.extend(definition(head, body, &namespaces.concat()));
        }
    }
    found
}

fn definition(head: &str, body: Option<&str>, scope: &str) -> Option<Definition> {
    let name_in = |pattern: &Regex| pattern.captures(head).map(|found| found[1].to_owned());
    let text = body.map(|body| format!("{head}{body}"));
    if let (Some(name), Some(_)) = (name_in(&CLASS), body) {
        return Some(Definition { identity: format!("{scope} {name}"), name, shareable_body: text });
    }
    if NO_SYMBOL.is_match(head) || head.contains("operator") {
        return None;
    }
    if let (Some(name), Some(_)) = (name_in(&FUNCTION), body) {
        let is_shareable = head.starts_with("inline") || head.starts_with("template");
        let identity = format!("{scope} {name}({})", parameter_types(head));
        return Some(Definition { identity, name, shareable_body: if is_shareable { text } else { None } });
    }
    let name = name_in(&VARIABLE)?;
    Some(Definition { identity: format!("{scope} {name}"), name, shareable_body: None })
}

/// The parameters in a function's head, without their names and default values.
fn parameter_types(head: &str) -> String {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"([\w>] |[*&] ?)\w+ ?(?:=[^,)]*)?([,)])"));
    NAME.replace_all(&head[head.find('(').unwrap_or(0)..], "$1$2").replace(' ', "")
}

#[cfg(test)]
mod tests {
    use super::clashing_names;

    #[test]
    fn only_what_the_linker_would_confuse_clashes() {
        let shared = "#include <a.h>\nusing namespace std;\nstruct Same { int a; };\nstatic int own() { return 1; }\n\
                      namespace { int hidden = 0; }\nconst int kLimit = 3;\nvoid declared(int);\nint main() {}\n\
                      const auto kSum = sum(2 * 3);\nconst char *const name = \"\";\n\
                      TEST_CASE(\"a\") { use('}'); int local = 0; }\nTEST_F(Same, B) {}\nint counter = 0;\n";
        let first = "struct Rig { int a; };\nint make(const Rig &rig) { return 1; }\nvoid PrintTo(A a) {}\n\
                     namespace one { class Mock {}; }";
        let second = "struct Rig : Base { int b; };\nint make(const Rig& other) { return 2; }\nvoid PrintTo(B b) {}\n\
                      namespace two { class Mock { int c; }; }";
        let names = clashing_names(&[format!("{shared}{first}"), format!("{shared}{second}")]);
        assert_eq!(names, [[].into(), ["Rig", "counter", "make"].map(String::from).into()]);
    }
}
