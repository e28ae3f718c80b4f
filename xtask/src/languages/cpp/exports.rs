//! What a wired SConstruct passes to gdextest's SConscript. It overrides the config.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use crate::host::project::Project;
use crate::model::settings::HostMode;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exports {
    pub suites: Vec<Utf8PathBuf>,
    pub entry: Option<Utf8PathBuf>,
    pub adapter: Option<Utf8PathBuf>,
    pub generate_fixture: Option<bool>,
    bootstrap: Option<Utf8PathBuf>,
    out_dir: Option<Utf8PathBuf>,
    out_name: Option<String>,
    fixture_dir: Option<Utf8PathBuf>,
    project_name: Option<String>,
    entry_symbol: Option<String>,
    plugin_class: Option<String>,
    minimum_required_godot_version: Option<String>,
    host_mode: Option<HostMode>,
    manifest_name: Option<String>,
    library_key: Option<String>,
    scan_timeout_ms: Option<u64>,
    native_extensions: Option<Vec<String>>,
    extension_library: Option<Utf8PathBuf>,
    extension_manifest: Option<Utf8PathBuf>,
    fixture_assets: Option<Vec<String>>,
}

impl Exports {
    /// `project` with the exported values in its config.
    pub fn apply(&self, project: &Project) -> Project {
        fn set<T: Clone, U: From<T>>(setting: &mut U, export: &Option<T>) {
            if let Some(value) = export {
                *setting = value.clone().into();
            }
        }
        let mut project = project.clone();
        let config = &mut project.config;
        set(&mut config.minimum_required_godot_version, &self.minimum_required_godot_version);
        set(&mut config.host.bootstrap, &self.bootstrap);
        set(&mut config.host.entry_symbol, &self.entry_symbol);
        set(&mut config.host.plugin_class, &self.plugin_class);
        set(&mut config.host.mode, &self.host_mode);
        set(&mut config.output.directory, &self.out_dir);
        set(&mut config.output.name, &self.out_name);
        set(&mut config.fixture.directory, &self.fixture_dir);
        set(&mut config.fixture.project_name, &self.project_name);
        set(&mut config.fixture.manifest_name, &self.manifest_name);
        set(&mut config.fixture.library_key, &self.library_key);
        set(&mut config.fixture.scan_timeout_ms, &self.scan_timeout_ms);
        set(&mut config.fixture.native_extensions, &self.native_extensions);
        set(&mut config.fixture.assets, &self.fixture_assets);
        set(&mut config.consumer_extension.library, &self.extension_library);
        set(&mut config.consumer_extension.manifest, &self.extension_manifest);
        project
    }
}
