//! The memory of a paused engine.

use std::fs::File;
use std::io::Result;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// The bits of an entry of `/proc/<pid>/pagemap` for a page that is in memory or in swap.
const PAGE_IS_USED: u64 = 0b11 << 62;
const PAGES_AT_ONCE: u64 = 4096;

/// A line of `/proc/<pid>/maps`.
pub struct Mapping<'a> {
    pub addresses: Range<u64>,
    pub is_readable: bool,
    pub is_writable: bool,
    pub is_executable: bool,
    pub is_shared: bool,
    /// In the file.
    pub offset: u64,
    pub path: &'a str,
}

impl Mapping<'_> {
    pub fn parse(line: &str) -> Option<Mapping<'_>> {
        let number = |digits| u64::from_str_radix(digits, 16).ok();
        let mut fields = line.splitn(6, ' ');
        let ((start, end), mode) = (fields.next()?.split_once('-')?, fields.next()?);
        Some(Mapping {
            addresses: number(start)?..number(end)?,
            is_readable: mode.contains('r'),
            is_writable: mode.contains('w'),
            is_executable: mode.contains('x'),
            is_shared: mode.contains('s'),
            offset: number(fields.next()?)?,
            path: fields.nth(2).unwrap_or_default().trim_start(),
        })
    }

    /// As `mmap` takes it.
    pub fn protection(&self) -> i32 {
        let bits = [
            (self.is_readable, libc::PROT_READ),
            (self.is_writable, libc::PROT_WRITE),
            (self.is_executable, libc::PROT_EXEC),
        ];
        bits.iter().filter(|(is_set, _)| *is_set).map(|(_, bit)| bit).sum()
    }
}

/// Where the private memory of the process `pid` holds one of `pairs`: its index, and the address.
pub fn find(pid: u32, mappings: &[Mapping], pairs: &[[u64; 2]]) -> Result<Vec<(usize, u64)>> {
    let mut found = Vec::new();
    if pairs.is_empty() {
        return Ok(found);
    }
    let (memory, page_map) = (File::open(format!("/proc/{pid}/mem"))?, File::open(format!("/proc/{pid}/pagemap"))?);
    for mapping in mappings.iter().filter(|mapping| mapping.is_writable && !mapping.is_shared) {
        // The word before, also across the border of a page.
        let mut previous = 0;
        for page in used_pages(&page_map, &mapping.addresses)? {
            // The guard below a thread's stack counts as used, and cannot be read.
            let words = read_words(&memory, page, page_size() / 8).unwrap_or_default();
            for (address, word) in (page..).step_by(8).zip(words) {
                if let Some(index) = pairs.iter().position(|pair| *pair == [previous, word]) {
                    found.push((index, address - 8));
                }
                previous = word;
            }
        }
    }
    Ok(found)
}

/// Most of a stack or a reserved heap was never touched, and reading it would make every later fork slower.
fn used_pages(page_map: &File, addresses: &Range<u64>) -> Result<Vec<u64>> {
    let (pages, mut used) = (addresses.start / page_size()..addresses.end / page_size(), Vec::new());
    for first in pages.clone().step_by(PAGES_AT_ONCE as usize) {
        let entries = read_words(page_map, first * 8, PAGES_AT_ONCE.min(pages.end - first))?;
        let used_here = (first..).zip(entries).filter(|(_, entry)| entry & PAGE_IS_USED != 0);
        used.extend(used_here.map(|(page, _)| page * page_size()));
    }
    Ok(used)
}

fn read_words(file: &File, offset: u64, count: u64) -> Result<Vec<u64>> {
    let mut words = vec![[0; 8]; count as usize];
    file.read_exact_at(words.as_flattened_mut(), offset)?;
    Ok(words.into_iter().map(u64::from_ne_bytes).collect())
}

fn page_size() -> u64 {
    // SAFETY: this call takes no pointer.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}
