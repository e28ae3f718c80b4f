//! The `## @tag`-style comments that steer how tests run.

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;

use crate::model::settings::{Clock, Isolation};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    pub tags: Vec<String>,
    pub timeout_ms: Option<u64>,
    pub isolation: Option<Isolation>,
    pub clock: Option<Clock>,
    pub serial: Option<String>,
}

impl Annotations {
    /// Those in the comments directly above `lines[row]`. `path` is for messages.
    pub fn above(lines: &[&str], row: usize, path: &str) -> Result<Annotations> {
        let continues = |line: &&&str| line.trim_start().starts_with(['#', '@']) && !line.contains("func ");
        let count = lines[..row].iter().rev().take_while(continues).count();
        Annotations::parse(lines, row - count..row, path)
    }

    /// Those ahead of the file's first line of code.
    pub fn of_file(lines: &[&str], path: &str) -> Result<Annotations> {
        let count = lines.iter().take_while(|line| line.trim().is_empty() || line.starts_with(['#', '@'])).count();
        let mut annotations = Annotations::parse(lines, 0..count, path)?;
        if lines.get(count).is_some_and(|line| line.starts_with("func ")) {
            annotations.tags.clear();
        }
        Ok(annotations)
    }

    /// These, with what they leave open taken from the enclosing class or file.
    pub fn within(&self, outer: &Annotations) -> Annotations {
        let own_tags = self.tags.iter().filter(|tag| !outer.tags.contains(tag));
        Annotations {
            tags: outer.tags.iter().chain(own_tags).cloned().collect(),
            timeout_ms: self.timeout_ms.or(outer.timeout_ms),
            isolation: self.isolation.or(outer.isolation),
            clock: self.clock.or(outer.clock),
            serial: self.serial.clone().or_else(|| outer.serial.clone()),
        }
    }

    fn parse(lines: &[&str], rows: std::ops::Range<usize>, path: &str) -> Result<Annotations> {
        let mut annotations = Annotations::default();
        for row in rows {
            let line = lines[row].trim();
            annotations.add(line).with_context(|| format!("{path}:{}: `{line}`", row + 1))?;
        }
        Ok(annotations)
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let comment = line.trim_start_matches('#').trim_start();
        let (name, value) = match (comment.strip_prefix('@'), comment.strip_prefix("gdtest:")) {
            (Some(rest), _) if line.starts_with("##") => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
            (_, Some(rest)) => rest.split_once('=').unwrap_or_default(),
            _ => return Ok(()),
        };
        let value = value.trim();
        match name.trim() {
            "tag" => self.tags.push(one_word(value)?),
            "serial" => self.serial = Some(one_word(value)?),
            "isolation" => self.isolation = Some(choice(value, "test, suite, none")?),
            "clock" => self.clock = Some(choice(value, "real, fixed")?),
            "timeout" => match value.parse() {
                Ok(0) | Err(_) => bail!("expected a number of milliseconds above 0, such as 5000"),
                Ok(milliseconds) => self.timeout_ms = Some(milliseconds),
            },
            _ => {}
        }
        Ok(())
    }
}

fn one_word(value: &str) -> Result<String> {
    if value.is_empty() || value.contains(char::is_whitespace) {
        bail!("expected one name with no spaces in it");
    }
    Ok(value.into())
}

fn choice<T: DeserializeOwned>(value: &str, names: &str) -> Result<T> {
    serde_json::from_value(value.to_lowercase().into()).map_err(|_| anyhow!("expected one of: {names}"))
}
