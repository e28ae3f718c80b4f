//! Keeps engines away from the developer's own `user://` and editor settings.

use camino::Utf8Path;

/// The variables that move `user://`, the editor's settings and its caches, and the folder that each gets.
const PRIVATE_FOLDERS: [(&str, &[(&str, &str)]); 3] = [
    ("windows", &[("APPDATA", "data"), ("LOCALAPPDATA", "cache")]),
    ("macos", &[("HOME", "data")]),
    ("", &[("XDG_DATA_HOME", "data"), ("XDG_CONFIG_HOME", "config"), ("XDG_CACHE_HOME", "cache")]),
];

/// Keeps an engine away from the developer's own `user://` and editor settings, by moving them below `dir`.
pub fn hermetic_environment(dir: &Utf8Path) -> Vec<(String, String)> {
    environment_on(std::env::consts::OS, dir)
}

fn environment_on(os: &str, dir: &Utf8Path) -> Vec<(String, String)> {
    let (_, folders) = PRIVATE_FOLDERS.iter().find(|(name, _)| os.starts_with(name)).expect("the last row takes all");
    folders.iter().map(|(variable, folder)| (variable.to_string(), dir.join(folder).into_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platform_moves_user_data_with_its_own_variable() {
        for (os, variable) in [("linux", "XDG_DATA_HOME"), ("windows", "APPDATA"), ("macos", "HOME")] {
            assert!(
                environment_on(os, "/run".into())
                    .contains(&(variable.into(), Utf8Path::new("/run").join("data").into())),
                "{os}"
            );
        }
    }
}
