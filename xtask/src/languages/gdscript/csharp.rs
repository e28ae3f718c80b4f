//! C# suites that need an engine. gdextest cannot run them, so they are left out. Those of xUnit or NUnit need none,
//! and are left to `dotnet test`.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::host::godot::syntax::read_source;
use crate::host::godot::{Scope, walk};
use crate::host::project::Project;
use crate::model::census::{Census, Framework, Obstacle, Sighting};
use crate::model::test_case::LanguageId;

/// The attribute of gdUnit4Net's suites, and the base class of GoDotTest's.
static SUITE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:\[(?:GdUnit4\.)?TestSuite\b|[\w ]*class \w+(?:\(.*\))?\s*:\s*TestClass\b)")
        .expect("a valid pattern")
});

pub fn add_to_census(project: &Project, census: &mut Census) -> Result<()> {
    let Some(dir) = &project.godot_dir else { return Ok(()) };
    // This spares all other projects a walk.
    let mut top = dir.read_dir_utf8().into_iter().flatten().flatten();
    if !top.any(|entry| entry.path().extension() == Some("csproj")) {
        return Ok(());
    }
    let is_excluded = project.exclusion()?;
    for file in walk(dir, Scope::OwnFiles).iter().filter(|file| file.ends_with(".cs") && !is_excluded(file)) {
        let source = read_source(&dir.join(file)).unwrap_or_default();
        let Some(row) = source.lines().position(|line| SUITE.is_match(line)) else { continue };
        census.sightings.push(Sighting {
            file: format!("res://{file}"),
            line: row as u32 + 1,
            language: LanguageId::GDSCRIPT,
            conversion: "gdextest cannot run C# suites, so run it there and exclude it here".into(),
            framework: Framework::HomeMade,
            tests: Vec::new(),
            obstacle: Obstacle::OtherFramework,
            witnesses: Vec::new(),
        });
    }
    Ok(())
}
