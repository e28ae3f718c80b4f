//! Holds the project's own `.gdextension` files against what its build makes.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::files::{exclusion, is_opted_in};
use super::findings::Findings;
use super::references::{Found, Listings};
use crate::host::binary;
use crate::host::disk::is_same_file;
use crate::host::engine::Engine;
use crate::host::godot::syntax::read_source;
use crate::host::godot::{Features, Library, Manifest, Scope, Value, res_path, resolve, walk};
use crate::host::language::Staging;
use crate::host::made_library::Made;
use crate::host::project::Project;
use crate::host::stage::manifests_by_owner;
use crate::model::host::Extension;
use crate::model::paths::{addon_of, file_of};
use crate::model::text::line_at;
use crate::model::version::Version;

/// The engine refuses a lower `compatibility_minimum`, so templates start out with this one.
const LOWEST_MINIMUM: Version = Version { major: 4, minor: 1, patch: 0 };

pub struct Manifests {
    pub own: Vec<Examined>,
    /// Other people's, relative to the Godot project.
    pub foreign: Vec<String>,
}

#[derive(Debug)]
pub struct Examined {
    /// The `res://` path, or for one that the build copies into the Godot project, its path from the root.
    pub file: String,
    pub findings: Findings,
    /// The engine would refuse it, even with a fresh library in place of the one that it names.
    pub is_unloadable: bool,
    /// Its classes are there all the same, from the fresh build.
    pub is_built: bool,
    pub is_excluded: bool,
}

impl Manifests {
    /// Those that would keep an engine from starting, relative to the Godot project.
    pub fn unloadable(&self) -> Vec<String> {
        self.own.iter().filter(|it| it.is_unloadable).map(|it| file_of(&it.file).to_owned()).collect()
    }
}

pub fn examine_all(staging: &Staging, engine: &Engine) -> Result<Manifests> {
    let Staging { project, extensions, .. } = *staging;
    let (mut paths, mut foreign) = (Vec::new(), Vec::new());
    if let Some(dir) = &project.godot_dir {
        let own;
        (own, foreign) = manifests_by_owner(project, dir);
        let opted_in = foreign.extract_if(.., |file| addon_of(file).is_some_and(|it| is_opted_in(project, it)));
        paths.extend(own.into_iter().chain(opted_in).map(|file| dir.join(file)));
    }
    let names = |extension: &Extension, path: &Utf8Path| extension.manifests.iter().any(|it| is_same_file(it, path));
    let unnamed: Vec<_> = extensions.iter().filter(|it| !paths.iter().any(|path| names(it, path))).collect();
    if !unnamed.is_empty() {
        paths.extend(outside_godot_project(project, &unnamed));
    }
    let is_excluded = exclusion(project)?;
    let examine = |path: &Utf8PathBuf| {
        let in_godot_project = project.godot_dir.as_ref().and_then(|dir| res_path(path, dir));
        let file = in_godot_project.unwrap_or_else(|| project.relative(path).into_string());
        let manifest = Manifest::read(path);
        let symbol = manifest.as_ref().ok().and_then(|manifest| manifest.entry_symbol().ok());
        // With a misspelt entry symbol, no build knows that this is its manifest.
        let only_candidate = if let ([only], [_]) = (&unnamed[..], &paths[..]) { Some(*only) } else { None };
        let fresh = (extensions.iter().find(|extension| names(extension, path)))
            .or(unnamed.iter().copied().find(|extension| Some(&*extension.entry_symbol) == symbol))
            .or(only_candidate);
        let (findings, is_unloadable) = match &manifest {
            Ok(manifest) => Examination::new(project, engine, manifest, fresh).run(),
            Err(error) => (Findings::of_error(error), true),
        };
        Examined { is_excluded: is_excluded(file_of(&file)), file, findings, is_unloadable, is_built: fresh.is_some() }
    };
    Ok(Manifests { own: paths.iter().map(examine).collect(), foreign })
}

/// The manifests of `extensions` in a repository that has no Godot project, or whose build copies them there.
fn outside_godot_project(project: &Project, extensions: &[&Extension]) -> Vec<Utf8PathBuf> {
    let files = walk(&project.root, Scope::Everything).into_iter().filter(|file| file.ends_with(".gdextension"));
    let mut paths: Vec<_> = files.map(|file| project.root.join(file)).collect();
    paths.retain(|path| project.godot_dir.as_ref().is_none_or(|dir| !path.starts_with(dir)));
    let has_symbol = |path: &Utf8PathBuf| {
        let is_built = |symbol: &str| extensions.iter().any(|extension| extension.entry_symbol == symbol);
        Manifest::read(path).is_ok_and(|manifest| manifest.entry_symbol().is_ok_and(is_built))
    };
    if paths.len() > 1 {
        paths.retain(has_symbol);
    }
    paths
}

struct Examination<'a> {
    project: &'a Project,
    engine: &'a Engine,
    manifest: &'a Manifest,
    fresh: Option<&'a Extension>,
    text: String,
    /// What `res://` stands for.
    godot_dir: &'a Utf8Path,
    findings: Findings,
    is_unloadable: bool,
}

impl<'a> Examination<'a> {
    fn new(project: &'a Project, engine: &'a Engine, manifest: &'a Manifest, fresh: Option<&'a Extension>) -> Self {
        let holder_of_addons = manifest.path.ancestors().find(|dir| dir.ends_with("addons")).and_then(Utf8Path::parent);
        let godot_dir = project.godot_dir.as_deref().or(holder_of_addons).unwrap_or(&project.root);
        let text = read_source(&manifest.path).unwrap_or_default();
        Examination {
            project,
            engine,
            manifest,
            fresh,
            text,
            godot_dir,
            findings: Findings::default(),
            is_unloadable: false,
        }
    }

    fn run(mut self) -> (Findings, bool) {
        if let Some(warning) = self.manifest.hash_warning() {
            self.findings.fault(self.line_of("#"), warning);
        }
        let features = self.engine.features();
        if let Some(library) = self.library(&features) {
            self.entry_symbol(&library);
        }
        self.compatibility();
        for (class, icon) in self.manifest.file.section("icons") {
            self.require_file(&format!("the icon of {class}"), icon.as_str().unwrap_or_default());
        }
        for (key, files) in self.manifest.file.section("dependencies") {
            let (Some(_), Value::Dictionary(files)) = (features.matched_tags(key), files) else { continue };
            files.iter().filter_map(|(file, _)| file.as_str()).for_each(|it| self.require_file("the dependency", it));
        }
        (self.findings, self.is_unloadable)
    }

    /// Checks `[libraries]`, and returns the file that the engine of this run loads.
    fn library(&mut self, features: &Features) -> Option<Utf8PathBuf> {
        let named = self.manifest.library(features, self.godot_dir);
        let Some(fresh) = self.fresh else { return self.prebuilt_library(named) };
        let is_autodetected = self.manifest.file.get("configuration", "autodetect_library_prefix").is_some();
        match &named {
            Some(library) => self.compare_with_build(library, fresh),
            None if is_autodetected => {}
            None => {
                let key = features.debug_key();
                self.fault("[libraries]", format!("[libraries] names nothing for this machine; add the key `{key}`"));
            }
        }
        if Made::by(&fresh.origin).has_variant_in_name() {
            let is_for_release = |it: &Library| it.key.contains("release") && features.matches_any_build(&it.key);
            for library in self.manifest.libraries(self.godot_dir).into_iter().filter(is_for_release) {
                self.compare_with_build(&library, fresh);
            }
        }
        Some(fresh.library.clone())
    }

    fn prebuilt_library(&mut self, named: Option<Library>) -> Option<Utf8PathBuf> {
        match named {
            Some(library) if library.path.exists() => return Some(library.path),
            Some(Library { key, path }) => {
                let path = self.project.relative(&path);
                self.fault(&key, format!("`{key}` names {path}, which does not exist, and which no build here makes"));
            }
            None => self.findings.notes.push("it names no library for this machine".into()),
        }
        self.is_unloadable = true;
        None
    }

    fn compare_with_build(&mut self, named: &Library, fresh: &Extension) {
        let made = Made::by(&fresh.origin);
        if made.provides(&named.path, self.godot_dir) {
            return;
        }
        let mismatch = made.describe_mismatch(named, self.project);
        // A step that the build system does not know of may have put it there.
        if named.path.exists() { self.findings.notes.push(mismatch) } else { self.fault(&named.key, mismatch) }
    }

    fn entry_symbol(&mut self, library: &Utf8Path) {
        let Some(symbol) = self.manifest.file.string("configuration", "entry_symbol") else {
            return self.refusal("[configuration]", "there is no `entry_symbol` under [configuration]".into());
        };
        // A macOS framework is a folder, with the library under its own name.
        let file =
            if library.is_dir() { library.join(library.file_stem().unwrap_or_default()) } else { library.into() };
        match binary::exports(&file) {
            Ok(exports) if exports.iter().any(|export| export == symbol) => {}
            Ok(_) => {
                let real = self.fresh.map(|fresh| format!("; its entry is `{}`", fresh.entry_symbol));
                let message = format!("the library does not export `{symbol}`{}", real.unwrap_or_default());
                self.refusal("entry_symbol", message);
            }
            Err(error) => self.refusal("[libraries]", format!("{error:#}")),
        }
    }

    fn compatibility(&mut self) {
        const MINIMUM: &str = "compatibility_minimum";
        let (running, manifest) = (self.engine.version, self.manifest);
        for (key, bound) in manifest.bounds_that_exclude(running) {
            self.refusal(key, format!("`{key}` is {bound}, so Godot {running} refuses the extension"));
        }
        let minimum = manifest.file.string("configuration", MINIMUM).and_then(Version::leading);
        let Some(minimum) = minimum.filter(|minimum| *minimum >= LOWEST_MINIMUM) else {
            return self.refusal(MINIMUM, format!("the engine needs a `{MINIMUM}` of {LOWEST_MINIMUM} or later"));
        };
        let api = self.fresh.and_then(|fresh| Version::leading(fresh.origin.api_version.as_ref()?));
        if let Some(api) = api.filter(|api| minimum < *api) {
            let message = format!(
                "`{MINIMUM}` is {minimum}, but the library is built for the API of Godot {api}, and no older engine \
                 can load it; set it to \"{api}\""
            );
            // The lowest value promises nothing: it leaves the decision to the library.
            if minimum == LOWEST_MINIMUM { self.findings.notes.push(message) } else { self.fault(MINIMUM, message) }
        }
    }

    fn require_file(&mut self, what: &str, written: &str) {
        let path = resolve(written, self.godot_dir, self.manifest.path.parent().unwrap_or(self.godot_dir));
        let mut outputs = self.fresh.iter().flat_map(|fresh| &fresh.origin.outputs);
        if written.starts_with("uid://") || outputs.any(|made| path.starts_with(made)) {
            return;
        }
        let found = match path.strip_prefix(&self.project.root) {
            Ok(inside) => Listings::default().find(&self.project.root, &inside.as_str().replace('\\', "/")),
            Err(_) if path.exists() => Found::Exactly,
            Err(_) => Found::Nothing,
        };
        match found {
            Found::Exactly => {}
            Found::InOtherCase(real) => {
                self.fault(written, format!("{what}, {written}, has the wrong letter case: it is {real}"))
            }
            Found::Nothing => self.fault(written, format!("{what}, {written}, does not exist")),
        }
    }

    /// A fault at the line that first has `landmark`.
    fn fault(&mut self, landmark: &str, message: String) {
        self.findings.fault(self.line_of(landmark), message);
    }

    /// A fault for which the engine refuses the extension.
    fn refusal(&mut self, landmark: &str, message: String) {
        self.is_unloadable = true;
        self.fault(landmark, message);
    }

    fn line_of(&self, landmark: &str) -> u32 {
        self.text.find(landmark).map_or(0, |offset| line_at(&self.text, offset))
    }
}
