//! Clones a booted engine. The engine's side is `src/snapshot/`.

#[cfg(can_clone)]
mod audit;
pub mod buses;
#[cfg(can_clone)]
mod home;
#[cfg(can_clone)]
mod libraries;
#[cfg(can_clone)]
mod paused;
#[cfg(not(can_clone))]
#[path = "unsupported.rs"]
mod paused;
#[cfg(can_clone)]
mod wire;

pub use self::paused::PausedEngine;

/// Blocks until an engine has ended.
pub type Wait = Box<dyn FnOnce() -> std::io::Result<std::process::ExitStatus> + Send>;

/// A variable to launch an engine with. Its heap then uses huge pages, which halves the cost of cloning an editor.
pub fn launch_variable() -> (&'static str, String) {
    // The later of two settings wins, so the user's come last.
    let users = std::env::var("GLIBC_TUNABLES").map(|tunables| format!(":{tunables}")).unwrap_or_default();
    ("GLIBC_TUNABLES", format!("glibc.malloc.hugetlb=1{users}"))
}

/// Why the engine will not be cloned.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// One line for the user.
    pub reason: String,
    /// The engine holds a file, socket or process, which a second engine booting beside it might fight over.
    pub holds_resource: bool,
}

impl Refusal {
    fn because(reason: impl Into<String>) -> Refusal {
        Refusal { reason: reason.into(), holds_resource: false }
    }
}
