//! An engine process, fresh or cloned, together with everything that it starts.

use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub struct ProcessTree {
    pub pid: u32,
    #[cfg(windows)]
    job: std::sync::Mutex<Option<win32job::Job>>,
}

impl ProcessTree {
    /// Starts `command` with no stdin. The child is for waiting; the tree is for killing.
    pub fn spawn(command: &mut Command) -> Result<(ProcessTree, std::process::Child)> {
        ProcessTree::spawn_with_input(command, Stdio::null())
    }

    pub fn spawn_with_input(command: &mut Command, input: Stdio) -> Result<(ProcessTree, std::process::Child)> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        // In a group of its own, it does not get the terminal's Ctrl-C, which would look like a crash.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
        let child = command.stdin(input).spawn();
        let child = child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let tree = ProcessTree::led_by(child.id());
        #[cfg(windows)]
        {
            let mut limits = win32job::ExtendedLimitInfo::new();
            let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
            job.assign_process(std::os::windows::io::AsRawHandle::as_raw_handle(&child) as isize)?;
            *tree.job.lock().expect("not yet shared") = Some(job);
        }
        Ok((tree, child))
    }

    /// The process group whose leader is `pid`.
    pub fn led_by(pid: u32) -> ProcessTree {
        ProcessTree {
            pid,
            #[cfg(windows)]
            job: Default::default(),
        }
    }

    pub fn kill(&self) {
        #[cfg(unix)]
        // SAFETY: sending a signal touches no memory.
        unsafe {
            libc::killpg(self.pid as libc::pid_t, libc::SIGKILL);
        }
        #[cfg(windows)]
        drop(self.job.lock().map(|mut job| job.take()));
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs `command` to its end. None if it had to be killed after `timeout`.
pub fn run_with_timeout(command: &mut Command, timeout: Duration) -> Result<Option<ExitStatus>> {
    let (tree, mut child) = ProcessTree::spawn(command)?;
    let deadline = Instant::now() + timeout;
    while Instant::now() < deadline && !super::interrupt::requested() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    tree.kill();
    child.wait()?;
    Ok(None)
}

/// What `command` prints. It fails with what the program complained of.
pub fn output_of(command: &mut Command) -> Result<String> {
    output_if(command, |status| status.success())
}

/// The same for a program that may end well with another status than 0.
pub fn output_if(command: &mut Command, ended_well: fn(ExitStatus) -> bool) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(ended_well(output.status), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    Exit(i32),
    Signal(i32),
    /// A Windows exception status.
    Exception(u32),
}

impl Death {
    pub fn of(status: ExitStatus) -> Death {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Death::Signal(signal);
        }
        Death::of_code(status.code().unwrap_or(-1), std::env::consts::OS)
    }

    fn of_code(code: i32, os: &str) -> Death {
        match (code as u32, os) {
            (status @ (0x8000_0003 | 0xC000_0000..=0xCFFF_FFFF), "windows") => Death::Exception(status),
            // All that the C runtime leaves of an `abort()`.
            (3, "windows") => Death::Signal(6),
            _ => Death::Exit(code),
        }
    }

    pub fn is_crash(self) -> bool {
        !matches!(self, Death::Exit(_))
    }
}

impl std::fmt::Display for Death {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Death::Exit(code) => write!(f, "exited with status {code}"),
            Death::Signal(_) if cfg!(windows) => write!(f, "exited with status 3, as abort() does on Windows"),
            Death::Signal(signal) => match SIGNALS.iter().find(|(number, _)| *number == signal) {
                Some((_, name)) => write!(f, "died of {name}"),
                None => write!(f, "died of signal {signal}"),
            },
            Death::Exception(0xC000_0005) => write!(f, "died of an access violation (0xC0000005)"),
            Death::Exception(0xC000_00FD) => write!(f, "died of a stack overflow (0xC00000FD)"),
            Death::Exception(status) => write!(f, "died of exception {status:#010X}"),
        }
    }
}

const SIGNALS: [(i32, &str); 9] = [
    (4, "SIGILL (illegal instruction or trap)"),
    (5, "SIGTRAP (trap)"),
    (6, "SIGABRT (abort)"),
    (if cfg!(target_os = "linux") { 7 } else { 10 }, "SIGBUS (bus error)"),
    (8, "SIGFPE (arithmetic error)"),
    (9, "SIGKILL (killed, perhaps for lack of memory)"),
    (11, "SIGSEGV (segmentation fault)"),
    (13, "SIGPIPE (broken pipe)"),
    (15, "SIGTERM (terminated)"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_exception_statuses_are_crashes() {
        let on_windows = |status: u32| Death::of_code(status as i32, "windows");
        assert_eq!(on_windows(0xC000_0005).to_string(), "died of an access violation (0xC0000005)");
        assert_eq!(
            [0xC000_0409, 3, u32::MAX, 255].map(|status| on_windows(status).is_crash()),
            [true, true, false, false]
        );
        assert!(!Death::of_code(3, "linux").is_crash());
    }
}
