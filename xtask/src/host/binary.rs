//! Opens ELF, Mach-O and PE files. Names come without Mach-O's leading underscore.

use anyhow::{Context, Result};
use camino::Utf8Path;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{Architecture, BinaryFormat, File, FileKind, NameOrOrdinal, Object, ReadCache, ReadCacheRange, ReadRef};

pub fn exports(path: &Utf8Path) -> Result<Vec<String>> {
    with_file(path, |file| {
        let mut names = Vec::new();
        for export in file.exports()? {
            if let NameOrOrdinal::Name(name) = export?.name() {
                names.push(plain_name(file.format(), name));
            }
        }
        Ok(names)
    })
}

/// Reads only the parts that `read` asks for, because debug information makes libraries large.
pub fn with_file<T>(
    path: &Utf8Path,
    read: impl for<'a> FnOnce(&File<'a, ReadCacheRange<'a, std::fs::File>>) -> Result<T>,
) -> Result<T> {
    let cache = ReadCache::new(std::fs::File::open(path).with_context(|| format!("cannot open {path}"))?);
    let parse_and_read = || {
        let (offset, size) = own_architecture(&cache)?;
        read(&File::parse(cache.range(offset, size))?)
    };
    parse_and_read().with_context(|| format!("cannot read the symbols of {path}"))
}

/// The offset and size of the part that this machine runs. That is the whole file, unless it is a universal one of
/// macOS, which holds a file for each processor.
pub fn own_architecture<'a>(data: impl ReadRef<'a>) -> Result<(u64, u64)> {
    fn among(parts: &[impl FatArch]) -> Result<(u64, u64)> {
        let own = if cfg!(target_arch = "aarch64") { Architecture::Aarch64 } else { Architecture::X86_64 };
        let part = parts.iter().find(|part| part.architecture() == own);
        part.map(FatArch::file_range).context("it has no code for this machine's processor")
    }
    match FileKind::parse(data) {
        Ok(FileKind::MachOFat32) => among(MachOFatFile32::parse(data)?.arches()),
        Ok(FileKind::MachOFat64) => among(MachOFatFile64::parse(data)?.arches()),
        _ => Ok((0, data.len().ok().context("its size is unknown")?)),
    }
}

pub fn plain_name(format: BinaryFormat, name: &[u8]) -> String {
    let prefix: &[u8] = if format == BinaryFormat::MachO { b"_" } else { b"" };
    String::from_utf8_lossy(name.strip_prefix(prefix).unwrap_or(name)).into_owned()
}
