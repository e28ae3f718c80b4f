//! Turns calls of the accessors of `Engine.print_error_messages` into uses of the property. The worker can keep only
//! those from hiding a script error: see src/addon/step_muting.gd.

use crate::host::godot::syntax::{Edit, Node, Script, children};
use crate::host::project::Project;
use crate::host::stage::Overlay;
use crate::languages::gdscript::staged_source;

/// `paths` are `res://` paths.
pub fn rewrite_accessors<'a>(project: &Project, paths: impl Iterator<Item = &'a String>, overlay: &mut Overlay) {
    let Some(dir) = &project.godot_dir else { return };
    for path in paths {
        let Some(source) = staged_source(overlay, dir, path) else { continue };
        let script = Script::parse(&source);
        let edits: Vec<Edit> = script.nodes().filter_map(|node| as_property(&script, node)).collect();
        if !edits.is_empty() {
            overlay.insert(path.clone(), script.edited(edits));
        }
    }
}

fn as_property(script: &Script, node: Node) -> Option<Edit> {
    if node.kind() != "attribute" {
        return None;
    }
    let [receiver, call] = children(node)[..] else { return None };
    let [name, arguments] = children(call)[..] else { return None };
    match (script.text(receiver), script.text(name)) {
        ("Engine", "set_print_error_messages") => {
            Some((name.start_byte()..arguments.start_byte() + 1, "set(&\"print_error_messages\", ".into()))
        }
        ("Engine", "is_printing_error_messages") => Some((call.byte_range(), "print_error_messages".into())),
        _ => None,
    }
}
