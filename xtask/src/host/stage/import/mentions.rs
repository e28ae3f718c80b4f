//! The paths and names that a file holds. These functions see only its bytes.

use std::sync::LazyLock;

use regex::{Regex, bytes};

use crate::model::text::pattern;

const LONGEST_PATH: usize = 400;

/// One mention of a file: every way to read it, since a path without quotes has no clear start.
pub type Spellings = Vec<String>;

/// The buffers and images of a `.gltf` or `.glb` file.
pub fn in_gltf(file: &[u8]) -> Vec<Spellings> {
    const GLB_HEADER: usize = 20;
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Document {
        buffers: Vec<Part>,
        images: Vec<Part>,
    }
    #[derive(serde::Deserialize)]
    struct Part {
        uri: Option<String>,
    }
    let json = if file.starts_with(b"glTF") { file.get(GLB_HEADER..).unwrap_or_default() } else { file };
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    // Binary data may follow the document.
    let Some(Ok(Document { buffers, images })) = serde_json::Deserializer::from_slice(json).into_iter().next() else {
        return in_any_format(file, |_| false);
    };
    let uris = buffers.into_iter().chain(images).filter_map(|part| part.uri);
    uris.filter(|uri| !uri.starts_with("data:")).map(|uri| vec![percent_decoded(&uri), uri]).collect()
}

/// Whatever ends in a suffix that `is_known`, or in any suffix and a quote. The format may be text or binary.
pub fn in_any_format(file: &[u8], is_known: impl Fn(&str) -> bool) -> Vec<Spellings> {
    static SUFFIX: LazyLock<bytes::Regex> =
        LazyLock::new(|| bytes::Regex::new(r"(?-u)\.[A-Za-z]\w*").expect("a valid pattern"));
    let mut mentions = Vec::new();
    for suffix in SUFFIX.find_iter(file) {
        let kind = String::from_utf8_lossy(&suffix.as_bytes()[1..]).to_ascii_lowercase();
        if !is_known(&kind) && file.get(suffix.end()) != Some(&b'"') {
            continue;
        }
        let before = &file[suffix.end().saturating_sub(LONGEST_PATH)..suffix.end()];
        let text = before.rsplit(|byte| byte.is_ascii_control() || b"\"<>|".contains(byte)).next().unwrap_or_default();
        let text = String::from_utf8_lossy(text).replace("file://", " ");
        let after_separators = text.match_indices([' ', '\'', '=', '(', '[', ',', ';', '\u{fffd}']);
        let starts = [0].into_iter().chain(after_separators.map(|(at, separator)| at + separator.len()));
        mentions.push(starts.flat_map(|start| [text[start..].to_owned(), percent_decoded(&text[start..])]).collect());
    }
    mentions
}

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    Text(&'a str),
    Name(&'a str),
}

/// The string literals and the names of a script, without its comments.
pub fn in_script(source: &str) -> impl Iterator<Item = Token<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+"#));
    TOKEN.find_iter(source).filter_map(|token| match token.as_str() {
        comment if comment.starts_with('#') => None,
        quoted if quoted.starts_with(['"', '\'']) => Some(Token::Text(&quoted[1..quoted.len() - 1])),
        name => Some(Token::Name(name)),
    })
}

fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut decoded = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| hex::decode(digits).ok()) {
            Some(byte) => decoded.extend(byte.into_iter().chain(piece[2..].bytes())),
            None => decoded.extend(format!("%{piece}").bytes()),
        }
    }
    String::from_utf8_lossy(&decoded).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binary_gltf_names_its_outside_parts_only() {
        let json =
            r#"{"buffers": [{}, {"uri": "data:x"}], "images": [{"name": "a.png"}, {"uri": "my%20h\u00e9ro.png"}]}"#;
        let file = [b"glTF".as_slice(), &[0; 16], json.as_bytes(), b"\xff\0binary"].concat();
        assert_eq!(in_gltf(&file), [["my héro.png", "my%20héro.png"]]);
    }

    #[test]
    fn a_path_is_found_however_it_is_delimited() {
        for (file, path) in [
            (b"v 1.0 2.e5\r\nmap_Kd -s 1 1 1 ../my art/a.PNG\r\n".as_slice(), "../my art/a.PNG"),
            (b"<init_from>file://a%20b.png</init_from>", "a b.png"),
            (b"\x03\x07\0\0\0page.png\0\xff", "page.png"),
            (b"#include \"lib/light.h\"", "lib/light.h"),
        ] {
            let mentions = in_any_format(file, |kind| kind == "png");
            assert!(mentions.len() == 1 && mentions[0].contains(&path.into()), "{mentions:?}");
        }
    }

    #[test]
    fn a_comment_mentions_nothing() {
        let tokens: Vec<_> = in_script("load('#a') # it's \"b\"\nC").collect();
        assert_eq!(tokens, [Token::Name("load"), Token::Text("#a"), Token::Name("C")]);
    }
}
