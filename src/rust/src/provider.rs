//! Answers the worker's calls: list, start, poll, cancel.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use godot::prelude::*;

use crate::attempt::Attempt;
use crate::panics;
use crate::registry::{self, Body, Test};
use crate::wait::Tick;
use crate::worker::{self, worker};

struct Provider {
    tests: Vec<&'static Test>,
    by_key: HashMap<String, &'static Test>,
    /// Empty while the attempt is polled, so that a test that emits `process_frame` cannot resume itself.
    running: Cell<Option<Attempt>>,
}

pub fn callable() -> Callable {
    let tests = registry::tests();
    let by_key = tests.iter().map(|test| (test.key(), *test)).collect();
    let provider = Provider { tests, by_key, running: Cell::new(None) };
    Callable::from_fn("gdextest", move |arguments| {
        let answer = catch_unwind(AssertUnwindSafe(|| provider.dispatch(&arguments[0].to_string(), arguments[1])));
        let _ = std::io::stdout().flush();
        answer.unwrap_or_else(|_| {
            panics::report_strays();
            false.to_variant()
        })
    })
}

impl Provider {
    fn dispatch(&self, method: &str, argument: &Variant) -> Variant {
        match method {
            "attach" => {
                worker::attach(argument.to());
                panics::report_strays();
            }
            "list" => return self.list(),
            "start" => return self.start(&argument.to_string()).to_variant(),
            "poll" => {
                let tick = if argument.to_string() == "physics" { Tick::Physics } else { Tick::Process };
                return self.running.take().is_some_and(|attempt| self.keep(attempt.resume(tick))).to_variant();
            }
            "cancel" => self.running.take().into_iter().for_each(Attempt::end),
            "finish" => panics::report_strays(),
            _ => panic!("the worker called the unknown method {method}"),
        }
        Variant::nil()
    }

    fn list(&self) -> Variant {
        let is_ours = |test: &Test| !worker().other_packages.iter().any(|package| package == test.package);
        let list: VarArray =
            self.tests.iter().filter(|test| is_ours(test)).map(|test| describe(test).to_variant()).collect();
        worker::json("stringify", list.to_variant())
    }

    /// For a case, `key` is the test's, a space and the case's label.
    fn start(&self, key: &str) -> bool {
        const REBUILT: &str = "the test is gone: the library was rebuilt during the run";
        let (own_key, label) = key.split_once(' ').map_or((key, None), |(own_key, label)| (own_key, Some(label)));
        let test = *self.by_key.get(own_key).expect(REBUILT);
        let run = match (&test.body, label) {
            (Body::Single(run), _) => *run,
            (Body::Cases(cases), Some(label)) => cases.iter().find(|case| case.0 == label).expect(REBUILT).1,
            (Body::Cases(cases), None) => {
                let describe = |(label, _): &(&str, _)| {
                    vdict! { "key" => format!("{key} {label}").as_str(), "label" => *label }.to_variant()
                };
                let cases: VarArray = cases.iter().map(describe).collect();
                worker().report(vdict! { "fact" => "cases", "cases" => &cases });
                return false;
            }
        };
        self.keep(Attempt::start(test, run))
    }

    fn keep(&self, attempt: Option<Attempt>) -> bool {
        let is_running = attempt.is_some();
        self.running.set(attempt);
        is_running
    }
}

fn describe(test: &Test) -> VarDictionary {
    let options = &test.options;
    let tags: VarArray = options.tags.unwrap_or_default().iter().map(ToGodot::to_variant).collect();
    let mut entry = vdict! {
        "key" => test.key().as_str(),
        "suite" => test.suite,
        "name" => test.name,
        "file" => worker().project_path(test.file).as_str(),
        "line" => test.line,
        "async" => test.is_async,
        "bench" => test.is_bench,
        "tags" => &tags,
    };
    let texts = [
        ("skip", options.ignore),
        ("isolation", options.isolation),
        ("clock", options.clock),
        ("display", options.display),
        ("serial", options.serial),
    ];
    for (field, text) in texts {
        if let Some(text) = text {
            entry.set(field, text);
        }
    }
    if let Some(limit) = options.timeout_ms {
        entry.set("timeout_ms", limit);
    }
    entry
}
