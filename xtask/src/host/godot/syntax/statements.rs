//! The rules for what is inside a function.

use super::layout::{DEDENT, INDENT, NEWLINE};
use super::parser::{Parsed, Parser, require};
use super::tokens::END;

impl Parser<'_> {
    /// A colon, and the statements that follow on its line or in an indented block.
    pub fn body(&mut self) -> Parsed {
        self.expect(":")?;
        self.field("body", |parser| parser.node("body", |parser| parser.nested(Self::block)))
    }

    fn block(&mut self) -> Parsed {
        let is_indented = self.skip(NEWLINE);
        require(!is_indented || self.skip(INDENT))?;
        loop {
            self.statement()?;
            let may_go_on = is_indented || self.previous == ";";
            if !may_go_on || self.has_lambda_ended || self.at(DEDENT) || self.at(END) {
                break;
            }
        }
        if is_indented { require(self.skip(DEDENT) || self.has_lambda_ended) } else { Ok(()) }
    }

    fn statement(&mut self) -> Parsed {
        match self.current.kind {
            "if" => return self.node("if_statement", Self::branches),
            "while" => return self.node("while_statement", Self::conditional_body),
            "for" => return self.node("for_statement", Self::for_loop),
            "identifier" if self.at_word("match") => return self.node("match_statement", Self::match_statement),
            "@" => return self.annotation_line(),
            "var" => self.node("variable_statement", Self::declaration)?,
            "const" => self.node("const_statement", Self::declaration)?,
            "pass" => self.take_as("pass_statement"),
            "break" => self.take_as("break_statement"),
            "continue" => self.take_as("continue_statement"),
            "breakpoint" => self.take_as("breakpoint_statement"),
            "return" => self.node("return_statement", |parser| {
                parser.take();
                if parser.at_expression() { parser.expression() } else { Ok(()) }
            })?,
            _ if self.is_in_lambda && !self.at_expression() => {
                self.has_lambda_ended = true;
                return Ok(());
            }
            _ => self.node("expression_statement", Self::expression_or_assignment)?,
        }
        self.end_statement()
    }

    fn annotation_line(&mut self) -> Parsed {
        self.annotation()?;
        self.skip(NEWLINE);
        Ok(())
    }

    fn expression_or_assignment(&mut self) -> Parsed {
        let mark = self.tree.mark();
        self.field("left", Self::expression)?;
        let kind = match self.current.kind {
            "=" => "assignment",
            "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "**=" | "<<=" | ">>=" => "augmented_assignment",
            _ => return Ok(()),
        };
        self.take();
        self.node_from(mark, kind, |parser| parser.field("right", Self::expression))
    }

    /// A keyword, a condition and a body.
    fn conditional_body(&mut self) -> Parsed {
        self.take();
        self.field("condition", Self::expression)?;
        self.body()
    }

    fn branches(&mut self) -> Parsed {
        self.conditional_body()?;
        while self.at("elif") {
            self.node("elif_clause", Self::conditional_body)?;
        }
        let mark = self.tree.mark();
        if self.accept("else") { self.node_from(mark, "else_clause", Self::body) } else { Ok(()) }
    }

    fn for_loop(&mut self) -> Parsed {
        self.take();
        self.field("left", |parser| parser.expect("identifier"))?;
        if self.accept(":") {
            self.type_field("type")?;
        }
        self.expect("in")?;
        self.field("right", Self::expression)?;
        self.body()
    }

    fn match_statement(&mut self) -> Parsed {
        self.take_as("keyword");
        self.field("value", Self::expression)?;
        self.expect(":")?;
        require(self.skip(NEWLINE) && self.skip(INDENT))?;
        while !self.skip(DEDENT) {
            if self.accept("pass") {
                require(self.skip(NEWLINE))?;
            } else if self.at("@") {
                self.annotation_line()?;
            } else {
                self.node("pattern_section", Self::pattern_section)?;
            }
        }
        Ok(())
    }

    fn pattern_section(&mut self) -> Parsed {
        self.node("pattern", Self::element)?;
        while self.accept(",") {
            self.node("pattern", Self::element)?;
        }
        if self.at_word("when") {
            self.take_as("keyword");
            self.expression()?;
        }
        self.body()
    }
}
