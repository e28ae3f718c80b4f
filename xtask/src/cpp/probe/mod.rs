//! Asks the project's own build system how it compiles, without letting it compile.

mod description;
mod plain;
mod scons;

use std::collections::BTreeSet;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::digest::{self, Digest};
use super::ledger::{Aspect, Ledger};
use super::sources::{self, Scanner};
use super::{stamp, store};
use crate::project::Project;
pub use description::*;
pub use scons::{find_sconstruct, is_wired};

#[derive(Debug, Serialize)]
pub struct Request {
    /// Each `name=value`.
    pub arguments: Vec<String>,
    /// Have the build system make generated sources and the project's own libraries.
    pub builds_prerequisites: bool,
}

impl Request {
    pub fn for_tool(project: &Project) -> Request {
        Request { arguments: project.config.build.args.clone(), builds_prerequisites: true }
    }
}

/// What a build system answers.
#[derive(Default, Deserialize)]
struct Answer {
    description: Description,
    /// What it looked at.
    inputs: Vec<(Aspect, String)>,
    /// The files that it wrote.
    outputs: Vec<String>,
    /// Why the same inputs may give another answer next time.
    unrepeatable: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Cached {
    key: Digest,
    observations: Vec<(Aspect, String, Digest)>,
    unrepeatable: Option<String>,
    description: Description,
}

/// False for a project that needs no compiler. Starts no program and writes nothing.
pub fn has_work(project: &Project, ledger: &Ledger, needs_extension: bool) -> Result<bool> {
    let sconstruct = find_sconstruct(&project.root, ledger).map(|path| ledger.text(&path));
    if project.config.tests.sources.is_some() || sconstruct.as_deref().is_some_and(is_wired) {
        return Ok(true);
    }
    if !default_suites(project, ledger, &mut Scanner::new(ledger))?.is_empty() {
        return Ok(true);
    }
    if !needs_extension {
        return Ok(false);
    }
    match sconstruct {
        Some(script) => {
            let script = script.to_lowercase();
            Ok(["godot", "gdextension"].iter().any(|word| script.contains(word))
                || script.contains("sconscript") && !super::manifests::all(project).is_empty())
        }
        None => plain::has_extension(project, ledger),
    }
}

/// The files in `tests/`, if any uses gdextest, without those that are written for another framework.
pub fn default_suites(project: &Project, ledger: &Ledger, scanner: &mut Scanner) -> Result<BTreeSet<Utf8PathBuf>> {
    let mut files = sources::matching(project, ledger, sources::DEFAULT_SUITES)?;
    let include_dirs = ["tests", "src", "include", ""].map(|dir| project.root.join(dir));
    let mut has_suite = false;
    files.retain(|file| {
        let mentions = scanner.mentions(file, &include_dirs);
        has_suite |= mentions.gdextest;
        mentions.gdextest || !mentions.other_framework
    });
    Ok(if has_suite { files } else { BTreeSet::new() })
}

pub fn describe(context: &Context, request: &Request) -> Result<Description> {
    let asked = match find_sconstruct(context.root(), &context.ledger) {
        Some(script) => Some(cached(context, request, &script, scons::ask)?),
        None => None,
    };
    match asked {
        Some(description) if !description.targets.is_empty() || description.test_environment.is_some() => {
            Ok(description)
        }
        other => Ok(Description { exports: other.and_then(|other| other.exports), ..plain::describe(context)? }),
    }
}

/// Gets the build file and an empty directory.
type Ask = fn(&Context, &Request, &Utf8Path, &Utf8Path) -> Result<Answer>;

fn cached(context: &Context, request: &Request, script: &Utf8Path, ask: Ask) -> Result<Description> {
    let ledger = &context.ledger;
    let file = context.dir.join(if request.builds_prerequisites { "probe.json" } else { "probe-only.json" });
    let key = digest::of_value((request, script, env!("GDEXTEST_EMBEDDED_HASH")));
    let reason = match store::read_json::<Cached>(&file) {
        None => "it was not read before".to_owned(),
        Some(cached) if cached.key != key => "the build arguments or gdextest changed".to_owned(),
        Some(Cached { unrepeatable: Some(reason), .. }) => reason,
        Some(cached) => {
            match cached.observations.iter().find(|(aspect, name, old)| ledger.observe(*aspect, name) != *old) {
                Some((_, name, _)) => format!("{} changed", context.project.relative(Utf8Path::new(name))),
                None => return Ok(cached.description),
            }
        }
    };
    context.announce("reading the project's build", format_args!("read {}", context.project.relative(script)), &reason);

    let scratch = context.scratch()?;
    let start = stamp::now(scratch.path())?;
    let Answer { description, inputs, outputs, mut unrepeatable } =
        ask(context, request, script, scratch.path().try_into()?)?;
    ledger.forget();
    let mut observations = Vec::new();
    for (aspect, name) in inputs {
        match ledger.observe_as_of(start, aspect, &name) {
            Some(digest) => observations.push((aspect, name, digest)),
            None => unrepeatable = Some(format!("{name} changed while the build was read")),
        }
    }
    observations
        .extend(outputs.into_iter().map(|name| (Aspect::Contents, name.clone(), ledger.contents(name.as_ref()))));
    if unrepeatable.is_some() {
        ledger.mark_unrepeatable();
    }
    let cached = Cached { key, observations, unrepeatable, description };
    store::write_atomically(&file, serde_json::to_vec(&cached)?)?;
    Ok(cached.description)
}
