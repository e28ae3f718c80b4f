//! Finds the headers of tests whose own build is not the one that gdextest reads.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};

use super::Framework;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::flags::Flags;
use crate::languages::cpp::scanner::Scanner;
use crate::languages::cpp::sources::{find_in, is_godot_cpp};
use crate::languages::cpp::toolchain::{Compiler, Family};
use crate::languages::cpp::{paths, programs};
use crate::model::file_kinds::{NATIVE_SOURCES, has_suffix};

/// Where package managers put headers that the compiler does not search by default.
const OTHER_SYSTEM_DIRS: [&str; 2] = ["/opt/homebrew/include", "/usr/local/include"];
/// A package installs `doctest/doctest.h`, which a project that once had its own copy includes as `doctest.h`.
const PACKAGE_FOLDERS: [&str; 3] = ["", "doctest", "catch2"];

/// What a source includes, directly or not.
#[derive(Default)]
pub struct Includes {
    /// The source, and the project's files among those.
    pub files: BTreeSet<Utf8PathBuf>,
    /// Each header of a framework: its name as written, and the file if there is one.
    pub of_frameworks: Vec<(Framework, String, Option<Utf8PathBuf>)>,
}

pub struct Headers<'a> {
    context: &'a Context<'a>,
    /// The directories that the compiler searches by default.
    compiler_dirs: Vec<Utf8PathBuf>,
    /// Every C and C++ file below the root, also other people's.
    files: OnceCell<Vec<Utf8PathBuf>>,
}

impl<'a> Headers<'a> {
    pub fn new(context: &'a Context<'a>, compiler: &Compiler) -> Headers<'a> {
        Headers { context, compiler_dirs: compiler_dirs(context, compiler), files: OnceCell::new() }
    }

    pub fn is_default_dir(&self, dir: &Utf8Path) -> bool {
        self.compiler_dirs.iter().any(|known| known == dir)
    }

    /// Follows the includes of `source`. Where `flags` do not find a header, its folder is added to them.
    pub fn follow(&self, scanner: &mut Scanner, source: &Utf8Path, flags: &mut Flags) -> Includes {
        let mut includes = Includes { files: [source.to_owned()].into(), ..Includes::default() };
        let mut pending = vec![source.to_owned()];
        while let Some(file) = pending.pop() {
            for name in scanner.includes(&file) {
                let beside = file.parent().map(Utf8Path::to_owned);
                let known = self.find(beside.iter().chain(flags.search_dirs()), &name);
                if let Some(framework) = Framework::of_include(&name) {
                    let header = known.or_else(|| self.add_framework(&name, flags));
                    includes.of_frameworks.push((framework, name, header));
                } else if let Some(header) = known.or_else(|| self.add_own(&file, &name, flags))
                    && header.starts_with(self.context.root())
                    && includes.files.insert(header.clone())
                {
                    pending.push(header);
                }
            }
        }
        includes
    }

    fn find<'d>(&self, mut dirs: impl Iterator<Item = &'d Utf8PathBuf>, name: &str) -> Option<Utf8PathBuf> {
        dirs.find_map(|dir| find_in(&self.context.ledger, dir, name))
    }

    /// The project's own copy comes before the system's.
    fn add_framework(&self, name: &str, flags: &mut Flags) -> Option<Utf8PathBuf> {
        let own = self.dirs_with(name).min_by_key(|dir| dir.components().count());
        let conda = self.context.ledger.variable("CONDA_PREFIX").map(|prefix| Utf8Path::new(&prefix).join("include"));
        let installed = self.compiler_dirs.iter().cloned().chain(conda).chain(OTHER_SYSTEM_DIRS.map(Into::into));
        let installed = installed.flat_map(|dir| PACKAGE_FOLDERS.map(|folder| paths::absolute(&dir, folder)));
        let dir = own.into_iter().chain(installed).find(|dir| self.context.ledger.is_file(&dir.join(name)))?;
        if !self.is_default_dir(&dir) {
            flags.system_dirs.push(dir.clone());
        }
        Some(paths::absolute(&dir, name))
    }

    /// Of several files of that name, the one that is nearest to `includer`.
    fn add_own(&self, includer: &Utf8Path, name: &str, flags: &mut Flags) -> Option<Utf8PathBuf> {
        if self.compiler_dirs.iter().any(|dir| dir.join(name).is_file()) {
            return None;
        }
        let distance = |dir: &Utf8PathBuf| {
            let shared = dir.components().zip(includer.components()).take_while(|(a, b)| a == b).count();
            (std::cmp::Reverse(shared), dir.components().count())
        };
        let dir = self.dirs_with(name).min_by_key(distance)?;
        // A folder for quotes alone cannot hide a header of the system.
        let is_quoted = self.context.ledger.text(includer).contains(&format!("\"{name}\""));
        let dirs = if is_quoted { &mut flags.quote_dirs } else { &mut flags.include_dirs };
        dirs.push(dir.clone());
        Some(dir.join(name))
    }

    /// The folders from which `name` leads to a file below the root.
    fn dirs_with(&self, name: &str) -> impl Iterator<Item = Utf8PathBuf> {
        let depth = Utf8Path::new(name).components().count();
        let files = self.files().iter().filter(move |file| file.ends_with(name));
        files.filter_map(move |file| file.ancestors().nth(depth).map(Utf8Path::to_owned))
    }

    pub fn files(&self) -> &[Utf8PathBuf] {
        self.files.get_or_init(|| {
            let build_dir = self.context.root().join(&self.context.project.config.build_dir);
            let may_hold_headers = move |entry: &ignore::DirEntry| {
                !entry.file_type().is_some_and(|kind| kind.is_dir())
                    || entry.path() != build_dir && !is_godot_cpp(entry.path())
            };
            let mut walk = ignore::WalkBuilder::new(self.context.root());
            walk.standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp).filter_entry(may_hold_headers);
            let paths = walk.build().flatten().filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
            paths.filter(|path| has_suffix(path, &NATIVE_SOURCES)).collect()
        })
    }
}

fn compiler_dirs(context: &Context, compiler: &Compiler) -> Vec<Utf8PathBuf> {
    if compiler.family == Family::Msvc {
        return compiler.dirs_in(context, "INCLUDE");
    }
    let mut command = programs::command(&compiler.words, &compiler.environment, context.root());
    let (_, output) = programs::run(command.args(["-x", "c++", "-E", "-v", "-"])).unwrap_or_default();
    // The list has a folder on each line, after one space.
    let listed = output.lines().skip_while(|line| !line.starts_with("#include <")).skip(1);
    listed.map_while(|line| line.strip_prefix(' ')).map(|dir| paths::absolute(context.root(), dir)).collect()
}
