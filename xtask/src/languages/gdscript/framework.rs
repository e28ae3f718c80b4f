//! Tells from a class's bases which test framework it is written for.

use super::inheritance::Located;
use crate::host::godot::Extends;
use crate::model::census::Framework;
use crate::model::paths::{ADDON_FOLDER, GDTEST_ADDON_FOLDER};

/// The names of each framework's base classes, and a part of the paths of their scripts.
const BASES: [(Framework, &[&str], &[&str]); 4] = [
    (Framework::Gdextest, &["GdTest", "GdTestCompatGdUnit", "Gdt"], &[ADDON_FOLDER, GDTEST_ADDON_FOLDER]),
    (Framework::Gut, &["GutTest", "GutInternalTester"], &["gut/test.gd"]),
    (Framework::GdUnit4, &["GdUnitTestSuite"], &["/GdUnitTestSuite.gd"]),
    (Framework::HomeMade, &["WAT", "WATTest"], &["addons/WAT/"]),
];

/// A class's framework, and its bases up to where that framework's own begin.
pub struct Lineage {
    /// None below an engine class, or a base that cannot be found.
    pub framework: Option<Framework>,
    /// The class, then its bases in the project.
    pub own: Vec<Located>,
    /// The framework's base class is a script of the project.
    pub has_addon: bool,
}

impl Lineage {
    pub fn of(mut chain: Vec<Located>) -> Lineage {
        for (depth, class) in chain.iter().enumerate() {
            let base_file = chain.get(depth + 1).map(|base| base.file.as_str());
            if let Some(framework) = class.class().extends.as_ref().and_then(|base| framework_of(base, base_file)) {
                let has_addon = base_file.is_some();
                chain.truncate(depth + 1);
                return Lineage { framework: Some(framework), own: chain, has_addon };
            }
        }
        Lineage { framework: None, own: chain, has_addon: false }
    }

    pub fn has_tests(&self) -> bool {
        self.own.iter().any(|class| class.class().has_tests())
    }

    /// What the last of the project's classes extends.
    pub fn root(&self) -> Option<&Extends> {
        self.own.last()?.class().extends.as_ref()
    }
}

fn framework_of(base: &Extends, base_file: Option<&str>) -> Option<Framework> {
    let (name, path) = (base.names.first().map_or("", String::as_str), base_file.or(base.path.as_deref()));
    let is_it = |names: &[&str], parts: &[&str]| {
        names.contains(&name) || path.is_some_and(|path| parts.iter().any(|part| path.contains(part)))
    };
    BASES.iter().find(|(_, names, parts)| is_it(names, parts)).map(|(framework, ..)| *framework)
}
