//! How each family of compilers, and each platform, spells what a test build needs.

type Words = &'static [&'static str];

#[derive(Debug, PartialEq, Eq)]
pub struct Dialect {
    pub include: &'static str,
    pub system_include: &'static str,
    /// For a directory that only `#include "…"` searches.
    pub quote_include: &'static str,
    pub forced_include: &'static str,
    pub undefine: &'static str,
    pub define: &'static str,
    /// Beginnings of a project's flags that would lose exceptions, line tables or the entry, or fail on a new warning.
    pub unwanted: Words,
    /// Beginnings of the flags that choose an optimisation level.
    pub optimisation: Words,
    pub quick: Words,
    /// For `--release`, where the project names no level.
    pub optimised: Words,
    pub always: Words,
    pub standard: &'static str,
    /// Language versions that need not be raised.
    pub recent_standards: Words,
    pub cxx20: &'static str,
    pub exceptions: Words,
    /// Beginnings of the flags that turn warnings on or off.
    pub warnings: Words,
    pub no_warnings: &'static str,
    pub object_suffix: &'static str,
}

impl Dialect {
    pub fn takes_value(&self, flag: &str) -> bool {
        [self.include, self.system_include, self.quote_include, self.forced_include, self.undefine, self.define]
            .contains(&flag)
    }
}

pub const GNU: Dialect = Dialect {
    include: "-I",
    system_include: "-isystem",
    quote_include: "-iquote",
    forced_include: "-include",
    undefine: "-U",
    define: "-D",
    unwanted: &[
        "-fno-exceptions",
        "-flto",
        "-Werror",
        "-pedantic-errors",
        "-g0",
        "-gsplit-dwarf",
        "-MD",
        "-MMD",
        "-MP",
        "-Wl,--version-script",
        "-Wl,-exported_symbols_list",
    ],
    optimisation: &["-O"],
    quick: &["-O0"],
    optimised: &["-O2"],
    always: &["-fno-omit-frame-pointer"],
    standard: "-std=",
    recent_standards: &["++20", "++2a", "++23", "++2b", "++26", "++2c"],
    cxx20: "-std=c++20",
    exceptions: &["-fexceptions"],
    warnings: &["-W", "-pedantic"],
    no_warnings: "-w",
    object_suffix: "o",
};

pub const MSVC: Dialect = Dialect {
    include: "/I",
    system_include: "/external:I",
    quote_include: "/I",
    forced_include: "/FI",
    undefine: "/U",
    define: "/D",
    unwanted: &[
        "/EH",
        "/GL",
        "/LTCG",
        "-flto",
        "/WX",
        "/Zi",
        "/ZI",
        "/FS",
        "/Fd",
        "/MP",
        "/Yu",
        "/Yc",
        "/Fp",
        "/DEBUG",
        "/INCREMENTAL",
        "/showIncludes",
    ],
    optimisation: &["/O1", "/O2", "/Od", "/Ox", "/Ob"],
    quick: &["/Od"],
    optimised: &["/O2"],
    always: &["/nologo", "/Z7", "/bigobj", "/external:W0"],
    standard: "/std:",
    recent_standards: &["++20", "++23preview", "++latest"],
    cxx20: "/std:c++20",
    exceptions: &["/EHsc"],
    warnings: &["/W", "/w", "-W", "-w"],
    no_warnings: "/w",
    object_suffix: "obj",
};

/// The format of libraries, and the compilers that make it.
#[derive(Debug, PartialEq, Eq)]
pub struct Platform {
    pub dialect: &'static Dialect,
    pub compile: Words,
    pub link: Words,
    pub library_suffix: &'static str,
    /// The files that `-lNAME` may mean, with `*` for the name.
    pub library_files: Words,
    /// Faster than the default, best first.
    pub linkers: Words,
    pub has_rpath: bool,
    /// Its linkers take `--dependency-file`.
    pub reports_inputs: bool,
}

impl Platform {
    pub fn is_windows(&self) -> bool {
        self.library_suffix == "dll"
    }
}

pub const ELF: Platform = Platform {
    dialect: &GNU,
    compile: &["-fPIC"],
    // The engine's own copy of a library such as zlib must not replace the project's.
    link: &["-shared", "-Wl,-Bsymbolic"],
    library_suffix: "so",
    library_files: &["lib*.so", "lib*.a"],
    linkers: &["mold", "lld"],
    has_rpath: true,
    reports_inputs: true,
};

pub const MACOS: Platform = Platform {
    dialect: &GNU,
    compile: &["-fPIC"],
    link: &["-dynamiclib"],
    library_suffix: "dylib",
    library_files: &["lib*.dylib", "lib*.a"],
    linkers: &[],
    has_rpath: true,
    reports_inputs: false,
};

pub const MINGW: Platform = Platform {
    dialect: &GNU,
    // Unity files have more sections than a plain COFF object holds.
    compile: &["-Wa,-mbig-obj"],
    // The engine looks for a library's DLLs only beside it, never where the compiler keeps its own.
    link: &[
        "-shared",
        "-static-libgcc",
        "-static-libstdc++",
        "-Wl,--whole-archive,-l:libwinpthread.a,--no-whole-archive",
    ],
    library_suffix: "dll",
    library_files: &["lib*.dll.a", "*.dll.a", "lib*.a", "*.lib", "lib*.lib", "lib*.dll", "*.dll"],
    linkers: &["lld"],
    has_rpath: false,
    reports_inputs: false,
};

/// `clang++` as LLVM's installer and Visual Studio ship it: GNU flags, but Microsoft's libraries and linker.
pub const WINDOWS_CLANG: Platform = Platform {
    dialect: &GNU,
    compile: &[],
    link: &["-shared", "-g"],
    library_suffix: "dll",
    library_files: &["*.lib"],
    linkers: &["lld"],
    has_rpath: false,
    reports_inputs: false,
};

pub const WINDOWS: Platform = Platform {
    dialect: &MSVC,
    compile: &[],
    link: &["/nologo", "/DLL", "/DEBUG", "/INCREMENTAL:NO"],
    library_suffix: "dll",
    library_files: &[],
    linkers: &[],
    has_rpath: false,
    reports_inputs: false,
};

/// Link flags that would remove the symbols that name a crash's frames.
pub const STRIPPING: Words = &["-s", "-Wl,-s", "-Wl,-S", "-Wl,-x", "-Wl,--strip-all", "-Wl,--strip-debug"];
