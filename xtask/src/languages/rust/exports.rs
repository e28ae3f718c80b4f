//! The entry points that a built library offers.

use anyhow::{Result, bail};
use camino::Utf8Path;

use crate::host::binary;

/// What `#[gdextension]` exports unless told otherwise.
pub const DEFAULT_ENTRY: &str = "gdext_rust_init";
/// The `gdextest` crate's own entry. Its number changes with the protocol.
pub const PROVIDER_ENTRY: &str = "gdextest_rust_provider_1";
/// What the `gdextest` crate exports for a library that has no entry of its own.
const STAND_IN_ENTRY: &str = "gdextest_rust_entry";
const PROVIDER_PREFIX: &str = "gdextest_rust_provider_";

pub struct Exports(Vec<String>);

impl Exports {
    pub fn read(library: &Utf8Path) -> Result<Exports> {
        binary::exports(library).map(Exports)
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|export| export == name)
    }

    fn candidates(&self) -> Vec<&str> {
        let is_candidate = |name: &&String| !name.starts_with(PROVIDER_PREFIX) && !name.starts_with('_');
        self.0.iter().filter(is_candidate).map(String::as_str).collect()
    }

    pub fn has_entry(&self) -> bool {
        !self.candidates().is_empty()
    }

    /// The extension's own entry. `declared` is what its manifest says, if it has one.
    pub fn entry_symbol(&self, declared: Option<&str>) -> Result<String> {
        let candidates = self.candidates();
        match (declared, &candidates[..]) {
            _ if self.has(STAND_IN_ENTRY) => Ok(STAND_IN_ENTRY.into()),
            (_, []) => bail!(
                "it has no entry point. Give it a `#[gdextension] unsafe impl ExtensionLibrary`, or in a test crate \
                 link the extension with `use its_name as _;`"
            ),
            (Some(name), _) if self.has(name) => Ok(name.into()),
            (Some(name), _) => {
                bail!("its .gdextension file has entry_symbol = \"{name}\", but it exports {}", candidates.join(", "))
            }
            (None, _) if self.has(DEFAULT_ENTRY) => Ok(DEFAULT_ENTRY.into()),
            (None, [only]) => Ok((*only).into()),
            (None, _) => bail!("write a .gdextension file that says which is its entry: {}", candidates.join(", ")),
        }
    }

    /// False when nothing in the library uses the `gdextest` crate, which is then not linked.
    pub fn has_provider(&self) -> Result<bool> {
        match self.0.iter().find(|name| name.starts_with(PROVIDER_PREFIX)) {
            Some(name) if name != PROVIDER_ENTRY => bail!(
                "its `gdextest` dependency is from another release than this tool; update the older of the two \
                 (`gdextest scaffold --apply` refreshes a copy of the crate)"
            ),
            found => Ok(found.is_some()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exports(names: &[&str]) -> Exports {
        Exports(names.iter().map(|name| name.to_string()).collect())
    }

    #[test]
    fn the_entry_is_the_declared_the_default_or_the_only_one() {
        let entry = |names, declared| exports(names).entry_symbol(declared).unwrap_or_else(|error| error.to_string());
        assert_eq!(entry(&["a", "b"], Some("b")), "b");
        assert_eq!(entry(&["a", DEFAULT_ENTRY], None), DEFAULT_ENTRY);
        assert_eq!(entry(&["a", PROVIDER_ENTRY, "__cxa_thread_atexit_impl"], None), "a");
        assert!(entry(&["a"], Some("typo")).contains("but it exports a"));
        assert!(entry(&["a", "b"], None).contains("which is its entry: a, b"));
        assert!(entry(&[PROVIDER_ENTRY], None).contains("no entry point"));
    }

    #[test]
    fn a_crate_of_another_release_is_refused() {
        assert!(exports(&[PROVIDER_ENTRY]).has_provider().unwrap());
        assert!(!exports(&[DEFAULT_ENTRY]).has_provider().unwrap());
        assert!(exports(&["gdextest_rust_provider_0"]).has_provider().is_err());
    }
}
