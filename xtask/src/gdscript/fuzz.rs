//! Properties of reading and rewriting a script.

use super::syntax::Script;
use super::{Header, mask, outline, rewrite};

pub fn script(input: &[u8]) {
    let source = String::from_utf8_lossy(input);
    let line_ends = |text: &[u8]| Vec::from_iter((0..text.len()).filter(|at| text[*at] == b'\n'));
    assert_eq!(line_ends(&mask::masked(&source)), line_ends(format!("{source}\n").as_bytes()), "no line moves");

    let header = Header::parse(&source);
    let _ = outline::outline(&source, "res://a.gd");
    let whole = Script::parse(&source);
    if !whole.root().has_error() {
        assert_eq!(header, Header::of(&whole), "reading only the top loses nothing");
    }
    if let Some(rewritten) = rewrite(&source, "res://a.gd", true, &[]) {
        assert_eq!(rewritten.matches('\n').count(), source.matches('\n').count(), "no line moves in {rewritten}");
    }
}
