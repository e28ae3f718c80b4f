//! Properties of reading and rewriting a script.

use super::outline;
use super::rewrite::{Guards, rewrite};
use crate::host::godot::Header;
use crate::host::godot::syntax::Script;

pub fn script(input: &[u8]) {
    let source = String::from_utf8_lossy(input);
    let header = Header::parse(&source);
    let _ = outline::outline(&source, "res://a.gd");
    let whole = Script::parse(&source);
    if !whole.root().has_error() {
        assert_eq!(header, Header::of(&whole), "reading only the top loses nothing");
    }
    if let Some(rewritten) = rewrite(&source, "res://a.gd", Some(&Guards::default()), &[], false) {
        assert_eq!(rewritten.matches('\n').count(), source.matches('\n').count(), "no line moves in {rewritten}");
    }
}
