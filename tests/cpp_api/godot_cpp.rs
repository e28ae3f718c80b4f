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
fn a_build_profile_need_not_keep_any_node_class() {
    let sandbox = Sandbox::copy_of(CORPUS);
    let suite = r#"
        #include "gdextest/adapter.h"
        #include "gdextest/assert.h"
        #include "gdextest/registry.h"
        #include "beacon.h"
        GDEX_TEST_ASYNC(profile, works) {
            const Ref<Beacon> beacon = memnew(Beacon);
            ctx.signals().add(beacon.ptr(), "flashed", 1);
            beacon->call_deferred("emit_signal", "flashed", 1, "red");
            co_await ctx.await_signal(beacon.ptr(), "flashed");
            GDEX_EXPECT(ctx.signals().evaluate());
        }"#;
    let has_node = "#if __has_include(<godot_cpp/classes/node.hpp>)\n#error the profile was ignored\n#endif\n";
    sandbox.write("tests/engine_types.cpp", format!("{has_node}{suite}"));
    sandbox.write("profile.json", r#"{"enabled_classes": ["RefCounted", "OS"]}"#);
    sandbox.write(".gdextest.toml", "[gdextest.build]\nargs = [\"build_profile=profile.json\"]\n");
    sandbox.test(&[]).exits(0).passed("profile.works");
}
