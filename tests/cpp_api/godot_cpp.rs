//! The parts of the API that need godot-cpp.

use super::corpus::judge;
use super::host::check_custom_entry;
use crate::support::Sandbox;

const CORPUS: &str = "testdata/cpp_api/godot_cpp";

#[test]
#[ignore = "needs GODOT_CPP"]
fn engine_types_and_signals_work_in_both_modes() {
    let sandbox = Sandbox::copy_of(CORPUS);
    judge(CORPUS, &sandbox.test_both_ways(&[]));
    sandbox.write(".gdextest.toml", "[gdextest.host]\nmode = \"editor\"\n");
    judge(CORPUS, &sandbox.test(&[]));
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn an_entry_that_includes_nothing_of_ours_works() {
    check_custom_entry("entry.cpp", "");
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn tests_may_use_classes_that_the_build_profile_leaves_out_and_the_extension_may_not() {
    let sandbox = Sandbox::copy_of(CORPUS);
    sandbox.write("profile.json", r#"{"enabled_classes": ["RefCounted", "OS"]}"#);
    sandbox.write(".gdextest.toml", "[gdextest.build]\nargs = [\"build_profile=profile.json\"]\n");
    judge(CORPUS, &sandbox.test(&[]));
    sandbox.write("src/stray.cpp", "#include <godot_cpp/classes/node.hpp>\n");
    sandbox.test(&[]).exits(2).says("src/stray.cpp includes godot_cpp/classes/node.hpp, which profile.json leaves out");
}
