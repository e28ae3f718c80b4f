//! The rules for a class and what it declares.

use super::layout::{DEDENT, INDENT, NEWLINE};
use super::parser::{Parsed, Parser, Stuck, require};
use super::tokens::{END, Token};
use super::tree::{ERROR, Mark, Tree};

const MEMBER_STARTS: [&str; 11] =
    ["func", "var", "const", "static", "signal", "enum", "class", "class_name", "extends", "@", END];

pub fn parse(source: &str) -> Tree {
    let mut parser = Parser::new(source);
    let mark = parser.tree.mark();
    while !parser.at(END) {
        // Only a script that the engine refuses has these here.
        if !parser.skip(INDENT) && !parser.skip(DEDENT) {
            parser.member_or_error();
        }
    }
    parser.tree.wrap(mark, "source");
    parser.tree
}

impl Parser<'_> {
    /// A mistake spoils only the member that has it.
    fn member_or_error(&mut self) {
        let (mark, first, indents, depth) = (self.tree.mark(), self.current, self.layout.indents.clone(), self.depth);
        if self.member().is_ok() {
            return;
        }
        let tokens = &self.layout.tokens;
        let from = tokens.partition_point(|token| token.start < first.start);
        let width = indents.last().copied().unwrap_or(0);
        let starts_member =
            |token: &Token| token.indent.is_some_and(|indent| indent <= width) && MEMBER_STARTS.contains(&token.kind);
        let to = (from + 1..tokens.len()).find(|&index| starts_member(&tokens[index])).unwrap_or(from);
        let last = tokens[to.max(from + 1) - 1];
        let error = Token { kind: ERROR, end: last.end, line: self.current.line.min(last.line), ..first };
        self.tree.discard(mark);
        // A broken function keeps its name, so that a test is still found.
        match tokens[from..to] {
            [keyword, name, rest, ..] if keyword.kind == "func" && name.kind == "identifier" => {
                self.tree.leaf(keyword);
                self.tree.leaf(Token { kind: "name", ..name });
                self.tree.label("name");
                self.tree.leaf(Token { start: rest.start, ..error });
                self.tree.wrap(mark, "function_definition");
            }
            _ => self.tree.leaf(error),
        }
        self.layout.restart(to, indents);
        (self.depth, self.is_in_lambda) = (depth, false);
        self.advance();
        self.skip(NEWLINE);
    }

    fn member(&mut self) -> Parsed {
        let mark = self.tree.mark();
        if self.at("@") {
            while self.at("@") {
                self.annotation()?;
            }
            if !matches!(self.current.kind, "var" | "func" | "static" | "class" | "class_name") {
                self.skip(NEWLINE);
                return Ok(());
            }
            self.tree.wrap(mark, "annotations");
        }
        self.accept("static");
        match self.current.kind {
            "func" => return self.node_from(mark, "function_definition", Self::function),
            "class" => return self.node_from(mark, "class_definition", Self::class),
            "var" => return self.member_variable(mark),
            "const" => self.node("const_statement", Self::declaration)?,
            "signal" => self.node("signal_statement", Self::signal)?,
            "enum" => self.node("enum_definition", Self::enumeration)?,
            "class_name" => self.node_from(mark, "class_name_statement", Self::class_head)?,
            "extends" => self.extends()?,
            "pass" => self.take_as("pass_statement"),
            // It serves as a comment.
            "string" => self.node("expression_statement", |parser| parser.expect("string"))?,
            _ => return Err(Stuck),
        }
        self.end_statement()
    }

    pub fn annotation(&mut self) -> Parsed {
        self.node("annotation", |parser| {
            parser.take();
            parser.expect("identifier")?;
            if parser.at("(") { parser.arguments() } else { Ok(()) }
        })
    }

    /// `class` or `class_name`, the name and perhaps the base.
    fn class_head(&mut self) -> Parsed {
        self.take();
        self.name()?;
        if self.at("extends") { self.field("extends", Self::extends) } else { Ok(()) }
    }

    fn extends(&mut self) -> Parsed {
        self.node("extends_statement", |parser| {
            parser.take();
            let is_only_a_path = parser.at("string") && parser.layout.tokens[parser.layout.next].kind != ".";
            if is_only_a_path { parser.expect("string") } else { parser.node("type", Self::type_name) }
        })
    }

    fn class(&mut self) -> Parsed {
        self.class_head()?;
        self.expect(":")?;
        let mark = self.tree.mark();
        self.nested(|parser| {
            if !parser.skip(NEWLINE) {
                let has_base = parser.at("extends");
                parser.member()?;
                return if has_base && parser.previous == ";" { parser.member() } else { Ok(()) };
            }
            require(parser.skip(INDENT))?;
            while !parser.skip(DEDENT) && !parser.at(END) {
                parser.member_or_error();
            }
            Ok(())
        })?;
        self.tree.wrap(mark, "class_body");
        self.tree.label("body");
        Ok(())
    }

    fn signal(&mut self) -> Parsed {
        self.take();
        self.name()?;
        if self.at("(") { self.parameters() } else { Ok(()) }
    }

    fn enumeration(&mut self) -> Parsed {
        self.take();
        if !self.at("{") {
            self.name()?;
        }
        self.list("enumerator_list", ["{", "}"], |parser| {
            parser.node("enumerator", |parser| {
                parser.expect("identifier")?;
                parser.initial_value()
            })
        })
    }

    fn function(&mut self) -> Parsed {
        self.take();
        self.name()?;
        self.signature()?;
        // An abstract function has no body.
        if self.at(":") { self.body() } else { self.end_statement() }
    }

    pub fn signature(&mut self) -> Parsed {
        self.parameters()?;
        if self.accept("->") { self.type_field("return_type") } else { Ok(()) }
    }

    fn parameters(&mut self) -> Parsed {
        self.field("parameters", |parser| parser.list("parameters", ["(", ")"], Self::parameter))
    }

    fn parameter(&mut self) -> Parsed {
        let mark = self.tree.mark();
        if self.accept("...") {
            return self.node_from(mark, "variadic_parameter", |parser| parser.nested(Self::parameter));
        }
        self.expect("identifier")?;
        let is_typed = self.at(":");
        let has_default = self.type_and_value()?;
        match (is_typed, has_default) {
            (true, true) => self.tree.wrap(mark, "typed_default_parameter"),
            (true, false) => self.tree.wrap(mark, "typed_parameter"),
            (false, true) => self.tree.wrap(mark, "default_parameter"),
            (false, false) => {}
        }
        Ok(())
    }

    /// `var` or `const`, without accessors.
    pub fn declaration(&mut self) -> Parsed {
        self.take();
        self.name()?;
        self.type_and_value().map(drop)
    }

    /// Both may be missing. Tells whether there is a value.
    fn type_and_value(&mut self) -> Result<bool, Stuck> {
        let mark = self.tree.mark();
        if self.accept(":") {
            if self.accept("=") {
                self.tree.wrap(mark, "inferred_type");
                self.tree.label("type");
                self.field("value", Self::expression)?;
                return Ok(true);
            }
            self.type_field("type")?;
        }
        let has_value = self.at("=");
        self.initial_value()?;
        Ok(has_value)
    }

    fn initial_value(&mut self) -> Parsed {
        if self.accept("=") { self.field("value", Self::expression) } else { Ok(()) }
    }

    fn member_variable(&mut self, mark: Mark) -> Parsed {
        self.take();
        self.name()?;
        let after_colon = self.layout.tokens[self.layout.next];
        let starts_accessors = after_colon.indent.is_some() || matches!(self.text_of(after_colon), "get" | "set");
        if !(self.at(":") && starts_accessors) {
            self.type_and_value()?;
        }
        if self.at(":") {
            self.node("setget", Self::accessors)?;
        } else {
            self.end_statement()?;
        }
        self.tree.wrap(mark, "variable_statement");
        Ok(())
    }

    fn accessors(&mut self) -> Parsed {
        self.take();
        let is_block = self.skip(NEWLINE);
        require(!is_block || self.skip(INDENT))?;
        while self.at_word("get") || self.at_word("set") {
            let mark = self.tree.mark();
            self.take_as("keyword");
            if self.accept("=") {
                self.expect("identifier")?;
                if self.accept(",") {
                    self.skip(NEWLINE);
                } else {
                    self.end_statement()?;
                }
            } else {
                if self.at("(") {
                    self.parameters()?;
                }
                self.node_from(mark, "accessor", Self::body)?;
            }
        }
        require(!is_block || self.skip(DEDENT))
    }
}
