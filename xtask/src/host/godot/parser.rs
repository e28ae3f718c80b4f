//! Reads ConfigFile syntax the way the engine does.

use anyhow::{Result, anyhow};

use super::value::Value;
use crate::model::text::line_at;

const MAX_DEPTH: usize = 100;

pub enum Item<'a> {
    Section(String),
    Entry { key: String, value: Value, source: &'a str },
}

pub struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Parser { text, rest: text }
    }

    /// Everything up to the next `=` is a key, with its white space dropped: `#` starts no comment.
    pub fn next_item(&mut self) -> Result<Option<Item<'a>>> {
        let mut key = String::new();
        loop {
            self.skip_blanks();
            match self.bump() {
                None => return Ok(None),
                Some('[') if key.is_empty() => return self.section().map(Some),
                Some('"') => key = self.string()?,
                Some('=') => break,
                Some(other) => key.push(other),
            }
        }
        self.skip_blanks();
        let start = self.rest;
        let value = self.value(0)?;
        Ok(Some(Item::Entry { key, value, source: &start[..start.len() - self.rest.len()] }))
    }

    fn section(&mut self) -> Result<Item<'a>> {
        let closes = |&(at, _): &(usize, &str)| !self.rest[..at].ends_with('\\');
        let (end, _) = self.rest.match_indices(']').find(closes).ok_or_else(|| self.error("`[` is never closed"))?;
        let name = self.rest[..end].trim().replace(r"\]", "]");
        self.rest = &self.rest[end + 1..];
        Ok(Item::Section(name))
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        if depth > MAX_DEPTH {
            return Err(self.error("the value is nested too deeply"));
        }
        if ["\"", "&\"", "^\"", "@\""].iter().any(|opening| self.eat(opening)) {
            return self.string().map(Value::String);
        }
        if self.eat("[") {
            return self.list("]", depth).map(Value::Array);
        }
        if self.eat("{") {
            let pairs = self.list("}", depth)?.into_iter().map(|item| match item {
                Value::Property(pair) => Ok(*pair),
                _ => Err(self.error("expected `key: value` in the dictionary")),
            });
            return pairs.collect::<Result<_>>().map(Value::Dictionary);
        }
        self.word_or_call(depth)
    }

    fn word_or_call(&mut self, depth: usize) -> Result<Value> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || "_.+-#".contains(c);
        let (word, rest) = self.rest.split_at(self.rest.find(|c| !in_word(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        let mut name = word.to_owned();
        if matches!(word, "Array" | "Dictionary") && self.eat("[") {
            name += &Value::Array(self.list("]", depth)?).to_string();
        }
        let is_literal = word.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '#')
            || matches!(word, "null" | "nil" | "inf" | "inf_neg" | "nan");
        match word {
            "" => Err(self.error("expected a value")),
            "true" | "false" => Ok(Value::Bool(word == "true")),
            _ if is_literal => Ok(Value::Bare(name)),
            _ if self.eat("(") => Ok(Value::Call(name, self.list(")", depth)?)),
            // A class name, as in `Object(InputEventKey, …)` and `Array[int]`.
            _ if depth > 0 => Ok(Value::Bare(name)),
            _ => Err(self.error(&format!("expected a value, found `{word}`; text needs double quotes"))),
        }
    }

    fn list(&mut self, closing: &str, depth: usize) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            let mut item = self.value(depth + 1)?;
            if self.eat(":") {
                item = Value::Property(Box::new((item, self.value(depth + 1)?)));
            }
            items.push(item);
            if !self.eat(",") && !self.rest.starts_with(closing) {
                return Err(self.error(&format!("expected `,` or `{closing}`")));
            }
        }
        Ok(items)
    }

    /// The rest of a string whose opening quote has been read.
    fn string(&mut self) -> Result<String> {
        let opened = Parser { ..*self };
        let mut units = Vec::new();
        loop {
            let c = match self.bump() {
                None => return Err(opened.error("the string is never closed")),
                Some('"') => return Ok(String::from_utf16_lossy(&units)),
                Some('\\') => match self.bump() {
                    Some('u') => {
                        units.push(self.hex(4)? as u16);
                        continue;
                    }
                    Some('U') => char::from_u32(self.hex(6)?).unwrap_or(char::REPLACEMENT_CHARACTER),
                    Some('b') => '\u{8}',
                    Some('f') => '\u{c}',
                    Some('n') => '\n',
                    Some('r') => '\r',
                    Some('t') => '\t',
                    Some(other) => other,
                    None => continue,
                },
                Some(other) => other,
            };
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
        }
    }

    fn hex(&mut self, digits: usize) -> Result<u32> {
        let code = self.rest.get(..digits).and_then(|text| u32::from_str_radix(text, 16).ok());
        let code = code.ok_or_else(|| self.error(&format!("expected {digits} hexadecimal digits")))?;
        self.rest = &self.rest[digits..];
        Ok(code)
    }

    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(|c| c <= ' ');
            if !self.rest.starts_with(';') {
                return;
            }
            self.rest = self.rest.trim_start_matches(|c| c != '\n');
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn bump(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn error(&self, message: &str) -> anyhow::Error {
        let line = line_at(self.text, self.text.len() - self.rest.len());
        anyhow!("line {line}: {message}")
    }
}
