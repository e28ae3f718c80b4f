//! A class as templates/check/bindings.gd describes it. The numbers are those of Godot's `@GlobalScope`.

use serde::Deserialize;

use super::{Argument, Class, Constant, Function, Property};

const HINT_RESOURCE_TYPE: u32 = 17;
const HINT_ARRAY_TYPE: u32 = 31;
const HINT_NODE_TYPE: u32 = 34;
const HINT_DICTIONARY_TYPE: u32 = 38;
const USAGE_INTERNAL: u64 = 1 << 3;
/// A group, a category or a subgroup of the inspector.
const USAGE_HEADING: u64 = 1 << 6 | 1 << 7 | 1 << 8;
/// An enum or a bit field.
const USAGE_ENUM: u64 = 1 << 9 | 1 << 16;
const USAGE_NIL_IS_VARIANT: u64 = 1 << 17;
const QUALIFIERS: [(u32, &str); 5] = [(32, "static"), (4, "const"), (16, "vararg"), (8, "virtual"), (128, "required")];

#[derive(Debug, Default, Deserialize)]
pub struct Bound {
    pub name: String,
    /// Its parent first.
    pub ancestors: Vec<String>,
    can_be_made: bool,
    methods: Vec<BoundFunction>,
    signals: Vec<BoundFunction>,
    properties: Vec<BoundProperty>,
    constants: Vec<BoundConstant>,
    /// The names of the ancestors' members, where they were asked for.
    #[serde(default)]
    pub inherited: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct BoundFunction {
    name: String,
    flags: u32,
    arguments: Vec<Value>,
    /// Those of the last arguments.
    defaults: Vec<String>,
    result: Value,
}

#[derive(Debug, Deserialize)]
struct BoundProperty {
    value: Value,
    setter: String,
    getter: String,
}

#[derive(Debug, Deserialize)]
struct BoundConstant {
    name: String,
    value: i64,
    of_enum: String,
}

/// The engine's `PropertyInfo`, which also describes arguments and results.
#[derive(Debug, Deserialize)]
struct Value {
    name: String,
    #[serde(rename = "type")]
    variant_type: String,
    class_name: String,
    hint: u32,
    hint_string: String,
    usage: u64,
}

impl Bound {
    pub fn class(&self) -> Class {
        let functions = |list: &[BoundFunction]| list.iter().map(|it| (it.name.clone(), it.function())).collect();
        let property = |it: &BoundProperty| {
            (it.value.name.clone(), Property { kind: it.value.type_name(), read_only: it.setter.is_empty() })
        };
        let constant =
            |it: &BoundConstant| (it.name.clone(), Constant { value: it.value, of_enum: it.of_enum.clone() });
        Class {
            inherits: self.ancestors.first().cloned().unwrap_or_default(),
            is_abstract: !self.can_be_made,
            methods: functions(&self.methods),
            signals: functions(&self.signals),
            properties: self.properties.iter().filter(|it| it.value.usage & USAGE_HEADING == 0).map(property).collect(),
            constants: self.constants.iter().map(constant).collect(),
        }
    }

    /// Whether `--doctool` leaves the member out of the class reference.
    pub fn is_undocumentable(&self, name: &str) -> bool {
        let hides = |it: &BoundProperty| {
            it.setter == name || it.getter == name || it.value.name == name && it.value.usage & USAGE_INTERNAL != 0
        };
        name.starts_with('_') || self.properties.iter().any(hides)
    }

    /// What the property's getter returns, which is the type that `--doctool` gives the property.
    pub fn getter_type(&self, property: &str) -> Option<String> {
        let getter = &self.properties.iter().find(|it| it.value.name == property)?.getter;
        Some(self.methods.iter().find(|method| method.name == *getter)?.result.type_name())
    }
}

impl BoundFunction {
    fn function(&self) -> Function {
        let required = self.arguments.len().saturating_sub(self.defaults.len());
        let argument = |(index, value): (usize, &Value)| Argument {
            name: value.name.clone(),
            kind: value.type_name(),
            default: index.checked_sub(required).map(|index| self.defaults[index].replace('\n', " ")),
        };
        let is_void = self.result.variant_type == "Nil" && self.result.usage & USAGE_NIL_IS_VARIANT == 0;
        Function {
            arguments: self.arguments.iter().enumerate().map(argument).collect(),
            returns: if is_void { None } else { Some(self.result.type_name()) },
            qualifiers: QUALIFIERS.iter().filter(|(bit, _)| self.flags & bit != 0).map(|it| it.1.into()).collect(),
        }
    }
}

impl Value {
    /// As GDScript writes it, but with `enum` before an enum's name.
    fn type_name(&self) -> String {
        // An element's type may follow the numbers of its own hint, as in `24/17:Texture2D`.
        let elements = || Vec::from_iter(self.hint_string.split(';').filter_map(|it| it.rsplit(':').next())).join(", ");
        match (self.variant_type.as_str(), self.hint) {
            ("Nil", _) => "Variant".into(),
            ("int", _) if self.usage & USAGE_ENUM != 0 => format!("enum {}", self.class_name),
            ("Object", _) if !self.class_name.is_empty() => self.class_name.clone(),
            ("Object", HINT_RESOURCE_TYPE | HINT_NODE_TYPE) => self.hint_string.clone(),
            (container @ "Array", HINT_ARRAY_TYPE) | (container @ "Dictionary", HINT_DICTIONARY_TYPE) => {
                format!("{container}[{}]", elements())
            }
            (other, _) => other.into(),
        }
    }
}
