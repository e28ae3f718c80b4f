//! A booted engine that is paused, and its paused clones, each of which has loaded what some suites share.

use std::sync::{Mutex, OnceLock};

use super::context::Context;
use super::parent::{Parent, Pause};
use super::preloading::{self, SuiteGraph};
use crate::model::preloading::{Preloads, Rules};

pub struct Family<'a> {
    /// Before `booted`, so that they end first.
    descendants: OnceLock<Descendants<'a>>,
    /// They wait here between the rounds of `--watch`.
    unplanned: Mutex<Descendants<'a>>,
    booted: Parent<'a>,
}

#[derive(Default)]
struct Descendants<'a> {
    rules: Option<Rules>,
    preloads: Preloads,
    /// One for each preload, made when a suite first needs it. None if it could not be made.
    parents: Vec<OnceLock<Option<Parent<'a>>>>,
}

impl<'a> Family<'a> {
    pub fn new(booted: Parent<'a>) -> Family<'a> {
        Family { descendants: OnceLock::new(), unplanned: Mutex::default(), booted }
    }

    /// Only the first call of a round counts.
    pub fn plan_once(&self, context: &'a Context<'a>, suite_graph: &SuiteGraph) {
        self.descendants.get_or_init(|| {
            let mut descendants = std::mem::take(&mut *self.unplanned.lock().unwrap());
            let booted = descendants.rules.take().map(|rules| rules.booted).unwrap_or_default();
            let find =
                |paths: Vec<&str>| preloading::find_loaded(context, paths, &mut self.booted.clone_engine(context)?);
            // Whatever goes wrong here also goes wrong for the first suite, which reports it.
            descendants.rules = suite_graph.rules(booted, find).ok();
            if let Some(rules) = &descendants.rules {
                descendants.preloads.plan(rules);
                descendants.parents.resize_with(descendants.preloads.all.len(), OnceLock::new);
            }
            descendants
        });
    }

    pub fn end_round(&mut self) {
        if let Some(descendants) = self.descendants.take() {
            *self.unplanned.get_mut().unwrap() = descendants;
        }
    }

    /// The engine to clone for `suite`.
    pub fn parent_of(&self, context: &'a Context<'a>, suite: &str) -> &Parent<'a> {
        let Some(Descendants { rules: Some(rules), preloads, parents }) = self.descendants.get() else {
            return &self.booted;
        };
        let mut parent = &self.booted;
        for index in preloads.line_to(preloads.of_suite.get(suite).copied()) {
            let load = || preloading::load(context, rules, &preloads.all[index], || parent.clone_engine(context));
            let make = || match Parent::pause(context, load().ok()??) {
                Ok(Pause::Done(child)) => Some(*child),
                Ok(Pause::Refused(..)) | Err(_) => None,
            };
            match parents[index].get_or_init(make) {
                Some(child) => parent = child,
                None => break,
            }
        }
        parent
    }
}

impl Drop for Descendants<'_> {
    fn drop(&mut self) {
        // Children first: an engine that dies takes its clones with it, before they can be waited for.
        self.parents.reverse();
    }
}
