//! The generated fixture: assets, other extensions, the editor, and the copy that is kept.

use super::run_by_hand;
use crate::support::{Run, Sandbox, checkout};

const KEPT: &str = "build/gdextest/project";
const MANIFEST: &str = "game/addons/door/door.gdextension";
const LIBRARY: &str = "game/addons/door/bin/libdoor.so";
const RENAMED_EDITOR: &str = "[gdextest.host]\nmode = \"editor\"\nentry_symbol = \"mine\"\nplugin_class = \"Mine\"\n";
const REAL_MANIFEST: &str = "\u{feff}; As an addon ships it.\r
[configuration]\r
entry_symbol = \"door_init\"\r
compatibility_minimum = 4.2\r
reloadable = true\r
[libraries]\r
macos.debug = \"res://addons/door/bin/libdoor.framework\"\r
linux = \"res://addons/door/bin/libevents.so\"\r
debug.linux = \"res://addons/door/bin/libdoor.so\"\r
[dependencies]\r
linux = {\r
    \"bin/libevents.so\": \"\",\r
}\r
";

fn project() -> Sandbox {
    let sandbox = Sandbox::copy_of("testdata/cpp_api/fixture");
    sandbox.write("data/deep/é [1].txt", "hello").write("data/scratch.txt", "mine");
    sandbox.write("data/stray.gdextension", "[configuration]\n");
    sandbox
}

/// Adds an addon whose library needs another one beside it.
#[cfg(target_os = "linux")]
fn project_with_addon() -> Sandbox {
    let sandbox = project();
    sandbox.write(MANIFEST, REAL_MANIFEST).write(LIBRARY, "");
    let compile = |source: &str, arguments: &[&str]| {
        let mut compiler = sandbox.program("cc");
        compiler.current_dir(sandbox.root.join(LIBRARY).parent().unwrap()).args(["-shared", "-fPIC"]);
        Run::of(compiler.arg(checkout().join("testdata/cpp_api/host/src").join(source)).args(arguments)).exits(0);
    };
    compile("events.c", &["-o", "libevents.so"]);
    compile("extension.c", &["-o", "libdoor.so", "-L.", "-levents", "-Wl,-rpath,$ORIGIN"]);
    sandbox
}

fn test(sandbox: &Sandbox, config: &str, arguments: &[&str]) -> Run {
    sandbox.write(".gdextest.toml", config).write("../events", "").test_with(arguments, |command| {
        command.env("EVENTS", sandbox.root.join("../events"));
    })
}

fn consumer(key: &str, path: &str) -> String {
    format!("[gdextest.consumer_extension]\n{key} = \"{path}\"\n")
}

#[test]
fn assets_are_private_copies_and_get_imported() {
    let sandbox = project();
    sandbox.write("art/dot.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>"#);
    let config = "[gdextest.fixture]\nassets = [\"data/**\", \"art\", \"nothing/*\"]\n";
    let before = sandbox.write(".gdextest.toml", config).write("../events", "").files();
    test(&sandbox, config, &["assets", "imported"]).exits(0).passed("are_copies").passed("image_loads");
    assert_eq!(sandbox.files(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn either_key_of_the_consumer_extension_derives_the_other() {
    let sandbox = project_with_addon();
    let loads_once = |config: &str, suite: &str| {
        test(&sandbox, config, &[suite, "--no-snapshot"]).exits(0);
        assert_eq!(sandbox.read("../events").matches("extension up 2").count(), 1, "{config}");
    };
    loads_once(&consumer("manifest", MANIFEST), "consumer");
    loads_once(&consumer("library", LIBRARY), "consumer");
    let extra = format!("[gdextest.fixture]\nassets = [\"data/**\"]\nnative_extensions = [\"res://{MANIFEST}\"]\n");
    loads_once(&extra, "assets");
    loads_once(&(extra + &consumer("manifest", MANIFEST)), "consumer");
}

#[cfg(target_os = "linux")]
#[test]
fn bad_settings_say_what_to_change() {
    let sandbox = project_with_addon();
    let refuses = |config: &str, message: &str| {
        test(&sandbox, config, &["consumer"]).exits(2).says(message);
    };
    refuses("[gdextest.fixture]\nassets = [\"../*\"]\n", "`../*`");
    refuses("[gdextest.fixture]\nmanifest_name = \"../../a.gdextension\"\n", "manifest_name");
    refuses("[gdextest.fixture]\nnative_extensions = [\"res://../a.gdextension\"]\n", "native_extensions");
    refuses("[gdextest.fixture]\nnative_extensions = [\"res://a.gdextension\"]\n", "no such file");
    refuses("[gdextest.fixture]\nlibrary_key = \"web.debug\"\n", "web.debug");
    refuses(&consumer("manifest", "typo.gdextension"), "typo.gdextension");
    refuses(&consumer("library", "game/addons/door/bin/typo.so"), "build it first");

    sandbox.write("game/addons/door/bin/second.gdextension", "");
    refuses(&consumer("library", LIBRARY), "several manifests");
    std::fs::remove_file(sandbox.root.join("game/addons/door/bin/libevents.so")).unwrap();
    refuses(&consumer("manifest", MANIFEST), "`debug.linux` names");
    std::fs::remove_file(sandbox.root.join(LIBRARY)).unwrap();
    refuses(&consumer("manifest", MANIFEST), "libdoor.so, which does not exist");
}

#[cfg(target_os = "linux")]
#[test]
fn a_kept_fixture_stands_alone_and_forgets_its_last_configuration() {
    let sandbox = project_with_addon();
    let framework = sandbox.write("game/addons/door/bin/a.framework/Versions/A/a", "binary").root.join(LIBRARY);
    #[cfg(unix)]
    std::os::unix::fs::symlink("Versions/A/a", framework.with_file_name("a.framework/a")).unwrap();
    test(&sandbox, &consumer("manifest", MANIFEST), &["host", "--keep-fixture"]).exits(1);
    #[cfg(unix)]
    assert!(sandbox.root.join(KEPT).join("addons/consumer/bin/a.framework/a").is_symlink());
    std::fs::remove_dir_all(sandbox.root.join("game")).unwrap();
    let flags = ["--gdextest-run", "--gdextest-filter=consumer"];
    run_by_hand(&sandbox, KEPT, &[], &flags, &[("EVENTS", "../events")]).exits(0).passed("is_loaded");

    let editor = test(&sandbox, RENAMED_EDITOR, &["host", "consumer", "--keep-fixture"]);
    editor.exits(1).passed("is_the_editor").has("is_loaded", "fail", "");
    assert!(!sandbox.exists(&format!("{KEPT}/addons/consumer")));
    assert!(!sandbox.exists(&format!("{KEPT}/addons/gdextest/runtime.gd")));
    run_by_hand(&sandbox, KEPT, &["--editor"], &["--gdextest-run", "--gdextest-filter=host"], &[]).exits(0);
}

#[test]
fn keeping_a_fixture_deletes_nothing_of_the_users() {
    let sandbox = project();
    test(&sandbox, "[gdextest.fixture]\ndirectory = \"data\"\n", &["host", "--keep-fixture"]).exits(2);
    assert_eq!(sandbox.read("data/scratch.txt"), "mine");
}
