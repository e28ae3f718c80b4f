//! A live engine process as the tool sees it: its output, its end and its private directory.

use std::collections::VecDeque;
use std::io::PipeWriter;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::cloning::{PausedEngine, Wait, launch_variable};
use super::context::{Context, Notice};
use super::display::{self, VirtualDisplay};
use super::load::Slot;
use super::output::{self, Piece};
use super::private_copy::{Copier, PrivateCopy};
use super::stack;
use crate::host::engine::hermetic_environment;
use crate::host::process::{Death, ProcessTree};
use crate::model::events::Event;
use crate::model::host::Host;
use crate::model::results::Frame;
use crate::model::settings::{Clock, DisplayMode, HostMode};

/// How long output may lag behind the event or the exit that it preceded.
const OUTPUT_LAG: Duration = Duration::from_millis(500);
const WINDOWED_SEED: u64 = 1;
const STACK_WAIT: Duration = Duration::from_millis(500);

pub struct EngineProcess<'a> {
    context: &'a Context<'a>,
    pub dir: Utf8PathBuf,
    pub slot: Slot<'a>,
    /// The engine's res://. The nursery takes it from a paused engine, to copy it for the clones.
    pub files: Option<PrivateCopy<'a>>,
    pub tree: ProcessTree,
    pub has_window: bool,
    display: Option<VirtualDisplay>,
    wakes: Receiver<Wake>,
    pieces: VecDeque<Piece>,
    death: Option<Death>,
    output_has_ended: bool,
    /// A test closed or silenced stdout, so waiting for bells would only waste time.
    bells_are_lost: bool,
}

enum Wake {
    Piece(Piece),
    Ended(Death),
}

impl<'a> EngineProcess<'a> {
    pub fn spawn(context: &'a Context, dir: Utf8PathBuf, host: &Host, clock: Clock, main: &[&str]) -> Result<Self> {
        let files = Copier::new(context.project, host, context.scratch, context.is_for_mutants)?.copy()?;
        if cfg!(windows) && host.mode == HostMode::Editor {
            crate::host::stage::separate_dlls(&files.project_dir(), &context.engine.features(), &dir)?;
        }
        let mut command = Command::new(&context.engine.path);
        let has_window = host.display == DisplayMode::Windowed;
        let display = if has_window { display::provide(&mut command, &dir)? } else { None };
        describe_engine(&mut command, context, host, &files.project_dir(), clock, main);
        command.envs(hermetic_environment(&home(&dir)));
        let mut process = EngineProcess::start(context, dir, files, move |environment, output, files| {
            command.envs(environment);
            let (tree, mut child) = files.guard(|| match &context.debugger {
                // It stays in the terminal's process group. The reaper ends it if it does not end by itself.
                Some(debugger) if debugger.has_terminal() => {
                    Ok(debugger.around(command).spawn().map(|it| (ProcessTree::led_by(it.id()), it))?)
                }
                _ => ProcessTree::spawn(command.stdout(output.try_clone()?).stderr(output)),
            })?;
            Ok((tree, Box::new(move || child.wait())))
        })?;
        (process.has_window, process.display) = (has_window, display);
        Ok(process)
    }

    pub fn clone_from(
        context: &'a Context,
        dir: Utf8PathBuf,
        paused: &PausedEngine,
        copier: &Copier<'a>,
    ) -> Result<Self> {
        let home = home(&dir);
        EngineProcess::start(context, dir, copier.copy()?, |environment, output, files| {
            let (pid, wait) = paused.clone_engine(&environment, &home, &files.top, &files.project_dir(), output)?;
            Ok((ProcessTree::led_by(pid), wait))
        })
    }

    fn start(
        context: &'a Context,
        dir: Utf8PathBuf,
        files: PrivateCopy<'a>,
        create: impl FnOnce(Vec<(String, String)>, PipeWriter, &PrivateCopy) -> Result<(ProcessTree, Wait)>,
    ) -> Result<EngineProcess<'a>> {
        let slot = context.load.take_slot();
        let (reader, writer) = std::io::pipe()?;
        let environment =
            vec![("GDEXTEST_CHANNEL".into(), dir.to_string()), ("GDEXTEST_SLOT".into(), slot.number.to_string())];
        let (tree, wait) = create(environment, writer, &files)?;
        slot.watch(tree.pid);

        let (on_end, wakes) = mpsc::channel();
        let on_piece = on_end.clone();
        let (bell, worker) = (context.bell.clone(), slot.number);
        let echo = if context.echoes_output { Some(context.notices.clone()) } else { None };
        let echo = echo.map(|notices| move |text| _ = notices.send(Notice::Event(Event::Output { worker, text })));
        std::thread::spawn(move || output::read(reader, &bell, |piece| _ = on_piece.send(Wake::Piece(piece)), echo));
        std::thread::spawn(move || on_end.send(Wake::Ended(wait().map_or(Death::Exit(-1), Death::of))));
        Ok(EngineProcess {
            context,
            dir,
            slot,
            files: Some(files),
            tree,
            has_window: false,
            display: None,
            wakes,
            pieces: VecDeque::new(),
            death: None,
            output_has_ended: false,
            bells_are_lost: false,
        })
    }

    pub fn death(&self) -> Option<Death> {
        self.death
    }

    /// Sleeps until a bell, the engine's end or `timeout`.
    pub fn wait(&mut self, timeout: Duration) {
        match self.wakes.recv_timeout(timeout) {
            Ok(Wake::Piece(piece)) => {
                self.output_has_ended = piece.bell.is_none();
                self.bells_are_lost = false;
                self.pieces.push_back(piece);
            }
            Ok(Wake::Ended(death)) => self.death = Some(death),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {}
        }
    }

    fn wait_until(&mut self, timeout: Duration, is_done: impl Fn(&Self) -> bool) -> bool {
        let deadline = Instant::now() + timeout;
        while !is_done(self) && Instant::now() < deadline {
            self.wait(deadline.saturating_duration_since(Instant::now()));
        }
        is_done(self)
    }

    /// What was printed before `bell` and has not been taken yet.
    pub fn take_output(&mut self, bell: u64) -> String {
        let has_rung = |this: &Self| this.pieces.back().is_some_and(|piece| piece.bell >= Some(bell));
        if !self.wait_until(OUTPUT_LAG, |this| has_rung(this) || this.output_has_ended || this.bells_are_lost) {
            self.bells_are_lost = true;
        }
        let count = self.pieces.iter().take_while(|piece| piece.bell.is_some_and(|rung| rung <= bell)).count();
        self.pieces.drain(..count).map(|piece| piece.text).collect()
    }

    /// Kills what is left of the engine, and returns the rest of its output.
    pub fn end(&mut self) -> String {
        self.tree.kill();
        self.wait_until(OUTPUT_LAG, |this| this.death.is_some());
        if !self.wait_until(OUTPUT_LAG, |this| this.output_has_ended) {
            self.output_has_ended = true;
            self.context.scratch.note_stray_process();
        }
        self.pieces.drain(..).map(|piece| piece.text).collect()
    }

    /// The native stack of an engine that crashed or hangs. One that hangs dies of being asked.
    pub fn stack(&mut self) -> Vec<Frame> {
        if self.death.is_none() && self.context.support_manifest.is_some() && stack::request(self.tree.pid) {
            self.wait_until(STACK_WAIT, |this| this.death.is_some());
        }
        stack::read(&self.dir, &self.context.project.root)
    }
}

/// Where the engine whose channel is `dir` has its `user://` and settings.
pub fn home(dir: &Utf8Path) -> Utf8PathBuf {
    dir.join("home")
}

impl Drop for EngineProcess<'_> {
    fn drop(&mut self) {
        self.end();
        if let Some(Err(error)) = self.files.as_mut().map(PrivateCopy::keep_changes) {
            crate::model::status::warning(format_args!(
                "cannot keep what a test wrote to a `writable` folder: {error:#}"
            ));
        }
        // Now rather than after the run, which may have many thousands of engines.
        let _ = std::fs::remove_dir_all(&self.dir);
    }
}

/// An engine in a copy of `host`'s project that runs `main`: a scene, or `-s` and a script. The editor needs neither.
fn describe_engine(
    command: &mut Command,
    context: &Context,
    host: &Host,
    project_dir: &Utf8Path,
    clock: Clock,
    main: &[&str],
) {
    command.envs(context.engine.environment.iter().cloned());
    match host.display {
        DisplayMode::Headless => command.arg("--headless"),
        DisplayMode::Windowed => command.args(["--audio-driver", "Dummy"]),
    };
    command.arg("--no-header").arg("--path").arg(project_dir);
    if cfg!(windows) {
        // Godot's handler there prints its report and returns, so the engine would survive a `raise(SIGSEGV)`.
        command.arg("--disable-crash-handler");
    }
    if clock == Clock::Fixed {
        command.args(["--fixed-fps", "60"]);
    }
    if let Some(debugger) = &context.debugger {
        debugger.prepare(command);
    }
    let mut seed = context.config.seed;
    if clock == Clock::Fixed && host.display == DisplayMode::Windowed {
        // Frames are to repeat, so neither the monitor nor chance has a say.
        command.args(["--windowed", "--disable-vsync"]);
        seed = seed.or(Some(WINDOWED_SEED));
    }
    match host.mode {
        HostMode::Runtime => command.args(main),
        // Port 0 keeps these servers off the ports of the developer's own editor.
        HostMode::Editor => command.args(["--editor", "--lsp-port", "0", "--dap-port", "0"]),
    };
    if !host.user_arguments.is_empty() {
        command.arg("--").args(&host.user_arguments);
    }
    command.current_dir(&context.project.root).envs(host.environment.iter().cloned());
    command.envs([launch_variable()]);
    // Signed, because GDScript has no other integer.
    command.envs(seed.map(|seed| ("GDEXTEST_SEED", seed.cast_signed().to_string())));
}
