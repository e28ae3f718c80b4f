//! Lists how two versions of an API differ, and says of each difference whether it breaks a caller.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::{Api, Argument, Class, Function};

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub breaks_callers: bool,
    pub text: String,
}

/// `ancestors` are those of each class of `new`, the engine's included.
pub fn differences(old: &Api, new: &Api, ancestors: &BTreeMap<&str, &[String]>) -> Vec<Difference> {
    let mut found = Vec::new();
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let mut add = |breaks_callers, text| found.push(Difference { breaks_callers, text });
        match (old.get(name), new.get(name)) {
            (Some(old), Some(class)) => {
                let ancestors = ancestors.get(name.as_str()).copied().unwrap_or_default();
                if old.inherits != class.inherits {
                    let text = format!("{name} inherited {} and now inherits {}", old.inherits, class.inherits);
                    add(!ancestors.contains(&old.inherits), text);
                }
                if old.is_abstract != class.is_abstract {
                    let change = if class.is_abstract { "can no longer" } else { "can now" };
                    add(class.is_abstract, format!("{name} {change} be made with new()"));
                }
                let bases = ancestors.iter().filter_map(|ancestor| new.get(ancestor)).collect();
                found.extend(Change { name, old, new: class, bases }.members());
            }
            (Some(_), None) => add(true, format!("the class {name} is gone")),
            (None, _) => add(false, format!("the class {name} is new")),
        }
    }
    found.sort_by_key(|difference| !difference.breaks_callers);
    found
}

/// One class in both versions.
struct Change<'a> {
    name: &'a str,
    old: &'a Class,
    new: &'a Class,
    /// Its new ancestors in the extension, to which a member may have moved.
    bases: Vec<&'a Class>,
}

impl Change<'_> {
    fn members(&self) -> impl Iterator<Item = Difference> + use<> {
        let methods = self.of_kind("method", |class| &class.methods, method_breaks, |new| new.is("required"));
        let properties = self.of_kind(
            "property",
            |class| &class.properties,
            |old, new| old.kind != new.kind || new.read_only,
            |_| false,
        );
        let signals = self.of_kind("signal", |class| &class.signals, |old, new| types(old) != types(new), |_| false);
        let constants = self.of_kind(
            "constant",
            |class| &class.constants,
            |old, new| old.value != new.value || !old.of_enum.is_empty(),
            |_| false,
        );
        [methods, properties, signals, constants].into_iter().flatten()
    }

    fn of_kind<Member: PartialEq + Display>(
        &self,
        kind: &str,
        members: fn(&Class) -> &BTreeMap<String, Member>,
        change_breaks: fn(&Member, &Member) -> bool,
        addition_breaks: fn(&Member) -> bool,
    ) -> Vec<Difference> {
        let (old, new) = (members(self.old), members(self.new));
        let difference = |name: &String| {
            let subject = format!("the {kind} {}.{name}", self.name);
            let inherited = self.bases.iter().find_map(|base| members(base).get(name));
            let (breaks_callers, text) = match (old.get(name), new.get(name), inherited) {
                (Some(old), Some(new), _) if old == new => return None,
                (Some(old), None, Some(new)) if old == new => (false, format!("{subject} has moved to a base class")),
                (Some(old), Some(new), _) | (Some(old), None, Some(new)) => {
                    (change_breaks(old, new), format!("{subject}{old} is now {name}{new}"))
                }
                (Some(old), None, None) => (true, format!("{subject}{old} is gone")),
                (None, new, _) => (addition_breaks(new?), format!("{subject}{} is new", new?)),
            };
            Some(Difference { breaks_callers, text })
        };
        old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(difference).collect()
    }
}

fn method_breaks(old: &Function, new: &Function) -> bool {
    if old.is("virtual") {
        // An override has to match it.
        let is_now_required = new.is("required") && !old.is("required");
        return types(old) != types(new) || old.returns != new.returns || !new.is("virtual") || is_now_required;
    }
    let still_accepts = |(old, new): (&Argument, &Argument)| {
        (old.kind == new.kind || new.kind == "Variant") && (old.default.is_none() || old.default == new.default)
    };
    let keeps_arguments = new.arguments.len() >= old.arguments.len()
        && old.arguments.iter().zip(&new.arguments).all(still_accepts)
        && new.arguments[old.arguments.len()..].iter().all(|added| added.default.is_some());
    let keeps_result = old.returns.is_none() || old.returns == new.returns;
    let loses = |qualifier| old.is(qualifier) && !new.is(qualifier);
    !keeps_arguments || !keeps_result || loses("static") || loses("vararg")
}

fn types(function: &Function) -> Vec<&str> {
    function.arguments.iter().map(|argument| argument.kind.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Whether each difference between two versions of the class `A` breaks callers. Its new parent is `Base`.
    fn verdicts(old: Value, new: Value) -> Vec<bool> {
        let base = json!({ "methods": { "moved": {} } });
        let api = |class: Value| serde_json::from_value(json!({ "A": class, "Base": base })).unwrap();
        let ancestors = ["Base".to_owned(), "Node".to_owned()];
        let found = differences(&api(old), &api(new), &[("A", &ancestors[..])].into());
        found.iter().map(|difference| difference.breaks_callers).collect()
    }

    #[test]
    fn a_method_breaks_callers_only_if_a_call_changes_its_meaning() {
        let argument = |name, kind, default: Option<&str>| json!({ "name": name, "type": kind, "default": default });
        let (a, b) = (argument("a", "int", None), argument("b", "int", Some("1")));
        let method = |arguments: &[&Value], returns: &str, qualifiers: &[&str]| json!({ "methods": { "f": { "arguments": arguments, "returns": returns, "qualifiers": qualifiers } } });
        for (new, breaks) in [
            (method(&[&argument("renamed", "int", None), &b], "int", &["static"]), false),
            (method(&[&argument("a", "Variant", None), &b], "int", &["static"]), false),
            (method(&[&a, &b, &b], "int", &["static"]), false),
            (method(&[&a, &b, &a], "int", &["static"]), true),
            (method(&[&a], "int", &["static"]), true),
            (method(&[&argument("a", "String", None), &b], "int", &["static"]), true),
            (method(&[&a, &argument("b", "int", Some("2"))], "int", &["static"]), true),
            (method(&[&a, &b], "float", &["static"]), true),
            (method(&[&a, &b], "int", &[]), true),
            (json!({}), true),
        ] {
            assert_eq!(verdicts(method(&[&a, &b], "int", &["static"]), new.clone()), [breaks], "{new}");
        }
        assert_eq!(verdicts(method(&[&a], "int", &["virtual"]), method(&[&a, &b], "int", &["virtual"])), [true]);
        assert_eq!(verdicts(json!({}), method(&[], "int", &["virtual", "required"])), [true]);
    }

    #[test]
    fn other_members_and_the_class_itself_have_their_rules() {
        let property = |kind, read_only| json!({ "properties": { "p": { "type": kind, "read_only": read_only } } });
        let constant = |value| json!({ "constants": { "C": { "value": value } } });
        for (old, new, breaks) in [
            (property("int", true), property("int", false), false),
            (property("int", false), property("int", true), true),
            (property("int", false), property("float", false), true),
            (constant(1), constant(2), true),
            (json!({}), constant(2), false),
            (json!({ "methods": { "moved": {} } }), json!({}), false),
            (json!({ "inherits": "Node" }), json!({ "inherits": "Base" }), false),
            (json!({ "inherits": "Node2D" }), json!({ "inherits": "Base" }), true),
            (json!({}), json!({ "abstract": true }), true),
        ] {
            assert_eq!(verdicts(old.clone(), new.clone()), [breaks], "{old} to {new}");
        }
    }
}
