//! What a function's name makes it: a test, a hook or neither. The addon reads the same table inside the engine.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::embedded;

/// How the names of the inner classes and folders that group tests start.
pub const GROUP_PREFIX: &str = "describe_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Test,
    Focused,
    Disabled,
    Bench,
    Hook,
}

#[derive(Deserialize)]
struct Names {
    prefixes: BTreeMap<String, Role>,
    hook_aliases: BTreeMap<String, String>,
    /// Functions of `GdTest` that are named like tests.
    helpers: Vec<String>,
}

static NAMES: LazyLock<Names> =
    LazyLock::new(|| serde_json::from_str(embedded::text("src/addon/runtime/test_names.json")).expect("a valid table"));

impl Role {
    pub fn of(name: &str) -> Option<Role> {
        if NAMES.helpers.iter().any(|helper| helper == name) {
            None
        } else if NAMES.hook_aliases.iter().any(|(hook, alias)| hook == name || alias == name) {
            Some(Role::Hook)
        } else {
            NAMES.prefixes.get(name.split_once('_')?.0).copied()
        }
    }
}
