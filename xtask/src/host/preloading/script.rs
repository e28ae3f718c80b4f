//! What the engine loads along with a script: its base, the classes that it names and what it preloads.

use std::collections::HashSet;

use super::{Place, Reading, initialisers};
use crate::host::godot::Header;
use crate::host::godot::syntax::{Node, Script, children};
use crate::model::preloading::Effect;

/// A suite with one of these words may change a file before it loads it, or look at what is loaded.
const WATCHFUL_WORDS: [&str; 7] =
    ["WRITE", "ResourceSaver", "DirAccess", "has_cached", "get_cached_ref", "take_over_path", "CACHE_MODE"];

/// The engine works through a script in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// These are loaded as soon as they are seen, and scripts only when this one is compiled.
    ResourceOfMember,
    ResourceInFunction,
    Base,
    ScriptOfMember,
    ScriptInFunction,
}

pub fn read(source: &str, place: &Place) -> Reading {
    let script = Script::parse(source);
    let mut reading = Reading { cost: source.len(), ..Reading::default() };
    let mut needs = Vec::new();
    let mut declared = HashSet::new();
    let is_watchful = WATCHFUL_WORDS.iter().any(|word| source.contains(word));
    for node in script.nodes() {
        match node.kind() {
            "name" | "identifier" if is_declaration(node) => _ = declared.insert(script.text(node)),
            "identifier" if script.text(node) == "preload" => match preloaded(&script, node, place) {
                Some(file) => needs.push((turn(node, &file), file, None)),
                None => reading.effect = Effect::RunsCode,
            },
            "identifier" if is_reference(node) => {
                if let Some(file) = place.names.classes.get(script.text(node)) {
                    needs.push((turn(node, file), file.clone(), Some(script.text(node).to_owned())));
                }
            }
            "string" if is_inside(node, "extends_statement") => {
                needs.extend(path_in(&script, node, place).map(|file| (Turn::Base, file, None)));
            }
            "string" => note_path(&script, node, place, is_watchful, &mut reading),
            _ => {}
        }
    }
    needs.sort_by_key(|(turn, ..)| *turn);
    let mut seen = HashSet::new();
    reading.needs =
        needs.into_iter().map(|(_, file, class)| (file, class)).filter(|it| seen.insert(it.clone())).collect();
    reading.base = Header::of(&script).extends.and_then(|base| match base.path {
        Some(path) => place.resolve(&path),
        None => place.names.classes.get(base.names.first()?).cloned(),
    });
    let hidden = declared.iter().filter(|name| place.names.classes.contains_key(**name));
    reading.hidden_classes = hidden.map(|name| name.to_string()).collect();
    initialisers::read(&script, &declared, place, &mut reading);
    if script.root().has_error() {
        reading.effect = Effect::RunsCode;
    }
    reading
}

fn is_declaration(word: Node) -> bool {
    let Some(parent) = word.parent() else { return false };
    match parent.kind() {
        "class_name_statement" => false,
        "parameters" | "pattern_binding" => true,
        "typed_parameter" | "default_parameter" | "typed_default_parameter" | "enumerator" => {
            parent.first_child() == Some(word)
        }
        "for_statement" => parent.child_by_field_name("left") == Some(word),
        _ => word.kind() == "name",
    }
}

/// Whether an identifier is looked up by itself: it is no member after a dot, and no key as in `{key = 1}`.
pub fn is_reference(identifier: Node) -> bool {
    let Some(parent) = identifier.parent() else { return false };
    match parent.kind() {
        "attribute" => parent.first_child() == Some(identifier),
        "attribute_call" | "attribute_subscript" | "annotation" => false,
        "pair" => identifier.next_sibling().is_none_or(|next| next.kind() != "="),
        _ => true,
    }
}

pub fn is_inside(node: Node, kind: &str) -> bool {
    std::iter::successors(node.parent(), Node::parent).any(|above| above.kind() == kind)
}

fn turn(node: Node, file: &str) -> Turn {
    match (file.ends_with(".gd"), is_inside(node, "body")) {
        _ if is_inside(node, "extends_statement") => Turn::Base,
        (false, false) => Turn::ResourceOfMember,
        (false, true) => Turn::ResourceInFunction,
        (true, false) => Turn::ScriptOfMember,
        (true, true) => Turn::ScriptInFunction,
    }
}

/// The file of `preload("…")`, given the word `preload`. None if its path is computed.
pub fn preloaded(script: &Script, word: Node, place: &Place) -> Option<String> {
    match children(word.next_sibling()?)[..] {
        [path] if path.kind() == "string" => path_in(script, path, place),
        _ => None,
    }
}

fn path_in(script: &Script, string: Node, place: &Place) -> Option<String> {
    place.resolve(script.first_string(string)?)
}

/// Notes a string that is the path of a script, scene or resource.
fn note_path(script: &Script, string: Node, place: &Place, is_watchful: bool, reading: &mut Reading) {
    let text = script.first_string(string).unwrap_or_default();
    if !text.starts_with("res://") && !text.starts_with("uid://") {
        return;
    }
    let Some(file) = place.resolve(text).filter(|file| place.project_dir.join(file).is_file()) else { return };
    let function = string.parent().and_then(|arguments| arguments.parent()?.first_child());
    if is_watchful && function.is_none_or(|function| !matches!(script.text(function), "load" | "preload")) {
        reading.watches.push(file);
    } else if [".gd", ".tscn", ".tres"].iter().any(|suffix| file.ends_with(suffix)) {
        reading.loads_later.push(file);
    }
}
