//! The one-token changes of a script.

use super::coverage::counted_line;
use crate::host::godot::syntax::{Node, Script, line};
use crate::model::mutants::Mutant;

const SWAPS: [(&str, &str); 8] =
    [(">=", ">"), ("<=", "<"), ("==", "!="), ("and", "or"), ("&&", "||"), ("+", "-"), ("*", "/"), ("true", "false")];

/// In source order.
pub fn all(script: &Script) -> Vec<Mutant> {
    script.nodes().filter_map(|token| mutant_of(script, token)).collect()
}

fn mutant_of(script: &Script, token: Node) -> Option<Mutant> {
    let mut swaps = SWAPS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    let (old, new) = swaps.find(|(old, _)| *old == token.kind())?;
    let in_annotation = std::iter::successors(Some(token), Node::parent).any(|above| above.kind() == "annotation");
    if in_annotation || !token.is_named() && token.parent()?.kind() != "binary_operator" {
        return None;
    }
    let text = script.edited(vec![(token.byte_range(), new.into())]);
    Some(Mutant { line: line(token), old, new, counted_line: counted_line(token), text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_operators_and_literals_change() {
        let script = Script::parse(
            "const ON = true # a + b\n\
             func f(a: int) -> int:\n\
             \ta += -a\n\
             \tif $A/B and \"x > y\":\n\
             \t\treturn (a\n\
             \t\t\t* 2 ** a << 1)\n\
             \telif a <= 1: pass\n",
        );
        let found: Vec<_> = all(&script).iter().map(|it| (it.line, it.old, it.new, it.counted_line)).collect();
        assert_eq!(
            found,
            [(1, "true", "false", None), (4, "and", "or", Some(4)), (6, "*", "/", Some(5)), (7, "<=", "<", Some(7))]
        );
    }
}
