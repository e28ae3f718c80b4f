//! Has the engine start the project's main scene, or points to that setting when an autoload fails for lack of it.

use anyhow::{Result, ensure};
use camino::Utf8Path;

use super::view::{Content, View};
use crate::host::godot::syntax::read_source;
use crate::host::godot::{ConfigFile, GlobalClass};
use crate::model::embedded;
use crate::model::paths::{file_of, in_addon};
use crate::model::results::Failure;

const MAIN_LOOP: &str = in_addon!("main_loop.gd");
const ADVICE: &str = "tests start without the main scene, so `current_scene` is null. If the project needs it, set \
                      `main_scene = true` under [gdextest.test] in .gdextest.toml";
/// How a script reaches the main scene. The error often comes some lines later, where the null is used.
const WAYS_TO_THE_SCENE: [&str; 3] = ["current_scene", "root.get_child(", "root.get_node("];

/// Our main loop comes from the settings here, and not from `-s`. The engine then starts the scene by itself, and a game
/// that opens the files on its command line finds none.
pub(super) fn add(view: &mut View, settings: &mut ConfigFile, classes: &mut Vec<GlobalClass>) -> Result<()> {
    ensure!(
        settings.string("application", "run/main_scene").is_some_and(|scene| !scene.is_empty()),
        "`main_scene` is on, but project.godot names no main scene; choose one under Project Settings > Application > Run"
    );
    let source = embedded::text("templates/main_scene/main_loop.gd");
    let class = GlobalClass::declared_by(MAIN_LOOP, source).expect("it has a class_name");
    settings.set("application", "run/main_loop_type", class.name.as_str());
    view.set(MAIN_LOOP, Content::text(source));
    classes.push(class);
    Ok(())
}

/// For an error of the boot, in an engine without the main scene.
pub fn explain(failure: &mut Failure, project_dir: &Utf8Path) {
    let asks_for_scene = |path: &String| {
        let source = read_source(&project_dir.join(file_of(path))).unwrap_or_default();
        WAYS_TO_THE_SCENE.iter().any(|way| source.contains(way))
    };
    let message = &failure.message;
    let is_about_absence = ["null", "Nil", "not found"].iter().any(|word| message.contains(word));
    let mut scripts = failure.stack.iter().map(|frame| &frame.file).chain([&failure.file]);
    if message.contains("Node not found: \"/root/") || is_about_absence && scripts.any(asks_for_scene) {
        failure.message += &format!("\n{ADVICE}");
    }
}
