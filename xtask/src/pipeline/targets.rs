//! Looks up the positional arguments of `test` on disk.

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::disk::real_path;
use crate::host::project::Project;
use crate::model::file_kinds::has_suffix;
use crate::model::select::{Target, TargetKind, parent_id, suite_of_incident};

/// `suffixes` are those of the files that may hold tests.
pub fn parse(project: &Project, suffixes: &[&str], text: &str) -> Result<Target> {
    let kind = match (suite_of_incident(text), text.split_once("::")) {
        (Some(suite), _) => parse(project, suffixes, suite)?.kind,
        (None, Some((file, name))) if file.is_empty() || name.is_empty() => {
            bail!("the target {text} needs a file before `::` and a test after it")
        }
        (None, Some((file, name))) if looks_like_path(project, suffixes, file.trim_end()) => {
            let absolute = locate(project, suffixes, file.trim_end())?;
            let file = if absolute.is_file() { resource_path(project, &absolute) } else { None };
            let file =
                file.with_context(|| format!("{text}: only a script of the Godot project can stand before `::`"))?;
            TargetKind::Function { file, name: name.trim_start().into(), absolute }
        }
        _ => match locate(project, suffixes, text) {
            Ok(absolute) => {
                let spellings = [Some(project.relative(&absolute)), resource_path(project, &absolute).map(Into::into)];
                TargetKind::Path { spellings: spellings.into_iter().flatten().collect(), absolute }
            }
            Err(error) if looks_like_path(project, suffixes, parent_id(text)) || project.root.join(text).exists() => {
                return Err(error);
            }
            Err(_) => TargetKind::Id(text.into()),
        },
    };
    Ok(Target { text: text.into(), kind })
}

/// The ids of other C++ frameworks may hold slashes too, as in `Sizes/Stack.Grows/0`, and end in any words.
fn looks_like_path(project: &Project, suffixes: &[&str], text: &str) -> bool {
    let starts_in_folder = |(first, _): (&str, &str)| first == "res:" || locate(project, suffixes, first).is_ok();
    let is_sentence = text.contains(' ') && !text.contains(['/', '\\']);
    Utf8Path::new(text).has_root()
        || text.split_once(['/', '\\']).is_some_and(starts_in_folder)
        || !is_sentence && has_suffix(text.as_ref(), &["gd", "tscn", "cpp", "rs"])
}

fn locate(project: &Project, suffixes: &[&str], text: &str) -> Result<Utf8PathBuf> {
    let candidates = match text.strip_prefix("res://") {
        Some(path) => {
            vec![project.godot_dir.as_ref().with_context(|| format!("{text}: there is no project.godot"))?.join(path)]
        }
        None => {
            let here = Utf8PathBuf::try_from(std::env::current_dir()?)?;
            [Some(&project.root), project.godot_dir.as_ref(), Some(&here)]
                .into_iter()
                .flatten()
                .map(|base| base.join(text))
                .collect()
        }
    };
    let path = candidates.into_iter().find(|path| path.exists());
    let path = path.with_context(|| format!("the target {text} does not exist; paths start at {}", project.root))?;
    // A link inside the project keeps the name that the engine knows it by.
    let is_plain = path.starts_with(&project.root) && path.components().all(|part| part.as_str() != "..");
    let (typed, real): (Utf8PathBuf, _) = (path.components().collect(), real_path(&path)?);
    // Windows and macOS find `TEST/a.gd`, but ids have the case that the disk has.
    let differs_in_case = typed.as_str().to_lowercase() == real.as_str().to_lowercase();
    let path = if is_plain && !differs_in_case { typed } else { real };
    let is_inside = path.starts_with(&project.root) || resource_path(project, &path).is_some();
    ensure!(is_inside, "the target {text} is outside the project, {}", project.root);
    let is_source = path.is_dir() || has_suffix(&path, suffixes);
    ensure!(is_source, "the target {text} is not a GDScript, C++ or Rust source file");
    Ok(path)
}

fn resource_path(project: &Project, absolute: &Utf8Path) -> Option<String> {
    crate::host::godot::res_path(absolute, project.godot_dir.as_ref()?)
}
