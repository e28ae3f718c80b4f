//! The sockets of a paused engine. A clone can start a TCP server again (`src/snapshot/listeners.c`), but no connection.

use std::os::fd::RawFd;
use std::path::Path;

use super::{holds, read_text};
use crate::runner::cloning::Refusal;
use crate::runner::cloning::home::DESCRIPTOR;
use crate::runner::cloning::wire::Request;

/// In the kernel's tables: the state of a TCP server, and its queues when no client waits.
const LISTENING: &str = "0A";
const EMPTY_QUEUES: &str = "00000000:00000000";

/// `inode` is that of the socket `descriptor` of `process`, a folder in `/proc`.
pub fn check(process: &Path, descriptor: RawFd, inode: &str, request: &mut Request) -> Result<(), Refusal> {
    let row = |table: &str, inode_column: usize| {
        let text = read_text(&process.join("net").join(table)).ok()?;
        let mut rows = text.lines().map(|line| line.split_whitespace().map(str::to_owned).collect::<Vec<_>>());
        rows.find(|row| row.get(inode_column).is_some_and(|cell| cell == inode))
    };
    // The engine's own sockets are the one that serves clones, and those on which udev announces devices.
    let is_udev = || row("netlink", 9).is_some_and(|row| row[1] == libc::NETLINK_KOBJECT_UEVENT.to_string());
    let is_ours = || row("unix", 6).is_some_and(|row| row.get(7).is_some_and(|path| path.ends_with("/snapshot")));
    if is_udev() || is_ours() {
        return Ok(());
    }
    for (protocol, table) in [("TCP", "tcp"), ("TCP", "tcp6"), ("UDP", "udp"), ("UDP", "udp6")] {
        let Some(row) = row(table, 9) else { continue };
        let port = row[1].rsplit(':').next().and_then(|digits| u16::from_str_radix(digits, 16).ok()).unwrap_or(0);
        let is_clone = process.join(format!("fd/{DESCRIPTOR}")).exists();
        // Fresh engines would each be given another port, and might tell it to a program that they start.
        let differs_between_boots = !is_clone && is_chosen_by_system(port);
        if row[3] != LISTENING || row[4] != EMPTY_QUEUES || differs_between_boots {
            return Err(holds(format_args!("a socket ({protocol} port {port})")));
        }
        request.listen_anew(descriptor);
        return Ok(());
    }
    Err(holds("a socket"))
}

fn is_chosen_by_system(port: u16) -> bool {
    let range = read_text("/proc/sys/net/ipv4/ip_local_port_range".as_ref()).unwrap_or_default();
    let ends: Vec<u16> = range.split_whitespace().filter_map(|end| end.parse().ok()).collect();
    matches!(ends[..], [first, last] if (first..=last).contains(&port))
}
