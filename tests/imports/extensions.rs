use super::{expect, image};
use crate::support::{Run, Sandbox};

const NATIVE: &str = "testdata/gdscript_project/native";

/// The bytes of a library that registers the class `Native`, built with `more` as a second source.
fn library(more: &str, flags: &[&str]) -> Vec<u8> {
    let sources = Sandbox::copy_of(NATIVE);
    sources.write("more.c", more).write("empty.c", "");
    Run::of(sources.program("cc").args(["-shared", "empty.c", "-o", "libsteam_api.so"])).exits(0);
    Run::of(sources.program("cc").args(["-shared", "-fPIC", "src/extension.c", "more.c", "-o", "out.so"]).args(flags))
        .exits(0);
    std::fs::read(sources.root.join("out.so")).unwrap()
}

fn manifest(entry_symbol: &str, minimum: &str) -> String {
    format!(
        "[configuration]\nentry_symbol=\"{entry_symbol}\"\ncompatibility_minimum=\"{minimum}\"\n[libraries]\ndebug=\"lib.so\"\n"
    )
}

#[test]
fn other_peoples_extensions_that_do_not_load_get_one_note_each() {
    let project = Sandbox::godot_project();
    let sound = library("int declines(void) { return 0; }\nint dies(void) { __builtin_trap(); }", &[]);
    let mut for_another_processor = sound.clone();
    for_another_processor[18] ^= 1;
    let lacks_dependency = library("", &["-Wl,--no-as-needed", "-L.", "-lsteam_api"]);
    let usual = manifest("native_init", "4.5");
    let broken = [
        ("missing", usual.clone(), None, "lib.so does not exist"),
        ("phones", usual.replace("debug=", "android="), None, "no library for this machine"),
        ("garbled", "[configuration".into(), None, "cannot parse"),
        ("pointer", usual.clone(), Some(b"version https://git-lfs".to_vec()), "Can't open dynamic library"),
        ("processor", usual.clone(), Some(for_another_processor), "Can't open dynamic library"),
        ("steam", usual.clone(), Some(lacks_dependency), "libsteam_api.so"),
        ("entry", manifest("misspelt", "4.5"), Some(sound.clone()), "misspelt"),
        ("declines", manifest("declines", "4.5"), Some(sound.clone()), "returned an error"),
        ("dies", manifest("dies", "4.5"), Some(sound.clone()), "kills the engine"),
        ("future", manifest("native_init", "4.99"), Some(sound.clone()), "4.99"),
    ];
    for (name, manifest, library, _) in &broken {
        project.write(format!("addons/{name}/x.gdextension"), manifest);
        if let Some(library) = library {
            project.write(format!("addons/{name}/lib.so"), library);
        }
    }
    project.write("addons/good/x.gdextension", &usual).write("addons/good/lib.so", &sound);
    expect(&project, "assert_eq(Native.ANSWER, 42)");
    project.write("test/b.gd", project.read("test/a.gd"));
    let run = project.test_both_ways(&[]);
    run.exits(0);
    for (name, _, _, reason) in broken {
        let notes: Vec<_> = run.stderr.lines().filter(|line| line.contains(&format!("res://addons/{name}/"))).collect();
        assert!(notes.len() == 1 && notes[0].contains(reason), "{name} in {run}");
    }

    project.write(".gdextest.toml", "[gdextest.fixture]\nnative_extensions = ['res://addons/steam/x.gdextension']");
    project.test(&[]).exits(2).says("did not load res://addons/steam/x.gdextension");
}

#[test]
fn the_projects_own_extension_has_to_load_from_addons_too() {
    let project = Sandbox::new();
    project.write("game/project.godot", "config_version=5\n");
    project.write("game/addons/mine/x.gdextension", manifest("mine_init", "4.5"));
    project.write("game/test/a.gd", "extends GdTest\nfunc test_it(): assert_true(true)\n");
    project.write("native/entry.rs", "pub extern \"C\" fn mine_init() {}\n");
    project.test(&[]).exits(2).says("lib.so, which does not exist");
}

#[test]
fn an_extension_that_kills_the_importer_stops_no_test() {
    let project = Sandbox::godot_project();
    let dies_in_the_editor = "#include <stdlib.h>\n\
        __attribute__((constructor)) static void start(void) { if (!getenv(\"GDEXTEST_CHANNEL\")) abort(); }\n";
    project.write("bin/x.gdextension", manifest("native_init", "4.5"));
    project.write("bin/lib.so", library(dies_in_the_editor, &[])).write("hero.svg", image(42));
    expect(&project, "assert_eq(load('res://hero.svg').get_width(), Native.ANSWER)");
    project.test(&[]).exits(0).passed("test_it").says("without extensions");
}
