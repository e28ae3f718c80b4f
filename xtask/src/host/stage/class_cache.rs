//! `global_script_class_cache.cfg`, without which the engine knows no `class_name`.

use camino::Utf8Path;

use super::tree::Tree;
use crate::host::godot::syntax::read_source;
use crate::host::godot::{ConfigFile, GlobalClass, Header, Value, quote, resolve_path};
use crate::model::paths::file_of;

pub const FILE: &str = "global_script_class_cache.cfg";

/// More than any real project has; it ends a cycle of `extends`.
const MAX_DEPTH: usize = 64;

/// Of two classes with one name, the first counts; the engine then reports the other when it is loaded.
pub fn render(classes: &[GlobalClass], tree: &Tree, uids: &[(String, String)]) -> String {
    let project_dir = tree.dir;
    let mut names = std::collections::HashSet::new();
    let entry = |class: &GlobalClass| {
        let icon = class.header.icon.as_ref().map(|icon| format!("res://{}", resolve_path(icon, &class.file)));
        format!(
            "{{\n\"base\": &{},\n\"class\": &{},\n\"icon\": {},\n\"is_abstract\": {},\n\"is_tool\": {},\n\
             \"language\": &\"GDScript\",\n\"path\": {}\n}}",
            quote(&base_name(class, project_dir, uids)),
            quote(&class.name),
            quote(&icon.unwrap_or_default()),
            class.header.is_abstract,
            class.header.is_tool,
            quote(&format!("res://{}", class.file)),
        )
    };
    let mut entries: Vec<_> = classes.iter().filter(|class| names.insert(class.name.clone())).map(entry).collect();
    let others = known_to_the_editor(tree).into_iter().filter(|(name, _)| names.insert(name.clone()));
    entries.extend(others.map(|(_, entry)| entry));
    format!("list=[{}]\n", entries.join(", "))
}

/// The name and entry of each class that no `.gd` file declares. Only the editor can read other script languages.
fn known_to_the_editor(tree: &Tree) -> Vec<(String, String)> {
    let Ok(cache) = ConfigFile::read(&tree.dir.join(tree.data_folder()).join(FILE)) else { return Vec::new() };
    let named_entry = |entry: &Value| {
        let Value::Dictionary(fields) = entry else { return None };
        let field = |name: &str| fields.iter().find(|(key, _)| key.as_str() == Some(name))?.1.as_str();
        let (name, file) = (field("class")?, file_of(field("path")?));
        if file.ends_with(".gd") || !tree.has(file) {
            return None;
        }
        Some((name.to_owned(), entry.to_string()))
    };
    cache.get("", "list").map_or(&[][..], Value::items).iter().filter_map(named_entry).collect()
}

/// The first base that `extends` gives by name. Like the editor, this gives up on inner classes.
fn base_name(class: &GlobalClass, project_dir: &Utf8Path, uids: &[(String, String)]) -> String {
    let (mut file, mut extends) = (class.file.clone(), class.header.extends.clone());
    for _ in 0..MAX_DEPTH {
        let Some(base) = extends else { return "RefCounted".into() };
        match (&base.path, &base.names[..]) {
            (None, [name]) => return name.clone(),
            (Some(path), []) => {
                let by_uid = uids.iter().find(|(uid, _)| uid == path).map(|(_, file)| file.clone());
                file = by_uid.unwrap_or_else(|| resolve_path(path, &file));
                extends = Header::parse(&read_source(&project_dir.join(&file)).unwrap_or_default()).extends;
            }
            _ => break,
        }
    }
    String::new()
}
