//! `lcov.info` and the table of percentages, for every language.

use std::fmt::Write;

use anstyle::AnsiColor;

use crate::model::results::FileCoverage;

#[derive(Clone, Copy)]
pub struct Tally {
    pub hit: usize,
    pub found: usize,
}

impl Tally {
    pub fn of(files: &[FileCoverage]) -> Tally {
        let counts = || files.iter().flat_map(|file| file.lines.values());
        Tally { hit: counts().filter(|count| **count > 0).count(), found: counts().count() }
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
        let _ = writeln!(text, "TN:\nSF:{}", file.path.as_str().replace(std::path::MAIN_SEPARATOR, "/"));
        for (line, count) in &file.lines {
            let _ = writeln!(text, "DA:{line},{count}");
        }
        let Tally { hit, found } = Tally::of(std::slice::from_ref(file));
        let _ = writeln!(text, "LH:{hit}\nLF:{found}\nend_of_record");
    }
    text
}

pub fn table(files: &[FileCoverage]) -> String {
    let row = |tally: Tally, name: &str| {
        let color = match tally.percent() {
            80.0.. => AnsiColor::Green,
            50.0.. => AnsiColor::Yellow,
            _ => AnsiColor::Red,
        };
        let (style, lines) = (color.on_default(), format!("{}/{}", tally.hit, tally.found));
        format!("  {style}{:>6}{style:#} {lines:>11}  {name}", shown_percent(tally.hit, tally.found))
    };
    let rows = files.iter().map(|file| row(Tally::of(std::slice::from_ref(file)), file.path.as_str()));
    rows.chain([row(Tally::of(files), "total")]).collect::<Vec<_>>().join("\n")
}
