use super::{image, import_in_editor, imports};
use crate::support::{Run, Sandbox};

const NUMBERED: [&str; 6] = [
    "addons/levels/version.gd",
    "tools/rules.gd",
    "text/intro.txt",
    "text/words.csv",
    "models/paint.mtl",
    "models/size.inc",
];

/// Writes `number` into every file that an asset draws on. Of the assets themselves, only the table and the page change.
fn set_number(project: &Sandbox, number: u8) {
    let corners = [0, 0, 0, number, 0, 0, 0, 1, 0].map(|coordinate| f32::from(coordinate).to_le_bytes());
    project.write("models/raw/three corners.bin", corners.concat());
    project.write("text/page.svg", image(number.into()));
    for file in NUMBERED {
        project.write(file, project.read(file).replace(['1', '2', '3'], &number.to_string()));
    }
}

#[track_caller]
fn sees(project: &Sandbox, number: u8) -> Run {
    let before = project.files();
    let run = project.test_with(&[], |command| _ = command.env("NUMBER", number.to_string()));
    assert_eq!(run.exits(0).results().len(), 9);
    assert!(project.files() == before, "the importer wrote into the project");
    run
}

#[test]
fn an_import_follows_every_file_that_it_read() {
    let project = Sandbox::copy_of("testdata/imports");
    set_number(&project, 1);
    sees(&project, 1);
    set_number(&project, 1);
    project.write("test/numbers.gd", project.read("test/numbers.gd") + "# edited\n").write("game.gd", "");
    assert!(!imports(&sees(&project, 1)));
    set_number(&project, 2);
    sees(&project, 2);

    // What an asset gave goes with it.
    std::fs::remove_file(project.root.join("text/words.csv")).unwrap();
    project.test(&["--filter", "test_translation"]).exits(1).says("res://text/words.de.translation");
}

#[test]
fn the_editors_stale_imports_are_not_taken_over_nor_written_to() {
    let project = Sandbox::copy_of("testdata/imports");
    set_number(&project, 1);
    import_in_editor(&project);
    set_number(&project, 2);
    // As in a copy of the project, the times of the files tell nothing.
    for entry in project.root.join(".godot/imported").read_dir().unwrap() {
        let file = std::fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
        file.set_modified(std::time::SystemTime::now()).unwrap();
    }
    sees(&project, 2);
    assert!(!imports(&sees(&project, 2)));
}

#[test]
#[cfg(unix)]
fn an_interrupted_import_keeps_the_assets_that_it_finished() {
    let project = Sandbox::copy_of("testdata/imports");
    set_number(&project, 1);
    let mut command = project.command(&[]);
    command.env("LEVELS_HANG", project.root.join("../hangs")).stderr(std::process::Stdio::null());
    let mut tool = command.spawn().unwrap();
    crate::verdicts::eventually("the importer has reached the last asset", || project.exists("../hangs"));
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(tool.id() as i32, libc::SIGINT) };
    assert_eq!(tool.wait().unwrap().code(), Some(130));
    // Of eight, that leaves the two whose import runs a script, and the two that write files beside them.
    sees(&project, 1).says("importing 4 assets");
}
