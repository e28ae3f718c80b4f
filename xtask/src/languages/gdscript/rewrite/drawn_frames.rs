//! Lets a wait for a drawn frame fail at once in a headless engine, where it would last until the timeout.

use crate::host::godot::syntax::{Edit, Script};
use crate::model::paths::in_addon;

const WAITER: &str = concat!("preload(\"res://", in_addon!("runtime/screenshots.gd"), "\").drawn(");
const SIGNALS: [&str; 2] = ["RenderingServer.frame_pre_draw", "RenderingServer.frame_post_draw"];

pub fn edits(script: &Script) -> Vec<Edit> {
    if !SIGNALS.iter().any(|signal| script.source.contains(signal)) {
        return Vec::new();
    }
    let awaited =
        script.nodes().filter(|node| node.kind() == "await_expression").filter_map(|node| node.named_child(0));
    let signals = awaited.filter(|node| SIGNALS.contains(&script.text(*node)));
    signals.map(|node| (node.byte_range(), format!("{WAITER}{})", script.text(node)))).collect()
}
