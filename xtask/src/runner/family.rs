//! A booted engine that is paused, and its paused clones, each of which has loaded what some suites share.

use std::sync::{Arc, Mutex, OnceLock};

use super::context::Context;
use super::parent::{Parent, Pause};
use super::preloading::Preloader;
use crate::model::preloading::{FileId, Graph};

pub struct Family<'a> {
    /// Before `booted`, so that they end first.
    descendants: OnceLock<Descendants<'a>>,
    /// They wait here between the rounds of `--watch`.
    unplanned: Mutex<Descendants<'a>>,
    booted: Parent<'a>,
}

#[derive(Default)]
struct Descendants<'a> {
    preloader: Preloader,
    /// One for each preload, made when a suite first needs it. None if it could not be made.
    parents: Vec<OnceLock<Option<Parent<'a>>>>,
}

impl<'a> Family<'a> {
    pub fn new(booted: Parent<'a>) -> Family<'a> {
        Family { descendants: OnceLock::new(), unplanned: Mutex::default(), booted }
    }

    /// Only the first call of a round counts.
    pub fn plan_once(&self, context: &'a Context<'a>, graph: &Arc<Graph>, suites: &[(FileId, usize)]) {
        self.descendants.get_or_init(|| {
            let mut descendants = std::mem::take(&mut *self.unplanned.lock().unwrap());
            // Whatever goes wrong here also goes wrong for the first suite, which reports it.
            let _ = descendants.preloader.plan(context, graph.clone(), suites, || self.booted.clone_engine(context));
            descendants.parents.resize_with(descendants.preloader.preloads.all.len(), OnceLock::new);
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
        let Some(descendants) = self.descendants.get() else { return &self.booted };
        let preloads = &descendants.preloader.preloads;
        let mut parent = &self.booted;
        for index in preloads.line_to(preloads.of_suite.get(suite).copied()) {
            let load = || descendants.preloader.load(context, &preloads.all[index], || parent.clone_engine(context));
            let make = || match Parent::pause(context, load().ok()??) {
                Ok(Pause::Done(child)) => Some(*child),
                Ok(Pause::Refused(..)) | Err(_) => None,
            };
            match descendants.parents[index].get_or_init(make) {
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
