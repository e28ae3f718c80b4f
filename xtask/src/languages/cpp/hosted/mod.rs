//! What a build needs to know of doctest, GoogleTest and Catch2.
//!
//! Their tests are compiled into the test library together with the framework and a bridge from
//! `src/framework/hosted/`, which drives it. `plan` puts those parts together.

mod copies;
mod data;
mod headers;
mod main_function;
mod name_clashes;

pub use copies::{FrameworkCopy, is_framework_file};
pub use data::{TestData, data_named_in};
pub use headers::{Headers, Includes};
pub use main_function::{MainFunction, main_function};
pub use name_clashes::clashing_names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Framework {
    Doctest,
    GoogleTest,
    Catch2,
}

impl Framework {
    /// The framework that `#include <name>` asks for.
    pub fn of_include(name: &str) -> Option<Framework> {
        let mut parts = name.rsplit(['/', '\\']);
        let (file, folders): (_, Vec<_>) = (parts.next()?, parts.collect());
        match file {
            "doctest.h" => Some(Framework::Doctest),
            "catch.hpp" | "catch_amalgamated.hpp" => Some(Framework::Catch2),
            // It only defines FRIEND_TEST, for the code under test.
            "gtest_prod.h" => None,
            _ if file.starts_with("catch_") && folders.contains(&"catch2") => Some(Framework::Catch2),
            _ if ["gtest", "gmock"].iter().any(|it| file.starts_with(it) && folders.contains(it)) => {
                Some(Framework::GoogleTest)
            }
            _ => None,
        }
    }

    /// As its bridge spells it.
    pub fn name(self) -> &'static str {
        match self {
            Framework::Doctest => "doctest",
            Framework::GoogleTest => "GoogleTest",
            Framework::Catch2 => "Catch2",
        }
    }

    /// Its source in `src/framework/hosted/`.
    pub fn bridge(self) -> &'static str {
        match self {
            Framework::Doctest => "doctest.cpp",
            Framework::GoogleTest => "gtest.cpp",
            Framework::Catch2 => "catch2.cpp",
        }
    }
}

/// Whether the header belongs to one of the frameworks, going by its path.
pub fn is_framework_header(path: &camino::Utf8Path) -> bool {
    Framework::of_include(path.as_str()).is_some()
}

#[cfg(test)]
mod tests {
    use super::Framework::{self, *};

    #[test]
    fn only_a_frameworks_own_headers_name_it() {
        for (name, framework) in [
            ("../lib/doctest/doctest.h", Some(Doctest)),
            ("doctest_helpers.h", None),
            ("gmock/gmock-matchers.h", Some(GoogleTest)),
            ("gtest/gtest_prod.h", None),
            ("catch2/matchers/catch_matchers.hpp", Some(Catch2)),
            ("catch2/catch.hpp", Some(Catch2)),
            ("fishing/catch_table.hpp", None),
        ] {
            assert_eq!(Framework::of_include(name), framework, "{name}");
        }
    }
}
