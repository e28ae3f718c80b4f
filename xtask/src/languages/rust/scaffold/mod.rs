//! Wires the crates that use `godot` for tests: the dev-dependency, a first test and `cargo xtask gdextest`.

mod files;
mod xtask;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::Dependency;
use toml_edit::{InlineTable, Item, value};

use self::files::{Files, declare_module, push_once, relative_path, table};
use super::crates::discover_untested_too;
use super::{COPY, Crate, OUR_CRATE, Workspace, diagnosis};
use crate::host::project::Project;
use crate::model::{embedded, status};

/// Where the `gdextest` crate is in a gdextest checkout.
const CRATE_IN_CHECKOUT: &str = "src/rust";
const SUBMODULE: &str = "extern/gdextest";

/// The new text of each file. None for a project without Cargo.
pub fn files(project: &Project) -> Result<Option<Vec<(Utf8PathBuf, String)>>> {
    let mut workspaces = discover_untested_too(project)?;
    let root_manifest = project.root.join("Cargo.toml");
    if workspaces.is_empty() && root_manifest.is_file() {
        workspaces.push(Workspace::read(&root_manifest)?);
        status::note("no library here depends on `godot`, so none gets Rust tests");
    }
    let mut files = Files::default();
    for workspace in &workspaces {
        xtask::wire(project, workspace, &mut files)?;
        wire_crates(workspace, &mut files)?;
    }
    Ok(if workspaces.is_empty() { None } else { Some(files.into_changes()) })
}

fn wire_crates(workspace: &Workspace, files: &mut Files) -> Result<()> {
    let our_crate = locate_our_crate(workspace);
    let mut is_used = false;
    for source in workspace.all_crates() {
        let godot = source.dependency("godot");
        if let Some(godot) = godot.filter(|godot| !diagnosis::is_supported(godot)) {
            let (name, requirement) = (&source.name, &godot.req);
            status::warning(format_args!("{name} gets no Rust tests: they need godot 0.5, and it has {requirement}"));
            continue;
        }
        let dependency = source.our_dependency();
        if dependency.is_none() {
            add_dependency(source, &our_crate, files)?;
            // The first test imports `godot` by that name.
            if godot.is_some_and(|godot| !godot.optional && godot.rename.is_none()) {
                add_first_test(source, files)?;
            }
        }
        is_used |= dependency.is_none_or(|dependency| dependency.path.as_ref() == Some(&our_crate));
        if let Some(godot) = godot.filter(|godot| !diagnosis::is_from_registry(godot)) {
            patch_godot(workspace, source, godot, files)?;
        }
    }
    if !is_used {
        return Ok(());
    }
    if our_crate == workspace.root.join(COPY) {
        copy_our_crate(&our_crate, files);
    }
    // The `gdextest` crate is a workspace of its own, and Cargo refuses to nest them.
    let Ok(inside) = our_crate.strip_prefix(&workspace.root) else { return Ok(()) };
    files.edit_toml(&workspace.root.join("Cargo.toml"), |manifest| {
        let Some(settings) = manifest.get_mut("workspace").and_then(Item::as_table_like_mut) else { return Ok(()) };
        let excluded = settings.get("exclude").and_then(Item::as_array);
        if excluded.into_iter().flatten().any(|folder| folder.as_str().is_some_and(|folder| inside.starts_with(folder)))
        {
            return Ok(());
        }
        let folder = our_crate.ancestors().find(|dir| dir.ends_with(SUBMODULE)).unwrap_or(&our_crate);
        push_once(settings, "exclude", &relative_path(&workspace.root, folder))
    })
}

/// The `gdextest` crate that the workspace already uses, else the submodule's, else a copy. All travel with the repository.
fn locate_our_crate(workspace: &Workspace) -> Utf8PathBuf {
    let in_use = workspace.all_crates().find_map(|source| source.our_dependency()?.path.clone());
    let repository = workspace.root.ancestors().find(|dir| dir.join(".git").exists());
    let folders = workspace.root.ancestors().take_while(|dir| repository.is_none_or(|top| dir.starts_with(top)));
    let mut submodules = folders.map(|dir| dir.join(SUBMODULE).join(CRATE_IN_CHECKOUT));
    let submodule = submodules.find(|dir| dir.join("Cargo.toml").is_file());
    in_use.or(submodule).unwrap_or_else(|| workspace.root.join(COPY))
}

fn copy_our_crate(dir: &Utf8Path, files: &mut Files) {
    for (name, _) in embedded::FILES {
        if let Ok(inside) = Utf8Path::new(name).strip_prefix(CRATE_IN_CHECKOUT) {
            files.set(dir.join(inside), embedded::text(name).into());
        }
    }
}

/// Cargo leaves a dev-dependency that has only a path out of the package, and never resolves it for the crate's users.
fn add_dependency(source: &Crate, our_crate: &Utf8Path, files: &mut Files) -> Result<()> {
    files.edit_toml(&source.package.manifest_path, |manifest| {
        let mut dependency = InlineTable::new();
        dependency.insert("path", relative_path(source.dir(), our_crate).into());
        table(manifest.as_table_mut(), "dev-dependencies")?.insert(OUR_CRATE, value(dependency));
        Ok(())
    })
}

fn add_first_test(source: &Crate, files: &mut Files) -> Result<()> {
    let root = &source.library.src_path;
    let text = files.read(root)?;
    let is_free = |name: &&str| {
        let taken = [root.with_file_name(format!("{name}.rs")), root.with_file_name(name)];
        !text.contains(&format!("mod {name}")) && !taken.iter().any(|path| path.exists())
    };
    // With both names taken, the crate has its first test.
    let Some(name) = ["engine_tests", "gdextest_tests"].into_iter().find(is_free) else { return Ok(()) };
    files.set(root.clone(), declare_module(&text, &format!("#[cfg(test)]\nmod {name};\n")));
    files.set(root.with_file_name(format!("{name}.rs")), embedded::text("templates/rust/engine_tests.rs").into());
    Ok(())
}

/// Makes the `gdextest` crate use the extension's `godot`, which comes from git or a path.
fn patch_godot(workspace: &Workspace, source: &Crate, godot: &Dependency, files: &mut Files) -> Result<()> {
    let root_manifest = workspace.root.join("Cargo.toml");
    let mut patch = InlineTable::new();
    if let Some(path) = &godot.path {
        patch.insert("path", relative_path(&workspace.root, path).into());
    } else {
        // `git+URL`, perhaps with `?branch=…`, `?tag=…` or `?rev=…`.
        let origin = godot.source.as_ref().and_then(|origin| origin.repr.strip_prefix("git+"));
        let origin = origin.with_context(|| format!("cannot tell where {} takes `godot` from", source.name))?;
        let (url, query) = origin.split_once('?').unwrap_or((origin, ""));
        patch.insert("git", url.into());
        patch.extend(query.split_once('='));
    }
    files.edit_toml(&root_manifest, |manifest| {
        table(table(manifest.as_table_mut(), "patch")?, "crates-io")?.entry("godot").or_insert(value(patch));
        Ok(())
    })
}
