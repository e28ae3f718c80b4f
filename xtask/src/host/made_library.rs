//! Whether the library that a manifest names is the one that the project's own build makes.
//!
//! A run loads a fresh build in place of that file, so it would not notice a wrong name by itself.

use camino::Utf8Path;

use super::godot::{Features, Library, Manifest};
use super::project::Project;
use crate::model::host::Origin;

/// One build script makes a library for each of these, as it is asked.
const VARIANTS: [&str; 3] = ["template_debug", "template_release", "editor"];
const ANY_VARIANT: &str = "VARIANT";

/// The places where a build leaves its library. There are none if its build system does not tell.
pub struct Made<'a>(Vec<&'a Utf8Path>);

impl<'a> Made<'a> {
    pub fn by(origin: &'a Origin) -> Made<'a> {
        let name = origin.outputs.first().and_then(|library| library.file_name());
        Made(origin.outputs.iter().filter(|output| output.file_name() == name).map(AsRef::as_ref).collect())
    }

    /// Only then is it known what a release build is called.
    pub fn has_variant_in_name(&self) -> bool {
        self.0.iter().any(|copy| file_name(copy).contains(ANY_VARIANT))
    }

    pub fn provides(&self, named: &Utf8Path, godot_dir: &Utf8Path) -> bool {
        let folder = |path: &Utf8Path| without_variant(path.with_file_name("").as_str());
        // If the build puts nothing in the Godot project, a script or a person copies it there. Only its name can be checked.
        let is_copied_by_hand = named.starts_with(godot_dir) && !self.0.iter().any(|copy| copy.starts_with(godot_dir));
        let is_in_place = |made: &Utf8Path| {
            // Cargo has a folder below `target` for each profile and platform.
            let is_cargos = made.ancestors().nth(2).is_some_and(|it| it.ends_with("target") && named.starts_with(it));
            is_copied_by_hand || is_cargos || folder(made) == folder(named)
        };
        self.0.is_empty() || self.namesakes(named).any(is_in_place)
    }

    pub fn describe_mismatch(&self, named: &Library, project: &Project) -> String {
        let is_in_godot_project = |copy: &&&Utf8Path| project.godot_dirs.iter().any(|dir| copy.starts_with(dir));
        let nearest = self.0.iter().find(is_in_godot_project).or(self.0.first()).copied().unwrap_or("".into());
        let (path, nearest) = (project.relative(&named.path), project.relative(nearest));
        format!("`{}` names {path}, but the build makes {nearest}", named.key)
    }

    /// What to tell the user if `manifest` names a file that neither exists nor has the name of the build's library.
    pub fn misnamed_by(&self, manifest: &Utf8Path, project: &Project) -> Option<String> {
        let godot_dir = project.godot_dirs.iter().find(|dir| manifest.starts_with(dir))?;
        let named = Manifest::read(manifest).ok()?.library(&Features::host(), godot_dir)?;
        if self.0.is_empty() || named.path.exists() || self.namesakes(&named.path).next().is_some() {
            return None;
        }
        let (file, mismatch) = (project.relative(manifest), self.describe_mismatch(&named, project));
        Some(format!("{file}: {mismatch}, so Godot will not load the extension outside a test run"))
    }

    /// The copies that are called like `named`. For a macOS framework, those are the folders around them.
    fn namesakes(&self, named: &Utf8Path) -> impl Iterator<Item = &'a Utf8Path> {
        let is_framework = |path: &Utf8Path| path.extension() == Some("framework");
        let outermost = move |copy: &&'a Utf8Path| {
            copy.parent().filter(|it| is_framework(it) && is_framework(named)).unwrap_or(copy)
        };
        self.0.iter().map(outermost).filter(|made| file_name(made) == file_name(named))
    }
}

fn file_name(path: &Utf8Path) -> String {
    without_variant(path.file_name().unwrap_or_default())
}

/// The same for the names of a debug, a release and an editor build.
fn without_variant(name: &str) -> String {
    VARIANTS.iter().fold(name.replace(".dev.", "."), |name, variant| name.replace(variant, ANY_VARIANT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_made_if_its_name_and_folder_agree_with_the_build() {
        for (named, made, expected) in [
            ("/r/game/bin/a.editor.so", "/r/game/bin/a.template_debug.dev.so", true),
            ("/r/game/bin/a.tempalte_debug.so", "/r/game/bin/a.template_debug.so", false),
            ("/r/game/lib/a.so", "/r/game/bin/a.so", false),
            ("/r/game/lib/a.so", "/r/build/a.so", true),
            ("/r/bin/a.so", "/r/build/a.so", false),
            ("/r/rust/target/release/a.so", "/r/rust/target/debug/a.so", true),
            ("/r/target/debug/a.so", "/r/rust/target/debug/a.so", false),
            ("/r/game/a.editor.framework", "/r/game/a.template_debug.framework/a.template_debug", true),
        ] {
            let origin = Origin { outputs: vec![made.into()], api_version: None };
            assert_eq!(Made::by(&origin).provides(named.as_ref(), "/r/game".as_ref()), expected, "{named}");
        }
    }
}
