//! Puts pictures into the page, so that it shows them wherever it is copied to.

use base64::prelude::{BASE64_STANDARD, Engine};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};

use crate::model::results::Attachment;

/// Pictures beyond this many bytes are only linked, since a browser has to load the whole page.
const MOST_BYTES: u64 = 64 * 1024 * 1024;
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

pub struct Attacher {
    page_folder: Utf8PathBuf,
    bytes_left: u64,
}

impl Attacher {
    pub fn new(page: &Utf8Path) -> Attacher {
        let page_folder = camino::absolute_utf8(page).unwrap_or_default().with_file_name("");
        Attacher { page_folder, bytes_left: MOST_BYTES }
    }

    pub fn describe(&mut self, Attachment { name, media_type, path }: &Attachment) -> Value {
        // A link to a file below the page's folder is relative, so that it still works when the folder is moved.
        let link = crate::model::paths::below(&self.page_folder, path);
        json!({"name": name, "media_type": media_type, "path": link, "data": self.embed(path)})
    }

    fn embed(&mut self, path: &Utf8Path) -> Option<String> {
        if path.extension() != Some("png") || !path.is_file() {
            return None;
        }
        self.bytes_left = self.bytes_left.checked_sub(path.metadata().ok()?.len())?;
        let bytes = std::fs::read(path).ok()?;
        if bytes.starts_with(PNG_SIGNATURE) { Some(BASE64_STANDARD.encode(bytes)) } else { None }
    }
}
