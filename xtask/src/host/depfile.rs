//! The lists of files read, in Make's syntax as compilers, linkers and Cargo write it.

use anyhow::{Context, Result};

/// The prerequisites of the first rule.
pub fn of_compiler(text: &str) -> Result<Vec<String>> {
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let files = prerequisites(&text).context("the compiler wrote no list of headers")?;
    Ok(files.iter().map(|path| unescape(path)).collect())
}

/// The files after the colon of the first line. Only spaces are unescaped, which is all that Cargo escapes.
pub fn prerequisites(text: &str) -> Option<Vec<String>> {
    let (_, list) = text.lines().next()?.split_once(": ")?;
    Some(list.replace("\\ ", "\0").split_ascii_whitespace().map(|path| path.replace('\0', " ")).collect())
}

/// Each file has a line that ends with a colon. Only LLD escapes them, so this gives both readings of each.
pub fn of_linker(text: &str) -> impl Iterator<Item = String> {
    let both_readings = |name: &str| [name.to_owned(), unescape(&name.replace("\\ ", " "))];
    text.lines().filter_map(|line| line.strip_suffix(':')).flat_map(both_readings)
}

fn unescape(path: &str) -> String {
    path.replace("\\#", "#").replace("\\:", ":").replace("$$", "$")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cargo_escapes_only_spaces() {
        assert_eq!(prerequisites("/t\\ 1/libé.so: /a\\ b/lib.rs /c$$#.txt\n").unwrap(), ["/a b/lib.rs", "/c$$#.txt"]);
        assert_eq!(prerequisites(""), None);
    }

    #[test]
    fn a_depfile_keeps_awkward_names_whole() {
        let text = "output: a.cpp my\\ projé/b.h \\\r\n C:\\dir\\c\\#.h d$$.h\r\nb.h:\r\n";
        assert_eq!(of_compiler(text).unwrap(), ["a.cpp", "my projé/b.h", "C:\\dir\\c#.h", "d$.h"]);
    }
}
