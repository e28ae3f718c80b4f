//! Properties of the readers of what compilers and build systems write.

use super::flags::Flags;
use super::probe::cmake::trace;
use super::symbols::names;
use super::{dialect, scanner, shell};
use crate::host::depfile;

/// The first byte chooses the reader.
pub fn build_output(input: &[u8]) {
    let Some((reader, text)) = input.split_first() else { return };
    let text = &*String::from_utf8_lossy(text);
    match reader {
        b'd' => dependency_file(text),
        b'f' => command_line(text),
        b'n' => assert!(names::godot_class(text).is_none_or(|class| text.contains(class))),
        b's' if !text.contains('\r') => {
            assert_eq!(scanner::scan(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), scanner::scan(text));
        }
        b't' => {
            for invocation in trace::invocations("/p".into(), &trace::calls(text, &["/p/CMakeLists.txt".into()]), None)
            {
                assert!(!invocation.is_question() || !invocation.words.0.is_empty(), "{invocation}");
            }
        }
        _ => {}
    }
}

/// Each line of `text` is also a file for a compiler to list.
fn dependency_file(text: &str) {
    let _ = depfile::of_compiler(text);
    // Make's syntax has no way to write these.
    let is_writable = |name: &&str| {
        !name.is_empty() && !name.contains(char::is_control) && !name.ends_with('\\') && !name.contains("\\:")
    };
    let files: Vec<_> = text.lines().filter(is_writable).collect();
    let escaped = files.iter().map(|file| file.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$"));
    let rule = format!("output: {}\n", escaped.collect::<Vec<_>>().join(" \\\n "));
    assert_eq!(depfile::of_compiler(&rule).unwrap(), files);
}

fn command_line(text: &str) {
    if !text.contains('"') {
        let words: Vec<_> = text.split_ascii_whitespace().collect();
        assert_eq!(shell::split_for_windows(text).unwrap(), words, "only quotes and spaces mean anything to Windows");
    }
    let words: Vec<_> = text.split_whitespace().map(String::from).collect();
    for dialect in [&dialect::GNU, &dialect::MSVC] {
        let flags = Flags::parse(&words, dialect, "/nowhere".into());
        let again = Flags::parse(&flags.words(dialect, "/elsewhere".into()), dialect, "/nowhere".into());
        assert_eq!((again.defines, again.standard), (flags.defines, flags.standard), "the code means the same");
    }
}
