//! A test that needs Unix or Linux says so, and so does not fail on another system for a reason that is not the tool's.
//!
//! This finds the code that has such a need. `cargo xtask lint platforms` then finds the tests that call it.

use std::path::Path;

use regex::Regex;

use crate::support::checkout;

const NEEDS_UNIX: &str = concat!(
    r#"os::unix|libc::|["'](sh|kill|sleep)["']|"sh [\w-]|"/bin/|/usr/bin|/dev/|chmod|unistd\.h|pthread|usleep|-fPIC|-Wl,|"#,
    r#"program\("(cc|c\+\+|ar)"\)|[^(]"[^"\n]*\bSIG(SEGV|ABRT|KILL|XFSZ|TERM|INT)"\)|SIG(KILL|XFSZ|USR\d)[,)]"#
);
const NEEDS_LINUX: &str =
    r#"/proc/|/dev/full|\$ORIGIN|-Wl,-(z|soname)|touch -d|--sanitize|Library\('[^']*\.so'|program\("timeout"\)"#;

/// The `cfg` attributes of a file's module, and of those above it.
fn module_conditions(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    let own: String = text.lines().filter(|line| line.starts_with("#![cfg(")).collect();
    let module = if file.ends_with("mod.rs") { file.parent().unwrap().into() } else { file.with_extension("") };
    let parents = ["mod.rs", "main.rs"].map(|name| module.with_file_name(name));
    let Some(parent) = parents.iter().find(|parent| parent.is_file() && *parent != file) else { return own };
    let declaration = Regex::new(&format!(r"#\[cfg\(.*\n(pub )?mod {};", module.file_name().unwrap().display()));
    let parents_text = std::fs::read_to_string(parent).unwrap();
    own + declaration.unwrap().find(&parents_text).map_or("", |found| found.as_str()) + &module_conditions(parent)
}

/// The first piece of `item` that needs more than its conditions declare.
fn undeclared_need<'a>(item: &'a str, module_conditions: &str, [unix, linux]: &[Regex; 2]) -> Option<&'a str> {
    let own = item.lines().filter(|line| line.contains("#[cfg(") || line.contains("cfg!("));
    let conditions = module_conditions.to_owned() + &own.collect::<String>();
    let found = match conditions {
        _ if conditions.contains("linux") || conditions.contains("can_clone") => None,
        _ if conditions.is_empty() => linux.find(item).or(unix.find(item)),
        _ => linux.find(item),
    };
    found.map(|found| found.as_str())
}

#[test]
fn every_need_of_unix_or_linux_is_declared() {
    let needs = [NEEDS_UNIX, NEEDS_LINUX].map(|pattern| Regex::new(pattern).unwrap());
    assert_eq!(undeclared_need("#[cfg(unix)]\nfn a() { read(\"/proc/1\") }", "", &needs), Some("/proc/"));
    let item_start = Regex::new(r"\n\n(#\[|///|(pub )?(fn|const|static|impl|struct) )").unwrap();
    let files = ignore::Walk::new(checkout().join("tests")).map(|entry| entry.unwrap().into_path());
    let mut undeclared = Vec::new();
    for file in files.filter(|file| file.extension() == Some("rs".as_ref()) && !file.ends_with("portability.rs")) {
        let (text, conditions) = (std::fs::read_to_string(&file).unwrap(), module_conditions(&file));
        let starts: Vec<_> = item_start.find_iter(&text).map(|found| found.start()).collect();
        for bounds in [&[0], &starts[..], &[text.len()]].concat().windows(2) {
            if let Some(need) = undeclared_need(&text[bounds[0]..bounds[1]], &conditions, &needs) {
                let line = text[..bounds[0]].lines().count() + 2;
                undeclared.push(format!("{}:{line}: {need}", file.display()));
            }
        }
    }
    let advice = "mark these #[cfg(unix)] or #[cfg(target_os = \"linux\")], or write them for every system";
    assert!(undeclared.is_empty(), "{advice}:\n{}", undeclared.join("\n"));
}
