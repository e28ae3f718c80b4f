//! Which C++ suites a change may affect.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use object::{Object, ObjectSymbol};

use crate::cpp::Unit;

/// The units whose tests are affected by `path`. None unless `path` is used by suites alone.
///
/// What goes into any other unit can reach a test through the engine, where no dependency file shows it.
pub fn suites_using<'u>(
    path: &Utf8Path,
    units: &'u [Unit],
    suite_files: &HashSet<Utf8PathBuf>,
) -> Result<Option<Vec<&'u Unit>>> {
    let is_suite = |unit: &Unit| !unit.in_extension && unit.inputs.iter().any(|input| suite_files.contains(input));
    let mut affected: Vec<&Unit> = units.iter().filter(|unit| unit.inputs.iter().any(|input| input == path)).collect();
    if affected.is_empty() || !affected.iter().all(|unit| is_suite(unit)) {
        return Ok(None);
    }
    // One suite may call a helper that another defines.
    let mut others = Vec::new();
    for unit in units.iter().filter(|unit| !affected.iter().any(|known| known.source == unit.source)) {
        others.push((unit, symbols(&unit.object, |symbol| symbol.is_undefined())?));
    }
    let mut next = 0;
    while let Some(unit) = affected.get(next) {
        let defined = symbols(&unit.object, |symbol| symbol.is_global() && !symbol.is_undefined())?;
        affected.extend(others.extract_if(.., |(_, needed)| !needed.is_disjoint(&defined)).map(|(unit, _)| unit));
        next += 1;
    }
    Ok(affected.iter().all(|unit| is_suite(unit)).then_some(affected))
}

fn symbols(object: &Utf8Path, keep: impl Fn(&object::Symbol) -> bool) -> Result<BTreeSet<Vec<u8>>> {
    let bytes = std::fs::read(object)?;
    let file = object::File::parse(&*bytes)?;
    Ok(file.symbols().filter(keep).filter_map(|symbol| Some(symbol.name_bytes().ok()?.to_vec())).collect())
}
