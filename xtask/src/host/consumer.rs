//! Finds the manifest and the library of an extension that the project has built itself.

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::godot::{Features, Library, Manifest};
use super::project::Project;

const SECTION: &str = "[gdextest.consumer_extension]";

/// The configured manifest, or the one beside the configured library.
pub fn manifest(project: &Project) -> Result<Option<Manifest>> {
    let configured = &project.config.consumer_extension;
    let path = match (&configured.manifest, &configured.library) {
        (Some(manifest), _) => project.root.join(manifest),
        (None, Some(library)) => manifest_near(&project.root.join(library))?,
        (None, None) => return Ok(None),
    };
    Manifest::read(&path).with_context(|| format!("`manifest` under {SECTION}")).map(Some)
}

/// The configured library, or the one that `manifest` names.
pub fn library(project: &Project, manifest: &Manifest, features: &Features) -> Result<Library> {
    let Some(path) = &project.config.consumer_extension.library else {
        return library_of(manifest, features).with_context(|| format!("cannot derive `library` under {SECTION}"));
    };
    let path = project.root.join(path);
    ensure!(path.exists(), "`library` under {SECTION} names {path}, which does not exist: build it first");
    Ok(Library { key: "library".into(), path })
}

/// The library that the engine would choose. Where that was never built, any other one for this platform.
pub fn library_of(manifest: &Manifest, features: &Features) -> Result<Library> {
    let roots = resource_roots(manifest);
    let chosen: Vec<_> = roots.iter().filter_map(|root| manifest.library(features, root)).collect();
    let others =
        roots.iter().flat_map(|root| manifest.libraries(root)).filter(|it| features.matches_any_build(&it.key));
    if let Some(library) = chosen.iter().cloned().chain(others).find(|library| library.path.exists()) {
        return Ok(library);
    }
    match (chosen.first(), manifest.hash_warning()) {
        (Some(Library { key, path }), _) => {
            bail!("`{key}` in {} names {path}, which does not exist: build it first", manifest.path)
        }
        (None, Some(warning)) => bail!(warning),
        (None, None) => bail!("{} names no library for this machine under [libraries]", manifest.path),
    }
}

/// What the manifest's `res://` may stand for, likeliest first. An addon need not lie in a Godot project.
pub fn resource_roots(manifest: &Manifest) -> Vec<&Utf8Path> {
    let above: Vec<_> = manifest.path.ancestors().skip(1).collect();
    let godot_project = above.iter().find(|dir| dir.join("project.godot").is_file());
    let holder_of_addons = above.iter().find(|dir| dir.ends_with("addons")).and_then(|addons| addons.parent());
    godot_project.into_iter().chain(above.iter().take(3).rev()).copied().chain(holder_of_addons).collect()
}

fn manifest_near(library: &Utf8Path) -> Result<Utf8PathBuf> {
    let entries = library.ancestors().skip(1).take(3).flat_map(Utf8Path::read_dir_utf8).flatten().flatten();
    let mut found: Vec<_> =
        entries.map(|entry| entry.into_path()).filter(|path| path.extension() == Some("gdextension")).collect();
    found.sort();
    let names: Vec<_> = found.iter().map(|path| path.as_str()).collect();
    match names[..] {
        [only] => Ok(only.into()),
        [] => bail!(
            "no .gdextension file lies beside {library} or up to two folders above; set `manifest` under {SECTION}"
        ),
        _ => bail!("several manifests lie near {library} ({}); set `manifest` under {SECTION}", names.join(", ")),
    }
}
