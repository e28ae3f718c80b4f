//! Real libraries of each format, made with Clang and LLD.

use xshell::{Shell, cmd};

use super::*;

const USER: &str = "namespace godot { struct Node { void queue_free(); }; }\n\
    extern \"C\" int present(), absent();\n\
    extern \"C\" EXPORT int entry(godot::Node *node) { node->queue_free(); return present() + absent(); }\n";

/// Compiles `user.o`, and `helper.o` and `complete.o`, of which only the second defines `absent`.
fn objects(target: &str) -> (Shell, tempfile::TempDir, Utf8PathBuf) {
    let (shell, dir) = (Shell::new().unwrap(), tempfile::tempdir().unwrap());
    shell.change_dir(&dir);
    let helper = "namespace godot { struct EXPORT Node { void queue_free(); }; void Node::queue_free() {} }\n\
        extern \"C\" EXPORT int present() { return 1; }\n";
    let complete = format!("{helper}extern \"C\" EXPORT int absent() {{ return 2; }}\n");
    let flags =
        if target.contains("windows") { ["-DEXPORT=__declspec(dllexport)", "-w"] } else { ["-DEXPORT=", "-fPIC"] };
    for (name, text) in [("user", USER), ("helper", helper), ("complete", &complete)] {
        cmd!(shell, "clang++ --target={target} {flags...} -nostdinc++ -x c++ -c - -o {name}.o")
            .stdin(text)
            .quiet()
            .run()
            .unwrap();
    }
    let path = Utf8PathBuf::try_from(dir.path().to_owned()).unwrap();
    assert_eq!(wanted_classes(&path.join("user.o")).unwrap(), ["Node"]);
    (shell, dir, path)
}

fn assert_lacks(library: &Utf8Path, expected: &[&str]) {
    assert_eq!(Vec::from_iter(unresolved(library, &[library.parent().unwrap().into()]).unwrap()), expected);
    assert!(crate::host::binary::exports(library).unwrap().contains(&"entry".to_owned()));
}

#[test]
#[ignore = "needs clang++ and ld.lld"]
fn an_elf_library_is_resolved_against_its_indirect_dependencies() {
    let (shell, _dir, path) = objects("x86_64-linux-gnu");
    cmd!(shell, "ld.lld -shared helper.o -o libhelper.so").quiet().run().unwrap();
    cmd!(shell, "ld.lld -shared -L. -lhelper -o libbetween.so").quiet().run().unwrap();
    cmd!(shell, "ld.lld -shared user.o -L. -lbetween -o user.so").quiet().run().unwrap();
    assert_lacks(&path.join("user.so"), &["absent"]);
    cmd!(shell, "ld.lld -shared complete.o -o libhelper.so").quiet().run().unwrap();
    assert_lacks(&path.join("user.so"), &[]);
}

#[test]
#[ignore = "needs clang++ and lld-link"]
fn a_dll_is_resolved_against_the_dll_that_lies_beside_it() {
    let (shell, _dir, path) = objects("x86_64-pc-windows-msvc");
    cmd!(shell, "lld-link /dll /noentry complete.o /out:helper.dll").quiet().run().unwrap();
    cmd!(shell, "lld-link /dll /noentry user.o helper.lib /out:user.dll").quiet().run().unwrap();
    assert_lacks(&path.join("user.dll"), &[]);
    cmd!(shell, "lld-link /dll /noentry helper.o /out:helper.dll").quiet().run().unwrap();
    assert_lacks(&path.join("user.dll"), &["absent"]);
}

#[test]
#[ignore = "needs clang++ and ld64.lld"]
fn a_mach_o_library_lacks_what_it_left_to_dynamic_lookup() {
    let (shell, _dir, path) = objects("arm64-apple-macos12");
    let flags = &["--target=arm64-apple-macos12", "-fuse-ld=lld", "-mlinker-version=600", "-nostdlib", "-dynamiclib"];
    cmd!(shell, "clang++ {flags...} helper.o -o helper.dylib").quiet().run().unwrap();
    cmd!(shell, "clang++ {flags...} user.o helper.dylib -undefined dynamic_lookup -o user.dylib")
        .quiet()
        .run()
        .unwrap();
    assert_lacks(&path.join("user.dylib"), &["absent"]);
}

#[test]
#[ignore = "needs clang++ and llvm-ar and llvm-lipo"]
fn a_universal_archive_or_library_is_read_for_this_processor() {
    let (shell, _dir, path) = objects("arm64-apple-macos12");
    let (_, _other_dir, intel) = objects("x86_64-apple-macos12");
    cmd!(shell, "llvm-ar rc arm.a user.o").quiet().run().unwrap();
    cmd!(shell, "llvm-ar rc intel.a {intel}/user.o").quiet().run().unwrap();
    cmd!(shell, "llvm-lipo -create arm.a intel.a -output both.a").quiet().run().unwrap();
    assert_eq!(wanted_classes(&path.join("both.a")).unwrap(), ["Node"]);

    let flags = &["-fuse-ld=lld", "-mlinker-version=600", "-nostdlib", "-dynamiclib", "-Wl,-undefined,dynamic_lookup"];
    cmd!(shell, "clang++ --target=arm64-apple-macos12 {flags...} user.o -o arm").quiet().run().unwrap();
    cmd!(shell, "clang++ --target=x86_64-apple-macos12 {flags...} {intel}/user.o -o intel").quiet().run().unwrap();
    cmd!(shell, "llvm-lipo -create arm intel -output both.dylib").quiet().run().unwrap();
    assert_lacks(&path.join("both.dylib"), &["_ZN5godot4Node10queue_freeEv", "absent", "present"]);
}
