//! Reads the symbols of ELF, Mach-O and PE files. Names come without Mach-O's leading underscore.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile, FileHeader};
use object::{BinaryFormat, File, Object, ObjectSection, ObjectSymbol, ReadRef, SymbolFlags};
use regex::Regex;

use crate::host::binary::{own_architecture, plain_name, with_file};
use crate::model::text::pattern;

/// What a library asks of the loader.
#[derive(Default)]
pub struct Linkage {
    /// Without those that are optional, or that the linker has already found in a system library.
    pub imports: Vec<Import>,
    pub dependencies: Vec<String>,
    pub search_dirs: Vec<Utf8PathBuf>,
}

pub struct Import {
    pub symbol: String,
    /// The only library that may supply it.
    pub library: Option<String>,
}

/// The symbols that an object, or the members of an archive, use without defining them.
pub fn undefined_in_objects(path: &Utf8Path) -> Result<Vec<String>> {
    let mut symbols = Vec::new();
    for_each_object(path, |file| {
        let undefined = file.symbols().filter(|symbol| symbol.is_undefined());
        symbols.extend(undefined.filter_map(|symbol| Some(plain_name(file.format(), symbol.name_bytes().ok()?))));
    })?;
    symbols.retain(|symbol| !symbol.is_empty());
    Ok(symbols)
}

/// The file names of the libraries that an object, or the members of an archive, tell Microsoft's linker to add.
pub fn default_libraries(path: &Utf8Path) -> Result<Vec<String>> {
    static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i-u:defaultlib):("[^"]+"|[^" ]+)"#));
    let mut names = Vec::new();
    for_each_object(path, |file| {
        let options = file.section_by_name(".drectve").and_then(|section| section.data().ok()).unwrap_or_default();
        for found in OPTION.captures_iter(&String::from_utf8_lossy(options)) {
            let name = found[1].trim_matches('"');
            names.push(if name.to_lowercase().ends_with(".lib") { name.to_owned() } else { format!("{name}.lib") });
        }
    })?;
    Ok(names)
}

fn for_each_object(path: &Utf8Path, mut visit: impl FnMut(&File)) -> Result<()> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
    let (offset, size) = own_architecture(&*bytes).with_context(|| format!("cannot read the symbols of {path}"))?;
    let bytes = bytes.as_slice().read_bytes_at(offset, size).ok().with_context(|| format!("{path} is cut short"))?;
    let objects: Vec<&[u8]> = match ArchiveFile::parse(bytes) {
        Ok(archive) => archive.members().filter_map(|member| member.ok()?.data(bytes).ok()).collect(),
        Err(_) => vec![bytes],
    };
    // An import library or an archive of bitcode has members of other kinds.
    objects.into_iter().filter_map(|object| File::parse(object).ok()).for_each(|file| visit(&file));
    Ok(())
}

pub fn linkage(path: &Utf8Path) -> Result<Linkage> {
    with_file(path, |file| match file {
        File::Elf32(elf) => elf_linkage(elf),
        File::Elf64(elf) => elf_linkage(elf),
        _ if file.format() == BinaryFormat::MachO => {
            let is_looked_up = |symbol: &object::Symbol<_>| {
                let SymbolFlags::MachO { n_desc, .. } = symbol.flags() else { return false };
                symbol.is_undefined() && !symbol.is_weak() && n_desc.0 >> 8 == 0xfe
            };
            let names = file.symbols().filter(is_looked_up).filter_map(|symbol| symbol.name_bytes().ok());
            // The name of the loader's own helper is left undefined when nothing links the system library.
            let names = names.filter(|name| *name != b"dyld_stub_binder");
            let imports = names.map(|name| Import { symbol: plain_name(file.format(), name), library: None });
            Ok(Linkage { imports: imports.collect(), ..Linkage::default() })
        }
        _ => {
            let mut linkage = Linkage::default();
            for import in file.imports()? {
                let import = import?;
                let library = String::from_utf8_lossy(import.library()).into_owned();
                linkage.dependencies.push(library.clone());
                let object::NameOrOrdinal::Name(name) = import.name() else { continue };
                linkage.imports.push(Import { symbol: plain_name(file.format(), name), library: Some(library) });
            }
            Ok(linkage)
        }
    })
}

fn elf_linkage<'data, Elf: FileHeader, R: ReadRef<'data>>(elf: &ElfFile<'data, Elf, R>) -> Result<Linkage> {
    let (endian, data, sections) = (elf.endian(), elf.data(), elf.elf_section_table());
    let mut linkage = Linkage::default();
    let versions = sections.versions(endian, data)?;
    for symbol in elf.dynamic_symbols().filter(|symbol| symbol.is_undefined() && !symbol.is_weak()) {
        let version = versions.as_ref().map(|all| all.version(all.version_index(endian, symbol.index()).index()));
        if !matches!(version, Some(Ok(Some(_)))) && !symbol.name()?.is_empty() {
            linkage.imports.push(Import { symbol: symbol.name()?.into(), library: None });
        }
    }
    let table = sections.dynamic_table(endian, data)?;
    for entry in &table {
        let text = || table.string(entry).map(String::from_utf8_lossy);
        match entry.tag {
            object::elf::DT_NEEDED => linkage.dependencies.push(text()?.into_owned()),
            object::elf::DT_RPATH | object::elf::DT_RUNPATH => {
                linkage.search_dirs.extend(text()?.split(':').map(Into::into))
            }
            _ => {}
        }
    }
    Ok(linkage)
}
