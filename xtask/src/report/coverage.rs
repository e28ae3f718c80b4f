//! `lcov.info` and the table of percentages, for every language.

use std::fmt::Write;

use anstyle::AnsiColor;

use crate::model::coverage::{FileCoverage, Measure};

#[derive(Clone, Copy)]
pub struct Tally {
    pub hit: usize,
    pub found: usize,
}

impl Tally {
    pub fn of(files: &[FileCoverage], measure: Measure) -> Tally {
        let counts: Vec<u64> = files.iter().flat_map(|file| file.counts(measure)).collect();
        Tally { hit: counts.iter().filter(|count| **count > 0).count(), found: counts.len() }
    }

    pub fn percent(self) -> f64 {
        if self.found == 0 { 100.0 } else { (100 * self.hit) as f64 / self.found as f64 }
    }
}

/// Rounded down, so that it never shows a goal as reached that is not. Nothing of nothing is 100%.
pub fn shown_percent(part: usize, whole: usize) -> String {
    let tenths = (1000 * part).checked_div(whole).unwrap_or(1000);
    format!("{}.{}%", tenths / 10, tenths % 10)
}

pub fn lcov(files: &[FileCoverage]) -> String {
    let mut text = String::new();
    for file in files {
        let _ = write_record(&mut text, file);
    }
    text
}

fn write_record(text: &mut String, file: &FileCoverage) -> std::fmt::Result {
    let tally = |measure| Tally::of(std::slice::from_ref(file), measure);
    writeln!(text, "TN:\nSF:{}", file.path.as_str().replace(std::path::MAIN_SEPARATOR, "/"))?;
    if !file.functions.is_empty() {
        // Readers split these rows at commas.
        let functions = || file.functions.iter().map(|(line, it)| (line, it.name.replace(',', ";"), it.calls));
        functions().try_for_each(|(line, name, _)| writeln!(text, "FN:{line},{name}"))?;
        functions().try_for_each(|(_, name, calls)| writeln!(text, "FNDA:{calls},{name}"))?;
        let Tally { hit, found } = tally(Measure::Functions);
        writeln!(text, "FNF:{found}\nFNH:{hit}")?;
    }
    if !file.branches.is_empty() {
        for (line, ways) in &file.branches {
            let was_reached = ways.iter().any(|count| *count > 0);
            for (way, count) in ways.iter().enumerate() {
                writeln!(text, "BRDA:{line},0,{way},{}", if was_reached { count.to_string() } else { "-".into() })?;
            }
        }
        let Tally { hit, found } = tally(Measure::Branches);
        writeln!(text, "BRF:{found}\nBRH:{hit}")?;
    }
    file.lines.iter().try_for_each(|(line, count)| writeln!(text, "DA:{line},{count}"))?;
    let Tally { hit, found } = tally(Measure::Lines);
    writeln!(text, "LH:{hit}\nLF:{found}\nend_of_record")
}

pub fn table(files: &[FileCoverage]) -> String {
    let row = |files: &[FileCoverage], name: &str| {
        let cells = [Measure::Functions, Measure::Branches, Measure::Lines].map(|it| cell(Tally::of(files, it)));
        format!("{}  {name}", cells.concat())
    };
    let heading = ["functions", "branches", "lines"].map(|title| format!("{title:>20}")).concat();
    let rows = files.iter().map(|file| row(std::slice::from_ref(file), file.path.as_str()));
    std::iter::once(heading).chain(rows).chain([row(files, "total")]).collect::<Vec<_>>().join("\n")
}

fn cell(tally: Tally) -> String {
    if tally.found == 0 {
        return format!("{:>20}", "-");
    }
    let color = match tally.percent() {
        80.0.. => AnsiColor::Green,
        50.0.. => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let (style, counts) = (color.on_default(), format!("{}/{}", tally.hit, tally.found));
    format!("  {style}{:>6}{style:#} {counts:>11}", shown_percent(tally.hit, tally.found))
}
