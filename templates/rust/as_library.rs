//! Cargo starts the compiler through this program while gdextest builds a crate's tests.
//!
//! Only for a crate's test target does Cargo supply the dev-dependencies, and it makes a program of that. The engine
//! needs a library. So the one compilation that gdextest has marked is changed to write a library under the same name.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, exit};

const MARK: &str = "--cfg=gdextest_as_library";

fn main() {
    // The user's own wrapper, such as sccache.
    let mut words: Vec<OsString> = env::var_os("GDEXTEST_RUSTC_WRAPPER").into_iter().collect();
    words.retain(|wrapper| !wrapper.is_empty());
    words.extend(env::args_os().skip(1));
    if words.iter().any(|word| word == MARK) {
        let program = program_name(&words).expect("Cargo names the crate and its output folder");
        words.retain(|word| word != "--test" && !word.to_string_lossy().starts_with("--emit="));
        words.extend(["--cfg=test", "--crate-type=cdylib", "--emit=dep-info"].map(OsString::from));
        words.push(format!("--emit=link={program}").into());
    }
    match Command::new(&words[0]).args(&words[1..]).status() {
        Ok(status) => exit(status.code().unwrap_or(1)),
        Err(error) => panic!("cannot start {:?}: {}", words[0], error),
    }
}

/// The file that Cargo expects.
fn program_name(words: &[OsString]) -> Option<String> {
    let words: Vec<_> = words.iter().filter_map(|word| word.to_str()).collect();
    let after = |flag: &str| words.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]);
    let hash = words.iter().find_map(|word| word.strip_prefix("extra-filename=")).unwrap_or_default();
    let name = format!("{}{hash}{EXE_SUFFIX}", after("--crate-name")?);
    Some(Path::new(after("--out-dir")?).join(name).to_str()?.to_owned())
}
