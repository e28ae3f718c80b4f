//! Copies that cost nothing until an engine writes.
//!
//! A copy starts as one link, a *stand-in*, for each entry of the project's top folder. Reading goes straight through
//! them. Before a system call that would write through a stand-in, or could tell it from a real file, the kernel holds
//! the process and asks the tool (`seccomp`). The tool replaces each stand-in on that path with a real copy
//! (`stand_ins`), and lets the call go on. That works for GDScript, native code and child processes alike, and needs no
//! privilege. A call that would change one of the user's own files is refused (`user_files`).

mod calls;
mod seccomp;
mod stand_ins;
mod user_files;

pub use self::seccomp::{is_available, supervise};
pub use self::stand_ins::{create, has_changed};
pub use self::user_files::UserFiles;
