//! Turns the addresses that a dying engine recorded into functions, files and lines.

use std::collections::HashMap;

use addr2line::Loader;
use camino::Utf8Path;

use crate::model::embedded::mentions_framework;
use crate::model::paths::source_path;
use crate::model::results::Frame;

/// Parts of the paths of sources that the user did not write.
const LIBRARY_SOURCES: [&str; 4] = ["/include/c++/", "/rustc/", "/registry/src/", "/git/checkouts/"];
const SYSTEM_LIBRARIES: [&str; 9] = [
    "libasan.",
    "libubsan.",
    "libclang_rt.",
    "libc.so",
    "libpthread.so",
    "libgcc_s.",
    "libstdc++.",
    "libc++",
    "libsystem_",
];

/// Asks the engine `pid` to record its stack and die. False where it cannot be asked.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn request(pid: u32) -> bool {
    #[cfg(unix)]
    // SAFETY: sending a signal touches no memory.
    return unsafe { libc::kill(pid as libc::pid_t, libc::SIGQUIT) == 0 };
    #[cfg(not(unix))]
    false
}

/// The stack recorded in the channel directory `channel`, innermost frame first. Paths below `root` are relative.
pub fn read(channel: &Utf8Path, root: &Utf8Path) -> Vec<Frame> {
    let record = std::fs::read_to_string(channel.join("stack")).unwrap_or_default();
    let mut loaders = HashMap::new();
    let mut frames = Vec::new();
    for (offset, module) in record.lines().filter_map(|line| line.split_once(' ')) {
        let name = Utf8Path::new(module).file_name().unwrap_or(module);
        let Ok(offset) = u64::from_str_radix(offset, 16) else { continue };
        if SYSTEM_LIBRARIES.iter().any(|library| name.starts_with(library)) {
            continue;
        }
        match loaders.entry(module).or_insert_with(|| Loader::new(module).ok()) {
            Some(loader) => frames.extend(symbolise(loader, offset, name, root)),
            None => frames.push(Frame { file: name.into(), ..Frame::default() }),
        }
    }
    tidy(frames)
}

/// The function at `offset`, after any that were inlined into it.
fn symbolise(loader: &Loader, offset: u64, module: &str, root: &Utf8Path) -> Vec<Frame> {
    let address = loader.relative_address_base() + offset;
    let symbol = || loader.find_symbol(address).map(|name| addr2line::demangle_auto(name.into(), None).into_owned());
    let mut frames = Vec::new();
    if let Ok(mut inlined) = loader.find_frames(address) {
        while let Ok(Some(frame)) = inlined.next() {
            let function = frame.function.and_then(|function| Some(function.demangle().ok()?.into_owned()));
            let place = frame.location.and_then(|location| Some((location.file?, location.line?)));
            let (file, line) = place.map_or((module.into(), 0), |(file, line)| (source_path(file, root), line));
            frames.push(Frame { function: function.or_else(symbol).unwrap_or_default(), file, line });
        }
    }
    if frames.is_empty() {
        frames.push(Frame { function: symbol().unwrap_or_default(), file: module.into(), line: 0 });
    }
    frames
}

/// Keeps what the user can act on: not the framework, nor the engine that called it, nor each turn of a recursion.
fn tidy(mut frames: Vec<Frame>) -> Vec<Frame> {
    // The closure that `#[gdextest::test]` registers calls the test function.
    frames.truncate(frames.iter().position(|frame| frame.function.contains("::__INVENTORY::")).unwrap_or(frames.len()));
    // The framework's outermost frame is where the engine entered it, unless the project called it, say from a thread.
    let is_callee = |index: usize| {
        frames[index + 1..]
            .iter()
            .any(|frame| is_the_users(frame) && frame.line > 0 && Utf8Path::new(&frame.file).is_relative())
    };
    let entry = frames.iter().rposition(is_framework).filter(|&index| !is_callee(index));
    frames.truncate(entry.unwrap_or(frames.len()));
    frames.retain(|frame| !is_framework(frame) && !frame.file.starts_with("/rustc/"));
    frames.truncate(frames.iter().rposition(is_the_users).map_or(0, |outermost| outermost + 1));
    let runs = frames.chunk_by(|inner, outer| inner == outer);
    runs.map(|run| {
        let function = match (run[0].function.as_str(), run.len()) {
            ("", 1) => "(no symbol)".into(),
            ("", count) => format!("({count} frames without symbols)"),
            (function, 1) => function.into(),
            (function, count) => format!("{function} ({count} times)"),
        };
        Frame { function, ..run[0].clone() }
    })
    .collect()
}

pub fn mentions_library(text: &str) -> bool {
    LIBRARY_SOURCES.iter().any(|part| text.contains(part))
}

fn is_framework(frame: &Frame) -> bool {
    mentions_framework(&frame.file) || frame.function.trim_start_matches('<').starts_with("gdextest::")
}

/// Without a line, all that is known is whether it lies in an extension or in the engine.
fn is_the_users(frame: &Frame) -> bool {
    if frame.line == 0 { frame.file.ends_with(std::env::consts::DLL_SUFFIX) } else { !mentions_library(&frame.file) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn tidied(frames: &[(&str, &str, u32)]) -> Vec<String> {
        let frames =
            frames.iter().map(|&(function, file, line)| Frame { function: function.into(), file: file.into(), line });
        tidy(frames.collect()).into_iter().map(|frame| frame.function).collect()
    }

    const ENGINE: (&str, &str, u32) = ("", "godot", 0);

    #[test]
    fn engine_frames_are_collapsed_above_the_test_and_dropped_below_it() {
        let frames = [
            ENGINE,
            ENGINE,
            ("load", "src/framework/context.cpp", 3),
            ("check", "/cache/include/gdextest/assert.h", 9),
            ("test", "tests/level.cpp", 5),
            ("start", "/cache/src/framework/provider.cpp", 106),
            ("invoke", "/usr/include/c++/12/bits/invoke.h", 61),
            ("call", "/cache/src/framework/engine_value.cpp", 37),
            ("Callable::call", "/godot/core/variant/callable.cpp", 57),
            ("main", "godot", 0),
        ];
        assert_eq!(tidied(&frames), ["(2 frames without symbols)", "load", "test"]);
    }

    #[test]
    fn a_stripped_extension_is_still_named_and_the_engine_alone_is_not() {
        let library = format!("libgame{}", std::env::consts::DLL_SUFFIX);
        assert_eq!(tidied(&[("", &library, 0), ENGINE, ("main", "godot", 0)]), ["(no symbol)"]);
        assert!(tidied(&[ENGINE, ("main", "godot", 0)]).is_empty());
    }
}
