//! The counts of Rust, from the profiles of `-C instrument-coverage`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use object::{Object, ObjectSymbol};

use super::modules::{Guard, is_in};
use crate::host::coverage::Coverage;
use crate::host::engine::Engine;
use crate::host::process::output_of;
use crate::model::coverage::{FileCoverage, Function, Measure};
use crate::model::status;
use crate::model::text::pattern;

pub const PROFILE_VARIABLE: &str = "LLVM_PROFILE_FILE";
pub const NO_PROFILE: &str = "/dev/null";
/// What src/snapshot/counters.c calls, in its order. A library exports none of them.
pub const RUNTIME_FUNCTIONS: [&str; 3] =
    ["__llvm_profile_write_file", "__llvm_profile_reset_counters", "__llvm_profile_set_filename"];

/// The programs that read the profiles of one Rust compiler.
#[derive(Debug)]
pub struct Readers {
    profdata: PathBuf,
    cov: PathBuf,
}

/// The libraries of one Cargo workspace that were built with counters.
#[derive(Debug)]
pub struct CountedLibraries {
    pub libraries: Vec<Utf8PathBuf>,
    pub readers: Readers,
    /// The folders of generated sources, and of crates that only test another.
    pub not_the_product: Vec<Utf8PathBuf>,
    /// The `lib.rs` of each member.
    pub crate_roots: Vec<Utf8PathBuf>,
    /// The folders of path dependencies that got no counters.
    pub outsiders: Vec<Utf8PathBuf>,
}

impl Readers {
    /// For the compiler that Cargo uses in `dir`.
    pub fn find(dir: &Utf8Path) -> Result<Readers> {
        let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        let ask = |arguments: &[&str]| output_of(Command::new(&rustc).args(arguments).current_dir(dir));
        let version = llvm_version(&ask(&["-vV"])?).context("coverage needs a rustc that uses LLVM")?;
        let bundled = Utf8Path::new(ask(&["--print", "target-libdir"])?.trim_end()).with_file_name("bin");
        let fits = |program: &PathBuf| {
            output_of(Command::new(program).arg("--version")).is_ok_and(|text| llvm_version(&text) == Some(version))
        };
        let find = |name: &str, variable: &str| {
            let chosen = std::env::var_os(variable).unwrap_or_default();
            let places = [chosen, bundled.join(name).into(), format!("{name}-{version}").into(), name.into()];
            places.into_iter().flat_map(which::which_all).flatten().find(fits).with_context(|| {
                format!(
                    "the coverage of Rust needs `{name}` of LLVM {version}, as rustc uses; run `rustup component add \
                     llvm-tools`, install your system's llvm-{version} package, or set {variable} to the program"
                )
            })
        };
        Ok(Readers { profdata: find("llvm-profdata", "LLVM_PROFDATA")?, cov: find("llvm-cov", "LLVM_COV")? })
    }
}

fn llvm_version(text: &str) -> Option<u32> {
    pattern(r"LLVM version:? (\d+)").captures(text)?[1].parse().ok()
}

/// The line for counters.c: the offsets of `RUNTIME_FUNCTIONS` in the ELF file `library`, and then its path.
pub fn locate_runtime(library: &Utf8Path) -> Result<String> {
    let cache = object::ReadCache::new(std::fs::File::open(library)?);
    let binary = object::File::parse(&cache)?;
    let offset = |name: &str| {
        let symbol = binary.symbol_by_name(name).filter(ObjectSymbol::is_definition);
        symbol.map(|symbol| format!("{} ", symbol.address())).with_context(|| {
            format!(
                "{library} was built without coverage counters, or stripped; does a linker flag or wrapper do that?"
            )
        })
    };
    Ok(format!("{}{library}\n", RUNTIME_FUNCTIONS.map(offset).into_iter().collect::<Result<String>>()?))
}

/// Says which crates have no counters, and sets up the engine's environment so that an import counts nothing.
pub fn prepare(coverage: &Coverage, counted: &[CountedLibraries], engine: &mut Engine) -> Result<()> {
    for dir in counted.iter().flat_map(|workspace| &workspace.outsiders) {
        if dir.starts_with(&coverage.project.root) && !coverage.excludes(&dir.join("src/lib.rs")) {
            let why = "since it is outside the extension's Cargo workspace; add it there or to --coverage-exclude";
            coverage.cannot_count(&format!("crate in {}", coverage.project.relative(dir)), why)?;
        }
    }
    if coverage.minimums.iter().any(|(measure, _)| *measure == Measure::Branches) {
        status::note("stable Rust has no branch counters, so --min-branch-coverage holds for the other languages");
    }
    engine.environment.push((PROFILE_VARIABLE.into(), NO_PROFILE.into()));
    if cfg!(target_os = "linux") {
        let libraries = counted.iter().flat_map(|workspace| &workspace.libraries);
        let runtimes = libraries.map(|library| locate_runtime(library)).collect::<Result<_>>()?;
        engine.environment.push(("GDEXTEST_COVERAGE_RUNTIMES".into(), runtimes));
    }
    Ok(())
}

/// What the engines wrote into `profiles`, with absolute paths. `dir` is an empty directory.
pub fn read(counted: &CountedLibraries, profiles: &Utf8Path, dir: &Utf8Path) -> Result<Vec<FileCoverage>> {
    // The merge needs an input even if no engine loaded a library.
    let (nothing, merged) = (dir.join("nothing.proftext"), dir.join("merged.profdata"));
    std::fs::write(&nothing, "")?;
    let Readers { profdata, cov } = &counted.readers;
    output_of(Command::new(profdata).args(["merge", "--sparse", "-o"]).args([&merged, &nothing]).arg(profiles))?;
    let objects = counted.libraries.iter().map(|library| format!("--object={library}"));
    let options = ["export", "--format=lcov", "--instr-profile"];
    let mut files = parse(&output_of(Command::new(cov).args(options).arg(&merged).args(objects))?);
    files.retain(|file| !counted.not_the_product.iter().any(|dir| file.path.starts_with(dir)));
    remove_test_code(&mut files, &counted.crate_roots);
    Ok(files)
}

fn parse(lcov: &str) -> Vec<FileCoverage> {
    let mut files: Vec<FileCoverage> = Vec::new();
    let mut first_lines = HashMap::new();
    let mut read_row = |row| {
        let (kind, fields) = str::split_once(row, ':')?;
        if kind == "SF" {
            files.push(FileCoverage::new(fields));
        }
        let file = files.last_mut()?;
        match (kind, &fields.split(',').collect::<Vec<_>>()[..]) {
            ("DA", [line, count]) => _ = file.lines.insert(line.parse().ok()?, count.parse().ok()?),
            ("BRDA", [line, _, _, count]) => {
                file.branches.entry(line.parse().ok()?).or_default().push(count.parse().unwrap_or(0))
            }
            ("FN", [line, symbol]) => _ = first_lines.insert(*symbol, line.parse::<u32>().ok()?),
            ("FNDA", [calls, symbol]) => {
                let name = format!("{:#}", rustc_demangle::demangle(symbol));
                if !name.contains("{closure") {
                    file.add_function(*first_lines.get(symbol)?, Function { name, calls: calls.parse().ok()? });
                }
            }
            _ => {}
        }
        Some(())
    };
    lcov.lines().for_each(|row| _ = read_row(row));
    files
}

/// Removes the test modules: inline ones, and the files and folders of the others.
fn remove_test_code(files: &mut Vec<FileCoverage>, crate_roots: &[Utf8PathBuf]) {
    let guard = Guard::new(r#"(?:test|feature *= *"gdextest")"#);
    // A file that only declares modules has no counters, so it is not among `files`.
    let declaring = files.iter().flat_map(|file| file.path.ancestors().skip(1));
    let declaring = declaring.flat_map(|dir| [dir.join("mod.rs"), dir.with_extension("rs")]);
    let mut sources: Vec<_> = declaring.chain(crate_roots.iter().cloned()).collect();
    sources.sort();
    sources.dedup();
    let read = |path: &Utf8Path| std::fs::read_to_string(path).unwrap_or_default();
    let modules: Vec<_> =
        sources.iter().flat_map(|file| guard.declared(file, &read(file), crate_roots.contains(file))).collect();

    files.retain(|file| !file.path.ends_with("tests.rs") && !is_in(&file.path, &modules));
    for file in files {
        let inline = guard.inline(&read(&file.path));
        file.retain_lines(|line| !inline.iter().any(|module| module.contains(&line)));
    }
}
