//! Takes the pictures that an engine captures: judges its screenshots, and keeps the last frame of a failing test.

use anyhow::{Context as _, Result, ensure};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::album::stored::{self, Finding, MayStore};
use super::context::Context;
use crate::host::config::is_ci;
use crate::host::disk::write_atomically;
use crate::model::events::Event;
use crate::model::facts::Fact;
use crate::model::picture::{Leeway, Picture};
use crate::model::results::Attachment;
use crate::model::test_case::TestCase;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "fact", rename_all = "snake_case")]
pub enum Capture {
    /// The engine waits for the answer.
    Screenshot(Screenshot),
    LastFrame {
        pixels: Pixels,
    },
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Screenshot {
    pixels: Pixels,
    /// Empty for the test's own.
    name: String,
    /// The script beside which it is stored. Empty for the test's own.
    suite: String,
    leeway: Leeway,
}

/// A file of raw RGBA bytes in the engine's channel. The engine would take longer to encode it than to draw it.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Pixels {
    file: String,
    width: u32,
    height: u32,
}

/// Both are empty for a match.
#[derive(Default, Serialize)]
struct Answer {
    failure: String,
    note: String,
}

/// The pictures of one engine.
pub struct Pictures<'a> {
    context: &'a Context<'a>,
    test: TestCase,
    unnamed_count: usize,
    attachments: Vec<Attachment>,
    last_frame: Option<Pixels>,
}

impl<'a> Pictures<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Pictures { context, test: TestCase::default(), unnamed_count: 0, attachments: Vec::new(), last_frame: None }
    }

    /// What the engine captures from now on belongs to `test`.
    pub fn begin(&mut self, test: TestCase) {
        (self.test, self.unnamed_count) = (test, 0);
    }

    pub fn receive(&mut self, channel: &Utf8Path, capture: Capture) -> Result<()> {
        match capture {
            Capture::LastFrame { pixels } => self.last_frame = Some(pixels),
            Capture::Screenshot(screenshot) => {
                let answer = self.judge(channel, &screenshot);
                let answer = answer.unwrap_or_else(|error| Answer { failure: format!("{error:#}"), note: "".into() });
                write_atomically(&channel.join("answer.json"), serde_json::to_vec(&answer)?)?;
            }
        }
        Ok(())
    }

    /// What has been attached since the last call.
    pub fn take_facts(&mut self, channel: &Utf8Path) -> impl Iterator<Item = Fact> {
        // An engine that was killed may not have written all of it.
        if let Some(Ok(frame)) = self.last_frame.take().map(|pixels| pixels.take(channel)) {
            self.attach(&self.test.name.clone(), &[("last frame", &frame)]);
        }
        self.attachments.drain(..).map(Fact::Attachment)
    }

    fn judge(&mut self, channel: &Utf8Path, screenshot: &Screenshot) -> Result<Answer> {
        let Screenshot { pixels, name, suite, leeway } = screenshot;
        let actual = pixels.take(channel)?;
        ensure!(
            !leeway.accepts_anything(&actual),
            "with these masks and tolerances every picture would match, so the screenshot checks nothing"
        );
        let name = if name.is_empty() { self.next_name() } else { name.clone() };
        let path =
            stored::path_of(self.context.project, if suite.is_empty() { &self.test.file } else { suite }, &name)?;
        let Context { project, album, .. } = self.context;
        Ok(match album.stored.check(project, self.may_store(), &path, &self.test.id(), &actual, leeway)? {
            Finding::Matches => Answer::default(),
            Finding::Stored { note } => Answer { note, ..Answer::default() },
            Finding::Differs { failure, expected, difference } => {
                let roles = [("expected", expected), ("actual", Some(actual)), ("difference", difference)];
                let pictures = roles.iter().filter_map(|(role, picture)| Some((*role, picture.as_ref()?)));
                self.attach(&name, &pictures.collect::<Vec<_>>());
                Answer { failure, ..Answer::default() }
            }
        })
    }

    fn may_store(&self) -> MayStore {
        if self.context.is_for_mutants {
            MayStore::Nothing
        } else if self.context.config.update_snapshots {
            MayStore::NewAndChanged
        } else if is_ci() {
            MayStore::Nothing
        } else {
            MayStore::New
        }
    }

    /// `test_menu`, then `test_menu-2`.
    fn next_name(&mut self) -> String {
        self.unnamed_count += 1;
        let name = self.test.name.replace(|it| it == '/' || stored::is_unportable(it), "_");
        if self.unnamed_count == 1 { name } else { format!("{name}-{}", self.unnamed_count) }
    }

    fn attach(&mut self, name: &str, pictures: &[(&str, &Picture)]) {
        if self.context.is_for_mutants {
            return;
        }
        match self.context.album.attachments.add(self.context.project, name, pictures) {
            Ok(attachments) => self.attachments.extend(attachments),
            Err(error) => self.context.say_once(Event::Warning, format!("cannot keep a picture: {error:#}")),
        }
    }
}

impl Pixels {
    /// Reads the file and removes it.
    fn take(&self, channel: &Utf8Path) -> Result<Picture> {
        let path = channel.join(Utf8Path::new(&self.file).file_name().unwrap_or_default());
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {path}"))?;
        std::fs::remove_file(&path)?;
        let is_whole = bytes.len() as u64 == u64::from(self.width) * u64::from(self.height) * 4;
        ensure!(is_whole, "the engine could not write the picture to {channel}; is the disk full?");
        Ok(Picture { width: self.width, height: self.height, bytes })
    }
}
