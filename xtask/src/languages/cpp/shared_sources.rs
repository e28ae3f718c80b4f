//! Copies of the framework and of godot-cpp in the user's cache, each named after its contents.
//!
//! Every checkout compiles against the same paths there, so all can use the same objects and precompiled header.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::context::Context;
use super::plan::DEFAULT_ENTRY;
use super::probe::GodotCpp;
use super::programs::{self, Environment};
use super::sources;
use crate::host::disk::{self, create_parent, real_path};
use crate::model::{digest, embedded};

const GENERATOR_SCRIPT: &str = "site_scons/gdextest_bindings.py";
const MACROS_FILE: &str = "macros.json";

pub fn framework(context: &Context) -> Result<Utf8PathBuf> {
    let dir = context.project.framework_dir()?;
    let dir = real_path(&dir).with_context(|| format!("cannot open the framework directory {dir}"))?;
    ensure!(context.ledger.is_file(&dir.join(DEFAULT_ENTRY)), "{dir} has no {DEFAULT_ENTRY}; check --framework-dir");
    let mut files = files_in(context, &dir, &["include", "src/framework", "src/support"]);
    files.insert(DEFAULT_ENTRY.into(), dir.join(DEFAULT_ENTRY));
    context.shared_tree(&format!("framework-{}", name_of(context, &files, ())), |tree| copy(&files, tree))
}

pub fn framework_core(framework: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    cpp_files_in(&framework.join("src/framework"))
}

/// The `.cpp` files directly in `dir`, sorted.
pub fn cpp_files_in(dir: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let entries = dir.read_dir_utf8().with_context(|| format!("cannot read {dir}"))?;
    let mut files = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension() == Some("cpp"));
    files.sort();
    Ok(files)
}

/// godot-cpp with the bindings of every class generated, whatever the project's build profile keeps.
pub struct Bindings {
    pub tree: Utf8PathBuf,
    /// The names that its `#if`s test. No other define of a project can change it.
    pub macros: BTreeSet<String>,
    original: GodotCpp,
}

impl Bindings {
    pub fn provide(context: &Context, godot_cpp: &GodotCpp) -> Result<Bindings> {
        let GodotCpp { dir, generator, .. } = godot_cpp;
        let mut files = files_in(context, dir, &["include", "src"]);
        if generator.interface_file.extension() == Some("h") {
            files.insert("gdextension/gdextension_interface.h".into(), generator.interface_file.clone());
        }
        let scripts = sources::files_below(&context.ledger, dir, 0, dir);
        let scripts = scripts.iter().filter(|file| file.extension() == Some("py"));
        let inputs = [&generator.api_file, &generator.interface_file].into_iter().chain(scripts);
        let inputs = inputs.chain(generator.hooks.iter().map(|hooks| &hooks.0));
        let inputs: Vec<_> = inputs.map(|file| context.ledger.contents(file)).collect();
        let hooks_class = generator.hooks.as_ref().map(|hooks| &hooks.1);
        let options = (generator.template_get_node, &generator.bits, &generator.precision, hooks_class);
        let name = name_of(context, &files, (inputs, options, embedded::text(GENERATOR_SCRIPT)));

        let tree = context.shared_tree(&format!("godot-cpp-{name}"), |tree| {
            let activity = "building the godot-cpp bindings, which all checkouts will share";
            context.announce(activity, "generate the bindings", "these are not in the cache");
            copy(&files, tree)?;
            run_generator(godot_cpp, "bindings", tree)
        })?;
        let macros =
            disk::read_json(&tree.join(MACROS_FILE)).with_context(|| format!("{tree} is damaged; delete it"))?;
        Ok(Bindings { tree, macros, original: godot_cpp.clone() })
    }

    /// The place in the copy of one of the project's include directories, if that is godot-cpp's.
    pub fn relocate(&self, dir: &Utf8Path) -> Option<Utf8PathBuf> {
        let GodotCpp { dir: original, gen_parent, .. } = &self.original;
        let places = [(original, "include"), (gen_parent, "gen"), (original, "gdextension")];
        places.iter().find_map(|(parent, name)| {
            let rest = dir.strip_prefix(parent.join(name)).ok()?;
            Some(self.tree.join(name).join(rest).components().collect())
        })
    }

    pub fn include_dirs(&self) -> Vec<Utf8PathBuf> {
        ["gdextension", "include", "gen/include"].map(|dir| self.tree.join(dir)).into()
    }
}

/// `task` is one of those that the script lists. It writes into `output`.
pub fn run_generator(godot_cpp: &GodotCpp, task: &str, output: &Utf8Path) -> Result<()> {
    let GodotCpp { dir, python, generator, .. } = godot_cpp;
    let mut python = programs::command(std::slice::from_ref(python), &Environment::new(), dir);
    python.arg("-B").arg(crate::host::project::unpacked_framework()?.join(GENERATOR_SCRIPT));
    python.args([task, dir.as_str(), output.as_str(), &serde_json::to_string(generator)?]);
    programs::run_or(&mut python, &format!("the binding generator in {dir} failed"))
}

/// The sources and headers in some `folders` of `dir`, by their path from `dir`.
fn files_in(context: &Context, dir: &Utf8Path, folders: &[&str]) -> BTreeMap<Utf8PathBuf, Utf8PathBuf> {
    let files =
        folders.iter().flat_map(|folder| sources::files_below(&context.ledger, &dir.join(folder), usize::MAX, dir));
    files
        .filter(|file| matches!(file.extension(), Some("h" | "hpp" | "inc" | "inl" | "cpp")))
        .map(|file| (file.strip_prefix(dir).expect("found below it").to_owned(), file))
        .collect()
}

fn name_of(context: &Context, files: &BTreeMap<Utf8PathBuf, Utf8PathBuf>, more: impl serde::Serialize) -> String {
    let contents: Vec<_> = files.iter().map(|(name, file)| (name, context.ledger.contents(file))).collect();
    digest::name_for((contents, more))
}

fn copy(files: &BTreeMap<Utf8PathBuf, Utf8PathBuf>, tree: &Utf8Path) -> Result<()> {
    for (name, file) in files {
        create_parent(&tree.join(name))?;
        // Not `fs::copy`, which would pass on a read-only mode.
        std::fs::write(tree.join(name), std::fs::read(file).with_context(|| format!("cannot read {file}"))?)?;
    }
    Ok(())
}
