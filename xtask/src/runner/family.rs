//! A booted engine that is paused, and its paused clones, each of which has loaded what some suites share.

use std::sync::OnceLock;

use anyhow::Result;

use super::context::Context;
use super::parent::{Parent, Pause};
use super::preloading::Preloader;
use super::worker::Worker;

pub struct Family<'a> {
    /// Before `booted`, so that they end first.
    descendants: OnceLock<Descendants<'a>>,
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
        Family { descendants: OnceLock::new(), booted }
    }

    /// Only the first call counts. `plan` gets a clone of the booted engine.
    pub fn plan_once(&self, context: &'a Context<'a>, plan: impl FnOnce(&mut Worker) -> Result<Preloader>) {
        self.descendants.get_or_init(|| {
            // Whatever goes wrong here also goes wrong for the first suite, which reports it.
            let preloader = self.booted.clone_engine(context).and_then(|mut it| plan(&mut it)).unwrap_or_default();
            Descendants { parents: preloader.preloads.all.iter().map(|_| OnceLock::new()).collect(), preloader }
        });
    }

    /// The engine to clone for `suite`.
    pub fn parent_of(&self, context: &'a Context<'a>, suite: &str) -> &Parent<'a> {
        let Some(descendants) = self.descendants.get() else { return &self.booted };
        let preloads = &descendants.preloader.preloads;
        let deepest = preloads.of_suite.get(suite).copied();
        let line: Vec<usize> = std::iter::successors(deepest, |&index| preloads.all[index].parent).collect();
        let mut parent = &self.booted;
        for &index in line.iter().rev() {
            let load = || descendants.preloader.load(context, &preloads.all[index], || parent.clone_engine(context));
            let make = || match Parent::pause(load().ok()??) {
                Ok(Pause::Done(child)) => Some(child),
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
