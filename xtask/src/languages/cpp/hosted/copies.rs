//! How each form in which a framework is vendored or installed gets into a library.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::{Framework, Headers};
use crate::languages::cpp::context::Context;
use crate::languages::cpp::ledger::Ledger;
use crate::languages::cpp::{paths, sources};
use crate::model::embedded;

const CATCH_SETTINGS: &str = "catch2/catch_user_config.hpp";
const FILE_NAME_STARTS: [&str; 4] = ["doctest", "catch", "gtest", "gmock"];
const AUTHORS: [&str; 5] = ["Viktor Kirilov", "Two Blue Cubes", "Catch2 Authors", "Google Inc", "Google LLC"];

/// One copy of a framework. The frameworks that are a single header need neither sources nor libraries.
#[derive(Debug, Default)]
pub struct FrameworkCopy {
    /// What the bridge and `sources` need.
    pub include_dirs: Vec<Utf8PathBuf>,
    pub defines: Vec<String>,
    pub sources: Vec<Utf8PathBuf>,
    /// Without prefix and suffix, in the order for the linker.
    pub libraries: Vec<&'static str>,
    pub library_dirs: Vec<Utf8PathBuf>,
    /// Holds a header that the framework's own build would generate, and that the tests need too.
    pub generated_dir: Option<Utf8PathBuf>,
    /// The header defines the framework in each file that asks for it, and no macro prevents that.
    pub unguarded_header: Option<Utf8PathBuf>,
}

/// Whether the file is part of a framework, and so holds no tests of the project's.
pub fn is_framework_file(path: &Utf8Path, text: &str) -> bool {
    let name = path.file_name().unwrap_or_default();
    FILE_NAME_STARTS.iter().any(|start| name.starts_with(start)) && AUTHORS.iter().any(|author| text.contains(author))
}

impl FrameworkCopy {
    /// `included` are the framework's headers that the tests read, at least one.
    pub fn of(
        context: &Context,
        headers: &Headers,
        framework: Framework,
        included: &[&Utf8PathBuf],
    ) -> Result<FrameworkCopy> {
        let beside = included[0].with_file_name("").components().collect::<Utf8PathBuf>();
        let mut copy = FrameworkCopy::default();
        match (framework, included[0].file_name()) {
            (Framework::Doctest, _) => copy.include_dirs.push(beside),
            (Framework::GoogleTest, _) => copy.add_google_test(&context.ledger, included),
            (Framework::Catch2, Some("catch.hpp")) => {
                copy.defines.push("GDEXTEST_CATCH_V2".into());
                copy.unguarded_header = Some(included[0].clone());
                copy.include_dirs.push(beside);
            }
            (Framework::Catch2, Some("catch_amalgamated.hpp")) => {
                copy.defines.extend(["GDEXTEST_CATCH_AMALGAMATED", "CATCH_AMALGAMATED_CUSTOM_MAIN"].map(String::from));
                copy.sources.push(beside.join("catch_amalgamated.cpp"));
                copy.include_dirs.push(beside);
            }
            (Framework::Catch2, _) => copy.add_catch(context, headers, above(included[0], "catch2"))?,
        }
        Ok(copy)
    }

    fn add_google_test(&mut self, ledger: &Ledger, included: &[&Utf8PathBuf]) {
        let dir_of = |part: &str| {
            let header = included.iter().find(|header| header.file_name().is_some_and(|name| name.starts_with(part)));
            header.map(|header| above(header, part))
        };
        let gmock = dir_of("gmock");
        let beside_gmock = |dir: &Utf8PathBuf| match ledger.is_dir(&dir.join("gtest")) {
            true => dir.clone(),
            false => paths::absolute(dir, "../../googletest/include"),
        };
        let gtest = dir_of("gtest").or(gmock.as_ref().map(beside_gmock));
        if gmock.is_some() {
            self.defines.push("GDEXTEST_USES_GMOCK".into());
        }
        for (part, dir) in [("gmock", gmock), ("gtest", gtest)] {
            let Some(dir) = dir else { continue };
            let top = dir.parent().unwrap_or(&dir).to_owned();
            // The second place is that of a copy which was fused into two files.
            let places = [top.join("src"), dir.join(part)].map(|place| place.join(format!("{part}-all.cc")));
            match places.into_iter().find(|source| ledger.is_file(source)) {
                Some(source) => {
                    self.sources.push(source);
                    self.include_dirs.push(top);
                }
                None => self.add_library(ledger, part, &dir),
            }
            self.include_dirs.push(dir);
        }
    }

    fn add_catch(&mut self, context: &Context, headers: &Headers, dir: Utf8PathBuf) -> Result<()> {
        let ledger = &context.ledger;
        if ledger.is_file(&dir.join("catch2/catch_session.cpp")) {
            self.sources = sources::files_below(ledger, &dir.join("catch2"), usize::MAX, &dir);
            self.sources.retain(|file| sources::is_source(file) && !file.ends_with("catch_main.cpp"));
        } else {
            self.add_library(ledger, "Catch2", &dir);
        }
        if !ledger.is_file(&dir.join(CATCH_SETTINGS)) {
            let generated = context.dir.join("hosted");
            crate::host::disk::write_if_changed(
                &generated.join(CATCH_SETTINGS),
                embedded::text("templates/cpp/catch_settings.h"),
            )?;
            self.generated_dir = Some(generated);
        }
        if !headers.is_default_dir(&dir) {
            self.include_dirs.push(dir);
        }
        Ok(())
    }

    fn add_library(&mut self, ledger: &Ledger, name: &'static str, include_dir: &Utf8Path) {
        self.libraries.push(name);
        let dirs = ["lib", "lib64"].map(|folder| include_dir.with_file_name(folder));
        // The linker knows better where the system's own libraries are.
        self.library_dirs.extend(dirs.into_iter().filter(|dir| include_dir != "/usr/include" && ledger.is_dir(dir)));
    }
}

/// The parent of the nearest folder above `header` that is called `folder`.
fn above(header: &Utf8Path, folder: &str) -> Utf8PathBuf {
    header.ancestors().find(|dir| dir.ends_with(folder)).and_then(Utf8Path::parent).unwrap_or(header).to_owned()
}
