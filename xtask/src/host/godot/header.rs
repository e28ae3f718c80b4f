//! What a script says about itself above its first member.

use super::syntax::{Node, Script, children, descendants_where, line};

const MEMBER_KEYWORDS: [&str; 7] = ["func ", "var ", "const ", "signal ", "enum ", "class ", "static "];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub class_name: Option<String>,
    pub extends: Option<Extends>,
    pub is_tool: bool,
    pub is_abstract: bool,
    pub icon: Option<String>,
}

/// `extends Name.Inner`, or `extends "path".Inner`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extends {
    pub path: Option<String>,
    pub names: Vec<String>,
    pub line: u32,
}

impl Header {
    /// Parses no more of `source` than it has to.
    pub fn parse(source: &str) -> Header {
        let is_member = |line: &&str| MEMBER_KEYWORDS.iter().any(|keyword| line.starts_with(keyword));
        let length = source.split_inclusive('\n').take_while(|line| !is_member(line)).map(str::len).sum();
        let top = Script::parse(&source[..length]);
        // The cut may have gone through a string.
        if top.root().has_error() { Header::of(&Script::parse(source)) } else { Header::of(&top) }
    }

    pub fn of(script: &Script) -> Header {
        let mut header = Header::default();
        let mut is_abstract = false;
        let in_header = |node: Node| matches!(node.kind(), "source" | "ERROR" | "class_name_statement" | "annotations");
        for node in descendants_where(script.root(), in_header) {
            match node.kind() {
                "class_name_statement" => header.class_name = script.field_text(node, "name").map(str::to_owned),
                "extends_statement" => header.extends = Some(Extends::of(script, node)),
                "annotation" => match children(node).first().map(|name| script.text(*name)) {
                    Some("tool") => header.is_tool = true,
                    Some("abstract") => is_abstract = true,
                    Some("icon") => header.icon = script.first_string(node).map(str::to_owned),
                    _ => {}
                },
                "function_definition" | "class_definition" | "variable_statement" | "const_statement" => break,
                _ => {}
            }
            // Further down, `@abstract` belongs to a member.
            if matches!(node.kind(), "class_name_statement" | "extends_statement" | "name") {
                header.is_abstract = is_abstract;
            }
        }
        header
    }
}

impl Extends {
    pub fn of(script: &Script, statement: Node) -> Extends {
        let names = descendants_where(statement, |node| node.kind() != "string")
            .filter(|node| node.kind() == "identifier")
            .map(|name| script.text(name).to_owned());
        Extends {
            path: script.first_string(statement).map(str::to_owned),
            names: names.collect(),
            line: line(statement),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for source in [
            "@tool\n@abstract\n@icon(\"a.svg\")\nclass_name Épée\nextends Node\nfunc f():\n\tpass\n",
            "@tool @icon('a.svg') @abstract class_name Épée extends Node",
            "@abstract\r\n@tool\r\n@icon(\"a.svg\")\r\nextends Node # base\r\nclass_name Épée\r\n",
            "@tool\n@abstract\n@icon(\"a.svg\")\nextends Node\n\"\"\"\nfunc no():\n\"\"\"\nclass_name Épée\n",
        ] {
            let header = Header::parse(source);
            assert_eq!(header.class_name.as_deref(), Some("Épée"), "{source}");
            assert_eq!(header.extends.unwrap().names, ["Node"], "{source}");
            assert_eq!((header.is_tool, header.is_abstract, header.icon.as_deref()), (true, true, Some("a.svg")));
        }
    }

    #[test]
    fn members_and_comments_say_nothing_about_the_script() {
        let header = Header::parse("# class_name No\nextends \"a.gd\".B\n@abstract\nclass C extends Node:\n\tpass\n");
        let extends = Extends { path: Some("a.gd".into()), names: vec!["B".into()], line: 2 };
        assert_eq!(header, Header { extends: Some(extends), ..Header::default() });
    }
}
