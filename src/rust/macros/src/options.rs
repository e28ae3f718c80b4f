//! Reads the options between the attribute's parentheses.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::function::split_at_commas;
use crate::{Misuse, misuse};

/// Each option's name, and how to write it.
const USAGE: [(&str, &str); 8] = [
    ("ignore", r#"`ignore` or `ignore = "why"`"#),
    ("should_panic", r#"`should_panic` or `should_panic(expected = "text")`"#),
    ("timeout_ms", "a positive number, as in `timeout_ms = 500`"),
    ("tags", r#"a list of strings, as in `tags = ["slow"]`"#),
    ("isolation", r#"`isolation = "test"`, "suite" or "none""#),
    ("clock", r#"`clock = "real"` or "fixed""#),
    ("display", r#"`display = "windowed"` or "headless""#),
    ("serial", r#"`serial` or `serial = "group"`"#),
];

/// Assignments to the fields of the run-time `Options`.
pub struct Options(pub Vec<TokenStream>);

impl Options {
    pub fn parse(tokens: TokenStream) -> Result<Options, Misuse> {
        let mut seen = Vec::new();
        let mut fields = Vec::new();
        for option in split_at_commas(tokens) {
            let (key, name) = (&option[0], option[0].to_string());
            let Some((_, usage)) = USAGE.iter().find(|(known, _)| *known == name) else {
                let known = USAGE.map(|(known, _)| known).join(", ");
                return misuse(key.span(), format!("unknown option `{name}`; the options are {known}"));
            };
            let Some(value) = value_of(&name, &option[1..]) else {
                return misuse(key.span(), format!("expected {usage}"));
            };
            if seen.contains(&name) {
                return misuse(key.span(), format!("`{name}` is given twice"));
            }
            seen.push(name);
            fields.push(quote!(#key = ::core::option::Option::Some(#value)));
        }
        Ok(Options(fields))
    }
}

fn value_of(name: &str, rest: &[TokenTree]) -> Option<TokenStream> {
    let value = match (name, rest) {
        ("ignore", []) => return Some(quote!("ignored")),
        ("should_panic", []) => return Some(quote!("")),
        ("serial", []) => return Some(quote!("default")),
        ("should_panic", [TokenTree::Group(group)]) => {
            let inner: Vec<_> = group.stream().into_iter().collect();
            let (key, rest) = inner.split_first()?;
            return value_of(name, rest).filter(|_| key.to_string() == "expected" && !rest.is_empty());
        }
        (_, [TokenTree::Punct(sign), value]) if sign.as_char() == '=' => value,
        _ => return None,
    };
    let text = value.to_string();
    let is_valid = match (name, value) {
        ("timeout_ms", _) => text.replace('_', "").parse::<u32>().is_ok_and(|limit| limit > 0),
        ("isolation", _) => [r#""test""#, r#""suite""#, r#""none""#].contains(&&*text),
        ("clock", _) => [r#""real""#, r#""fixed""#].contains(&&*text),
        ("display", _) => [r#""windowed""#, r#""headless""#].contains(&&*text),
        ("tags", TokenTree::Group(list)) if list.delimiter() == Delimiter::Bracket => {
            let are_strings =
                split_at_commas(list.stream()).iter().all(|tag| matches!(&tag[..], [tag] if is_string(tag)));
            return are_strings.then(|| quote!(&#list));
        }
        ("tags", _) => false,
        _ => is_string(value),
    };
    is_valid.then(|| quote!(#value))
}

fn is_string(token: &TokenTree) -> bool {
    token.to_string().trim_start_matches('r').trim_start_matches('#').starts_with('"')
}
