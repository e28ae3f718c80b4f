//! The worker node inside the engine: its options, and the facts that it forwards to the tool.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::thread::ThreadId;
use std::time::Duration;

use godot::classes::ClassDb;
use godot::prelude::*;

static WORKER: OnceLock<Worker> = OnceLock::new();

pub struct Worker {
    node: InstanceId,
    thread: ThreadId,
    /// Limit on one wait.
    pub wait_limit: Duration,
    /// Packages that are linked in, but whose tests run from a library of their own.
    pub other_packages: Vec<String>,
    workspace_root: PathBuf,
    project_root: PathBuf,
}

/// A place in the user's source.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl Place {
    #[track_caller]
    pub fn of_caller() -> Place {
        std::panic::Location::caller().into()
    }
}

impl From<&std::panic::Location<'_>> for Place {
    fn from(location: &std::panic::Location) -> Place {
        Place { file: location.file().into(), line: location.line() }
    }
}

pub fn attach(mut node: Gd<Node>) {
    let options: VarDictionary = json("parse_string", node.call("options_json", &[])).to();
    let others = options.at("other_packages").to::<VarArray>();
    WORKER.get_or_init(|| Worker {
        node: node.instance_id(),
        thread: std::thread::current().id(),
        wait_limit: Duration::from_millis(options.at("timeout_ms").to::<f64>() as u64),
        other_packages: others.iter_shared().map(|name| name.to_string()).collect(),
        workspace_root: options.at("workspace_root").to_string().into(),
        project_root: options.at("project_root").to_string().into(),
    });
}

pub fn worker() -> &'static Worker {
    WORKER.get().expect("the worker attaches before anything else")
}

/// Whether facts can be sent from here. godot-rust allows engine calls on the main thread only.
pub fn is_reachable() -> bool {
    WORKER.get().is_some_and(|worker| worker.thread == std::thread::current().id())
}

/// Calls the engine's `JSON` class by name, since a build with few classes has no binding for it.
pub fn json(method: &str, argument: Variant) -> Variant {
    ClassDb::singleton().instantiate("JSON").call(method, &[argument])
}

/// Cuts each long line on its own, so that both values of an `assert_eq!` remain, from just before they differ.
fn shorten(message: &str) -> String {
    const LONGEST_LINE: usize = 8 * 1024;
    const LONGEST_MESSAGE: usize = 3 * LONGEST_LINE;
    const LEAD_IN: usize = 200;
    if message.len() <= LONGEST_MESSAGE {
        return message.into();
    }
    let value = |label: &str| message.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default().chars();
    let common = value("  left: ").zip(value(" right: ")).take_while(|(left, right)| left == right).count();
    let skipped = common.saturating_sub(LEAD_IN);
    let mut kept = String::new();
    for line in message.lines() {
        let label = ["  left: ", " right: "].into_iter().find(|label| line.starts_with(label)).unwrap_or_default();
        let mut rest = line[label.len()..].chars();
        kept += label;
        if !label.is_empty() && skipped > 0 {
            rest.nth(skipped - 1);
            kept += &format!("[{skipped} equal characters omitted]");
        }
        kept.extend(rest.by_ref().take(LONGEST_LINE));
        if !rest.as_str().is_empty() {
            kept += &format!("[{} bytes omitted]", rest.as_str().len());
        }
        kept.push('\n');
        if kept.len() > LONGEST_MESSAGE {
            return kept + "[the rest is omitted]";
        }
    }
    kept
}

impl Worker {
    pub fn node(&self) -> Gd<Node> {
        Gd::from_instance_id(self.node)
    }

    pub fn report(&self, fact: VarDictionary) {
        self.node().call("report", &[fact.to_variant()]);
    }

    pub fn fail(&self, place: &Place, message: &str) {
        self.report(self.failure(place, message));
    }

    pub fn failure(&self, place: &Place, message: &str) -> VarDictionary {
        let file = self.project_path(&place.file);
        vdict! { "fact" => "failure", "message" => shorten(message).as_str(), "file" => file.as_str(), "line" => place.line }
    }

    /// Claims the current test's engine errors that contain `text`, and says whether there were any.
    pub fn claim_errors(&self, text: &str) -> bool {
        self.node().call("claim_errors", &[0.to_variant(), text.to_variant()]).to::<i64>() > 0
    }

    pub fn is_in_workspace(&self, file: &str) -> bool {
        Path::new(file).starts_with(&self.workspace_root)
    }

    /// The compiler's paths start at the Cargo workspace, the tool's at the project.
    pub fn project_path(&self, file: &str) -> String {
        let path = self.workspace_root.join(file);
        let path = path.strip_prefix(&self.project_root).unwrap_or(&path);
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
