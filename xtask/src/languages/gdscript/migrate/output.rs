//! Writes the copies and the report, without touching an original or a copy that was edited.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use minijinja::Environment;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::rewriter::Findings;
use super::{ConvertedScript, Framework};
use crate::host::disk::{real_path, write_atomically};
use crate::model::{digest, embedded, status};

pub struct Output<'a> {
    pub framework: Framework,
    pub project_dir: &'a Utf8Path,
    pub out: &'a Utf8Path,
    pub copies: &'a [ConvertedScript],
}

impl Output<'_> {
    pub fn check_no_edits_are_lost(&self) -> Result<()> {
        self.check_originals_are_safe()?;
        let last_report = std::fs::read_to_string(self.report_path("json")).unwrap_or_default();
        for copy in self.copies {
            let path = self.out.join(&copy.file);
            let is_ours = |old: Vec<u8>| old == copy.text.as_bytes() || last_report.contains(&digest::of_bytes(&old));
            ensure!(
                std::fs::read(&path).ok().is_none_or(is_ours),
                "{path} is not as a migration left it; choose another --out, or pass --force to replace it"
            );
        }
        Ok(())
    }

    fn check_originals_are_safe(&self) -> Result<()> {
        let real = |folder: &Utf8Path, copy: &ConvertedScript| real_path(folder.join(&copy.file)).ok();
        let originals: HashSet<_> = self.copies.iter().filter_map(|copy| real(self.project_dir, copy)).collect();
        for path in self.copies.iter().filter_map(|copy| real(self.out, copy)) {
            ensure!(!originals.contains(&path), "a copy would replace the original {path}; choose another --out");
        }
        Ok(())
    }

    pub fn write(&self) -> Result<()> {
        self.check_originals_are_safe()?;
        self.copies.par_iter().try_for_each(|copy| write_atomically(&self.out.join(&copy.file), &copy.text))?;
        let report = self.report();
        let template = embedded::text("templates/migrate/report.md");
        let markdown = Environment::new().render_str(template, minijinja::value::Serde(&report))?;
        write_atomically(&self.report_path("json"), format!("{report:#}\n"))?;
        write_atomically(&self.report_path("md"), markdown)?;
        let (total, incomplete) = (self.copies.len(), &report["summary"]["incomplete_files"]);
        status::note(format_args!("converted {total} script(s) into {}; {incomplete} with open points", self.out));
        status::note(format_args!("read {}", self.report_path("md")));
        if let Some(copy) = self.copies.iter().find(|copy| copy.findings.is_undiscovered) {
            status::warning(format_args!(
                "a plain run does not look for tests at {}; add such paths to `include` in [gdextest.test]",
                copy.file
            ));
        }
        Ok(())
    }

    fn report_path(&self, extension: &str) -> Utf8PathBuf {
        self.out.join(format!("{}_migration_report.{extension}", self.framework.name()))
    }

    fn report(&self) -> Value {
        let sum = |count: fn(&Findings) -> usize| self.copies.iter().map(|copy| count(&copy.findings)).sum::<usize>();
        let incomplete = sum(|findings| usize::from(has_open_points(findings)));
        let file = |copy: &ConvertedScript| {
            let mut entry = json!(copy.findings);
            let status = if has_open_points(&copy.findings) { "rewrite_incomplete" } else { "candidate_for_execution" };
            entry["input"] = json!(format!("res://{}", copy.file));
            entry["output"] = json!(self.out.join(&copy.file));
            entry["status"] = json!(status);
            entry["sha256"] = json!(digest::of_bytes(&copy.text));
            entry
        };
        json!({
            "mode": "parallel_files",
            "framework": self.framework.name(),
            "project_path": self.project_dir,
            "output_dir": self.out,
            "summary": {
                "discovered_files": self.copies.len(),
                "candidate_files": self.copies.len() - incomplete,
                "incomplete_files": incomplete,
                "rewritten_patterns": sum(|findings| findings.rewritten.len()),
                "blocked_patterns": sum(|findings| findings.blocked.len()),
                "manual_followups": sum(|findings| findings.manual_followups.len()),
            },
            "files": self.copies.iter().map(file).collect::<Vec<_>>(),
        })
    }
}

fn has_open_points(findings: &Findings) -> bool {
    !findings.blocked.is_empty() || !findings.manual_followups.is_empty()
}

/// The comment that starts a copy; empty if nothing is left to do.
pub fn open_points(findings: &Findings) -> String {
    let blocked = findings.blocked.iter().map(|point| (point, "blocked"));
    let mut points: Vec<_> = blocked.chain(findings.manual_followups.iter().map(|point| (point, "check"))).collect();
    if points.is_empty() {
        return String::new();
    }
    points.sort_by_key(|(point, _)| point.line);
    let lines = points
        .iter()
        .map(|(point, kind)| format!("# line {}, {kind}: {}: {}\n", point.line, point.pattern, point.message));
    format!("# Open points of the migration, by line of the original script:\n{}\n", lines.collect::<String>())
}
