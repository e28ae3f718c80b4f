//! Keeps a test that writes a source file from restarting its own run for ever.

use std::collections::{BTreeSet, HashMap};

use camino::{Utf8Path, Utf8PathBuf};

use crate::model::status;

/// How many rounds in a row one file may cancel.
const MOST: usize = 4;

#[derive(Default)]
pub struct Interruptions {
    /// In how many rounds in a row each file has changed.
    streaks: HashMap<Utf8PathBuf, usize>,
    /// Those that changed during this round, and were not allowed to cancel it.
    held: BTreeSet<Utf8PathBuf>,
}

impl Interruptions {
    /// Whether this change, made during a round, cancels it.
    pub fn allow(&mut self, path: &Utf8Path) -> bool {
        let streak = self.streaks.entry(path.into()).or_default();
        if !self.held.contains(path) {
            *streak += 1;
        }
        if *streak > MOST {
            self.held.insert(path.into());
        }
        *streak <= MOST
    }

    /// The held files that get one more round, because a person who saves often during a long build is held too.
    pub fn round_ended(&mut self) -> BTreeSet<Utf8PathBuf> {
        let held = std::mem::take(&mut self.held);
        self.streaks.retain(|path, _| held.contains(path));
        let (once_more, ignored): (BTreeSet<_>, _) = held.into_iter().partition(|path| self.streaks[path] == MOST + 1);
        for path in ignored {
            status::note(format_args!("{path} changes during every run, so it no longer restarts one"));
        }
        once_more
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_many_saves_gets_its_round() {
        let (mut interruptions, path) = (Interruptions::default(), Utf8Path::new("lib.rs"));
        for _ in 0..2 {
            assert_eq!((0..9).filter(|_| interruptions.allow(path)).count(), MOST);
            assert_eq!(interruptions.round_ended(), [path.to_owned()].into());
            assert!(interruptions.round_ended().is_empty());
        }
    }
}
