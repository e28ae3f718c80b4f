//! Properties of ConfigFiles and manifests.

use super::{ConfigFile, Features, Manifest};

pub fn config_file(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let written = |text: &str| ConfigFile::parse(text).map(|file| file.to_string()).map_err(|error| error.to_string());
    if !text.contains('\r') {
        assert_eq!(written(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), written(&text), "as Windows saves it");
    }
    let Ok(file) = ConfigFile::parse(&text) else { return };
    assert_eq!(ConfigFile::parse(&file.to_string()).unwrap(), file, "a copy loses nothing");

    let manifest = Manifest { path: "/game/addons/a.gdextension".into(), file };
    let (features, project_dir) = (Features::host(), "/game".into());
    let _ = (manifest.libraries(project_dir), manifest.dependencies(&features, project_dir));
    let copy = ConfigFile::parse(&manifest.with_library("/built/a.so", &text).to_string()).unwrap();
    let copy = Manifest { file: copy, ..manifest };
    assert_eq!(copy.entry_symbol().unwrap(), text);
    assert_eq!(copy.library(&features, project_dir).unwrap().path, "/built/a.so");
}
