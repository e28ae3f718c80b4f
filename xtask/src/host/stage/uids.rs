//! `uid_cache.bin`, without which the engine resolves no `uid://` path.

use std::fs::File;
use std::io::Read;

use camino::Utf8Path;
use rayon::prelude::*;

use super::tree::Tree;

pub const FILE: &str = "uid_cache.bin";

const DIGITS: &[u8; 34] = b"abcdefghijklmnopqrstuvwxy012345678";
/// A file's own uid is always this near its start.
const HEAD_LENGTH: u64 = 1024;

/// The uid and the path of each file that has one, other than imported assets.
pub(super) fn scan(tree: &Tree) -> Vec<(String, String)> {
    let open = |file: &str| File::open(tree.dir.join(file)).ok();
    let uid_of = |file: &String| match file.rsplit_once('.')? {
        (owner, "uid") if tree.has(owner) => {
            Some((first_in(&String::from_utf8_lossy(&head(open(file)?)?))?.to_owned(), owner.to_owned()))
        }
        (_, "tscn" | "tres") => {
            let head = head(open(file)?)?;
            let tag = String::from_utf8_lossy(head.split(|byte| *byte == b']').next()?);
            Some((first_in(&tag)?.to_owned(), file.clone()))
        }
        (_, extension) if is_binary_resource(extension) => Some((of_binary(open(file)?)?, file.clone())),
        _ => None,
    };
    tree.files.par_iter().filter_map(uid_of).collect()
}

/// None for a file that is no binary resource.
pub fn of_binary_file(path: &Utf8Path) -> Option<String> {
    if !is_binary_resource(path.extension()?) {
        return None;
    }
    of_binary(File::open(path).ok()?)
}

pub fn is_binary_resource(extension: &str) -> bool {
    ["scn", "res", "material", "mesh", "meshlib", "anim", "theme", "translation", "shape", "stylebox", "occ", "lmbake"]
        .contains(&extension)
}

/// Of two files with one uid, the first counts.
pub fn render(uids: &[(String, String)]) -> Vec<u8> {
    let entries: Vec<_> = uids.iter().rev().filter_map(|(uid, file)| Some((number(uid)?, file))).collect();
    let mut bytes = (entries.len() as u32).to_le_bytes().to_vec();
    for (number, file) in entries {
        let path = format!("res://{file}");
        bytes.extend(number.to_le_bytes());
        bytes.extend((path.len() as u32).to_le_bytes());
        bytes.extend(path.bytes());
    }
    bytes
}

fn head(reader: impl Read) -> Option<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_LENGTH as usize);
    reader.take(HEAD_LENGTH).read_to_end(&mut head).ok().map(|_| head)
}

pub fn first_in(text: &str) -> Option<&str> {
    let start = text.find("uid://")?;
    let digits = text[start + 6..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    Some(&text[start..start + 6 + digits])
}

/// The engine reads `z` as `0` and `9` as a carry, but never writes them.
fn number(uid: &str) -> Option<u64> {
    let number = uid.strip_prefix("uid://")?.bytes().try_fold(0u64, |number, digit| {
        let value = match digit {
            b'a'..=b'z' => digit - b'a',
            b'0'..=b'9' => digit - b'0' + 25,
            _ => return None,
        };
        Some(number.wrapping_mul(DIGITS.len() as u64).wrapping_add(value.into()))
    });
    Some(number? & i64::MAX as u64)
}

fn text(number: u64) -> String {
    let base = DIGITS.len() as u64;
    let rests = std::iter::successors(Some(number), |rest| (*rest >= base).then_some(rest / base));
    let digits: Vec<char> = rests.map(|rest| DIGITS[(rest % base) as usize].into()).collect();
    format!("uid://{}", String::from_iter(digits.iter().rev()))
}

fn of_binary(mut file: impl Read) -> Option<String> {
    const HAS_UID: u32 = 2;
    let header = match &word(&mut file)?.to_le_bytes() {
        b"RSRC" => head(file)?,
        b"RSCC" => {
            let [_mode, block_size, length] = [word(&mut file)?, word(&mut file)?, word(&mut file)?];
            for _block in 0..=length.checked_div(block_size)? {
                word(&mut file)?;
            }
            head(ruzstd::decoding::StreamingDecoder::new(file).ok()?)?
        }
        _ => return None,
    };
    // Five words of byte order and versions, the type's name, an offset of two words, the flags, the uid.
    let mut rest = header.get(20..)?;
    let name_length = word(&mut rest)? as usize;
    rest = rest.get(name_length + 8..)?;
    let flags = word(&mut rest)?;
    let uid = i64::from_le_bytes(*rest.first_chunk()?);
    if flags & HAS_UID != 0 && uid >= 0 { Some(text(uid as u64)) } else { None }
}

fn word(reader: &mut impl Read) -> Option<u32> {
    let mut bytes = [0; 4];
    reader.read_exact(&mut bytes).ok().map(|()| u32::from_le_bytes(bytes))
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(input: &[u8]) {
    if let Some(uid) = of_binary(input) {
        assert_eq!(number(&uid).map(text), Some(uid));
    }
    if let Some(found) = first_in(&String::from_utf8_lossy(input)).and_then(number) {
        assert_eq!(number(&text(found)), Some(found));
    }
}
