//! The one-token changes of a script.

use std::ops::Range;

use crate::coverage::counted_line;
use crate::gdscript::syntax::{Node, Script, line};

const SWAPS: [(&str, &str); 8] =
    [(">=", ">"), ("<=", "<"), ("==", "!="), ("and", "or"), ("&&", "||"), ("+", "-"), ("*", "/"), ("true", "false")];

#[derive(Debug)]
pub struct Mutant {
    pub line: u32,
    pub old: &'static str,
    pub new: &'static str,
    /// The line that coverage counts for the token. None outside function bodies.
    pub counted_line: Option<u32>,
    range: Range<usize>,
}

impl Mutant {
    /// In source order.
    pub fn all(script: &Script) -> Vec<Mutant> {
        script.nodes().filter_map(Mutant::of).collect()
    }

    fn of(token: Node) -> Option<Mutant> {
        let mut swaps = SWAPS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        let (old, new) = swaps.find(|(old, _)| *old == token.kind())?;
        let in_annotation = std::iter::successors(Some(token), Node::parent).any(|above| above.kind() == "annotation");
        (!in_annotation && (token.is_named() || token.parent()?.kind() == "binary_operator")).then(|| Mutant {
            line: line(token),
            old,
            new,
            counted_line: counted_line(token),
            range: token.byte_range(),
        })
    }

    pub fn applied_to(&self, script: &Script) -> String {
        script.edited(vec![(self.range.clone(), self.new.into())])
    }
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
        let found: Vec<_> = Mutant::all(&script).iter().map(|it| (it.line, it.old, it.new, it.counted_line)).collect();
        assert_eq!(
            found,
            [(1, "true", "false", None), (4, "and", "or", Some(4)), (6, "*", "/", Some(5)), (7, "<=", "<", Some(7))]
        );
    }
}
