//! The live line on a terminal.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle, WeakProgressBar};

use super::text::reveal;
use crate::model::events::Event;

/// The bar that is on the screen, for the threads that print.
static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Dropping it clears the line.
pub struct Progress {
    /// Hidden unless stderr is a terminal.
    bar: ProgressBar,
    /// By worker.
    running: BTreeMap<usize, String>,
    failed: usize,
}

impl Progress {
    pub fn new(is_wanted: bool) -> Progress {
        let bar = if is_wanted { ProgressBar::no_length() } else { ProgressBar::hidden() };
        let template = "{spinner:.cyan} {bar:20.cyan/dim} {pos}/{len} {elapsed:.dim}{prefix:.red} {wide_msg:.dim}";
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid").progress_chars("━╸─"));
        *SHOWN.lock().unwrap() = Some(bar.downgrade());
        Progress { bar, running: BTreeMap::new(), failed: 0 }
    }

    pub fn event(&mut self, event: &Event) {
        if self.bar.is_hidden() {
            return;
        }
        match event {
            Event::RunStarted { tests } => {
                self.bar.set_length(*tests as u64);
                self.bar.reset_elapsed();
                self.bar.enable_steady_tick(Duration::from_millis(100));
            }
            Event::TotalChanged { tests } => self.bar.set_length(*tests as u64),
            Event::TestStarted { worker, test } => _ = self.running.insert(*worker, reveal(&test.id()).into_owned()),
            Event::TestFinished(result) => {
                self.running.remove(&result.worker);
                self.bar.inc(1);
                if result.is_red() {
                    self.failed += 1;
                    self.bar.set_prefix(format!(" {} failed", self.failed));
                }
            }
            _ => return,
        }
        self.bar.set_message(self.running.values().map(String::as_str).collect::<Vec<_>>().join(", "));
    }
}

/// Takes the line off the screen while `print` runs.
pub fn suspend(print: impl FnOnce()) {
    let bar = SHOWN.lock().unwrap().as_ref().and_then(WeakProgressBar::upgrade);
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
