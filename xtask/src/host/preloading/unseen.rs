//! Finds the calls in a script that change the engine in ways which `src/addon/reuse/` cannot see.

use super::script::is_reference;
use crate::host::godot::syntax::{Node, Script};

/// The check reads all that these singletons hold in a headless engine, or they hold nothing.
const SEEN_SINGLETONS: &str = "AudioServer ClassDB DisplayServer Engine Geometry2D Geometry3D Input InputMap Marshalls \
    Performance ProjectSettings ResourceLoader ResourceSaver ThemeDB Time TranslationServer";
/// Of any other singleton, only members that start like this leave it alone.
const HARMLESS_MEMBERS: &str = "get_ has_ is_ delay_ shell_ alert frame_ set_default_clear_color id_to_text text_to_id \
    uid_to_path path_to_uid ensure_path map_get_ find_keycode_from_string";
/// These start threads, run code that is in no file, or register something for good.
const UNSEEN_WORDS: &str = "Thread Expression source_code get_singleton load_threaded_request load_resource_pack \
    add_resource_format_loader add_resource_format_saver add_format_loader register_gltf_document_extension \
    set_default_interface add_joy_mapping remove_joy_mapping get_or_add_domain add_custom_feature";

/// The first such use, as the script spells it. `is_loaded_at_boot` says that the script may run before any suite.
pub fn first_use(source: &str, singletons: &[String], is_loaded_at_boot: bool) -> Option<String> {
    let script = Script::parse(source);
    if script.root().has_error() {
        return Some("syntax that gdextest cannot read".into());
    }
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let unseen = |node: Node| {
        let word = script.text(node);
        if is_in(UNSEEN_WORDS, word) {
            return Some(word.to_owned());
        }
        if !is_reference(node) {
            return None;
        }
        // A reused engine cannot put the random numbers back to where such a boot left them.
        if word == "seed" && is_loaded_at_boot && node.next_sibling().is_some_and(|next| next.kind() == "arguments") {
            return Some("seed()".into());
        }
        if !singletons.iter().any(|it| it == word) {
            return None;
        }
        let member = node.next_sibling().filter(|dot| dot.kind() == ".").and_then(|dot| dot.next_sibling());
        let member = member.map_or("", |member| script.text(member).split(['(', '[']).next().unwrap_or_default());
        let is_constant = member.starts_with(char::is_uppercase);
        let is_seen =
            is_in(SEEN_SINGLETONS, word) && !matches!((word, member), ("Engine", "" | "set_meta" | "remove_meta"));
        if is_constant || is_seen || HARMLESS_MEMBERS.split(' ').any(|start| member.starts_with(start)) {
            return None;
        }
        Some(format!("{word}.{member}").trim_end_matches('.').to_owned())
    };
    script.nodes().filter(|node| node.kind() == "identifier").find_map(unseen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_check_cannot_see_counts() {
        let singletons = ["OS", "Input", "PhysicsServer2D"].map(String::from);
        for (line, expected) in [
            ("OS.get_name() # OS.kill(1)", None),
            ("Input.action_press('OS.kill')", None),
            ("print(PhysicsServer2D.BODY_MODE_RIGID, it.OS)", None),
            ("rng.seed = 1", None),
            ("OS.set_environment('a', 'b')", Some("OS.set_environment")),
            ("var server = PhysicsServer2D", Some("PhysicsServer2D")),
            ("Thread.new().start(f)", Some("Thread")),
            ("script.source_code = ''", Some("source_code")),
            ("seed(1)", Some("seed()")),
        ] {
            assert_eq!(first_use(&format!("func f():\n\t{line}\n"), &singletons, true).as_deref(), expected, "{line}");
        }
    }
}
