//! Whether the project's copy of GUT is one that the adapter can drive.

use anyhow::{Result, bail, ensure};
use camino::Utf8Path;

use crate::host::godot::ConfigFile;
use crate::host::godot::syntax::read_source;
use crate::model::version::Version;

/// GUT has this path written all over its scripts.
pub const FOLDER: &str = "addons/gut";
const SUPPORTED: &str = "gdextest runs GUT 9.4 to 9.7";
/// The functions of `gut.gd` that the adapter calls. `plugin.cfg` often names another version than the scripts have.
const STEPS: [&str; 6] =
    ["_init_run", "_run_hook_script", "_should_skip_script", "_call_before_all", "_run_test", "_call_after_all"];
const WAYS_TO_MAKE_AN_INSTANCE: [&str; 2] = ["_create_script_instance", "_setup_script"];

/// Gives the addon's name for messages, with its version and place.
pub fn check(dir: &Utf8Path) -> Result<String> {
    let (Ok(main), Ok(utils)) = (read_source(&dir.join("gut.gd")), read_source(&dir.join("utils.gd"))) else {
        bail!(
            "the project has suites for GUT, but no GUT in res://{FOLDER}. Install it there ({SUPPORTED}), or add those \
             suites to `exclude` in [gdextest.test]"
        );
    };
    let name = declared_version(&utils)
        .or_else(|| plugin_version(dir))
        .map_or("the GUT".into(), |version| format!("GUT {version}"));
    // Godot 4.5 took this name for a class of its own.
    ensure!(
        !utils.contains("var Logger ") && !utils.contains("var Logger="),
        "{name} in res://{FOLDER} does not load in Godot 4.5 and later; upgrade it ({SUPPORTED})"
    );
    let has = |function: &&str| main.contains(&format!("func {function}("));
    ensure!(
        STEPS.iter().all(has) && WAYS_TO_MAKE_AN_INSTANCE.iter().any(has) && dir.join("gut_loader.gd").is_file(),
        "cannot drive {name} in res://{FOLDER}; {SUPPORTED}"
    );
    Ok(format!("{name} in res://{FOLDER}"))
}

fn declared_version(utils: &str) -> Option<Version> {
    let (_, arguments) = utils.split_once("VersionNumbers.new(")?;
    Version::leading(arguments.split(['\'', '"']).nth(1)?)
}

fn plugin_version(dir: &Utf8Path) -> Option<Version> {
    Version::leading(ConfigFile::read(&dir.join("plugin.cfg")).ok()?.string("plugin", "version")?)
}
