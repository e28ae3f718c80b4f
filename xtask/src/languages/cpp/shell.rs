//! Splits command lines into words.

/// The words of a command line that a build system wrote for this platform's shell.
pub fn split(line: &str) -> anyhow::Result<Vec<String>> {
    let words = if cfg!(windows) { split_for_windows(line) } else { shlex::split(line) };
    words.ok_or_else(|| anyhow::anyhow!("these flags have an unclosed quote: {line}"))
}

/// On Windows only double quotes group words, and backslashes escape only where they come before one.
pub fn split_for_windows(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut backslashes = 0;
    for letter in line.chars() {
        if letter == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - backslashes + backslashes / 2);
            if backslashes % 2 == 1 {
                word.push(letter);
            } else {
                is_quoted = !is_quoted;
            }
        } else if letter.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(letter);
        }
        backslashes = if letter == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    if is_quoted { None } else { Some(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_lines_keep_their_backslashes() {
        let words = split_for_windows(r#"/IC:\it's\inc "/IC:\a b\c" /DV=\"1\" "/IC:\d\\" #e"#).unwrap();
        assert_eq!(words, [r"/IC:\it's\inc", r"/IC:\a b\c", r#"/DV="1""#, r"/IC:\d\", "#e"]);
    }
}
