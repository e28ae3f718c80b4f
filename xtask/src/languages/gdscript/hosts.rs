//! Which kind of engine a test runs in. Tests that need the same kind share a host.

use std::collections::BTreeMap;

use super::HOST;
use super::annotations::Annotations;
use crate::model::settings::{Config, DisplayMode, HostMode};
use crate::model::suite::Suite;
use crate::model::test_case::HostId;
use crate::model::{status, wording};

// A host's number has one bit for each way in which it differs from the engine that home-made suites run in.
const IN_EDITOR: usize = 1;
const OTHER_DISPLAY: usize = 2;
const WITH_MAIN_SCENE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostKind {
    pub mode: HostMode,
    pub display: DisplayMode,
    pub boots_main_scene: bool,
}

impl HostKind {
    /// What a test's annotations ask for, and otherwise the config. `is_tool` says that its script is a `@tool`.
    pub fn for_test(annotations: &Annotations, is_tool: bool, config: &Config) -> HostKind {
        // `host.mode` is also set for the sake of C++ tests, and the editor would not run other scripts by itself.
        let configured_mode = if is_tool { config.host.mode } else { None };
        let mode = annotations.host.or(configured_mode).unwrap_or(HostMode::Runtime);
        HostKind {
            mode,
            display: annotations.display.unwrap_or(config.test.display_mode),
            boots_main_scene: annotations.main_scene.unwrap_or(config.test.main_scene),
        }
    }

    pub fn id(self, config: &Config) -> HostId {
        let differences = [
            (IN_EDITOR, self.mode == HostMode::Editor),
            (OTHER_DISPLAY, self.display != config.test.display_mode),
            (WITH_MAIN_SCENE, self.boots_main_scene),
        ];
        HostId { number: differences.iter().filter(|(_, differs)| *differs).map(|(bit, _)| bit).sum(), ..HOST }
    }

    /// Tells of what was asked for, but does not apply to `suites` in a host of this kind.
    pub fn warn_of_idle_settings(self, suites: &[&Suite], config: &Config) {
        let paths: Vec<&str> = suites.iter().map(|suite| suite.path.as_str()).collect();
        if paths.is_empty() {
            return;
        }
        let paths = wording::first_few(&paths, 2);
        if self.mode == HostMode::Runtime && config.host.mode == Some(HostMode::Editor) {
            status::note(format_args!(
                "host.mode = \"editor\" applies only to those GDScript suites that are `@tool` scripts, so not to \
                 {paths}; `## @host editor` runs any suite in the editor"
            ));
        } else if self.mode == HostMode::Editor && self.boots_main_scene {
            status::note(format_args!(
                "`main_scene` does not apply in the editor, which runs {paths}; a test there can call \
                 EditorInterface.open_scene_from_path"
            ));
        }
    }

    /// The reverse of [`HostKind::id`].
    pub fn of(id: HostId, config: &Config) -> HostKind {
        let has = |bit: usize| id.number & bit != 0;
        let is_windowed = (config.test.display_mode == DisplayMode::Windowed) != has(OTHER_DISPLAY);
        HostKind {
            mode: if has(IN_EDITOR) { HostMode::Editor } else { HostMode::Runtime },
            display: if is_windowed { DisplayMode::Windowed } else { DisplayMode::Headless },
            boots_main_scene: has(WITH_MAIN_SCENE),
        }
    }
}

/// The hosts that `suites` need, each with the suites that have a test in it.
pub fn group<'a>(suites: &[&'a Suite], config: &Config) -> Vec<(HostId, Vec<&'a Suite>)> {
    let mut by_number: BTreeMap<usize, Vec<&Suite>> = BTreeMap::new();
    for &suite in suites.iter().filter(|suite| suite.host.language == HOST.language) {
        for host in suite.tests.iter().map(|test| test.host).chain([suite.host]) {
            let members = by_number.entry(host.number).or_default();
            if members.last().is_none_or(|last| last.path != suite.path) {
                members.push(suite);
            }
        }
    }
    // Home-made suites run in the usual host's project.
    if by_number.is_empty() || !config.external.is_empty() {
        by_number.entry(HOST.number).or_default();
    }
    by_number.into_iter().map(|(number, suites)| (HostId { number, ..HOST }, suites)).collect()
}
