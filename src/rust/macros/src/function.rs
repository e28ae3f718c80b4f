//! Reads the signature and the attributes of a test function.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use crate::{Misuse, misuse};

pub struct Function {
    /// The function without the attributes that were read.
    pub item: TokenStream,
    pub name: Ident,
    pub is_async: bool,
    pub context: Context,
    pub cases: Vec<Case>,
    /// The contents of `#[ignore]` and `#[should_panic]`, which would otherwise do nothing.
    pub standard_options: Vec<TokenStream>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Absent,
    Borrowed,
    Owned,
}

pub struct Case {
    pub label: String,
    pub arguments: TokenStream,
    pub span: Span,
}

impl Function {
    pub fn parse(item: TokenStream) -> Result<Function, Misuse> {
        let tokens: Vec<_> = item.into_iter().collect();
        let mut rest = &tokens[..];
        let (mut item, mut cases, mut standard_options) = (TokenStream::new(), Vec::<Case>::new(), Vec::new());
        while let [TokenTree::Punct(_), TokenTree::Group(attribute), after @ ..] = rest {
            let contents: Vec<_> = attribute.stream().into_iter().collect();
            match contents.first().map(ToString::to_string).as_deref() {
                Some("ignore" | "should_panic") => standard_options.push(attribute.stream()),
                Some("test") => return misuse(attribute.span(), "remove `#[test]`: `cargo test` has no engine"),
                Some("case") => {
                    let case = Case::parse(&contents[1..], attribute.span())?;
                    if cases.iter().any(|other| other.label == case.label) {
                        return misuse(case.span, format!("two cases are labelled `{}`", case.label));
                    }
                    cases.push(case);
                }
                _ => item.extend(rest[..2].iter().cloned()),
            }
            rest = after;
        }
        item.extend(rest.iter().cloned());

        let keyword = rest.iter().position(|token| is(token, "fn")).unwrap_or(rest.len());
        let (qualifiers, signature) = rest.split_at(keyword);
        let [_, TokenTree::Ident(name), after_name, ..] = signature else {
            return misuse(Span::call_site(), "`#[gdextest::test]` goes on a function");
        };
        let TokenTree::Group(parameters) = after_name else {
            return misuse(after_name.span(), "a test cannot be generic");
        };
        if let Some(token) = qualifiers.iter().find(|token| is(token, "unsafe")) {
            return misuse(token.span(), "a test cannot be `unsafe`; put an `unsafe` block inside it");
        }
        let context = read_parameters(parameters.stream(), &cases)?;
        let is_async = qualifiers.iter().any(|token| is(token, "async"));
        Ok(Function { item, name: name.clone(), is_async, context, cases, standard_options })
    }
}

impl Case {
    fn parse(after_keyword: &[TokenTree], span: Span) -> Result<Case, Misuse> {
        let (label, arguments) = match after_keyword {
            [TokenTree::Group(arguments)] => (arguments.stream().to_string(), arguments),
            [_, _, TokenTree::Ident(label), TokenTree::Group(arguments)] => (label.to_string(), arguments),
            _ => return misuse(span, "expected `#[case(…)]` or `#[case::label(…)]`"),
        };
        let label = label.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Ok(Case { label, arguments: arguments.stream(), span })
    }
}

fn read_parameters(parameters: TokenStream, cases: &[Case]) -> Result<Context, Misuse> {
    let parameters = split_at_commas(parameters);
    let mut context = Context::Absent;
    for (index, parameter) in parameters.iter().enumerate() {
        let span = parameter[0].span();
        if parameter.iter().any(|token| is(token, "self")) {
            return misuse(span, "a test is a free function, not a method");
        }
        if !parameter.last().is_some_and(|token| is(token, "TestContext")) {
            continue;
        }
        let reference = parameter.iter().position(|token| is(token, "&"));
        context = match reference {
            _ if index > 0 => return misuse(span, "the `TestContext` must be the first parameter"),
            Some(at) if is(&parameter[at + 1], "mut") => return misuse(span, "take `&TestContext`, without `mut`"),
            Some(_) => Context::Borrowed,
            None => Context::Owned,
        };
    }
    match (parameters.get(usize::from(context != Context::Absent)), cases.first()) {
        (Some(parameter), None) => misuse(
            parameter[0].span(),
            "a test takes only a `&TestContext`, unless `#[case(…)]` lines below the attribute give its arguments",
        ),
        (None, Some(case)) => misuse(case.span, "the test has no parameter for this case's arguments"),
        _ => Ok(context),
    }
}

/// The non-empty pieces between top-level commas.
pub fn split_at_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = tokens.into_iter().flat_map(unwrap_macro_fragment).collect();
    tokens.split(|token| is(token, ",")).filter(|piece| !piece.is_empty()).map(<[_]>::to_vec).collect()
}

/// `macro_rules!` wraps what it substitutes in an invisible group.
fn unwrap_macro_fragment(token: TokenTree) -> TokenStream {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => group.stream(),
        token => token.into(),
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}
