//! Turns `assert()` statements into soft assertions, without moving a line.

use super::guards::Guards;
use crate::host::godot::quote;
use crate::host::godot::syntax::{Edit, Node, Script, children, descendants};
use crate::model::paths::in_addon;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
/// Counts one passed check, and is true.
const COUNT: &str = concat!("preload(\"res://", in_addon!("runtime/run.gd"), "\").check(true, \"\", \"\")");

pub fn edits(script: &Script, guards: &Guards) -> Vec<Edit> {
    let statements = script.nodes().filter(|node| node.kind() == "expression_statement");
    statements.filter_map(|statement| soften(script, statement, guards)).flatten().collect()
}

fn soften(script: &Script, statement: Node, guards: &Guards) -> Option<Vec<Edit>> {
    let call = statement.named_child(0).filter(|node| node.kind() == "call")?;
    let name = call.named_child(0).filter(|name| script.text(*name) == "assert")?;
    let ([condition] | [condition, _]) = children(call.child_by_field_name("arguments")?)[..] else { return None };
    let end = condition.end_byte()..condition.end_byte();
    if guards.contain(script, statement) {
        let start = condition.start_byte()..condition.start_byte();
        return Some(vec![(start, "(".into()), (end, format!(") and {COUNT}"))]);
    }
    let text = on_one_line(script, condition);
    let can_be_copied = !text.contains('\n') && descendants(condition).all(|node| node.kind() != "lambda");
    Some(match comparison(condition) {
        Some(operator) if can_be_copied => vec![
            (name.byte_range(), "Gdt._assert_compare".into()),
            (operator.byte_range(), format!(", \"{}\",", operator.kind())),
            // The copy never runs. It keeps the engine's check that the two sides can be compared.
            (end, format!(", {} if true or ({text}) else \"\"", quote(&text))),
        ],
        _ => vec![(name.byte_range(), "Gdt._assert".into()), (end, format!(", {}", quote(&text)))],
    })
}

/// The operator, if the whole condition is one comparison.
fn comparison(condition: Node) -> Option<Node> {
    // `a < b == c` is left whole: its sides would be two truth values, which tell nothing.
    let is_comparison = |node: Node| node.all_children().any(|child| COMPARISONS.contains(&child.kind()));
    if condition.first_child().is_some_and(is_comparison) {
        return None;
    }
    condition.all_children().find(|child| COMPARISONS.contains(&child.kind()))
}

/// The expression without its comments and line breaks, except those in strings.
fn on_one_line(script: &Script, expression: Node) -> String {
    let tokens = descendants(expression).filter(|node| node.first_child().is_none());
    let mut text = String::new();
    let mut end = expression.start_byte();
    for token in tokens {
        if token.start_byte() > end {
            text.push(' ');
        }
        text += script.text(token);
        end = token.end_byte();
    }
    text
}

#[cfg(test)]
mod tests {
    fn rewritten(statement: &str) -> Option<String> {
        let source = format!("func f():\n\t{statement}\n");
        let script = super::Script::parse(&source);
        let text = script.edited(super::edits(&script, &super::Guards::default()));
        if text == source {
            return None;
        }
        Some(text.strip_prefix("func f():\n\t").unwrap().trim_end().to_owned())
    }

    #[test]
    fn a_comparison_is_split() {
        assert_eq!(
            rewritten("assert(a.b(1 < 2) == c.é, 'm')").unwrap(),
            r#"Gdt._assert_compare(a.b(1 < 2) , "==", c.é, "a.b(1 < 2) == c.é" if true or (a.b(1 < 2) == c.é) else "", 'm')"#
        );
        assert_eq!(
            rewritten("assert(\n\t\ta # why\n\t\t>= \"#\",\n\t)").unwrap(),
            "Gdt._assert_compare(\n\t\ta # why\n\t\t, \">=\", \"#\", \"a >= \\\"#\\\"\" if true or (a >= \"#\") else \"\",\n\t)"
        );
    }

    #[test]
    fn anything_else_stays_whole() {
        for condition in ["not a == b", "a == b and c", "a == b as int", "a if b == c else d", "a < b == c", "(a == b)"]
        {
            let expected = format!("Gdt._assert({condition}, \"{condition}\")");
            assert_eq!(rewritten(&format!("assert({condition})")).unwrap(), expected);
        }
    }

    #[test]
    fn look_alikes_and_mistakes_are_left_alone() {
        let mistakes = ["assert()", "assert(a, b, c)", "var x = assert(a)", "assert(a"];
        for statement in mistakes.into_iter().chain(["a.assert(b)", "print(\"assert(a)\") # assert(b)"]) {
            assert_eq!(rewritten(statement), None, "{statement}");
        }
    }
}
