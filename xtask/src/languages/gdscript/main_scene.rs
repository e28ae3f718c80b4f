//! Points to `main_scene` when an autoload fails for lack of it.

use camino::Utf8Path;

use crate::host::godot::syntax::read_source;
use crate::model::paths::file_of;
use crate::model::results::Failure;

const ADVICE: &str = "tests start without the main scene, so `current_scene` is null. If the project needs it, set \
                      `main_scene = true` under [gdextest.test] in .gdextest.toml";
/// How a script reaches the main scene. The error often comes some lines later, where the null is used.
const WAYS_TO_THE_SCENE: [&str; 3] = ["current_scene", "root.get_child(", "root.get_node("];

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
