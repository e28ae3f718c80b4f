//! Helps with reading C and C++ as text.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::census::without;
use crate::model::text::pattern;

/// Comments, raw strings and macro definitions. The last two alternatives keep a string's `/*` from opening a comment.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    let noise = r#"//.*|/\*(?s:.*?)\*/|R"[[:word:]]*\((?s:.*?)\)[[:word:]]*"|#[ \t]*define(?:.*\\\r?\n)+.*"#;
    pattern(&format!(r#"{noise}|'\\?"'|"(?:[^"\\\n]|\\.)*""#))
});

/// `source` without comments, strings and macro definitions, on the same lines.
pub fn code_of(source: &str) -> String {
    without(&NOISE, source)
}

/// The rest of the block in which `code` starts, with its closing brace.
pub fn block(code: &str) -> &str {
    let mut depth = 1;
    let end = code.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    });
    end.map_or(code, |end| &code[..=end])
}
