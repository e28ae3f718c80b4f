//! What must hold for any input. `cargo xtask fuzz` searches for an input that breaks it, and the tests replay the
//! seeds and earlier finds in `testdata/fuzz/`.

use std::ffi::{CStr, c_char};

use crate::host::{godot, stage};
use crate::languages::{cpp, gdscript};
use crate::model::select;
use crate::runner;

/// Panics if a property does not hold.
type Target = fn(&[u8]);

const TARGETS: [(&str, Target); 7] = [
    ("build_output", cpp::fuzz::build_output),
    ("config_file", godot::fuzz::config_file),
    ("filter", select::fuzz::filter),
    ("gdscript", gdscript::fuzz::script),
    ("protocol", runner::fuzz::protocol),
    ("trigger_report", select::fuzz::trigger_report),
    ("uid", stage::uids::fuzz),
];

/// Called by `tests/fuzz/harness.cpp`.
///
/// # Safety
/// `name` is a C string, and `data` points to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn gdextest_fuzz(name: *const c_char, data: *const u8, size: usize) {
    // SAFETY: the caller's promise.
    let (name, input) = unsafe { (CStr::from_ptr(name), std::slice::from_raw_parts(data, size)) };
    let (_, target) = TARGETS.iter().find(|(known, _)| name.to_bytes() == known.as_bytes()).expect("a known target");
    target(input);
}

#[test]
fn the_seeds_and_earlier_finds_pass() {
    let seeds = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata/fuzz");
    // Only the C++ harness writes reports.
    for (name, target) in TARGETS.iter().filter(|(name, _)| *name != "trigger_report") {
        for entry in seeds.join(name).read_dir().unwrap() {
            let path = entry.unwrap().path();
            println!("{}", path.display());
            target(&std::fs::read(path).unwrap());
        }
    }
}
