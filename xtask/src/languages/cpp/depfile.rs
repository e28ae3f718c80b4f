//! The lists of files read, in Make's syntax as compilers and linkers write it.

use anyhow::{Context, Result};

/// The prerequisites of the first rule.
pub fn of_compiler(text: &str) -> Result<Vec<String>> {
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let rule = text.lines().next().and_then(|line| line.split_once(": "));
    let (_, list) = rule.context("the compiler wrote no list of headers")?;
    Ok(list.replace("\\ ", "\0").split_ascii_whitespace().map(|path| unescape(path).replace('\0', " ")).collect())
}

/// Each file has a line that ends with a colon. Only LLD escapes them, so this gives both readings of each.
pub fn of_linker(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter_map(|line| line.strip_suffix(':')).flat_map(|name| [name.to_owned(), unescape(name)])
}

fn unescape(path: &str) -> String {
    path.replace("\\ ", " ").replace("\\#", "#").replace("\\:", ":").replace("$$", "$")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_depfile_keeps_awkward_names_whole() {
        let text = "output: a.cpp my\\ projé/b.h \\\r\n C:\\dir\\c\\#.h d$$.h\r\nb.h:\r\n";
        assert_eq!(of_compiler(text).unwrap(), ["a.cpp", "my projé/b.h", "C:\\dir\\c#.h", "d$.h"]);
    }
}
