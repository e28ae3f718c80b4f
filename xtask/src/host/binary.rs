//! Opens ELF, Mach-O and PE files. Names come without Mach-O's leading underscore.

use anyhow::{Context, Result};
use camino::Utf8Path;
use object::{BinaryFormat, File, NameOrOrdinal, Object, ReadCache};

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
    read: impl for<'a> FnOnce(&File<'a, &'a ReadCache<std::fs::File>>) -> Result<T>,
) -> Result<T> {
    let cache = ReadCache::new(std::fs::File::open(path).with_context(|| format!("cannot open {path}"))?);
    let parse_and_read = || read(&File::parse(&cache)?);
    parse_and_read().with_context(|| format!("cannot read the symbols of {path}"))
}

pub fn plain_name(format: BinaryFormat, name: &[u8]) -> String {
    let prefix: &[u8] = if format == BinaryFormat::MachO { b"_" } else { b"" };
    String::from_utf8_lossy(name.strip_prefix(prefix).unwrap_or(name)).into_owned()
}
