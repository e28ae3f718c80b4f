//! Records every panic of this library, whichever thread it is on and whoever catches it.

use std::any::Any;
use std::backtrace::Backtrace;
use std::io::Write;
use std::panic::PanicHookInfo;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use crate::worker::{self, Place, worker};

static STATE: Mutex<State> = Mutex::new(State { panics: Vec::new(), mode: Mode::BetweenTests });

struct State {
    panics: Vec<Panic>,
    mode: Mode,
}

/// When a panic on the main thread is reported. One on another thread waits for the worker's next call.
#[derive(Clone, Copy)]
pub enum Mode {
    /// At once, so that a call that a test deferred still counts against that test.
    BetweenTests,
    /// When the test has had its chance to expect it.
    Unwinding,
    /// At once, because with `panic = "abort"` the hook is the last chance.
    Aborting,
}

pub struct Panic {
    pub message: String,
    pub place: Place,
    backtrace: Backtrace,
    is_off_thread: bool,
}

impl Panic {
    /// For `resume_unwind`, which calls no hook.
    pub fn unrecorded(message: String, place: Place) -> Panic {
        Panic { message, place, backtrace: Backtrace::disabled(), is_off_thread: false }
    }

    pub fn report(&self, remark: &str) {
        let mut fact = worker().failure(&self.place, &format!("{}{remark}", self.message));
        fact.set("stack", &self.own_frames());
        fact.set("off_thread", self.is_off_thread);
        worker().report(fact);
    }

    /// The frames in the user's workspace. Resolving them is slow, so an expected panic never pays for it.
    fn own_frames(&self) -> VarArray {
        // Each frame is a line `N: function`, then `at file:line:column` if that is known.
        let text = self.backtrace.to_string();
        let describe = |(function, place): (&str, &str)| {
            let (file, line) = place.trim().strip_prefix("at ")?.rsplit_once(':')?.0.rsplit_once(':')?;
            let function = function.split_once(": ").map_or(function, |(_, name)| name).trim();
            let is_own = worker().is_in_workspace(file) && !Path::new(file).starts_with(env!("CARGO_MANIFEST_DIR"));
            let line: u32 = line.parse().ok().filter(|_| is_own)?;
            let file = worker().project_path(file);
            Some(vdict! { "function" => function, "file" => file.as_str(), "line" => line }.to_variant())
        };
        // The closure that the macro registers calls the test function.
        let lines = text.lines().take_while(|line| !line.contains("::__INVENTORY::"));
        lines.zip(text.lines().skip(1)).filter_map(describe).collect()
    }
}

/// Replaces godot-rust's hook, which would report each panic again as an engine error.
pub fn install_hook() {
    std::panic::set_hook(Box::new(record));
}

pub fn set_mode(mode: Mode) {
    state().mode = mode;
}

pub fn report_strays() {
    take().iter().for_each(|panic| panic.report("\n(panicked while no test function was running)"));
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
    // Only a dependency has an absolute path, and a line of its says little about which call of the user's was wrong.
    let backtrace =
        if Path::new(&place.file).is_absolute() { Backtrace::force_capture() } else { Backtrace::capture() };
    let panic = Panic { message, place, backtrace, is_off_thread: !worker::is_reachable() };
    let mode = worker::is_reachable().then(|| state().mode);
    if let Some(Mode::Aborting) = mode {
        let mut fact = worker().failure(&panic.place, &format!("{}\n(the build has panic = \"abort\")", panic.message));
        fact.set("crashed", true);
        return worker().report(fact);
    }
    state().panics.push(panic);
    if let Some(Mode::BetweenTests) = mode {
        report_strays();
    }
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}
