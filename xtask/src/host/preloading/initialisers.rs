//! Whether the code that loading a script runs keeps to that script. In doubt, it does not.

use std::collections::HashSet;

use super::script::{is_inside, is_reference, preloaded};
use super::{Place, Reading};
use crate::host::godot::syntax::{Node, Script, descendants_where};

/// Creating or using one of these touches nothing else.
const SELF_CONTAINED_TYPES: &str = "AABB Array Basis Callable Color Dictionary NodePath Plane Projection Quaternion \
    RID Rect2 Rect2i Signal String StringName Transform2D Transform3D Vector2 Vector2i Vector3 Vector3i Vector4 \
    Vector4i Mutex RandomNumberGenerator RefCounted RegEx Semaphore";
/// The class that scripts call under `--coverage`.
const COUNTER: &str = "GdextestCoverage";
/// The global functions that read or change the engine's state start with one of these.
const STATEFUL_FUNCTIONS: [&str; 9] =
    ["load", "print", "push_", "rand", "seed", "instance_from_id", "rid_", "get_stack", "dict_to_inst"];
/// The engine calls these while it creates an object and sets its properties.
const INSTANCE_CALLBACKS: [&str; 4] = ["_init", "_set", "_notification", "_setup_local_to_scene"];

/// What some code uses outside its own script.
#[derive(Default)]
pub struct Uses {
    /// A singleton, an autoload, another script's code, or anything else that has state.
    pub goes_outside: bool,
    pub is_counted: bool,
    /// Each `Class.MEMBER`, with the class's file. It is harmless unless it is a static variable.
    pub members: Vec<(String, String)>,
    pub scripts: Vec<String>,
}

/// `declared` holds every name that the script declares.
pub fn read(script: &Script, declared: &HashSet<&str>, place: &Place, reading: &mut Reading) {
    let holds_members = |node: Node| matches!(node.kind(), "source" | "class_definition" | "class_body");
    let members: Vec<Node> = descendants_where(script.root(), holds_members).collect();
    let name = |member: Node| script.field_text(member, "name").unwrap_or_default();
    let (mut on_load, mut on_creation) = (Vec::new(), Vec::new());
    for &member in &members {
        match member.kind() {
            "variable_statement" if member.all_children().any(|word| word.kind() == "static") => {
                reading.static_variables.push(name(member).into());
                on_load.extend(member.child_by_field_name("value"));
            }
            "variable_statement" => on_creation.push(member),
            "function_definition" if name(member) == "_static_init" => on_load.push(member),
            "function_definition" if INSTANCE_CALLBACKS.contains(&name(member)) => on_creation.push(member),
            _ => {}
        }
    }
    let reader = Reader { script, declared, place, members, has_base_script: reading.base.is_some() };
    (reading.static_code, reading.instance_code) = (reader.uses(on_load), reader.uses(on_creation));
}

struct Reader<'a> {
    script: &'a Script<'a>,
    declared: &'a HashSet<&'a str>,
    place: &'a Place<'a>,
    /// Also those of inner classes.
    members: Vec<Node<'a>>,
    has_base_script: bool,
}

impl<'a> Reader<'a> {
    /// Follows `code` through the script's own members.
    fn uses(&self, mut code: Vec<Node<'a>>) -> Uses {
        let (mut uses, mut followed) = (Uses::default(), HashSet::new());
        // A type runs no code, but the base of an inner class does.
        let may_run = |node: Node| node.kind() != "type" || is_inside(node, "extends_statement");
        while let Some(piece) = code.pop() {
            for word in descendants_where(piece, may_run).filter(|node| node.kind() == "identifier") {
                let text = self.script.text(word);
                if self.declared.contains(text) && followed.insert(text) {
                    code.extend(self.members.iter().filter(|it| self.script.field_text(**it, "name") == Some(text)));
                }
                if is_reference(word) && !self.declared.contains(text) {
                    self.note(word, &mut uses);
                }
            }
        }
        uses
    }

    fn note(&self, word: Node, uses: &mut Uses) {
        let text = self.script.text(word);
        let next = word.next_sibling().map_or("", |next| next.kind());
        if text == COUNTER {
            uses.is_counted = true;
        } else if text == "preload" {
            // A preloaded file is data until something calls it. Whatever uses a constant may do that.
            let file = preloaded(self.script, word, self.place);
            let is_plain_value = word.parent().and_then(|call| call.next_sibling()).is_none_or(|it| it.kind() != ".");
            uses.goes_outside |= !is_plain_value || is_inside(word, "const_statement");
            uses.scripts.extend(file);
        } else if let Some(file) = self.place.names.classes.get(text) {
            let links: Vec<_> = std::iter::successors(word.next_sibling(), Node::next_sibling).collect();
            match links[..] {
                [_, member, ..] if next == "." && links.iter().all(|it| matches!(it.kind(), "." | "identifier")) => {
                    uses.members.push((file.clone(), self.script.text(member).into()));
                }
                _ => uses.goes_outside = true,
            }
            uses.scripts.push(file.clone());
        } else if next == "arguments" && !is_self_contained(text) {
            // It may be a function of the base.
            uses.goes_outside |= self.has_base_script || STATEFUL_FUNCTIONS.iter().any(|it| text.starts_with(it));
        } else {
            let is_constant = next != "." && !text.contains(char::is_lowercase);
            uses.goes_outside |= !is_constant && !is_self_contained(text) && text != "self";
        }
    }
}

fn is_self_contained(name: &str) -> bool {
    let is_packed_array = name.starts_with("Packed") && name.ends_with("Array");
    is_packed_array || matches!(name, "int" | "float" | "bool") || SELF_CONTAINED_TYPES.split(' ').any(|it| it == name)
}
