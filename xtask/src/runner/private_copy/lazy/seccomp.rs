//! Has the kernel hold an engine before each of the system calls in `calls`, and answers it. See seccomp_unotify(2).

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::mem::{offset_of, zeroed};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, mpsc};

use anyhow::{Context, Result};
use libc::{seccomp_data, seccomp_notif, seccomp_notif_resp, sock_filter};

use super::UserFiles;
use super::calls::{self, Purpose};
use super::stand_ins::{self, Use};
use crate::runner::private_copy::refused_writes;

/// The first to let a held call go on and to say when no process is left.
const OLDEST_KERNEL: [u32; 2] = [5, 8];
/// AUDIT_ARCH_X86_64 or AUDIT_ARCH_AARCH64. Programs for another architecture number their calls differently.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xC000_003E } else { 0xC000_00B7 };
/// SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP: the engine and the thread that answers it take turns on one core.
const SAME_CORE: libc::c_ulong = 1;

/// Some sandboxes refuse the filter, and a process tree can have only one such listener.
pub fn is_available() -> bool {
    static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        let setting = |name| fs::read_to_string(format!("/proc/sys/kernel/{name}")).unwrap_or_default();
        let version: Vec<u32> = setting("osrelease").split('.').map_while(|part| part.parse().ok()).collect();
        // From level 2 on, Yama keeps a process from reading the memory of its own children.
        let may_read_paths = setting("yama/ptrace_scope").trim() < "2";
        version[..] >= OLDEST_KERNEL[..]
            && may_read_paths
            && std::thread::spawn(|| filter_this_thread().is_ok()).join().unwrap_or(false)
    });
    *IS_AVAILABLE
}

/// Calls `start` on a thread of its own. The processes that it starts inherit that thread's filter.
pub fn supervise<T: Send>(user_files: Arc<UserFiles>, start: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // A daemon that a test starts must stay our descendant, or Yama would hide its paths from us.
    // SAFETY: this request takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    let (send_listener, listener) = mpsc::channel();
    std::thread::spawn(move || listener.recv().map(|listener| answer_calls(listener, &user_files)));
    let start_filtered = move || {
        let listener = filter_this_thread().context("cannot watch the engine's writes; set `copy_on_write = false`")?;
        send_listener.send(listener)?;
        start()
    };
    std::thread::scope(|scope| scope.spawn(start_filtered).join()).expect("starting a process does not panic")
}

fn filter_this_thread() -> io::Result<OwnedFd> {
    let mut instructions = filter();
    let program = libc::sock_fprog { len: instructions.len() as u16, filter: instructions.as_mut_ptr() };
    // Without SPEC_ALLOW, older kernels turn on a mitigation that slows the whole engine.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` outlives the call, which returns a new descriptor or -1.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        match libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) {
            -1 => Err(io::Error::last_os_error()),
            listener => Ok(OwnedFd::from_raw_fd(listener as i32)),
        }
    }
}

/// A classic BPF program. Each test falls through to the next instruction when it holds, and otherwise skips some.
fn filter() -> Vec<sock_filter> {
    let instruction = |code: u32, k: u32, jf: u8| sock_filter { code: code as u16, jt: 0, jf, k };
    let load = |offset: usize| instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0);
    let if_equal = |value: u32, else_skip| instruction(libc::BPF_JMP | libc::BPF_JEQ, value, else_skip);
    let if_any = |bits: i32| instruction(libc::BPF_JMP | libc::BPF_JSET, bits as u32, 1);
    let [allow, hold, unknown] =
        [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_USER_NOTIF, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32]
            .map(|answer| instruction(libc::BPF_RET, answer, 0));

    // io_uring would open files behind the filter's back. Libraries fall back to plain calls without it.
    let mut checks = vec![load(offset_of!(seccomp_data, nr)), if_equal(libc::SYS_io_uring_setup as u32, 1), unknown];
    for call in calls::all() {
        let number = call.number as u32;
        match call.only_with {
            None => checks.extend([if_equal(number, 1), hold]),
            Some((argument, bits)) => {
                let flags = offset_of!(seccomp_data, args) + 8 * argument;
                checks.extend([if_equal(number, 4), load(flags), if_any(bits), hold, allow]);
            }
        }
    }
    let start = [load(offset_of!(seccomp_data, arch)), if_equal(ARCHITECTURE, checks.len() as u8)];
    [&start[..], &checks, &[allow]].concat()
}

/// Returns when the last process with the filter has ended.
fn answer_calls(listener: OwnedFd, user_files: &UserFiles) {
    let fd = listener.as_raw_fd();
    // SAFETY: each request gets a pointer to the structure that it is defined with, and zero is valid for all fields.
    unsafe {
        libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SAME_CORE);
        loop {
            let mut ready = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
            libc::poll(&mut ready, 1, -1);
            if ready.revents & libc::POLLHUP != 0 {
                return;
            }
            let mut held: seccomp_notif = zeroed();
            if ready.revents == 0 || libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut held) != 0 {
                continue;
            }
            let mut answer = seccomp_notif_resp { id: held.id, ..zeroed() };
            match prepare_paths(&held, user_files) {
                Ok(()) => answer.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                // The call fails, as with a full disk, rather than reach the user's file.
                Err(error) => answer.error = -error.raw_os_error().unwrap_or(libc::EIO),
            }
            libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer);
        }
    }
}

fn prepare_paths(held: &seccomp_notif, user_files: &UserFiles) -> io::Result<()> {
    let (pid, arguments) = (held.pid, &held.data.args);
    let paths = calls::all().filter(|call| call.number == libc::c_long::from(held.data.nr)).flat_map(|call| call.paths);
    for argument in paths {
        // With no path, the call is about a file that is open already.
        let Some(path) = read_path(pid, arguments[argument.text])? else { continue };
        let folder = argument.folder.map(|index| arguments[index] as i32);
        let start = match folder {
            None | Some(libc::AT_FDCWD) => format!("/proc/{pid}/cwd"),
            Some(folder) => format!("/proc/{pid}/fd/{folder}"),
        };
        let mut flags = arguments[argument.text + 1].to_ne_bytes();
        if let Purpose::OpenWithStructure = argument.purpose {
            let address = arguments[argument.text + 1];
            memory_of(pid)?.read_exact_at(&mut flags, address)?;
        }
        let flags = u64::from_ne_bytes(flags) as i32;
        let (mut purpose, follows_link) = argument.purpose_with(flags);
        if purpose == Use::Remove && folder.is_some_and(|it| it != libc::AT_FDCWD) && flags & libc::AT_REMOVEDIR == 0 {
            purpose = Use::RemoveListed;
        }
        let destination = stand_ins::prepare(pid, &Path::new(&start).join(path), purpose, follows_link)?;
        if let Some(file) = user_files.harmed_by(&destination, purpose) {
            // `git status` only wants to refresh its cache, and does without.
            if !destination.path.ends_with(".git/index.lock") {
                refused_writes::record(pid, file);
            }
            return Err(io::Error::from_raw_os_error(libc::EROFS));
        }
    }
    Ok(())
}

fn read_path(pid: u32, address: u64) -> io::Result<Option<PathBuf>> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    // The read ends early where the process's memory does. If the address is bad, the kernel will say so itself.
    let length = memory_of(pid)?.read_at(&mut bytes, address).unwrap_or(0);
    let text = CStr::from_bytes_until_nul(&bytes[..length]).unwrap_or_default().to_bytes();
    Ok(if text.is_empty() { None } else { Some(OsStr::from_bytes(text).into()) })
}

fn memory_of(pid: u32) -> io::Result<File> {
    File::open(format!("/proc/{pid}/mem"))
}
