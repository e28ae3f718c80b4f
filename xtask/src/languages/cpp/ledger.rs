//! Everything that a build looked at. While none of it changes, neither does the build's result.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::invocation::Invocation;
use super::listing::Listing;
use crate::host::disk::write_atomically;
use crate::host::stamp::{self, Stamp};
use crate::model::digest::{self, Digest};

/// What a build wanted to know about a path or a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Contents,
    /// The names in a directory.
    Listing,
    /// Whether it is a file, a directory or missing.
    Kind,
    /// The value of an environment variable.
    Variable,
    /// The contents of an intermediate file, which a finished build no longer depends on.
    Product,
    /// What a program prints. Its subject is an `Invocation` as JSON.
    Answer,
}

const ASPECTS: [Aspect; 6] =
    [Aspect::Contents, Aspect::Listing, Aspect::Kind, Aspect::Variable, Aspect::Product, Aspect::Answer];
const MISSING: &str = "missing";

#[derive(Clone)]
struct Entry {
    stamp: Option<Stamp>,
    digest: Digest,
}

type Entries = HashMap<(Aspect, String), Entry>;

#[derive(Default)]
pub struct Ledger {
    /// From the last build. Only spares reading the files whose stamp is the same.
    earlier: Entries,
    seen: Mutex<Entries>,
    listings: Mutex<HashMap<Utf8PathBuf, Arc<Listing>>>,
    unrepeatable: AtomicBool,
}

/// A ledger as saved: the key of the request, its result, a line per entry, and `end`.
pub struct Saved(String);

impl Saved {
    pub fn load(path: &Utf8Path) -> Saved {
        Saved(std::fs::read_to_string(path).ok().filter(|text| text.ends_with("\nend")).unwrap_or_default())
    }

    /// The saved result, if it answers the request `key` and nothing has changed since.
    pub fn current_result(&self, key: &str, path: &Utf8Path) -> Option<&str> {
        let after_key = self.0.strip_prefix(key)?.strip_prefix('\n')?;
        let (result, _) = after_key.split_once('\n')?;
        let mut restamped = Entries::new();
        for line in self.entries() {
            let (aspect, saved_stamp, digest, subject) = line?;
            if aspect == Aspect::Product {
                continue;
            }
            let stamp = stamp_of(aspect, subject);
            if stamp.is_none() || stamp != saved_stamp {
                if measure(aspect, subject) != digest {
                    return None;
                }
                if stamp.is_some() {
                    restamped.insert((aspect, subject.into()), Entry { stamp, digest: digest.into() });
                }
            }
        }
        if !restamped.is_empty() {
            let mut entries = self.to_entries();
            entries.extend(restamped);
            // Only spares the next run some reading.
            let _ = write(path, key, result, &entries);
        }
        Some(result)
    }

    fn entries(&self) -> impl Iterator<Item = Option<(Aspect, Option<Stamp>, &str, &str)>> {
        self.0.split('\n').skip(2).take_while(|line| *line != "end").map(|line| {
            let aspect = *ASPECTS.get(usize::from(line.as_bytes().first()?.checked_sub(b'0')?))?;
            let stamp = Stamp::new(u64::from_str_radix(line.get(1..17)?, 16).ok()?);
            Some((aspect, stamp, line.get(17..81)?.trim_ascii_end(), line.get(81..)?))
        })
    }

    fn to_entries(&self) -> Entries {
        let entries = self.entries().flatten();
        entries
            .map(|(aspect, stamp, digest, name)| ((aspect, name.into()), Entry { stamp, digest: digest.into() }))
            .collect()
    }
}

impl Ledger {
    pub fn after(saved: &Saved) -> Ledger {
        Ledger { earlier: saved.to_entries(), ..Ledger::default() }
    }

    /// The same question gets the same answer for the rest of the build. Paths are absolute.
    pub fn observe(&self, aspect: Aspect, subject: impl AsRef<str>) -> Digest {
        let key = (aspect, subject.as_ref().to_owned());
        if aspect != Aspect::Product
            && let Some(entry) = self.seen.lock().unwrap().get(&key)
        {
            return entry.digest.clone();
        }
        let stamp = stamp_of(aspect, &key.1);
        let digest = match self.earlier.get(&key) {
            Some(earlier) if stamp.is_some() && earlier.stamp == stamp => earlier.digest.clone(),
            _ => measure(aspect, &key.1),
        };
        self.seen.lock().unwrap().insert(key, Entry { stamp, digest: digest.clone() });
        digest
    }

    /// Observes something that a program, started at `start`, has read. None if it may have read another version.
    pub fn observe_as_of(&self, start: SystemTime, aspect: Aspect, subject: &str) -> Option<Digest> {
        let digest = self.observe(aspect, subject);
        let observed_stamp = self.seen.lock().unwrap()[&(aspect, subject.to_owned())].stamp;
        let is_as_observed = observed_stamp.is_some() && observed_stamp == stamp_of(aspect, subject);
        let is_steady = (is_as_observed || measure(aspect, subject) == digest)
            && !(has_stamp(aspect) && stamp::changed_after(subject, start));
        if !is_steady {
            self.mark_unrepeatable();
            return None;
        }
        Some(digest)
    }

    pub fn contents(&self, path: &Utf8Path) -> Digest {
        self.observe(Aspect::Contents, path)
    }

    pub fn is_file(&self, path: &Utf8Path) -> bool {
        self.observe(Aspect::Kind, path) == "file"
    }

    pub fn is_dir(&self, path: &Utf8Path) -> bool {
        self.observe(Aspect::Kind, path) == "directory"
    }

    /// Empty if the file is missing.
    pub fn text(&self, path: &Utf8Path) -> String {
        self.contents(path);
        String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.observe(Aspect::Variable, name);
        std::env::var(name).ok().filter(|value| !value.is_empty())
    }

    pub fn listing(&self, dir: &Utf8Path) -> Arc<Listing> {
        if let Some(listing) = self.listings.lock().unwrap().get(dir) {
            return listing.clone();
        }
        self.observe(Aspect::Listing, dir);
        self.listings.lock().unwrap().entry(dir.to_owned()).or_insert_with(|| Arc::new(Listing::of(dir))).clone()
    }

    /// Call after a program that may have written sources, so that every file is looked at again.
    pub fn forget(&self) {
        self.seen.lock().unwrap().clear();
        self.listings.lock().unwrap().clear();
    }

    /// The build depended on something that cannot be watched, so the next run must look again.
    pub fn mark_unrepeatable(&self) {
        self.unrepeatable.store(true, Ordering::Relaxed);
    }

    pub fn save(&self, path: &Utf8Path, key: &str, result: &str) -> Result<()> {
        let key = if self.unrepeatable.load(Ordering::Relaxed) { "" } else { key };
        write(path, key, result, &self.seen.lock().unwrap())
    }
}

fn write(path: &Utf8Path, key: &str, result: &str, entries: &Entries) -> Result<()> {
    let mut text = format!("{key}\n{result}\n");
    for ((aspect, subject), Entry { stamp, digest }) in entries {
        writeln!(text, "{}{:016x}{digest:64}{subject}", *aspect as u8, stamp.map_or(0, Stamp::get))?;
    }
    write_atomically(path, text + "end")
}

fn has_stamp(aspect: Aspect) -> bool {
    !matches!(aspect, Aspect::Kind | Aspect::Variable | Aspect::Answer)
}

fn stamp_of(aspect: Aspect, subject: &str) -> Option<Stamp> {
    if has_stamp(aspect) { stamp::of(subject) } else { None }
}

fn measure(aspect: Aspect, subject: &str) -> Digest {
    let path = Utf8Path::new(subject);
    let digest = match aspect {
        Aspect::Contents | Aspect::Product => crate::host::disk::digest_of_file(path).ok(),
        Aspect::Listing => Some(digest::of_value(Listing::of(path).entries)),
        Aspect::Kind => path.metadata().ok().map(|found| if found.is_dir() { "directory" } else { "file" }.into()),
        Aspect::Variable => std::env::var_os(subject).map(|value| digest::of_bytes(value.as_encoded_bytes())),
        Aspect::Answer => serde_json::from_str(subject).ok().as_ref().and_then(Invocation::answer),
    };
    digest.unwrap_or_else(|| MISSING.into())
}
