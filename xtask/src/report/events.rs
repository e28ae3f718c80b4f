//! The JSON reporter: one object per event, as lines of stdout or as numbered files.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};

use super::kinds::Kind;
use super::outcome::{Outcome, Report};
use super::setup::{ProjectFolders, Setup};
use super::{failure, files, text};
use crate::model::events::Event;
use crate::model::results::{Failure, Status, TestResult};
use crate::model::status::Message;
use crate::model::test_case::{LanguageId, TestCase};

/// An engine that prints without end must not fill the output directory.
const MOST_NOISE_LINES: usize = 10_000;

#[derive(Default)]
pub struct EventStream {
    directory: Option<Utf8PathBuf>,
    folders: ProjectFolders,
    files_written: usize,
    noise_lines: usize,
}

impl EventStream {
    pub fn new(setup: &Setup) -> EventStream {
        EventStream { directory: setup.options.output_dir.clone(), folders: setup.folders.clone(), ..Self::default() }
    }

    /// Like the other methods, returns the text for stdout.
    pub fn event(&mut self, event: &Event) -> Result<String> {
        let objects = match event {
            Event::TestStarted { worker, test } => {
                let about = self.about(test.language, &test.suite, &test.name, &test.file, test.line);
                vec![joined(about, json!({"kind": "test_start", "worker": worker}))]
            }
            Event::TestFinished(result) => self.finished(result),
            Event::Output { worker, text } => self.noise(*worker, text),
            _ => Vec::new(),
        };
        self.send(objects)
    }

    pub fn message(&mut self, message: &Message) -> Result<String> {
        self.send(vec![json!({"kind": "message", "level": message.level, "text": message.text})])
    }

    pub fn listed(&mut self, test: &TestCase) -> Result<String> {
        let about = self.about(test.language, &test.suite, &test.name, &test.file, test.line);
        self.send(vec![joined(about, json!({"kind": "test", "tags": test.tags}))])
    }

    pub fn finish(&mut self, report: &Report) -> Result<String> {
        let record = report.record;
        let mut objects: Vec<_> = report.incomplete.iter().flat_map(|result| self.finished(result)).collect();
        let summary = json!({
            "kind": "summary",
            "green": report.is_green(),
            "not_run": record.not_run,
            "interrupted": record.interrupted,
            "us": record.duration.as_micros() as u64,
        });
        objects.push(joined(json!(report.counts()), summary));
        self.send(objects)
    }

    fn about(&self, language: LanguageId, suite: &str, name: &str, file: &str, line: u32) -> Value {
        json!({
            "id": language.test_id(suite, name),
            "language": language,
            "suite": suite,
            "name": name,
            "file": if language.is_script(suite) { suite } else { file },
            "line": line,
            "path": self.folders.path(file),
        })
    }

    fn finished(&self, result: &TestResult) -> Vec<Value> {
        let messages: Vec<_> = result.failures.iter().map(failure::located).collect();
        let specific = match Outcome::of(result) {
            Outcome::Pass => json!({"kind": "test_pass"}),
            Outcome::Fail => json!({"kind": "test_fail", "failures": messages}),
            Outcome::Error => json!({"kind": "test_error", "message": messages.join("\n")}),
            Outcome::Pending => json!({"kind": "test_pending", "message": result.reason}),
            Outcome::Skip => json!({"kind": "test_skip", "message": result.reason}),
        };
        let shown = |each: &Failure| {
            joined(
                failure::shown(each),
                json!({"file": each.file, "line": each.line, "path": self.folders.path(&each.file)}),
            )
        };
        let common = json!({
            "shown": result.failures.iter().map(shown).collect::<Vec<_>>(),
            "worker": result.worker,
            "us": result.duration().as_micros() as u64,
            "retries": result.retries,
            "marks": result.marks,
            "notes": result.notes,
            "details": result.failures,
            "output": result.output,
            "attachments": result.attachments,
        });
        let mut about = self.about(result.language, &result.suite, &result.name, &result.file, result.line);
        if !result.engine.is_empty() {
            about["engine"] = json!(result.engine);
        }
        let mut objects = vec![joined(joined(about, common), specific)];
        if result.status == Status::Crashed {
            let file = if result.file.is_empty() { None } else { Some(&result.file) };
            let crash = json!({"kind": "worker_crashed", "worker": result.worker, "current_file": file});
            objects.push(joined(crash, json!({"message": messages.join("\n")})));
        }
        objects
    }

    fn noise(&mut self, worker: usize, text: &str) -> Vec<Value> {
        let lines = text.lines().filter(|line| !line.trim().is_empty()).take(MOST_NOISE_LINES - self.noise_lines);
        let event = |line| {
            self.noise_lines += 1;
            let is_last = self.noise_lines == MOST_NOISE_LINES;
            let line = if is_last { "gdextest: further output is not shown; --raw-log keeps it all" } else { line };
            json!({"kind": "stderr_noise", "worker": worker, "line": text::shorten(&text::uncolored(line), 4000)})
        };
        lines.map(event).collect()
    }

    fn send(&mut self, objects: Vec<Value>) -> Result<String> {
        let lines = objects.iter().map(|object| format!("{object}\n"));
        let Some(directory) = &self.directory else { return Ok(lines.collect()) };
        for line in lines {
            self.files_written += 1;
            let path = directory.join(format!("{:08}.json", self.files_written));
            ensure!(path.symlink_metadata().is_err(), in_the_way(&path));
            files::write(&path, |out| out.write_all(line.as_bytes()))?;
        }
        Ok(String::new())
    }
}

fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

/// Creates `directory`, and removes the event files of an earlier run and nothing else.
pub fn clear_directory(directory: &Utf8Path) -> Result<()> {
    let is_number = |stem: &str| stem.len() == 8 && stem.bytes().all(|byte| byte.is_ascii_digit());
    let clear = || {
        fs::create_dir_all(directory)?;
        let mut foreign = Vec::new();
        for entry in directory.read_dir_utf8()?.flatten() {
            if !entry.file_name().strip_suffix(".json").is_some_and(is_number) {
                continue;
            }
            if entry.file_type()?.is_file() && Kind::of(entry.path()) == Some(Kind::Events) {
                fs::remove_file(entry.path())?;
            } else {
                foreign.push(entry.into_path());
            }
        }
        // Hardly any run has a million events, so a name such as a date is in nobody's way.
        match foreign.iter().find(|path| path.file_name().is_some_and(|name| name.starts_with("00"))) {
            Some(path) => bail!(in_the_way(path)),
            None => Ok(()),
        }
    };
    clear().with_context(|| format!("cannot prepare --output-dir {directory}"))
}

fn in_the_way(path: &Utf8Path) -> String {
    format!("{path} has the name of an event file, but is not from this run; give --output-dir a folder of its own")
}
