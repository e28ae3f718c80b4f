//! The names in a directory, looked up as a compiler would.

use std::collections::{BTreeMap, HashMap};

use camino::Utf8Path;

/// There, `#include "Player.h"` finds `player.h`.
const SYSTEM_IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

pub struct Listing {
    /// Each visible name, and whether it is a directory itself.
    pub entries: BTreeMap<String, bool>,
    /// Empty where case matters.
    by_lower_case: HashMap<String, String>,
}

impl Listing {
    pub fn of(dir: &Utf8Path) -> Listing {
        let mut listing = Listing { entries: BTreeMap::new(), by_lower_case: HashMap::new() };
        for entry in dir.read_dir_utf8().into_iter().flatten().flatten() {
            let name = entry.file_name();
            // Editors create and delete such files all the time.
            if name.starts_with('.') || name.ends_with('~') {
                continue;
            }
            let is_dir =
                entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
            listing.entries.insert(name.to_owned(), is_dir);
            if SYSTEM_IGNORES_CASE {
                listing.by_lower_case.insert(name.to_lowercase(), name.to_owned());
            }
        }
        listing
    }

    /// The name as the directory spells it, and whether it is a directory itself.
    pub fn find(&self, name: &str) -> Option<(&str, bool)> {
        let mut found = self.entries.get_key_value(name);
        if SYSTEM_IGNORES_CASE && found.is_none() {
            found = self.entries.get_key_value(self.by_lower_case.get(&name.to_lowercase())?);
        }
        found.map(|(name, is_dir)| (name.as_str(), *is_dir))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_exactly_when_the_system_would_open_it() {
        let temporary = tempfile::tempdir().unwrap();
        let dir = Utf8Path::from_path(temporary.path()).unwrap();
        std::fs::write(dir.join("Player.h"), "").unwrap();
        for name in ["Player.h", "player.H", "enemy.h"] {
            let expected = dir.join(name).exists().then_some(("Player.h", false));
            assert_eq!(Listing::of(dir).find(name), expected, "{name}");
        }
    }
}
