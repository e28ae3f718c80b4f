//! Tells the addons that a repository makes from those that it only uses.

use std::collections::{BTreeSet, HashSet};

use camino::Utf8Path;

use crate::host::godot::syntax::read_source;
use crate::host::godot::{ConfigFile, Header};
use crate::model::paths::addon_of;
use crate::model::text::words;

pub const TEST_FRAMEWORKS: [&str; 2] = ["addons/gut/", "addons/gdUnit4/"];
/// Scripts in these folders come with an addon too, so they are no sign of a game.
const AROUND_A_PRODUCT: [&str; 8] = ["test", "tests", "demo", "demos", "example", "examples", "sample", "samples"];

/// The addons among `scripts` that are someone else's. Those and `test_files` are relative to `godot_dir`.
pub fn foreign<'a>(
    root: &Utf8Path,
    godot_dir: &Utf8Path,
    scripts: &'a [String],
    test_files: &HashSet<&str>,
) -> BTreeSet<&'a str> {
    let title =
        |file: &str, section, key| Some(essence(ConfigFile::read(&godot_dir.join(file)).ok()?.string(section, key)?));
    let own_names = [root.file_name().map(essence), title("project.godot", "application", "config/name")];
    let is_own = |addon: &str| {
        let names = [Some(essence(&addon["addons/".len()..])), title(&format!("{addon}plugin.cfg"), "plugin", "name")];
        names.iter().any(|name| name.is_some() && own_names.contains(name))
            || test_files.iter().any(|file| file.starts_with(addon))
    };
    let mut addons: BTreeSet<&str> = scripts.iter().filter_map(|file| addon_of(file)).collect();
    let found = addons.len();
    addons.retain(|addon| !is_own(addon));

    let is_game = |file: &String| {
        addon_of(file).is_none() && !file.split('/').any(|folder| AROUND_A_PRODUCT.contains(&&*folder.to_lowercase()))
    };
    if addons.is_empty() || scripts.iter().any(is_game) {
        return addons;
    }
    // With no game, the repository makes an addon: those that the tests use, or if that is unknown, any of them.
    let tests: String = test_files.iter().filter_map(|file| read_source(&godot_dir.join(file)).ok()).collect();
    let named: HashSet<&str> = words(&tests).collect();
    let is_used = |file: &&String| {
        let class = || Header::parse(&read_source(&godot_dir.join(file)).ok()?).class_name;
        addon_of(file).is_some_and(|addon| {
            !TEST_FRAMEWORKS.contains(&addon)
                && (tests.contains(addon) || class().is_some_and(|class| named.contains(class.as_str())))
        })
    };
    let used: HashSet<&str> = scripts.iter().filter(is_used).filter_map(|file| addon_of(file)).collect();
    let knows_the_product = !used.is_empty() || addons.len() < found;
    addons.retain(|addon| if knows_the_product { !used.contains(addon) } else { TEST_FRAMEWORKS.contains(addon) });
    addons
}

/// The same for `Dialogue Manager`, `dialogue_manager` and `godot-dialogue-manager`.
pub fn essence(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|each: char| !each.is_alphanumeric());
    words.filter(|word| !matches!(*word, "godot" | "godot4" | "addon" | "plugin")).collect()
}
