//! Finds names in the in-engine code that only engines after 4.5 have.
//!
//! A member is checked against its class where the receiver is a class, a singleton or a variable with a declared
//! type. Elsewhere it is reported only if no class of 4.5 has a member of that name.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use gdextension_api::{load_gdextension_interface_json, version_4_5, version_4_7};
use regex::Regex;
use serde_json::Value;

use crate::tools::Tools;

const IN_ENGINE: [&str; 7] = ["*.gd", ":!testdata", "include", "src/*.c", "src/*.cpp", "src/*.h", "templates/*.cpp"];
const MEMBER_KINDS: [&str; 5] = ["methods", "properties", "members", "signals", "constants"];

pub fn check(tools: &Tools) -> Result<()> {
    let files = tools.files(&IN_ENGINE)?;
    let sources = files.iter().map(|file| tools.shell.read_file(file)).collect::<Result<Vec<_>, _>>()?;
    let checker = Checker::new(&sources)?;
    let mut count = 0;
    for (file, source) in files.iter().zip(&sources) {
        for (line, name) in checker.too_new(source, file.ends_with(".gd")) {
            eprintln!("{file}:{line}: Godot 4.5 has no `{name}`");
            count += 1;
        }
    }
    ensure!(count == 0, "{count} names are newer than Godot 4.5");
    Ok(())
}

#[derive(Default)]
struct Api {
    /// The parent and the members of each class.
    classes: HashMap<String, (String, HashSet<String>)>,
    /// Every class, member, global function and constant.
    names: HashSet<String>,
}

impl Api {
    fn parse(json: &str) -> Result<Api> {
        let json: Value = serde_json::from_str(json)?;
        let mut api = Api::default();
        for class in list(&json, "classes").chain(list(&json, "builtin_classes")) {
            let members = MEMBER_KINDS.iter().flat_map(|kind| list(class, kind)).chain(enumerations(class, "enums"));
            let members: HashSet<String> = members.map(|member| text(member, "name")).collect();
            api.names.extend(members.iter().cloned().chain([text(class, "name")]));
            api.classes.insert(text(class, "name"), (text(class, "inherits"), members));
        }
        let globals = list(&json, "utility_functions").chain(enumerations(&json, "global_enums"));
        api.names.extend(globals.map(|global| text(global, "name")));
        Ok(api)
    }

    fn has(&self, class: &str, member: &str) -> bool {
        self.classes.get(class).is_some_and(|(parent, members)| members.contains(member) || self.has(parent, member))
    }
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn enumerations<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    list(value, key).flat_map(|enumeration| list(enumeration, "values").chain([enumeration]))
}

fn text(value: &Value, key: &str) -> String {
    value[key].as_str().unwrap_or_default().into()
}

struct Checker {
    floor: Api,
    newest: Api,
    /// Names that only the newest engine has, and that our scripts do not declare themselves.
    new_names: HashSet<String>,
    script_use: Regex,
    native_use: Regex,
    typed_variable: Regex,
}

impl Checker {
    fn new(sources: &[String]) -> Result<Checker> {
        let floor = Api::parse(&version_4_5::load_extension_api_json())?;
        let newest = Api::parse(&version_4_7::load_extension_api_json())?;
        let mut new_names = &newest.names - &floor.names;
        let interface: Value = serde_json::from_str(&load_gdextension_interface_json())?;
        let is_new = |function: &&Value| {
            text(function, "since").strip_prefix("4.").and_then(|minor| minor.parse().ok()) > Some(5)
        };
        new_names.extend(list(&interface, "interface").filter(is_new).map(|function| text(function, "name")));
        let declaration = Regex::new(r"\b(?:func|var|const|signal|class|class_name|enum) (\w+)|\b([A-Z_]+)[,}]")?;
        for declared in sources.iter().flat_map(|source| declaration.captures_iter(source)) {
            new_names.remove(declared.extract::<1>().1[0]);
        }
        Ok(Checker {
            floor,
            newest,
            new_names,
            script_use: Regex::new(r"(?:(?<receiver>\w+)?\.)?(?<name>\w+)")?,
            native_use: Regex::new(r#"(?:(?<receiver>[A-Z]\w*)::(?:get_singleton\(\)->)?|")(?<name>\w+)["(]"#)?,
            typed_variable: Regex::new(r"(\w+)(?:: | := )([A-Z]\w+)(?:\.new\(|[ ,)\n])")?,
        })
    }

    /// Line numbers and names.
    fn too_new(&self, source: &str, is_script: bool) -> Vec<(usize, String)> {
        let types: HashMap<&str, &str> =
            self.typed_variable.captures_iter(source).map(|found| found.extract().1.into()).collect();
        let (pattern, comment) = if is_script { (&self.script_use, "#") } else { (&self.native_use, "//") };
        let mut findings = Vec::new();
        for (number, line) in (1..).zip(source.lines()) {
            let code = line.split(comment).next().unwrap_or_default();
            for found in pattern.captures_iter(code) {
                let name = &found["name"];
                let receiver = found.name("receiver").map_or("", |receiver| receiver.as_str());
                let class = types.get(receiver).unwrap_or(&receiver);
                // A lone lower-case word is a parameter or prose, unless it is called.
                let is_use = found[0] != *name
                    || name.starts_with(char::is_uppercase)
                    || code[found.get_match().end()..].starts_with('(');
                let is_our_method = !is_script && !receiver.is_empty() && !self.newest.classes.contains_key(receiver);
                if self.newest.has(class, name) && !self.floor.has(class, name) {
                    findings.push((number, format!("{class}.{name}")));
                } else if is_use && !is_our_method && self.new_names.contains(name) {
                    findings.push((number, name.into()));
                }
            }
        }
        findings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_what_came_after_the_floor() {
        let script = "func f(tree: SceneTree) -> IKModifier3D:\n\ttree.change_scene_to_node(null)\n\tOS.add_logger(null)\n\
                      \tget_tree().change_scene_to_node(null)\n\t# IKModifier3D\n";
        let checker = Checker::new(&[script.into()]).unwrap();
        let expected = [(1, "IKModifier3D"), (2, "SceneTree.change_scene_to_node"), (4, "change_scene_to_node")];
        assert_eq!(checker.too_new(script, true), expected.map(|(line, name)| (line, name.into())));
        assert_eq!(
            checker.too_new("Task::resume(load(\"mem_alloc\"));\nload(\"mem_alloc2\");", false),
            [(2, "mem_alloc2".into())]
        );
    }
}
