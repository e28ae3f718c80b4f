//! Properties of the worker's lines.

use super::protocol::{Message, parse};
use crate::model::facts::Fact;

pub fn protocol(input: &[u8]) {
    if let Ok(message) = parse(input) {
        assert_eq!(parse(&[input, b"\r\n"].concat()).unwrap(), message, "the line's end does not matter");
        let brace = input.iter().rposition(|byte| *byte == b'}').expect("a message is an object");
        assert!(parse(&input[..brace]).is_err(), "a line that a crash cut short is no message");
    }
    let text = String::from_utf8_lossy(input).into_owned();
    let line = format!(r#"{{"fact":"note","message":"{}"}}"#, text.chars().map(as_godot_writes).collect::<String>());
    assert_eq!(parse(line.as_bytes()).unwrap(), Message::Fact(Fact::Note { message: text }));
}

fn as_godot_writes(character: char) -> String {
    let escapes = "\\\"\x08\x0c\n\r\t\x0b".chars().zip("\\\"bfnrtv".chars());
    let escape = escapes.into_iter().find(|(raw, _)| *raw == character);
    escape.map_or(character.into(), |(_, letter)| format!("\\{letter}"))
}
