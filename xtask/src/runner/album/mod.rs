//! The picture files of a run: the stored screenshots, and what failures attach.

pub mod attachments;
mod png_file;
pub mod stored;

/// All engines of a run share it.
#[derive(Default)]
pub struct Album {
    pub stored: stored::StoredScreenshots,
    pub attachments: attachments::Attachments,
}

impl Album {
    pub fn begin_round(&self) {
        self.stored.confirmed.lock().unwrap().clear();
        *self.attachments.folder.lock().unwrap() = None;
    }
}
