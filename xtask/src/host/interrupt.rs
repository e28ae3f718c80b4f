//! Ctrl-C. The first stops the engines and lets the reports be written; the second ends the tool at once.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::model::exit::Exit;

/// `timeout` and some CI runners signal the process and then its group, which is still one request.
const SAME_REQUEST: Duration = Duration::from_millis(200);

static REQUESTED: OnceLock<Instant> = OnceLock::new();

pub fn listen() {
    // Fails only if a handler exists: ours from an earlier run, or that of the xtask which embeds the tool.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.get_or_init(Instant::now).elapsed() > SAME_REQUEST {
            std::process::exit(Exit::Interrupted as i32);
        }
    });
}

/// At a debugger's prompt, Ctrl-C only cancels the line.
pub fn leave_to_debugger() {
    #[cfg(unix)]
    {
        extern "C" fn do_nothing(_: libc::c_int) {}
        // SAFETY: the handler does nothing. Unlike SIG_IGN, the debugger does not inherit it.
        unsafe { libc::signal(libc::SIGINT, do_nothing as *const () as libc::sighandler_t) };
    }
}

pub fn requested() -> bool {
    REQUESTED.get().is_some()
}
