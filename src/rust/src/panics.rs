//! Records every panic of this library, whichever thread it is on and whoever catches it.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::Write;
use std::panic::PanicHookInfo;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::worker::{self, Place, worker};

static STATE: Mutex<State> = Mutex::new(State { panics: Vec::new(), is_fatal: false });

struct State {
    panics: Vec<Panic>,
    is_fatal: bool,
}

pub struct Panic {
    pub message: String,
    pub place: Place,
    backtrace: Backtrace,
}

impl Panic {
    /// For `resume_unwind`, which calls no hook.
    pub fn unrecorded(message: String, place: Place) -> Panic {
        Panic { message, place, backtrace: Backtrace::disabled() }
    }

    pub fn report(&self, remark: &str) {
        // Resolving symbols is slow, so an expected panic never pays for it.
        if self.backtrace.status() == BacktraceStatus::Captured {
            let _ = writeln!(std::io::stderr(), "stack backtrace:\n{}", self.backtrace);
        }
        worker().fail(&self.place, &format!("{}{remark}", self.message));
    }
}

/// Replaces godot-rust's hook, which would report each panic again as an engine error.
pub fn install_hook() {
    std::panic::set_hook(Box::new(record));
}

/// With `panic = "abort"` the hook is the last chance to report.
pub fn set_fatal(is_fatal: bool) {
    state().is_fatal = is_fatal;
}

/// The panics since the last call.
pub fn take() -> Vec<Panic> {
    std::mem::take(&mut state().panics)
}

pub fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("panicked with a value that is not text").into()
}

fn record(info: &PanicHookInfo) {
    // The process may die before the panic is reported; then the captured output tells why.
    let _ = writeln!(std::io::stderr(), "{info}");
    let place = info.location().map_or_else(Place::of_caller, Place::from);
    let message = message_of(info.payload());
    let is_fatal = state().is_fatal;
    if is_fatal && worker::is_reachable() {
        let mut fact = worker().failure(&place, &format!("{message}\n(the build has panic = \"abort\")"));
        fact.set("crashed", true);
        worker().report(fact);
    }
    let panic = Panic { message, place, backtrace: Backtrace::capture() };
    state().panics.push(panic);
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}
