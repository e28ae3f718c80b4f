//! A paused engine and its clones.

use std::fs::File;
use std::io::{ErrorKind, PipeWriter, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use camino::Utf8Path;

use super::home::{DivertedHome, PrivateFolders};
use super::wire::{Connection, Request};
use super::{Refusal, Wait, audit};

/// For an engine that is stuck in the project's own code.
const PAUSE_TIMEOUT: Duration = Duration::from_secs(20);

/// A booted engine that is paused, waiting to be cloned. It carries on once this and its clones are dropped.
pub struct PausedEngine {
    pause: Arc<Pause>,
    channel: File,
    every_request: Request,
}

/// The fields drop in order: the engine has its home back before it resumes.
struct Pause {
    home: DivertedHome,
    _control: Control,
}

struct Control(Connection);

impl Drop for Control {
    fn drop(&mut self) {
        let _ = self.0.0.write_all(b"r");
    }
}

impl PausedEngine {
    /// Call after sending the `pause` command to the engine whose channel directory is `channel`. `home` holds the
    /// engine's XDG directories and `files` its copy of the project. Both must be left alone until it carries on.
    pub fn connect(channel: &Utf8Path, home: &Utf8Path, files: &Utf8Path) -> Result<PausedEngine, Refusal> {
        let not_listening = |_| Refusal::because("the engine did not load gdextest's support library");
        let channel = File::open(channel).map_err(not_listening)?;
        let control = Control(Connection::open(&channel).map_err(not_listening)?);
        let pid = await_pause(&control.0)?;
        let every_request = audit::inspect(pid, &PrivateFolders::new(home, files))?;
        let home = DivertedHome::new(home, files)
            .map_err(|error| Refusal::because(format!("cannot set {home} aside: {error}")))?;
        Ok(PausedEngine { pause: Arc::new(Pause { home, _control: control }), channel, every_request })
    }

    /// Where the original's copy of the project is during the pause.
    pub fn booted_files(&self) -> &Utf8Path {
        self.pause.home.booted_files()
    }

    /// Starts a clone that leads its own process group, prints to `output` and has `environment` added to its own. The
    /// original's home is copied to `home`, and the clone finds that and `files` under the original's paths. Any
    /// thread may call this. Returns the process id.
    pub fn clone_engine(
        &self,
        environment: &[(String, String)],
        home: &Utf8Path,
        files: &Utf8Path,
        working_dir: &Utf8Path,
        output: PipeWriter,
    ) -> Result<(u32, Wait)> {
        // The engine forks as soon as it accepts, while this thread copies files.
        let connection = Connection::open(&self.channel).context("the paused engine has died")?;
        let mut request = Request::default();
        self.pause.home.copy_for_clone(home, files, &mut request).with_context(|| format!("cannot fill {home}"))?;
        request.enter(working_dir.as_str());
        request.append(&self.every_request);
        let pipe = format!("/proc/{}/fd/{}", std::process::id(), output.as_raw_fd());
        for descriptor in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
            request.open(descriptor, libc::O_WRONLY, 0, Path::new(&pipe));
        }
        for (name, value) in environment {
            request.set_variable(name, value);
        }
        let sent = connection.send(&request);
        let pid = match connection.read_number() {
            Ok(code) if code < 0 => Err(std::io::Error::from_raw_os_error(-code)),
            answer => sent.and(answer),
        };
        let pid = pid.context("cannot clone the engine; try --no-snapshot")?;
        let pause = self.pause.clone();
        Ok((pid as u32, Box::new(move || Ok(await_clone(pause, connection)))))
    }
}

fn await_pause(control: &Connection) -> Result<u32, Refusal> {
    let answer = control.0.set_read_timeout(Some(PAUSE_TIMEOUT)).and_then(|()| control.read_text());
    match answer.and_then(|objection| Ok((objection, control.peer_pid()?))) {
        Ok((objection, pid)) if objection.is_empty() => Ok(pid),
        Ok((objection, _)) => Err(Refusal::because(objection)),
        Err(error) if error.kind() == ErrorKind::WouldBlock => {
            Err(Refusal::because("the engine did not pause in time"))
        }
        Err(_) => Err(Refusal::because("the engine ended before it could be paused")),
    }
}

/// Blocks until the clone has ended, or at least has closed its files. The original stays paused until then.
fn await_clone(_pause: Arc<Pause>, connection: Connection) -> ExitStatus {
    // A clone is killed when the original dies.
    let status = connection.read_number().unwrap_or(libc::SIGKILL);
    // The connection closes, or the original repeats the status, once the clone holds nothing more.
    let _ = connection.read_number();
    ExitStatus::from_raw(status)
}
