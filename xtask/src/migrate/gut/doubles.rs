//! GUT's doubles and stubs.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::migrate::calls::Chain;
use crate::migrate::rewriter::Rewriter;

pub const NO_STRATEGY: &str =
    "the strategy was dropped: engine methods are doubled only in a double of an engine class";

/// A stub of a class or a path, which holds for every double of it.
static CLASS_STUB: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\bstub\(\s*([A-Z][\w.]*|["'][^"']*["'])\s*,"#).expect("it is valid"));

/// A stub or a check of a private method, which our own doubles leave alone.
static PRIVATE_METHOD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\b(stub|\w+_call\w*)\([\w.]+(\.|\s*,\s*["'])_"#).expect("it is valid"));

pub fn double(rewriter: &mut Rewriter, chain: &Chain, kind: &str) {
    let arguments = chain.links[0].arguments();
    let class = rewriter.converted(arguments[0]);
    if arguments.len() > 1 {
        rewriter.follow_up(arguments[1], "double strategy", NO_STRATEGY);
    }
    let needs_compat =
        rewriter.family().any(|suite| CLASS_STUB.is_match(&suite.source) || PRIVATE_METHOD.is_match(&suite.source));
    let given = match rewriter.names(chain).get(1).filter(|_| !needs_compat) {
        Some(&"new") => rewriter.converted_arguments(&chain.links[1]),
        Some(&"instantiate") => Vec::new(),
        _ => return rewriter.rewrite_chain(chain, 0, &format!("GdtGut.{kind}({class})")),
    };
    let more = if given.is_empty() { String::new() } else { format!(", true, [{}]", given.join(", ")) };
    rewriter.rewrite_chain(chain, 1, &format!("{}({class}{more})", kind.replace("double", "mock")));
}

/// None if the chain has no equivalent.
pub fn stub(rewriter: &mut Rewriter, chain: &Chain) -> Option<()> {
    let names = rewriter.names(chain);
    let (filters, actions): (Vec<_>, Vec<_>) = (1..names.len()).partition(|index| names[*index] == "when_passed");
    let ([action], ..=1) = (&actions[..], filters.len()) else { return None };
    let function = match names[*action] {
        "to_return" => "stub",
        "to_call" => "stub_to_call",
        "to_call_super" => "stub_to_call_super",
        "to_do_nothing" => "stub_to_do_nothing",
        _ => return None,
    };
    let ([double, method], bound) = stub_target(rewriter, &chain.links[0].arguments())?;
    let filter = filters.first().map(|index| rewriter.converted_arguments(&chain.links[*index])).or(bound);
    let filter = filter.map(|values| format!("[{}]", values.join(", ")));
    let value = rewriter.converted_arguments(&chain.links[*action]);
    let (function, rest) = match filter {
        Some(filter) if function == "stub" => ("stub_with_args", [vec![filter], value].concat()),
        filter => (function, value.into_iter().chain(filter).collect()),
    };
    let rest = [vec![method], rest].concat().join(", ");
    let call = match CLASS_STUB.find(rewriter.text(chain.links[0].node)).filter(|found| found.start() == 0) {
        Some(_) => format!("GdtGut.stub_class({double}, func(each: Object) -> void: {function}(each, {rest}))"),
        None => format!("{function}({double}, {rest})"),
    };
    rewriter.rewrite_chain(chain, names.len() - 1, &call);
    Some(())
}

/// The double, the method's name and the bound arguments, from either of GUT's spellings.
fn stub_target(rewriter: &mut Rewriter, arguments: &[Node]) -> Option<([String; 2], Option<Vec<String>>)> {
    match arguments {
        [double, method] => Some(([rewriter.converted(*double), rewriter.converted(*method)], None)),
        [callable] => {
            let chain = rewriter.chain(*callable)?;
            let last = chain.links.last()?;
            let bound = (rewriter.text(last.name) == "bind").then_some(last);
            let method = chain.links.get(chain.links.len().checked_sub(1 + usize::from(bound.is_some()))?)?;
            let double = rewriter.suite.source[chain.start..method.name.start_byte()].strip_suffix('.')?;
            let target =
                method.list.is_none().then(|| [double.to_owned(), format!("\"{}\"", rewriter.text(method.name))])?;
            Some((target, bound.map(|link| rewriter.converted_arguments(link))))
        }
        _ => None,
    }
}
