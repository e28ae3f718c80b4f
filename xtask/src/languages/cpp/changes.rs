//! Which C++ suites a change may affect.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use object::{Object, ObjectSymbol};

use super::units::CompiledUnit;
use crate::host::changes::{Changes, Reach, is_engine_file, is_prose, paths_read_by_native_code};
use crate::host::godot::syntax::read_source;
use crate::host::project::owned;

/// Takes the files that only C++ suites use out of the unclaimed changes.
pub fn reach(changes: &mut Changes, test_files: &HashSet<&String>, units: &[CompiledUnit]) -> Result<Reach> {
    let Changes { project, unclaimed: changed, .. } = changes;
    let suite_files: HashSet<_> = test_files.iter().map(|file| project.root.join(file)).collect();
    let is_input = |path: &Utf8Path| units.iter().any(|unit| unit.inputs.iter().any(|input| input == path));
    // Nothing is known about a test file that went into no unit, so any change may affect it.
    let mut files: HashSet<String> = test_files
        .iter()
        .filter(|file| !changed.is_empty() && !is_input(&project.root.join(file)))
        .map(|file| file.to_string())
        .collect();
    // No dependency file shows what code reads as it runs, and a helper or the tested code may do the reading.
    let reads_files = |source: &Utf8Path| {
        read_source(source).is_ok_and(|text| paths_read_by_native_code(&text).is_none_or(|paths| !paths.is_empty()))
    };
    let is_in_project = |path: &&Utf8PathBuf| {
        path.starts_with(&project.root)
            && !path
                .ancestors()
                .take_while(|dir| *dir != project.root)
                .any(|dir| owned::belongs_to_a_tool(dir.as_ref()))
    };
    let inputs: HashSet<_> = units.iter().flat_map(|unit| &unit.inputs).collect();
    let reads_any_file = inputs.into_iter().filter(is_in_project).any(|path| reads_files(path));
    let fixture = &project.config.fixture;
    let sees_project_files = !fixture.assets.is_empty() || project.config.host.bootstrap.is_some();
    let mut cause = None;
    for path in changed.clone() {
        if let Some(suites) = suites_using(&path, units, &suite_files)? {
            let is_affected = |file: &str| suites.iter().any(|unit| unit.inputs.contains(&project.root.join(file)));
            files.extend(test_files.iter().filter(|file| is_affected(file)).map(|file| file.to_string()));
            changed.remove(&path);
        } else if is_input(&path)
            || reads_any_file
            || !(is_prose(&path) || (is_engine_file(&path) && !sees_project_files))
        {
            cause = cause.or(Some(path));
        }
    }
    Ok(cause.map_or(Reach::Files(files), Reach::Everything))
}

/// The units whose tests are affected by `path`. None unless `path` is used by suites alone.
///
/// What goes into any other unit can reach a test through the engine, where no dependency file shows it.
fn suites_using<'u>(
    path: &Utf8Path,
    units: &'u [CompiledUnit],
    suite_files: &HashSet<Utf8PathBuf>,
) -> Result<Option<Vec<&'u CompiledUnit>>> {
    let is_suite =
        |unit: &CompiledUnit| !unit.in_extension && unit.inputs.iter().any(|input| suite_files.contains(input));
    let mut affected: Vec<&CompiledUnit> =
        units.iter().filter(|unit| unit.inputs.iter().any(|input| input == path)).collect();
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
    Ok(if affected.iter().all(|unit| is_suite(unit)) { Some(affected) } else { None })
}

fn symbols(object: &Utf8Path, keep: impl Fn(&object::Symbol) -> bool) -> Result<BTreeSet<Vec<u8>>> {
    let bytes = std::fs::read(object)?;
    let file = object::File::parse(&*bytes)?;
    Ok(file.symbols().filter(keep).filter_map(|symbol| Some(symbol.name_bytes().ok()?.to_vec())).collect())
}
