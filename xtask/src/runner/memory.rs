//! How much memory an engine uses.
//!
//! The tool measures from outside. A limit on the address space would stop sanitizers, which reserve terabytes.

pub const MEGABYTE: u64 = 1 << 20;

pub fn complaint(limit_mb: u64) -> String {
    format!(
        "the engine used more than its memory limit of {limit_mb} MB; \
         if it needs more, raise --memory-limit or `memory_limit_mb` under [gdextest.test]"
    )
}

/// The bytes that the process has written to, whether in memory or swapped out. Mapped files do not count.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn used_by(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes = |field: &str| -> Option<u64> {
        status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse().ok()
    };
    let resident = kilobytes("RssAnon:").or_else(|| kilobytes("VmRSS:"))?;
    Some((resident + kilobytes("RssShmem:").unwrap_or(0) + kilobytes("VmSwap:").unwrap_or(0)) * 1024)
}

#[cfg(target_os = "macos")]
pub fn used_by(pid: u32) -> Option<u64> {
    // SAFETY: the structure is plain numbers, and is the one that this flavour fills.
    unsafe {
        let mut usage: libc::rusage_info_v0 = std::mem::zeroed();
        let status = libc::proc_pid_rusage(pid as libc::c_int, libc::RUSAGE_INFO_V0, (&raw mut usage).cast());
        (status == 0).then_some(usage.ri_phys_footprint)
    }
}

#[cfg(windows)]
pub fn used_by(pid: u32) -> Option<u64> {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};

    const QUERY_LIMITED_INFORMATION: u32 = 0x1000;

    /// `PROCESS_MEMORY_COUNTERS`.
    #[repr(C)]
    #[derive(Default)]
    struct Counters {
        _header: [u32; 2],
        _working_set_and_pools: [usize; 6],
        committed: usize,
        _peak_committed: usize,
    }

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn OpenProcess(access: u32, inherit: i32, pid: u32) -> HandleOrNull;
        fn K32GetProcessMemoryInfo(process: RawHandle, counters: *mut Counters, size: u32) -> i32;
    }

    let process = OwnedHandle::try_from(OpenProcess(QUERY_LIMITED_INFORMATION, 0, pid)).ok()?;
    let mut counters = Counters::default();
    // SAFETY: the handle is open, and the size is that of the structure.
    let status =
        unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size_of::<Counters>() as u32) };
    (status != 0).then_some(counters.committed as u64)
}
