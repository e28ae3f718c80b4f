//! What the engine loads along with a scene or resource in text form.

use std::collections::HashMap;

use super::{COST_OF_A_RESOURCE, Place, Reading};
use crate::host::godot::tag_attribute;
use crate::model::preloading::Effect;

pub fn read(text: &str, place: &Place) -> Reading {
    let mut reading = Reading { cost: COST_OF_A_RESOURCE, effect: Effect::Cached, ..Reading::default() };
    let mut files_by_id = HashMap::new();
    let mut is_in_resource = false;
    for line in text.lines() {
        if line.starts_with("[ext_resource ") {
            let file = ["uid", "path"].iter().find_map(|name| place.resolve(tag_attribute(line, name)?));
            files_by_id.insert(tag_attribute(line, "id"), file.clone());
            reading.needs.extend(file.map(|file| (file, None)));
        } else if line.starts_with("[sub_resource ") || line.starts_with("[resource]") || line.starts_with("[node ") {
            // Loading a scene creates its resources, but not its nodes.
            is_in_resource = !line.starts_with("[node ");
        } else if is_in_resource && line.starts_with("script = ") {
            match files_by_id.get(&line.split('"').nth(1)) {
                Some(Some(script)) => reading.resource_scripts.push(script.clone()),
                _ => reading.effect = Effect::RunsCode,
            }
        } else if line.starts_with("script/source = ") || line.contains("Object(") {
            // A built-in script may name any class, and a stored object may have any script.
            reading.effect = Effect::RunsCode;
        }
    }
    reading
}
