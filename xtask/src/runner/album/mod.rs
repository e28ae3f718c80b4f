//! The picture files of a run: the stored screenshots, and what failures attach.

pub mod attachments;
pub mod baselines;
mod png_file;

/// All engines of a run share it.
#[derive(Default)]
pub struct Album {
    pub baselines: baselines::Baselines,
    pub attachments: attachments::Attachments,
}

impl Album {
    pub fn begin_round(&self) {
        self.baselines.confirmed.lock().unwrap().clear();
        *self.attachments.folder.lock().unwrap() = None;
    }
}
