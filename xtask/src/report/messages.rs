//! Shows the tool's messages on stderr, adds them to the event stream, and keeps them for the report files.
//!
//! They come from any thread, and long before the reporters exist, so this state belongs to the process.

use std::io::Write;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;

use super::events::EventStream;
use super::setup::Setup;
use super::{progress, stdout, text};
use crate::model::settings::ReporterKind;
use crate::model::status::{Level, Message};

static JOURNAL: Mutex<Journal> = Mutex::new(Journal { messages: Vec::new(), stream: None });

pub struct Journal {
    pub messages: Vec<Message>,
    /// With the JSON reporter, from `open_stream` until the run's summary.
    pub stream: Option<EventStream>,
}

pub fn journal() -> MutexGuard<'static, Journal> {
    JOURNAL.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// The sink of `model::status`. A closed stderr or stdout must not stop a run.
pub fn show(message: Message) {
    let label = match message.level {
        Level::Note => "",
        Level::Warning => "warning: ",
        Level::Error => "error: ",
    };
    progress::suspend(|| _ = writeln!(anstream::stderr(), "gdextest: {label}{}", message.text));
    let _ = journal().add(message);
}

/// Starts the JSON reporter, if it was chosen, with the messages so far.
pub fn open_stream(setup: &Setup) -> Result<()> {
    let mut journal = journal();
    if setup.reporter() == ReporterKind::Json {
        journal.stream = Some(EventStream::new(setup));
    }
    std::mem::take(&mut journal.messages).into_iter().try_for_each(|message| journal.add(message))
}

/// For a process that goes on to another run.
pub fn forget() {
    *journal() = Journal { messages: Vec::new(), stream: None };
}

impl Journal {
    pub fn add(&mut self, Message { level, text }: Message) -> Result<()> {
        let message = Message { level, text: text::uncolored(&text) };
        self.messages.push(message.clone());
        match &mut self.stream {
            Some(stream) => stdout::print(stream.message(&message)?),
            None => Ok(()),
        }
    }
}
