//! Cuts a script into tokens, without comments and white space.

/// In the engine a tab counts as this many spaces.
const TAB_WIDTH: u32 = 4;

#[derive(Clone, Copy)]
pub struct Token {
    /// A keyword's or a sign's own text, or else a word such as `identifier`.
    pub kind: &'static str,
    pub start: usize,
    pub end: usize,
    pub line: u32,
    /// The width of the indentation, for the first token of a line that continues no other.
    pub indent: Option<u32>,
}

pub const END: &str = "end of file";
const INVALID: &str = "invalid";

/// Matches `$text` against the listed strings, and gives the equal one of them.
macro_rules! one_of {
    ($text:expr, $($known:literal)*) => {
        match $text {
            $($known => Some($known),)*
            _ => None,
        }
    };
}

/// `match`, `when`, `get` and `set` are missing, because they may also be names.
pub fn keyword(word: &str) -> Option<&'static str> {
    one_of!(word, "var" "func" "if" "return" "and" "as" "await" "break" "breakpoint" "class" "class_name" "const"
        "continue" "elif" "else" "enum" "extends" "false" "for" "in" "is" "not" "null" "or" "pass" "signal" "static"
        "true" "while")
}

fn sign(text: &str) -> Option<&'static str> {
    one_of!(text, "(" ")" "," "." ":" "=" "[" "]" "{" "}" ";" "@" "$" "+" "-" "*" "/" "%" "<" ">" "!" "~" "&" "|" "^"
        "->" "==" "!=" "<=" ">=" "&&" "||" "**" "<<" ">>" ".." "..."
        "+=" "-=" "*=" "/=" "%=" "&=" "|=" "^=" "**=" "<<=" ">>=")
}

/// The last one is `END`.
pub fn tokens(source: &str) -> Vec<Token> {
    let bytes = source.as_bytes();
    let mut tokens = Vec::with_capacity(bytes.len() / 4);
    let (mut at, mut line, mut indent, mut is_continued) = (0, 1, Some(0), false);
    while at < bytes.len() {
        match bytes[at] {
            b' ' => indent = indent.map(|width| width + 1),
            b'\t' => indent = indent.map(|width| width + TAB_WIDTH),
            b'\r' => {}
            b'\n' => {
                line += 1;
                indent = if is_continued { None } else { Some(0) };
            }
            b'#' => at = skip(bytes, at, |byte| byte != b'\n') - 1,
            // The line goes on at the next token, past comments and empty lines.
            b'\\' if matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]) => is_continued = true,
            _ => {
                let (kind, end) = token_at(source, at);
                tokens.push(Token { kind, start: at, end, line, indent: indent.take() });
                line += source[at..end].matches('\n').count() as u32;
                (at, is_continued) = (end, false);
                continue;
            }
        }
        at += 1;
    }
    tokens.push(Token { kind: END, start: at, end: at, line, indent: Some(0) });
    tokens
}

/// The kind and the end of the token that begins at `start`.
fn token_at(source: &str, start: usize) -> (&'static str, usize) {
    let bytes = source.as_bytes();
    let string = |kind, quote| string_end(bytes, quote).map_or((INVALID, bytes.len()), |end| (kind, end));
    match bytes[start..] {
        [b'"' | b'\'', ..] => string("string", start),
        [b'r', b'"' | b'\'', ..] => string("string", start + 1),
        [b'&', b'"' | b'\'', ..] => string("string_name", start + 1),
        [b'^', b'"' | b'\'', ..] => string("node_path", start + 1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => ("number", number_end(bytes, start)),
        [first, ..] if is_in_word(first) => {
            let end = skip(bytes, start, is_in_word);
            (keyword(&source[start..end]).unwrap_or("identifier"), end)
        }
        _ => {
            let longest = [3, 2, 1].into_iter().find_map(|length| sign(source.get(start..start + length)?));
            longest.map_or((INVALID, start + 1), |sign| (sign, start + sign.len()))
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn skip(bytes: &[u8], mut at: usize, accepts: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && accepts(bytes[at]) {
        at += 1;
    }
    at
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    if matches!(bytes[start..], [b'0', b'x' | b'X' | b'b' | b'B', ..]) {
        return skip(bytes, start, is_in_word);
    }
    let digits_from = |at| skip(bytes, at, |byte| byte.is_ascii_digit() || byte == b'_');
    let mut end = digits_from(start);
    if bytes[end..].starts_with(b".") && !bytes[end..].starts_with(b"..") {
        end = digits_from(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'+' | b'-', ..] => digits_from(end + 2),
        [b'e' | b'E', ..] => digits_from(end + 1),
        _ => end,
    }
}

/// Just past the string whose opening quote is at `start`. None if it is never closed.
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let quotes = [bytes[start]; 3];
    let closing = if bytes[start..].starts_with(&quotes) { &quotes[..] } else { &quotes[..1] };
    let mut at = start + closing.len();
    while *bytes.get(at)? != closing[0] || !bytes[at..].starts_with(closing) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + closing.len())
}
