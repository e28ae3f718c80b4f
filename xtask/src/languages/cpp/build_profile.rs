//! Checks that the extension's own code keeps to its build profile.
//!
//! Tests may use any engine class, so the bindings are generated whole. Code that ships must not come to rely on that.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Context as _, Result, bail};
use regex::Regex;

use super::context::Context;
use super::execute::inputs_of;
use super::probe::GodotCpp;
use super::shared_sources::run_generator;
use super::units::CompiledUnit;
use crate::host::disk;
use crate::model::digest;
use crate::model::text::pattern;

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m-u)^[ \t]*#[ \t]*(?:(ifndef)|(if)|(endif)|include[ \t]*[<"]godot_cpp/classes/(\w+)\.hpp)"#)
});

/// Fails if one of the extension's `units`, which are compiled, includes a class that its own build would lack.
pub fn check(context: &Context, godot_cpp: &GodotCpp, units: &[CompiledUnit]) -> Result<()> {
    let Some(profile) = &godot_cpp.generator.build_profile else { return Ok(()) };
    let inputs = [profile, &godot_cpp.generator.api_file, &godot_cpp.dir.join("build_profile.py")];
    let name = digest::name_for(inputs.map(|file| context.ledger.contents(file)));
    let dir = context.shared_tree(&format!("profile-{name}"), |dir| run_generator(godot_cpp, "profile", dir))?;
    let left_out: BTreeSet<String> =
        disk::read_json(&dir.join("left_out.json")).with_context(|| format!("{dir} is damaged; delete it"))?;

    let read = units.iter().filter(|unit| unit.in_extension).filter_map(|unit| inputs_of(&unit.object)).flatten();
    let own = read.filter(|file| file.starts_with(context.root()) && !file.starts_with(&context.shared.dir));
    for file in BTreeSet::from_iter(own) {
        let text = context.ledger.text(&file);
        if let Some(header) = unconditional_includes(&text).into_iter().find(|header| left_out.contains(*header)) {
            bail!(
                "{} includes godot_cpp/classes/{header}.hpp, which {} leaves out, so the project's own build would \
                 fail. Add the class to the profile; only tests may use any class",
                context.project.relative(&file),
                context.project.relative(profile)
            );
        }
    }
    Ok(())
}

/// The engine classes that a file includes under no condition but its include guard.
fn unconditional_includes(text: &str) -> Vec<&str> {
    let mut conditions: Vec<bool> = Vec::new();
    let mut headers = Vec::new();
    for (index, directive) in DIRECTIVE.captures_iter(text).enumerate() {
        let is_in_comment = || {
            let before = &text[..directive.get_match().start()];
            before.rfind("/*") > before.rfind("*/")
        };
        match directive.get(4) {
            Some(header) if conditions.iter().all(|is_guard| *is_guard) && !is_in_comment() => {
                headers.push(header.as_str());
            }
            Some(_) => {}
            None if directive.get(3).is_some() => _ = conditions.pop(),
            None => {
                let defines_next =
                    text[directive.get_match().end()..].lines().nth(1).is_some_and(|line| line.contains("define"));
                conditions.push(index == 0 && directive.get(1).is_some() && defines_next);
            }
        }
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::unconditional_includes;

    #[test]
    fn only_unconditional_includes_count() {
        let include = |name: &str| format!("#include <godot_cpp/classes/{name}.hpp>\r\n");
        let [a, b, c, d] = ["a", "b", "c", "d"].map(include);
        let text = format!("#ifndef X\n#define X\n{a}#ifdef GDEXTEST_ENABLED\n{b}#endif\n/*\n{c}*/\n{d}#endif\n");
        assert_eq!(unconditional_includes(&text), ["a", "d"]);
    }
}
