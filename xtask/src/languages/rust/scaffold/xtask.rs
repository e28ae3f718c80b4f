//! Makes `cargo xtask gdextest` work, in the project's own xtask or in a new one.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::Package;
use toml_edit::{DocumentMut, Item, value};

use super::files::{Files, declare_module, push_once, relative_path, table};
use crate::host::disk::is_same_file;
use crate::host::project::Project;
use crate::languages::rust::Workspace;
use crate::model::text::pattern;
use crate::model::{embedded, status};

const XTASK: &str = "xtask";
const MODULE: &str = "gdextest_task";
const MODULE_TEMPLATE: &str = "templates/rust/gdextest_task.rs";

pub fn wire(project: &Project, workspace: &Workspace, files: &mut Files) -> Result<()> {
    if let Some((dir, words)) = find_alias(project, workspace, files)? {
        return adopt(find_main(workspace, &dir, &words)?, files);
    }
    let manifest = workspace.root.join(XTASK).join("Cargo.toml");
    let is_member = workspace.metadata.packages.iter().any(|package| package.name == XTASK);
    let is_standalone = !is_member && manifest.is_file();
    let selection = if is_standalone { "--manifest-path xtask/Cargo.toml" } else { "--package xtask" };
    let alias = format!("run --quiet {selection} --");
    files.edit_toml(&config_file(&workspace.root), |config| {
        table(config.as_table_mut(), "alias")?.insert(XTASK, value(&alias));
        Ok(())
    })?;
    if is_member || is_standalone {
        let words: Vec<_> = alias.split(' ').map(String::from).collect();
        adopt(find_main(workspace, &workspace.root, &words)?, files)
    } else {
        create(workspace, files)
    }
}

/// Cargo prefers the old name where both exist.
fn config_file(dir: &Utf8Path) -> Utf8PathBuf {
    Some(dir.join(".cargo/config")).filter(|path| path.is_file()).unwrap_or_else(|| dir.join(".cargo/config.toml"))
}

/// The folder whose config defines `cargo xtask` for the workspace, and the alias's words.
fn find_alias(project: &Project, workspace: &Workspace, files: &Files) -> Result<Option<(Utf8PathBuf, Vec<String>)>> {
    for dir in workspace.root.ancestors().filter(|dir| *dir == workspace.root || dir.starts_with(&project.root)) {
        let path = config_file(dir);
        let config: DocumentMut = files.read(&path)?.parse().with_context(|| format!("cannot read {path}"))?;
        let Some(alias) = config.get("alias").and_then(|aliases| aliases.get(XTASK)) else { continue };
        let listed = alias.as_array().into_iter().flatten().filter_map(|word| word.as_str());
        let words = alias.as_str().unwrap_or_default().split_whitespace().chain(listed);
        return Ok(Some((dir.into(), words.flat_map(|word| word.splitn(2, '=')).map(String::from).collect())));
    }
    Ok(None)
}

/// The source file of the binary that an alias in `dir` runs.
fn find_main(workspace: &Workspace, dir: &Utf8Path, words: &[String]) -> Result<Option<Utf8PathBuf>> {
    let flag = |names: &[&str]| words.windows(2).find(|pair| names.contains(&&*pair[0])).map(|pair| &pair[1]);
    let manifest = dir.join(flag(&["--manifest-path"]).map_or("Cargo.toml", String::as_str));
    let is_another = manifest != workspace.root.join("Cargo.toml") && manifest.is_file();
    let other = if is_another { Some(Workspace::read(&manifest)?) } else { None };
    let packages = &other.as_ref().unwrap_or(workspace).metadata.packages;
    let (package_name, binary_name) = (flag(&["--package", "-p"]), flag(&["--bin"]));
    let is_meant = |package: &&Package| match package_name {
        Some(name) => package.name == name.as_str(),
        None => binary_name.is_some() || is_same_file(&package.manifest_path, &manifest),
    };
    let mut binaries = packages.iter().filter(is_meant).flat_map(|package| {
        let name = binary_name.or(package.default_run.as_ref());
        package.targets.iter().filter(move |target| target.is_bin() && name.is_none_or(|name| *name == target.name))
    });
    Ok(binaries.next().map(|binary| binary.src_path.clone()))
}

/// Makes the first thing that an existing `main` does the hand-over to gdextest.
fn adopt(main: Option<Utf8PathBuf>, files: &mut Files) -> Result<()> {
    let text = main.as_deref().map(|main| files.read(main)).transpose()?.unwrap_or_default();
    if text.contains(MODULE) || text.contains("gdextest_cli") {
        return Ok(());
    }
    let signature = pattern(r"(?m)^(pub )?(async )?fn main\s*\(\s*\)[^{]*\{");
    let (Some(main), Some(found)) = (main, signature.find(&text)) else {
        status::warning(
            "cannot find the `fn main` behind the alias `cargo xtask`, so it stays as it is; run `gdextest` directly, \
             or have your xtask call `gdextest_cli::run`",
        );
        return Ok(());
    };
    let (head, body) = text.split_at(found.end());
    let text = format!("{head}\n    {MODULE}::run_if_asked();{body}");
    // In a folder, because Cargo would take a file in src/bin for another binary.
    files.set(main.with_file_name(MODULE).join("mod.rs"), embedded::text(MODULE_TEMPLATE).into());
    files.set(main, declare_module(&text, &format!("mod {MODULE};\n")));
    Ok(())
}

fn create(workspace: &Workspace, files: &mut Files) -> Result<()> {
    let dir = workspace.root.join(XTASK);
    let main = dir.join("src/main.rs");
    ensure!(!main.exists(), "{main} belongs to no Cargo package; give it a Cargo.toml, or move it away");
    files.set(dir.join("Cargo.toml"), embedded::text("templates/rust/xtask.toml").into());
    files.set(main, embedded::text("templates/rust/xtask_main.rs").into());
    files.set(dir.join("src").join(MODULE).join("mod.rs"), embedded::text(MODULE_TEMPLATE).into());
    files.edit_toml(&workspace.root.join("Cargo.toml"), |manifest| {
        let is_new_workspace = manifest.get("workspace").is_none_or(Item::is_none);
        let settings = table(manifest.as_table_mut(), "workspace")?;
        push_once(settings, "members", XTASK)?;
        // A new workspace would claim the packages below it, which until now stood alone.
        let outsiders = if is_new_workspace { packages_below(&workspace.root) } else { Vec::new() };
        for package in outsiders {
            push_once(settings, "exclude", &relative_path(&workspace.root, &package))?;
        }
        Ok(())
    })
}

/// The outermost folders below `root` that have a Cargo manifest.
fn packages_below(root: &Utf8Path) -> Vec<Utf8PathBuf> {
    let top = root.to_owned();
    let is_outermost = move |entry: &ignore::DirEntry| {
        let is_in_package = entry.path().parent().is_some_and(|dir| dir != top && dir.join("Cargo.toml").exists());
        entry.path().is_dir() && !is_in_package && !entry.path().join("CACHEDIR.TAG").exists()
    };
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp).filter_entry(is_outermost);
    let folders = walk.build().flatten().filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
    folders.filter(|dir| dir != root && dir.join("Cargo.toml").is_file()).collect()
}
