//! The values of a ConfigFile.

use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    /// Also a `StringName` or a `NodePath`.
    String(String),
    /// A number, a colour or a word such as `null`, as it was written.
    Bare(String),
    Array(Vec<Value>),
    Dictionary(Vec<(Value, Value)>),
    /// A constructor and its arguments, such as `PackedStringArray("4.5")`.
    Call(String, Vec<Value>),
    /// A `"property": value` argument of `Object(…)`.
    Property(Box<(Value, Value)>),
}

impl Value {
    pub fn string_array(items: impl IntoIterator<Item = impl Into<String>>) -> Value {
        Value::Call("PackedStringArray".into(), items.into_iter().map(|item| Value::String(item.into())).collect())
    }

    /// The text of a string or of a bare value, so that `4.5` and `"4.5"` read the same.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) | Value::Bare(text) => Some(text),
            _ => None,
        }
    }

    /// The elements of a plain, typed or packed array.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::Call(name, arguments) if name.starts_with("Array") => arguments.first().map_or(&[], Value::items),
            Value::Array(items) | Value::Call(_, items) => items,
            _ => &[],
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::String(text.into())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::Bool(value)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |items: &[Value]| items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Value::Bool(value) => write!(f, "{value}"),
            Value::String(text) => f.write_str(&quote(text)),
            Value::Bare(text) => f.write_str(text),
            Value::Array(items) => write!(f, "[{}]", list(items)),
            Value::Dictionary(pairs) => {
                let pairs: Vec<_> = pairs.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(f, "{{{}}}", pairs.join(", "))
            }
            Value::Call(name, arguments) => write!(f, "{name}({})", list(arguments)),
            Value::Property(pair) => write!(f, "{}: {}", pair.0, pair.1),
        }
    }
}

/// The value of `name="…"` in a tag of a scene or resource, such as `[ext_resource path="res://a.gd" id="1"]`.
pub fn tag_attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    Some(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0)
}

/// `text` as a string literal on one line, quotes included.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r"))
}
