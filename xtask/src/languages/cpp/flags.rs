//! A project's compiler flags, taken apart and adapted to a test build.

use camino::{Utf8Path, Utf8PathBuf};

use super::dialect::{Dialect, MSVC, Platform, STRIPPING};
use super::paths;

/// Beginnings of MSVC's flags that are taken apart or dropped here, and so need one spelling.
const PARSED_MSVC_FLAGS: [&str; 12] = ["I", "D", "U", "std:", "external:", "EH", "O", "Z", "F", "GL", "MP", "WX"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// Absolute, like the other directories.
    pub include_dirs: Vec<Utf8PathBuf>,
    pub quote_dirs: Vec<Utf8PathBuf>,
    pub system_dirs: Vec<Utf8PathBuf>,
    /// Files that are included before every source.
    pub forced_includes: Vec<Utf8PathBuf>,
    /// `NAME` or `NAME=value`.
    pub defines: Vec<String>,
    /// The flag that names the language version.
    pub standard: Option<String>,
    pub other: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimisation {
    Quick,
    /// The project's own level.
    Release,
}

impl Flags {
    /// Relative paths among `words` start at `base`.
    pub fn parse(words: &[String], dialect: &Dialect, base: &Utf8Path) -> Flags {
        let mut flags = Flags::default();
        let mut words = words.iter();
        while let Some(word) = words.next().map(|word| respell(word, dialect)) {
            let mut value_of = |flag: &str| match word.strip_prefix(flag)? {
                "" => words.next().cloned(),
                value => Some(value.to_owned()),
            };

            if let Some(dir) = value_of(dialect.include) {
                flags.include_dirs.push(paths::absolute(base, dir));
            } else if let Some(dir) = value_of(dialect.quote_include) {
                flags.quote_dirs.push(paths::absolute(base, dir));
            } else if let Some(dir) = value_of(dialect.system_include) {
                flags.system_dirs.push(paths::absolute(base, dir));
            } else if let Some(define) = value_of(dialect.define) {
                flags.defines.push(define);
            } else if let Some(name) = value_of(dialect.undefine) {
                flags.defines.retain(|define| macro_name(define) != name);
                flags.other.push(format!("{}{name}", dialect.undefine));
            } else if let Some(file) = value_of(dialect.forced_include) {
                let found = Some(paths::absolute(base, &file)).filter(|path| path.is_file());
                flags.forced_includes.push(found.unwrap_or_else(|| file.into()));
            } else if word.starts_with(dialect.standard) {
                flags.standard = Some(word);
            } else if !dialect.takes_value(&word) {
                // A flag such as `-I` with no value is dropped, or it would take the next word for one.
                flags.other.push(word);
            }
        }
        flags
    }

    /// Keeps what the code means, and adds what tests need: line tables, and for C++ exceptions.
    pub fn adapt(mut self, platform: &Platform, optimisation: Optimisation, is_cxx: bool) -> Flags {
        let dialect = platform.dialect;
        self.other.retain(|flag| !starts_with_any(flag, dialect.unwanted));
        keep_one_architecture(&mut self.other);
        self.defines.retain(|define| macro_name(define) != "_HAS_EXCEPTIONS");
        if optimisation == Optimisation::Quick {
            self.other.retain(|flag| !is_optimisation_level(flag, dialect));
            self.add(dialect.quick);
        }
        if *dialect != MSVC && !self.other.iter().any(|flag| flag.starts_with("-g")) {
            self.add(&["-g1"]);
        }
        if is_cxx {
            self.add(dialect.exceptions);
        }
        self.add(dialect.always);
        self.add(platform.compile);
        self
    }

    /// The framework's headers need C++20. Other files keep their version, since not all C++17 is valid C++20.
    pub fn require_cxx20(&mut self, dialect: &Dialect) {
        self.standard = Some(match self.standard.take() {
            Some(flag) if dialect.recent_standards.iter().any(|recent| flag.ends_with(recent)) => flag,
            Some(flag) if flag.contains("gnu++") => "-std=gnu++20".into(),
            _ => dialect.cxx20.into(),
        });
    }

    /// Whether the last flag that names a level asks for speed or size. `-Og` is for debugging.
    pub fn is_optimised(&self, dialect: &Dialect) -> bool {
        let mut levels = self.other.iter().filter(|flag| is_optimisation_level(flag, dialect));
        levels
            .rfind(|flag| !flag.starts_with("/Ob"))
            .is_some_and(|flag| !["-O0", "-Og", "/Od"].contains(&flag.as_str()))
    }

    pub fn has_optimisation_level(&self, dialect: &Dialect) -> bool {
        self.other.iter().any(|flag| is_optimisation_level(flag, dialect))
    }

    /// For code that is not the user's to fix. Projects with different warnings can then share its objects.
    pub fn silence_warnings(&mut self, dialect: &Dialect) {
        let is_for_another_program = |flag: &str| starts_with_any(flag, &["-Wa,", "-Wp,"]);
        self.other.retain(|flag| !starts_with_any(flag, dialect.warnings) || is_for_another_program(flag));
        self.add(&[dialect.no_warnings]);
    }

    pub fn add(&mut self, flags: &[&str]) {
        self.other.extend(flags.iter().map(|flag| flag.to_string()));
    }

    pub fn search_dirs(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        self.own_dirs().chain(&self.system_dirs)
    }

    pub fn own_dirs(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        self.quote_dirs.iter().chain(&self.include_dirs)
    }

    /// For a compiler that runs in `base`. Paths below it are relative, and so is `__FILE__`.
    pub fn words(&self, dialect: &Dialect, base: &Utf8Path) -> Vec<String> {
        let mut words = self.other.clone();
        words.extend(self.standard.clone());
        words.extend(self.defines.iter().map(|define| format!("{}{define}", dialect.define)));
        let lists = [
            (dialect.include, &self.include_dirs),
            (dialect.quote_include, &self.quote_dirs),
            (dialect.system_include, &self.system_dirs),
            (dialect.forced_include, &self.forced_includes),
        ];
        for (flag, list) in lists {
            words.extend(list.iter().flat_map(|path| [flag.to_owned(), paths::argument(base, path)]));
        }
        words
    }
}

/// A project's link flags without those that lose symbols or need objects of another kind.
pub fn adapt_link(words: &[String], platform: &Platform) -> Vec<String> {
    let is_unwanted = |word: &str| {
        // CMake makes a bundle of a MODULE library on macOS, and one file cannot be both that and a dylib.
        let names_the_kind = platform.link.contains(&word) || word == "-bundle";
        names_the_kind || STRIPPING.contains(&word) || starts_with_any(word, platform.dialect.unwanted)
    };
    let own = words.iter().map(String::as_str).filter(|word| !is_unwanted(word));
    let mut flags = platform.link.iter().copied().chain(own).map(String::from).collect();
    keep_one_architecture(&mut flags);
    flags
}

/// Appends those of the linker's words in `more` that `libraries` lacks. `-framework NAME` counts as one word.
pub fn add_libraries(libraries: &mut Vec<String>, more: &[String]) {
    let known = libraries.clone();
    for library in more.chunk_by(|word, _| word == "-framework") {
        if !known.windows(library.len()).any(|words| words == library) {
            libraries.extend_from_slice(library);
        }
    }
}

/// godot-cpp builds for both of Apple's processors by default. The engine runs on this machine's, and Clang makes no
/// precompiled header for two.
fn keep_one_architecture(flags: &mut Vec<String>) {
    let own = if std::env::consts::ARCH == "aarch64" { "arm64" } else { std::env::consts::ARCH };
    if !flags.windows(2).any(|pair| pair == ["-arch", own]) {
        return;
    }
    while let Some(index) = flags.windows(2).position(|pair| pair[0] == "-arch" && pair[1] != own) {
        flags.drain(index..index + 2);
    }
}

pub fn macro_name(define: &str) -> &str {
    define.split(['=', '(']).next().unwrap_or(define)
}

fn is_optimisation_level(flag: &str, dialect: &Dialect) -> bool {
    starts_with_any(flag, dialect.optimisation) && !flag.starts_with("-ObjC")
}

fn starts_with_any(flag: &str, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| flag.starts_with(beginning))
}

/// MSVC takes `-` for `/`, and CMake uses both.
fn respell(word: &str, dialect: &Dialect) -> String {
    match word.strip_prefix('-') {
        _ if *dialect != MSVC => word.to_owned(),
        Some(rest) if rest.starts_with("isystem") => rest.replacen("isystem", MSVC.system_include, 1),
        Some(rest) if rest.starts_with("include") => rest.replacen("include", MSVC.forced_include, 1),
        Some(rest) if starts_with_any(rest, &PARSED_MSVC_FLAGS) => format!("/{rest}"),
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::dialect::{ELF, MACOS, MINGW, WINDOWS};
    use super::*;

    fn adapted(line: &str, platform: &Platform, optimisation: Optimisation) -> String {
        let (words, base) = (shlex::split(line).unwrap(), Utf8Path::new("/p"));
        let mut flags = Flags::parse(&words, platform.dialect, base).adapt(platform, optimisation, true);
        flags.require_cxx20(platform.dialect);
        flags.words(platform.dialect, base).join(" ").replace('\\', "/")
    }

    #[test]
    fn a_quick_build_keeps_the_meaning_and_drops_the_optimiser() {
        let line = "-std=c++17 -fno-exceptions -O2 -flto -Werror -DA=1 -D B -UB -Isrc/../inc -isystem /opt/x -m64";
        assert_eq!(
            adapted(line, &ELF, Optimisation::Quick),
            "-UB -m64 -O0 -g1 -fexceptions -fno-omit-frame-pointer -fPIC -std=c++20 -DA=1 -I inc -isystem /opt/x"
        );
    }

    #[test]
    fn a_release_build_keeps_the_level_and_a_newer_standard() {
        assert_eq!(
            adapted("-std=gnu++23 -O3 -g2", &MINGW, Optimisation::Release),
            "-O3 -g2 -fexceptions -fno-omit-frame-pointer -Wa,-mbig-obj -std=gnu++23"
        );
    }

    #[test]
    fn msvc_gets_its_own_spelling() {
        assert_eq!(
            adapted("/std:c++17 /O2 /Zi /FS /MT -DA /D_HAS_EXCEPTIONS=0 -Isrc", &WINDOWS, Optimisation::Quick),
            "/MT /Od /EHsc /nologo /Z7 /bigobj /external:W0 /std:c++20 /DA /I src"
        );
    }

    #[test]
    fn the_flag_for_objective_c_is_no_optimisation_level() {
        assert!(adapted("-ObjC++ -O2", &MACOS, Optimisation::Quick).starts_with("-ObjC++ -O0 "));
    }

    #[test]
    fn a_unix_path_is_no_warning_flag_of_msvc() {
        let silenced = |line: &str, dialect: &Dialect| {
            let mut flags = Flags::parse(&shlex::split(line).unwrap(), dialect, "/p".into());
            flags.silence_warnings(dialect);
            flags.other.join(" ")
        };
        assert_eq!(silenced("-Wall -isysroot /work/sdk -Wa,-x", MACOS.dialect), "-isysroot /work/sdk -Wa,-x -w");
        assert_eq!(silenced("/W4 /wd4100 -Wextra /MT", WINDOWS.dialect), "/MT /w");
    }

    #[test]
    fn a_framework_of_apples_is_added_with_its_flag() {
        let words = |line: &str| shlex::split(line).unwrap();
        let mut libraries = words("-framework Cocoa -lz");
        add_libraries(&mut libraries, &words("-lz -framework Metal -framework Cocoa -lm"));
        assert_eq!(libraries, words("-framework Cocoa -lz -framework Metal -lm"));
    }

    #[test]
    fn a_link_never_strips() {
        let words = shlex::split("-dynamiclib -Wl,-S -Wl,-x -s -framework Cocoa").unwrap();
        assert_eq!(adapt_link(&words, &MACOS), ["-dynamiclib", "-framework", "Cocoa"]);
    }
}
