//! The rules for expressions, types and patterns.

use super::parser::{Parsed, Parser, Stuck, require};
use super::tokens::{Token, keyword};
use super::tree::Mark;

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Nothing,
    Cast,
    Ternary,
    Or,
    And,
    Not,
    In,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
    TypeTest,
    Await,
    Suffix,
}

/// For a token that follows an operand.
fn binding_after_operand(kind: &str) -> Binding {
    match kind {
        "." | "(" | "[" => Binding::Suffix,
        "as" => Binding::Cast,
        "if" => Binding::Ternary,
        "or" | "||" => Binding::Or,
        "and" | "&&" => Binding::And,
        "in" | "not" => Binding::In,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => Binding::Comparison,
        "|" => Binding::BitOr,
        "^" => Binding::BitXor,
        "&" => Binding::BitAnd,
        "<<" | ">>" => Binding::Shift,
        "+" | "-" => Binding::Sum,
        "*" | "/" | "%" => Binding::Product,
        "**" => Binding::Power,
        "is" => Binding::TypeTest,
        _ => Binding::Nothing,
    }
}

fn is_single_token_operand(kind: &str) -> bool {
    matches!(kind, "identifier" | "number" | "string" | "string_name" | "node_path" | "true" | "false" | "null")
}

impl Parser<'_> {
    pub fn at_expression(&self) -> bool {
        let kind = self.current.kind;
        is_single_token_operand(kind)
            || matches!(kind, "(" | "[" | "{" | "$" | "%" | "func" | "await" | "not" | "!" | "-" | "+" | "~")
    }

    pub fn expression(&mut self) -> Parsed {
        self.tighter_than(Binding::Nothing)
    }

    /// An expression that ends before the first operator which binds no more than `limit`.
    fn tighter_than(&mut self, limit: Binding) -> Parsed {
        let mark = self.tree.mark();
        self.nested(|parser| {
            parser.operand()?;
            while !parser.has_lambda_ended && binding_after_operand(parser.current.kind) > limit {
                parser.operation(mark)?;
            }
            Ok(())
        })
    }

    fn operand(&mut self) -> Parsed {
        match self.current.kind {
            kind if is_single_token_operand(kind) => self.expect(kind),
            "(" => self.list("parenthesized_expression", ["(", ")"], Self::expression),
            "[" => self.list("array", ["[", "]"], Self::element),
            "{" => self.list("dictionary", ["{", "}"], Self::pair),
            "$" | "%" => self.node_shorthand(),
            "func" => self.node("lambda", Self::lambda),
            "await" => self.prefixed("await_expression", Binding::Await),
            "not" | "!" => self.prefixed("unary_operator", Binding::Not),
            "-" | "+" | "~" => self.prefixed("unary_operator", Binding::Sign),
            _ => Err(Stuck),
        }
    }

    fn prefixed(&mut self, kind: &'static str, binding: Binding) -> Parsed {
        let mark = self.tree.mark();
        self.take();
        self.node_from(mark, kind, |parser| parser.tighter_than(binding))
    }

    /// Applies the current operator to the operand that began at `mark`.
    fn operation(&mut self, mark: Mark) -> Parsed {
        match self.current.kind {
            "." => self.node_from(mark, "attribute", Self::links),
            "(" => self.node_from(mark, "call", Self::arguments),
            "[" => self.node_from(mark, "subscript", Self::index),
            "if" => self.node_from(mark, "conditional_expression", |parser| {
                parser.take();
                parser.tighter_than(Binding::Cast)?;
                parser.expect("else")?;
                parser.tighter_than(Binding::Cast)
            }),
            operator => self.node_from(mark, "binary_operator", |parser| {
                parser.take();
                if operator == "not" {
                    parser.expect("in")?;
                }
                if matches!(operator, "as" | "is") {
                    parser.accept("not");
                    return parser.type_name();
                }
                parser.tighter_than(binding_after_operand(operator))
            }),
        }
    }

    /// `.a.b().c[0]`, as one flat chain.
    fn links(&mut self) -> Parsed {
        while self.accept(".") {
            let mark = self.tree.mark();
            require(self.at_any_word())?;
            self.take_as("identifier");
            match self.current.kind {
                "(" => self.node_from(mark, "attribute_call", Self::arguments)?,
                "[" => self.node_from(mark, "attribute_subscript", Self::index)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// After a dot and in a node's path, a keyword is a name like any other.
    fn at_any_word(&self) -> bool {
        self.at("identifier") || keyword(self.current.kind).is_some()
    }

    pub fn arguments(&mut self) -> Parsed {
        self.field("arguments", |parser| parser.list("arguments", ["(", ")"], Self::expression))
    }

    fn index(&mut self) -> Parsed {
        self.list("subscript_arguments", ["[", "]"], Self::expression)
    }

    /// An expression, or what only a pattern has in its place.
    pub fn element(&mut self) -> Parsed {
        let mark = self.tree.mark();
        match self.current.kind {
            ".." => self.expect(".."),
            "var" => {
                self.take();
                self.node_from(mark, "pattern_binding", |parser| parser.expect("identifier"))
            }
            _ => self.expression(),
        }
    }

    /// In a pattern a key may stand alone.
    fn pair(&mut self) -> Parsed {
        let mark = self.tree.mark();
        self.element()?;
        if self.accept(":") || self.accept("=") { self.node_from(mark, "pair", Self::element) } else { Ok(()) }
    }

    /// `$A/B`, `%"A"`, `$/root/%A` and the like, as one token.
    fn node_shorthand(&mut self) -> Parsed {
        let first = self.current;
        self.skip("$");
        loop {
            while self.skip("/") || self.skip("%") {}
            require(self.at("string") || self.at_any_word())?;
            let end = self.current.end;
            self.advance();
            if !self.at("/") && !self.at("%") {
                self.tree.leaf(Token { kind: "get_node", end, ..first });
                return Ok(());
            }
        }
    }

    fn lambda(&mut self) -> Parsed {
        self.take();
        if !self.at("(") {
            self.name()?;
        }
        let is_in_brackets = std::mem::take(&mut self.layout.ignores_lines);
        let indents = self.layout.indents.clone();
        self.signature()?;
        let was_in_lambda = std::mem::replace(&mut self.is_in_lambda, true);
        self.body()?;
        if is_in_brackets {
            self.layout.ignores_lines = true;
            while self.at_layout() {
                self.current = self.layout.scan();
            }
            self.layout.indents = indents;
        }
        (self.is_in_lambda, self.has_lambda_ended) = (was_in_lambda, true);
        Ok(())
    }

    pub fn type_field(&mut self, field: &'static str) -> Parsed {
        self.field(field, |parser| parser.node("type", Self::type_name))
    }

    /// `A`, `A.B` or `A[B, C]`. After `extends`, a path may come first.
    pub fn type_name(&mut self) -> Parsed {
        let mark = self.tree.mark();
        require(self.accept("identifier") || self.accept("string"))?;
        if matches!(self.current.kind, "." | "[") { self.operation(mark) } else { Ok(()) }
    }
}
