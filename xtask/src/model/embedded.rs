//! The parts of the checkout that the binary carries, so that an installed tool needs none.

/// Path from the checkout's root, and contents.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The text of an embedded file, such as `templates/fixture/project.godot`.
pub fn text(path: &str) -> &'static str {
    let (_, bytes) = FILES.iter().find(|(name, _)| *name == path).unwrap_or_else(|| panic!("{path} is not embedded"));
    str::from_utf8(bytes).expect("embedded sources are UTF-8")
}

/// Whether `text` holds the path of one of gdextest's own sources, in any copy of them.
pub fn mentions_framework(text: &str) -> bool {
    let is_mentioned = |name: &str| text.match_indices(name).any(|(start, _)| text[..start].ends_with('/'));
    FILES.iter().any(|(name, _)| is_mentioned(name))
}
