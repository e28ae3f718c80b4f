//! The tool's side of the socket that `src/snapshot/wire.h` describes.

use std::fs::File;
use std::io::{Error, Read, Result, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;

/// What a clone does before its threads run.
#[derive(Clone, Default)]
pub struct Request(Vec<u8>);

impl Request {
    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.0.extend(format!("e\0{name}={value}\0").bytes());
    }

    pub fn open(&mut self, descriptor: RawFd, flags: i32, offset: u64, path: &Path) {
        self.0.extend(format!("o\0{descriptor}\0{flags}\0{offset}\0").bytes());
        self.0.extend(path.as_os_str().as_bytes());
        self.0.push(0);
    }

    /// One of the steps that `src/snapshot/held_files.c` lists.
    pub fn restore(&mut self, step: char, descriptor: RawFd, arguments: &[u64]) {
        let arguments: String = arguments.iter().map(|number| format!(" {}", number.cast_signed())).collect();
        self.0.extend(format!("h\0{step}{descriptor}{arguments}\0").bytes());
    }

    pub fn listen_anew(&mut self, descriptor: RawFd) {
        self.0.extend(format!("l\0{descriptor}\0").bytes());
    }

    pub fn enter(&mut self, dir: &str) {
        self.0.extend(format!("d\0{dir}\0").bytes());
    }

    pub fn append(&mut self, other: &Request) {
        self.0.extend(&other.0);
    }
}

pub struct Connection(pub UnixStream);

impl Connection {
    /// Goes through the open directory, because its path may be too long for a socket address.
    pub fn open(channel: &File) -> Result<Connection> {
        UnixStream::connect(format!("/proc/self/fd/{}/snapshot", channel.as_raw_fd())).map(Connection)
    }

    pub fn send(&self, request: &Request) -> Result<()> {
        (&self.0).write_all(&[&(request.0.len() as i32).to_ne_bytes()[..], &request.0].concat())
    }

    pub fn read_number(&self) -> Result<i32> {
        let mut bytes = [0; 4];
        (&self.0).read_exact(&mut bytes)?;
        Ok(i32::from_ne_bytes(bytes))
    }

    pub fn read_text(&self) -> Result<String> {
        std::io::read_to_string((&self.0).take(self.read_number()? as u64))
    }

    pub fn peer_pid(&self) -> Result<u32> {
        let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
        let mut size = size_of_val(&peer) as libc::socklen_t;
        // SAFETY: `peer` has the type and size that SO_PEERCRED writes.
        let outcome = unsafe {
            libc::getsockopt(self.0.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &mut size)
        };
        if outcome == 0 { Ok(peer.pid as u32) } else { Err(Error::last_os_error()) }
    }
}
