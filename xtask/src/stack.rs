//! Turns the addresses that a dying engine recorded into functions, files and lines.

use camino::Utf8Path;

use crate::results::Frame;

/// The stack recorded in the channel directory `channel`, innermost frame first. Paths below `root` are relative.
pub fn read(channel: &Utf8Path, root: &Utf8Path) -> Vec<Frame> {
    Vec::new()
}
