//! Keeps a build system's answer for as long as nothing that it looked at changes.

use anyhow::Result;
use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::{CMAKE_FILE, Caller, Description, Request};
use crate::host::disk::{self, write_atomically};
use crate::host::stamp;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::invocation::Invocation;
use crate::languages::cpp::ledger::Aspect;
use crate::model::digest::{self, Digest};

/// What a build system answers.
#[derive(Deserialize)]
pub struct Answer {
    pub description: Description,
    /// What it looked at.
    pub inputs: Vec<(Aspect, String)>,
    /// The programs that the project's scripts ran.
    pub invocations: Vec<Invocation>,
    /// The files that it wrote.
    pub outputs: Vec<String>,
    /// Why the same inputs may give another answer next time.
    pub unrepeatable: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Cached {
    key: Digest,
    observations: Vec<(Aspect, String, Digest)>,
    unrepeatable: Option<String>,
    description: Description,
}

/// Gets the build file and an empty directory.
pub type Ask = fn(&Context, &Request, &Utf8Path, &Utf8Path) -> Result<Answer>;

pub fn cached(context: &Context, request: &Request, script: &Utf8Path, ask: Ask) -> Result<Description> {
    let file = context.dir.join(match request.caller {
        Caller::Scons => "probe-for-scons.json",
        // CMake keeps one configuration in the build directory, so doctor and a run share one answer.
        Caller::Doctor if !script.ends_with(CMAKE_FILE) => "probe-for-doctor.json",
        Caller::Executor | Caller::Doctor => "probe.json",
    });
    let has_own_build_type = context.options.release && script.ends_with(CMAKE_FILE);
    let key =
        digest::of_value((&request.arguments, &request.fit, script, has_own_build_type, env!("GDEXTEST_FINGERPRINT")));
    let reason = match disk::read_json::<Cached>(&file) {
        None => "it was not read before".to_owned(),
        Some(cached) if cached.key != key => "the build arguments, the engine or gdextest changed".to_owned(),
        Some(cached) => match cached.unrepeatable.or_else(|| first_change(context, &cached.observations)) {
            Some(reason) => reason,
            None => return Ok(cached.description),
        },
    };
    context.announce("reading the project's build", format_args!("read {}", context.project.relative(script)), &reason);

    let scratch = context.scratch()?;
    let start = stamp::now(scratch.path())?;
    let answer = match &request.fit {
        Some(fit) => fit.ask(ask, context, request, script, scratch.path().try_into()?)?,
        None => ask(context, request, script, scratch.path().try_into()?)?,
    };
    let cached = observe(context, key, answer, start)?;
    write_atomically(&file, serde_json::to_vec(&cached)?)?;
    Ok(cached.description)
}

fn first_change(context: &Context, observations: &[(Aspect, String, Digest)]) -> Option<String> {
    let (_, subject, _) =
        observations.iter().find(|(aspect, name, old)| context.ledger.observe(*aspect, name) != *old)?;
    Some(format!("{} changed", name_of(context, subject)))
}

/// For an answer that was asked for at `start`.
fn observe(context: &Context, key: Digest, answer: Answer, start: std::time::SystemTime) -> Result<Cached> {
    let Answer { description, mut inputs, invocations, outputs, mut unrepeatable } = answer;
    for invocation in invocations {
        if invocation.is_question() {
            inputs.push((Aspect::Answer, serde_json::to_string(&invocation)?));
        } else {
            unrepeatable = Some(format!("it runs {invocation}, whose result may change"));
        }
    }
    let ledger = &context.ledger;
    ledger.forget();
    let mut observations = Vec::new();
    for (aspect, subject) in inputs {
        match ledger.observe_as_of(start, aspect, &subject) {
            Some(digest) => observations.push((aspect, subject, digest)),
            None => unrepeatable = Some(format!("{} changed while the build was read", name_of(context, &subject))),
        }
    }
    for output in outputs {
        observations.push((Aspect::Contents, output.clone(), ledger.contents(output.as_ref())));
    }
    if unrepeatable.is_some() {
        ledger.mark_unrepeatable();
    }
    Ok(Cached { key, observations, unrepeatable, description })
}

fn name_of(context: &Context, subject: &str) -> String {
    match serde_json::from_str::<Invocation>(subject) {
        Ok(invocation) => format!("the answer of {invocation}"),
        Err(_) => context.project.relative(subject.as_ref()).into_string(),
    }
}
