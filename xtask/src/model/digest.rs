//! Digests of files and of values, by SHA-256 unless the caller chooses.

use std::io::{self, Read};

use serde::Serialize;
use sha2::{Digest as _, Sha256};

/// In hexadecimal.
pub type Digest = String;

pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Digest {
    hex::encode(Sha256::digest(bytes))
}

/// The first 16 digits.
pub fn short(bytes: impl AsRef<[u8]>) -> String {
    of_bytes(bytes)[..16].to_owned()
}

pub fn of_value(value: impl Serialize) -> Digest {
    of_bytes(serde_json::to_vec(&value).expect("keys are plain data"))
}

/// Enough of a value's digest to name a directory after it, and short enough for Windows paths.
pub fn name_for(value: impl Serialize) -> String {
    of_value(value)[..24].to_owned()
}

pub fn of_stream<Hasher: sha2::Digest>(mut stream: impl Read) -> io::Result<Digest> {
    let mut hasher = Hasher::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match stream.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
