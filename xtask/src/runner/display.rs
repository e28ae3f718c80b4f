//! Gives an engine a display to open its window on.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use camino::Utf8Path;

use crate::host::project::user_cache_dir;
use crate::model::host::Host;
use crate::model::settings::DisplayMode;

/// The commonest monitor, since some projects choose their scale by its size. A window may be larger.
const SCREEN: &str = "1920x1080x24";
const INSTALL_COMMAND: &str =
    "apt-get install xvfb libgl1 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxrandr2 libxkbcommon0";

/// An Xvfb for one engine. Engines that shared one would take the focus and the pointer from each other.
pub struct VirtualDisplay(Child);

/// Whether windows open on a display that was there before the run.
pub fn is_at_hand() -> bool {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Windows on one display would take the focus from each other, which releases every key that a test holds down.
pub fn serial_group(host: &Host) -> Option<&'static str> {
    if host.display == DisplayMode::Windowed && is_at_hand() { Some("the display") } else { None }
}

/// Prepares `engine`, whose private directory is `dir`. The result must live as long as the engine.
pub fn provide(engine: &mut Command, dir: &Utf8Path) -> Result<Option<VirtualDisplay>> {
    // Otherwise each engine's empty home makes the driver compile all shaders again.
    if std::env::var_os("MESA_SHADER_CACHE_DIR").is_none() {
        engine.env("MESA_SHADER_CACHE_DIR", user_cache_dir()?.join("shaders"));
    }
    if is_at_hand() {
        return Ok(None);
    }
    let program = which::which("Xvfb").ok().with_context(|| {
        format!(
            "a windowed suite needs a display, and this machine has none; install Xvfb, which gdextest then starts \
             by itself:\n  {INSTALL_COMMAND}"
        )
    })?;
    let (authority, log) = (dir.join("Xauthority"), dir.join("Xvfb.log"));
    std::fs::write(&authority, new_authority()?).with_context(|| format!("cannot write {authority}"))?;
    let mut command = Command::new(program);
    // It picks a free display, and prints its number once it is ready.
    command.args(["-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset", "-auth"]).arg(&authority);
    // By this variable the reaper knows it for a process of the run.
    command.env("XAUTHORITY", &authority);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(std::fs::File::create(&log)?);
    let mut display = VirtualDisplay(command.spawn().context("cannot start Xvfb")?);
    let mut number = String::new();
    BufReader::new(display.0.stdout.as_mut().expect("it is piped")).read_line(&mut number)?;
    if number.trim().is_empty() {
        bail!("Xvfb did not start:\n{}", std::fs::read_to_string(log).unwrap_or_default().trim());
    }
    engine.env("DISPLAY", format!(":{}", number.trim())).env("XAUTHORITY", authority);
    // Nobody else uses its pointer, so the worker may put that where it likes.
    engine.env("GDEXTEST_OWN_DISPLAY", "1");
    engine.args(["--display-driver", "x11", "--position", "0,0"]);
    Ok(Some(display))
}

/// Explains an engine that died because it could open no window.
pub fn explain_boot_failure(output: &str) -> Option<String> {
    if !cfg!(target_os = "linux") || !output.contains("all display drivers failed") {
        return None;
    }
    let advice = if is_at_hand() {
        "the display that DISPLAY or WAYLAND_DISPLAY names gave no window. Unset both, and gdextest starts an Xvfb"
    } else {
        "Xvfb gave no window"
    };
    Some(format!("{advice}. The engine also needs these libraries:\n  {INSTALL_COMMAND}"))
}

/// An Xauthority file with a random cookie, without which other users could read the display.
fn new_authority() -> Result<Vec<u8>> {
    let mut cookie = [0; 16];
    std::fs::File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    let (any_family, any_address, any_display) = ([0xff, 0xff], &[][..], &[][..]);
    let mut entry = any_family.to_vec();
    for field in [any_address, any_display, b"MIT-MAGIC-COOKIE-1", &cookie] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    Ok(entry)
}

impl Drop for VirtualDisplay {
    fn drop(&mut self) {
        // Not SIGKILL, which would leave its socket in /tmp/.X11-unix.
        #[cfg(unix)]
        // SAFETY: sending a signal touches no memory.
        unsafe {
            libc::kill(self.0.id() as libc::pid_t, libc::SIGTERM);
        }
        let _ = self.0.wait();
    }
}
