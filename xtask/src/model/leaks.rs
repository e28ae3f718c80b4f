//! What a test left behind, and how to say it so that the user can find it.

use std::fmt;

use serde::Deserialize;

const MOST_NAMED: usize = 10;

/// One or more alike. An entry of the `leaks` fact.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Leak {
    pub kind: LeakKind,
    /// A node's name, or else the `class_name` of the script.
    pub name: String,
    /// For RIDs, the server's function that makes them.
    pub class: String,
    pub script: String,
    /// The scene that a node is the root of.
    pub scene: String,
    pub descendants: u64,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LeakKind {
    /// A node outside the tree.
    #[default]
    Orphan,
    /// A node that a native test left in the tree.
    Stray,
    Object,
    /// Reference-counted, and held only by others that are lost too.
    Cycle,
    Rid,
}

/// One line for each of the first few.
pub fn describe(leaks: &[Leak]) -> Vec<String> {
    let (named, rest) = leaks.split_at(leaks.len().min(MOST_NAMED));
    let mut lines: Vec<String> = named.iter().map(Leak::to_string).collect();
    if !rest.is_empty() {
        lines.push(format!("and {} more", rest.iter().map(|leak| leak.count).sum::<u64>()));
    }
    lines
}

impl fmt::Display for Leak {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (noun, remark) = match self.kind {
            LeakKind::Orphan => ("orphan node", ""),
            LeakKind::Stray => ("node", " left in the tree"),
            LeakKind::Object => ("object", " never freed"),
            LeakKind::Cycle => ("object", " held by a reference cycle"),
            LeakKind::Rid => ("RID", " never freed"),
        };
        write!(out, "{} {noun}{}{remark}: ", self.count, if self.count == 1 { "" } else { "s" })?;
        let parts = [&self.name, &self.class, &self.script, &self.scene];
        let parts: Vec<&str> = parts.into_iter().map(String::as_str).filter(|part| !part.is_empty()).collect();
        match parts.as_slice() {
            [] => {}
            [only] => out.write_str(only)?,
            [first, details @ ..] => write!(out, "{first} ({})", details.join(", "))?,
        }
        if self.descendants > 0 {
            write!(out, ", with {} more below", self.descendants)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_cut_short_and_still_counted() {
        let leak = |number| Leak { name: format!("N{number}"), class: "Node".into(), count: 2, ..Leak::default() };
        let lines = describe(&(0..13).map(leak).collect::<Vec<_>>());
        assert_eq!((&*lines[0], &*lines[10], lines.len()), ("2 orphan nodes: N0 (Node)", "and 6 more", 11));
    }
}
