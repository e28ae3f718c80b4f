//! Reads the `main` of a test program.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::cpp::code::{block, code_of};
use crate::model::text::pattern;

static HEAD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:int|auto)\s+main\s*\([^)]*\)[\s\w>-]*\{"));
/// The statements of the `main` that each framework's manual shows.
static USUAL_STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let starts = r"[\w:]*InitGoogle(?:Test|Mock)\(&\w+,\w+\)|(?:doctest::Context|Catch::Session)\w+(?:\(\w+,\w+\))?";
    let runs = r"RUN_ALL_TESTS\(\)|[\w:]+(?:\([\w,]*\))?\.(?:run|applyCommandLine)\([\w,]*\)";
    let ends = r"(?:if\(\w+\.shouldExit\(\)\))?return\w+";
    pattern(&format!(r"^(?:{starts}|(?:\w+=|return)?(?:{runs})|{ends}|)$"))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MainFunction {
    /// It only starts the framework, as a bridge does by itself.
    Usual,
    /// The tests may rely on what it sets up, or it checks something after them.
    DoesMore,
}

pub fn main_function(source: &str) -> Option<MainFunction> {
    if !source.contains("main") {
        return None;
    }
    let code = code_of(source);
    let head = HEAD.find(&code)?;
    let body =
        block(&code[head.end()..]).replace(|letter: char| letter.is_whitespace() || letter == '{' || letter == '}', "");
    // A second `.run(` starts something besides the framework, such as a server.
    let runs = body.matches(".run(").count() + body.matches("RUN_ALL_TESTS").count();
    let is_usual = runs <= 1 && body.split(';').all(|statement| USUAL_STATEMENT.is_match(statement));
    Some(if is_usual { MainFunction::Usual } else { MainFunction::DoesMore })
}

#[cfg(test)]
mod tests {
    use super::MainFunction::*;
    use super::main_function;

    #[test]
    fn only_a_main_that_starts_the_framework_and_nothing_else_is_usual() {
        for (body, kind) in [
            ("::testing::InitGoogleTest(&argc, argv);\r\n return RUN_ALL_TESTS(); // go", Usual),
            ("return Catch::Session().run(argc, argv);", Usual),
            ("doctest::Context c; c.applyCommandLine(argc, argv); int r = c.run(); return r;", Usual),
            ("server.run(); return RUN_ALL_TESTS();", DoesMore),
            ("start_log(); return RUN_ALL_TESTS();", DoesMore),
            ("int r = RUN_ALL_TESTS(); if (leaks()) { return 1; } return r;", DoesMore),
        ] {
            let source = format!("int main(int argc, char **argv)\n{{ {body}\n}}\nvoid after() {{ more(); }}");
            assert_eq!(main_function(&source), Some(kind), "{body}");
        }
        assert_eq!(main_function("// int main() {}\nint domain() { return 0; }"), None);
    }
}
