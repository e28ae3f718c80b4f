//! Finds the project's extension crates, and the Godot project and manifests of each.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Dependency, DependencyKind, Metadata, Package, Target};

use super::exports::DEFAULT_ENTRY;
use super::{OUR_CRATE, cargo};
use crate::host::disk::is_same_file;
use crate::host::godot::{Manifest, find_manifests};
use crate::host::project::Project;

const MAX_DEPTH: usize = 6;
/// Where a workspace without the gdextest submodule keeps its copy of the `gdextest` crate.
pub const COPY: &str = "extern/gdextest-rust";

pub fn is_in_copy(path: &Utf8Path) -> bool {
    path.ancestors().any(|dir| dir.ends_with(COPY))
}

#[derive(Debug)]
pub struct Workspace {
    pub root: Utf8PathBuf,
    pub metadata: Metadata,
    /// The members that are a `cdylib`.
    pub extensions: Vec<Crate>,
    /// The other members that use `godot` or have tests.
    pub libraries: Vec<Crate>,
}

impl Workspace {
    /// The workspace of the package `manifest`, as yet without crates.
    pub fn read(manifest: &Utf8Path) -> Result<Workspace> {
        let metadata = cargo::metadata(manifest)?;
        Ok(Workspace { root: metadata.workspace_root.clone(), metadata, extensions: Vec::new(), libraries: Vec::new() })
    }

    pub fn all_crates(&self) -> impl Iterator<Item = &Crate> {
        self.extensions.iter().chain(&self.libraries)
    }

    /// The folders of the path dependencies that are not members, apart from godot-rust and the `gdextest` crate.
    pub fn outsiders(&self) -> Vec<Utf8PathBuf> {
        let members = &self.metadata.packages;
        let is_outsider = |it: &&Dependency| {
            it.kind == DependencyKind::Normal
                && !["godot", OUR_CRATE].contains(&it.name.as_str())
                && !members.iter().any(|member| *member.name == it.name)
        };
        let dependencies = members.iter().flat_map(|member| &member.dependencies);
        dependencies.filter(is_outsider).filter_map(|dependency| dependency.path.clone()).collect()
    }

    /// `package`, and the members that it links at any depth.
    pub fn linked_members<'a>(&'a self, package: &'a Package) -> Vec<&'a Package> {
        let mut linked = vec![package];
        let mut visited = 0;
        while let Some(package) = linked.get(visited).copied() {
            visited += 1;
            let is_linked = |it: &&Dependency| it.kind == DependencyKind::Normal && it.path.is_some() && !it.optional;
            for dependency in package.dependencies.iter().filter(is_linked) {
                let member = self.metadata.packages.iter().find(|member| *member.name == dependency.name);
                linked.extend(member.filter(|member| linked.iter().all(|known| known.id != member.id)));
            }
        }
        linked
    }

    /// The members that `source` links, and whose tests the feature `gdextest` switches on.
    pub fn tested_libraries<'a>(&'a self, source: &'a Crate) -> Vec<&'a Package> {
        let mut linked = self.linked_members(&source.package);
        // Another extension's tests run in a host of their own.
        let is_library = |package: &Package| self.extensions.iter().all(|extension| extension.package.id != package.id);
        linked.retain(|package| is_library(package) && package.features.contains_key(OUR_CRATE));
        linked
    }

    /// How many members can end up in an engine: as an extension, or linked into one of another language.
    pub fn native_libraries(&self) -> usize {
        let targets = self.metadata.packages.iter().flat_map(|member| &member.targets);
        targets.filter(|target| target.is_cdylib() || target.is_staticlib()).count()
    }

    /// Where Cargo keeps everything but the finished files.
    pub fn build_dir(&self) -> &Utf8Path {
        self.metadata.build_directory.as_ref().unwrap_or(&self.metadata.target_directory)
    }
}

/// A package whose library depends on `godot` or on `gdextest`.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Crate {
    pub name: String,
    pub package: Package,
    pub library: Target,
    /// Where its tests run; None for an empty project.
    pub godot_dir: Option<Utf8PathBuf>,
    /// The `.gdextension` files that it stands in for.
    pub manifests: Vec<Utf8PathBuf>,
    /// What those name as the entry.
    pub entry_symbol: Option<String>,
}

impl Crate {
    pub fn dir(&self) -> &Utf8Path {
        self.package.manifest_path.parent().expect("a manifest is a file")
    }

    /// The normal dependency on the package `name`.
    pub fn dependency(&self, name: &str) -> Option<&Dependency> {
        self.package.dependencies.iter().find(|it| it.name == name && it.kind == DependencyKind::Normal)
    }

    pub fn has_feature(&self) -> bool {
        self.package.features.contains_key(OUR_CRATE)
    }

    /// A separate crate that exists only for its tests, and so needs no feature.
    pub fn is_test_crate(&self) -> bool {
        self.library.is_cdylib() && self.dependency(OUR_CRATE).is_some_and(|dependency| !dependency.optional)
    }

    /// The dependency on the `gdextest` crate, of any kind.
    pub fn our_dependency(&self) -> Option<&Dependency> {
        self.package.dependencies.iter().find(|it| it.name == OUR_CRATE)
    }

    /// Its tests are in its test target, under `cfg(test)`.
    pub fn has_dev_dependency(&self) -> bool {
        self.package.dependencies.iter().any(|it| it.name == OUR_CRATE && it.kind == DependencyKind::Development)
    }

    pub fn has_tests(&self) -> bool {
        self.has_dev_dependency() || self.has_feature() || self.is_test_crate()
    }

    /// Whether the hosts of the project's GDScript and C++ suites load this crate.
    pub(super) fn serves(&self, project: &Project) -> bool {
        let is_loaded = match &project.godot_dir {
            Some(dir) => self.is_loaded_by(dir),
            // The crates of several projects may well declare the same classes.
            None => project.godot_dirs.is_empty(),
        };
        is_loaded && !self.is_test_crate()
    }

    /// Whether the host of `tested` loads this crate as a library of its own.
    pub(super) fn loads_beside(&self, tested: &Crate) -> bool {
        let is_replaced = self.manifests.iter().any(|manifest| tested.manifests.contains(manifest));
        !is_replaced && !self.is_test_crate() && tested.godot_dir.as_ref().is_some_and(|dir| self.is_loaded_by(dir))
    }

    fn is_loaded_by(&self, godot_dir: &Utf8Path) -> bool {
        self.manifests.iter().any(|manifest| manifest.starts_with(godot_dir))
    }
}

/// The extensions and the crates with tests. Starts Cargo only if some `Cargo.toml` of the project may describe one.
pub fn discover(project: &Project) -> Result<Vec<Workspace>> {
    discover_by(project, |text| text.contains("cdylib") && text.contains("godot") || text.contains(OUR_CRATE))
}

/// Also the libraries that use `godot` and have no tests yet.
pub fn discover_untested_too(project: &Project) -> Result<Vec<Workspace>> {
    discover_by(project, |text| text.contains("godot") || text.contains(OUR_CRATE))
}

/// `is_relevant` gets the text of each `Cargo.toml`, without its comments.
fn discover_by(project: &Project, is_relevant: fn(&str) -> bool) -> Result<Vec<Workspace>> {
    let cargo_manifests = search(project, is_relevant);
    let mut workspaces: Vec<Workspace> = Vec::new();
    for path in &cargo_manifests {
        let mut known = workspaces.iter().flat_map(|workspace| &workspace.metadata.packages);
        if known.any(|package| is_same_file(&package.manifest_path, path)) {
            continue;
        }
        let mut workspace = Workspace::read(path)?;
        let is_found =
            |package: &&Package| cargo_manifests.iter().any(|path| is_same_file(&package.manifest_path, path));
        let found = workspace.metadata.packages.iter().filter(is_found).filter_map(as_crate);
        (workspace.extensions, workspace.libraries) = found.partition(|source| source.library.is_cdylib());
        workspaces.push(workspace);
    }
    workspaces.retain(|workspace| workspace.all_crates().next().is_some());
    if !workspaces.is_empty() {
        // A crate that serves several projects is tested in the first.
        let others = project.godot_dirs.iter().filter(|dir| Some(*dir) != project.godot_dir.as_ref());
        let godot_dirs: Vec<_> = project.godot_dir.iter().chain(others).cloned().collect();
        let mut crates: Vec<_> = workspaces.iter_mut().flat_map(|workspace| &mut workspace.extensions).collect();
        assign_manifests(&mut crates, &godot_dirs)?;
        link_test_crates(&mut crates, project);
    }
    Ok(workspaces)
}

fn search(project: &Project, is_relevant: fn(&str) -> bool) -> Vec<Utf8PathBuf> {
    // Other repositories, build output, and copies of gdextest or godot-cpp.
    const FOREIGN_MARKERS: [&str; 4] = [".git", "CACHEDIR.TAG", "include/gdextest", "binding_generator.py"];
    let build_dir = project.root.join(&project.config.build_dir);
    let is_own = move |entry: &ignore::DirEntry| match entry.file_type() {
        Some(kind) if kind.is_dir() => {
            entry.path() != build_dir && !FOREIGN_MARKERS.iter().any(|marker| entry.path().join(marker).exists())
        }
        _ => entry.file_name() == "Cargo.toml",
    };
    let walk =
        ignore::WalkBuilder::new(&project.root).max_depth(Some(MAX_DEPTH)).parents(false).filter_entry(is_own).build();
    let mut paths: Vec<Utf8PathBuf> = walk.flatten().filter_map(|entry| entry.into_path().try_into().ok()).collect();
    paths.retain(|path| {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        !is_in_copy(path) && text.contains("package") && is_relevant(&code.join("\n"))
    });
    paths.sort();
    paths
}

fn as_crate(package: &Package) -> Option<Crate> {
    let is_library = |it: &&Target| it.is_lib() || it.is_rlib() || it.is_cdylib() || it.is_dylib() || it.is_staticlib();
    if package.name == OUR_CRATE {
        return None;
    }
    let library = package.targets.iter().find(is_library)?.clone();
    let name = package.name.to_string();
    let found =
        Crate { name, package: package.clone(), library, godot_dir: None, manifests: Vec::new(), entry_symbol: None };
    if found.dependency("godot").is_some() || found.has_tests() { Some(found) } else { None }
}

/// Matches by the library's file name, since manifests often name a folder that Cargo does not write to.
fn assign_manifests(crates: &mut [&mut Crate], godot_dirs: &[Utf8PathBuf]) -> Result<()> {
    let mut unclaimed = Vec::new();
    for dir in godot_dirs {
        for path in find_manifests(dir) {
            let manifest = Manifest::read(&path)?;
            let libraries = manifest.libraries(dir);
            let is_named = |source: &Crate| libraries.iter().any(|it| is_library_of(&it.path, &source.library.name));
            match crates.iter_mut().find(|source| is_named(source)) {
                Some(source) => claim(source, dir, &manifest)?,
                None => unclaimed.push((dir, manifest)),
            }
        }
    }
    // A build script may rename the library. Third-party Rust extensions are under addons.
    unclaimed.retain(|(dir, manifest)| {
        manifest.entry_symbol().is_ok_and(|entry| entry == DEFAULT_ENTRY)
            && !manifest.path.starts_with(dir.join("addons"))
    });
    let mut homeless = crates.iter_mut().filter(|source| source.manifests.is_empty() && !source.is_test_crate());
    if let ([(dir, manifest)], Some(source), None) = (&unclaimed[..], homeless.next(), homeless.next()) {
        claim(source, dir, manifest)?;
    }
    Ok(())
}

fn claim(source: &mut Crate, godot_dir: &Utf8Path, manifest: &Manifest) -> Result<()> {
    let entry_symbol = manifest.entry_symbol().with_context(|| format!("cannot load the crate {}", source.name))?;
    source.entry_symbol.get_or_insert_with(|| entry_symbol.into());
    source.godot_dir.get_or_insert_with(|| godot_dir.into());
    source.manifests.push(manifest.path.clone());
    Ok(())
}

fn is_library_of(path: &Utf8Path, library_name: &str) -> bool {
    let stem = path.file_name().and_then(|name| name.split('.').next()).unwrap_or_default().replace('-', "_");
    let library_name = library_name.replace('-', "_");
    stem == library_name || stem.strip_prefix("lib") == Some(&library_name)
}

/// A test crate that links an extension holds its classes, and so takes its place.
fn link_test_crates(crates: &mut [&mut Crate], project: &Project) {
    let extensions: Vec<Crate> = crates.iter().map(|source| (**source).clone()).collect();
    for tests in crates.iter_mut().filter(|source| source.is_test_crate() && source.manifests.is_empty()) {
        let linked: Vec<_> = extensions.iter().filter(|source| tests.dependency(&source.name).is_some()).collect();
        tests.manifests = linked.iter().flat_map(|source| source.manifests.clone()).collect();
        tests.godot_dir = linked.iter().find_map(|source| source.godot_dir.clone()).or(project.godot_dir.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::is_library_of;

    #[test]
    fn libraries_are_recognised_on_every_platform() {
        for path in ["t/libmy_game.so", "t/my_game.dll", "libmy_game.dylib", "bin/libmy-game.linux.debug.so"] {
            assert!(is_library_of(path.into(), "my_game"), "{path}");
        }
        assert!(is_library_of("liberty.dll".into(), "liberty"));
        assert!(!is_library_of("my_game/libmy_game_tools.so".into(), "my_game"));
    }
}
