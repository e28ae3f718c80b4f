//! Where CMake's `find_*` commands looked, read from the log that `--debug-find` adds to its output.
//!
//! A file that comes or goes in one of those places may change the build.

use camino::Utf8Path;

use crate::languages::cpp::ledger::{Aspect, Ledger};

const HEADING: &str = "CMake Debug Log at ";
/// Below a prefix such as `/usr`, `find_package` enters these, and the folders that are named after the package.
const PACKAGE_FOLDERS: [&str; 7] = ["cmake", "cps", "lib", "lib32", "lib64", "libx32", "share"];
/// As in `Foo-1.0/lib/x86_64-linux-gnu/cmake/Foo/cmake`.
const DEEPEST_PACKAGE_FOLDER: usize = 6;

/// The log of one `find_*` command.
pub struct Search<'a> {
    /// Such as `CMake Debug Log at CMakeLists.txt:4 (find_library):`.
    heading: &'a str,
    /// Without their indentation.
    lines: Vec<&'a str>,
}

/// The searches in CMake's `output`, and the rest of it.
pub fn take_from(output: &str) -> (Vec<Search<'_>>, String) {
    let (mut searches, mut rest) = (Vec::new(), Vec::new());
    let mut lines = output.lines().peekable();
    let continues_a_message = |line: &&str| line.is_empty() || line.starts_with(' ') || line.starts_with("Call Stack");
    while let Some(line) = lines.next() {
        if line.starts_with(HEADING) {
            let body = std::iter::from_fn(|| lines.next_if(continues_a_message));
            searches.push(Search { heading: line, lines: body.map(str::trim).collect() });
        } else {
            rest.push(line);
        }
    }
    (searches, rest.join("\n"))
}

impl Search<'_> {
    pub fn inputs(&self, ledger: &Ledger) -> Vec<(Aspect, String)> {
        let mut inputs = Vec::new();
        for path in self.lines.iter().map(Utf8Path::new).filter(|path| path.is_absolute()) {
            if self.heading.ends_with("(find_library):") {
                // It logs a pattern for the file's name, as in `/usr/lib/(lib)z(\.so|\.a)`.
                let (dir, _) = path.as_str().rsplit_once('/').unwrap_or_default();
                inputs.push((Aspect::Listing, format!("{}/", dir.trim_end_matches('/'))));
            } else if self.heading.ends_with("(find_package):") && !matches!(path.extension(), Some("cmake" | "cps")) {
                add_package_folders(ledger, path, &self.package_names(), DEEPEST_PACKAGE_FOLDER, &mut inputs);
            } else if path.as_str().ends_with('/') {
                // Of a header that `find_path` has found, CMake 4 logs only the folder.
                inputs.extend(self.file_names().map(|name| (Aspect::Kind, path.join(name).into_string())));
            } else {
                inputs.push((Aspect::Kind, path.to_string()));
            }
        }
        inputs
    }

    /// From the lines `NAMES: "a.h"` and `"b.h"`.
    fn file_names(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| line.trim_start_matches("NAMES: ").strip_prefix('"')?.strip_suffix('"'))
    }

    /// In lower case, from the lines that end in `/foo-config.cmake` or `/FooConfig.cmake`.
    fn package_names(&self) -> Vec<String> {
        let files = self.lines.iter().filter_map(|line| Utf8Path::new(line).file_name()).map(str::to_lowercase);
        files.filter_map(|file| Some(file.strip_suffix("config.cmake")?.trim_end_matches('-').to_owned())).collect()
    }
}

/// The log names only the folders that exist, so this watches each one in which another could appear.
fn add_package_folders(
    ledger: &Ledger,
    dir: &Utf8Path,
    packages: &[String],
    depth: usize,
    inputs: &mut Vec<(Aspect, String)>,
) {
    inputs.push((Aspect::Listing, dir.to_string()));
    for (name, is_dir) in ledger.listing(dir).entries.iter() {
        let lower = name.to_lowercase();
        let is_entered = PACKAGE_FOLDERS.contains(&lower.as_str())
            || lower.contains("-linux-")
            || packages.iter().any(|package| lower.starts_with(package));
        if *is_dir && is_entered && depth > 0 {
            add_package_folders(ledger, &dir.join(name), packages, depth - 1, inputs);
        }
    }
}
