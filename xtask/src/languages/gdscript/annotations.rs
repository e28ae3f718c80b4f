//! The `## @tag`-style comments that steer how tests run.

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;

use crate::model::settings::{Clock, DisplayMode, HostMode, Isolation};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    pub tags: Vec<String>,
    pub timeout_ms: Option<u64>,
    pub isolation: Option<Isolation>,
    pub clock: Option<Clock>,
    pub serial: Option<String>,
    pub host: Option<HostMode>,
    pub display: Option<DisplayMode>,
    pub main_scene: Option<bool>,
}

impl Annotations {
    /// The annotations in the comments directly above `lines[row]`. `path` is for messages.
    pub fn above(lines: &[&str], row: usize, path: &str) -> Result<Annotations> {
        let continues = |line: &&&str| line.trim_start().starts_with(['#', '@']) && !line.contains("func ");
        let count = lines[..row].iter().rev().take_while(continues).count();
        Annotations::parse(lines, row - count..row, path)
    }

    /// The annotations ahead of the file's first member. They also count after `extends`, where Godot expects a
    /// script's own comments.
    pub fn of_file(lines: &[&str], path: &str) -> Result<Annotations> {
        let is_comment = |line: &&&str| line.starts_with(['#', '@']);
        let is_no_code = |line: &&&str| line.trim().is_empty() || is_comment(line);
        let is_header = |line: &&&str| match line.split_whitespace().next() {
            Some("extends" | "class_name") => true,
            _ => line.starts_with('#') || is_no_code(line) && !line.contains("func "),
        };
        let first_code = lines.iter().take_while(is_no_code).count();
        let mut end = lines.iter().take_while(is_header).count();
        let starts_with = |row: usize, word: &str| lines.get(row).is_some_and(|line| line.starts_with(word));
        if end > first_code && ["func ", "static ", "class ", "@"].iter().any(|word| starts_with(end, word)) {
            // The comments directly above that member are its own.
            end -= lines[..end].iter().rev().take_while(is_comment).count();
        }
        let mut annotations = Annotations::parse(lines, 0..end, path)?;
        if starts_with(first_code, "func ") {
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
            host: self.host.or(outer.host),
            display: self.display.or(outer.display),
            main_scene: self.main_scene.or(outer.main_scene),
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
            "host" => self.host = Some(choice(value, "runtime, editor")?),
            "display" => self.display = Some(choice(value, "headless, windowed")?),
            "main_scene" => match value {
                "" | "true" => self.main_scene = Some(true),
                "false" => self.main_scene = Some(false),
                _ => bail!("expected true, false or nothing; the scene is the one that project.godot names"),
            },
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
