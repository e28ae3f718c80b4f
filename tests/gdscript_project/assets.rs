use super::suite;
use crate::imports::{image, import_in_editor, imports};
use crate::support::Sandbox;

fn expect_width(project: &Sandbox, path: &str, width: u32) {
    project.write("test/a.gd", suite(&[&format!("assert_eq(load(\"{path}\").get_width(), {width})")]));
}

#[test]
fn assets_are_imported_once_and_again_when_they_change() {
    let project = Sandbox::godot_project();
    project
        .write("art/my héro.svg", image(8))
        .write("art/broken.png", "no image")
        .write("words.csv", "keys,de\nHELLO,Hallo\n")
        .write(
            "test/b.gd",
            suite(&["assert_eq(load(\"res://words.de.translation\").get_message(\"HELLO\"), \"Hallo\")"]),
        );
    expect_width(&project, "res://art/my héro.svg", 8);
    assert!(!imports(project.test(&["--no-auto-import"]).exits(1)));

    let before = project.files();
    let runs =
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| project.test(&[]))).map(|run| run.join().unwrap()));
    let importing: Vec<_> = runs.iter().filter(|run| imports(run.exits(0))).collect();
    assert_eq!(importing.len(), 1, "two runs at once share one import");
    importing[0].says("could not import res://art/broken.png");
    assert_eq!(project.files(), before);

    project.write("art/my héro.svg", image(8));
    assert!(!imports(project.test_both_ways(&[]).exits(0)), "only the file's time has changed");

    project.write("art/my héro.svg", image(9)).write("new.svg", image(5));
    project.write("test/c.gd", suite(&["assert_eq(preload(\"res://new.svg\").get_width(), 5)"]));
    expect_width(&project, "res://art/my héro.svg", 9);
    project.test(&[]).exits(0).says("importing 2 assets");
}

#[test]
fn the_editors_imports_are_used_while_they_are_current() {
    let project = Sandbox::godot_project();
    // As for a plugin's icons, so that there is a variant for the editor too.
    let options = "[remap]\nimporter=\"texture\"\n[params]\neditor/scale_with_editor_scale=true\n";
    project.write("hero.svg", image(8)).write("hero.svg.import", options);
    import_in_editor(&project);
    let options = project.read("hero.svg.import");
    let uid = options.split('"').find(|text| text.starts_with("uid://")).unwrap();
    expect_width(&project, uid, 8);
    assert!(!imports(project.test(&[]).exits(0)));

    project.write("hero.svg.import", options.replace("svg/scale=1.0", "svg/scale=2.0"));
    expect_width(&project, uid, 16);
    let before = project.files();
    assert!(imports(project.test(&[]).exits(0)));
    assert_eq!(project.files(), before);
}

#[test]
fn an_importer_that_overruns_is_a_set_up_error() {
    let project = Sandbox::godot_project();
    project.write("project.godot", "config_version=5\n[application]\nconfig/icon=\"res://icon.svg\"\n");
    project.write("icon.svg", image(8));
    expect_width(&project, "res://icon.svg", 8);
    let run = project.test_with(&[], |command| {
        command.env("GDEXTEST_IMPORT_TIMEOUT", "0");
    });
    run.exits(2).says("importer timed out").says("--no-auto-import").says("import.log");
}
