//! A directory that looks like another one with some files changed. It is made of links.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

/// The changes at one path and below it. Only a folder that has some becomes a real one.
#[derive(Clone, Default)]
pub struct View {
    content: Content,
    children: BTreeMap<String, View>,
}

#[derive(Clone, Default)]
pub enum Content {
    #[default]
    Original,
    /// Gone, except for what is set below it.
    Hidden,
    Bytes(Vec<u8>),
    Link(Utf8PathBuf),
}

impl Content {
    pub fn text(text: impl Into<String>) -> Content {
        Content::Bytes(text.into().into_bytes())
    }
}

impl View {
    pub fn set(&mut self, path: impl AsRef<Utf8Path>, content: Content) {
        self.at(path.as_ref()).content = content;
    }

    pub fn at(&mut self, path: &Utf8Path) -> &mut View {
        path.iter().fold(self, |view, name| view.children.entry(name.into()).or_default())
    }

    pub fn is_original(&self) -> bool {
        matches!(self.content, Content::Original)
    }

    /// Makes the changes in `dir` itself. Its folders have to be real ones; its files may be links.
    pub fn create_over(&self, dir: &Utf8Path) -> Result<()> {
        if self.children.is_empty() {
            let _ = fs::remove_file(dir);
            return self.create(None, dir);
        }
        fs::create_dir_all(dir).with_context(|| format!("cannot create {dir}"))?;
        self.children.iter().try_for_each(|(name, child)| child.create_over(&dir.join(name)))
    }

    /// Creates the view of `original` as `destination`.
    pub fn create(&self, original: Option<&Utf8Path>, destination: &Utf8Path) -> Result<()> {
        let original = match &self.content {
            Content::Bytes(bytes) => {
                return fs::write(destination, bytes).with_context(|| format!("cannot write {destination}"));
            }
            Content::Original => original,
            Content::Hidden => None,
            Content::Link(target) => Some(target.as_path()),
        };
        if self.children.is_empty() {
            let Some(original) = original else { return Ok(()) };
            return link(original.as_ref(), destination.as_ref())
                .with_context(|| format!("cannot link {destination} to {original}"));
        }
        fs::create_dir_all(destination).with_context(|| format!("cannot create {destination}"))?;
        for entry in original.and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if !name.to_str().is_some_and(|name| self.children.contains_key(name)) {
                link(&entry.path(), &destination.as_std_path().join(name))
                    .with_context(|| format!("cannot link to {} in {destination}", entry.path().display()))?;
            }
        }
        self.children.par_iter().try_for_each(|(name, child)| {
            child.create(original.map(|dir| dir.join(name)).as_deref(), &destination.join(name))
        })
    }
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// Symbolic links need a privilege that most Windows users lack.
#[cfg(windows)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    if !original.is_dir() {
        return link_file(original, link);
    }
    junction::create(original, link).or_else(|_| link_each_file(original, link))
}

/// For a folder that no junction can lead to, such as one on a network share.
#[cfg(any(windows, test))]
fn link_each_file(original: &Path, copy: &Path) -> io::Result<()> {
    let is_wanted = |dir: &Path| !dir.ends_with(".git") && !dir.join("CACHEDIR.TAG").exists();
    let mut walk = crate::host::disk::walk_all(original);
    walk.filter_entry(move |entry| is_wanted(entry.path()));
    for entry in walk.build().flatten().take_while(|_| is_wanted(original)) {
        let place = copy.join(entry.path().strip_prefix(original).map_err(io::Error::other)?);
        if entry.path().is_dir() { fs::create_dir_all(place) } else { link_file(entry.path(), &place) }?;
    }
    Ok(())
}

/// While a hard link is made or removed, Godot on Windows cannot open the file by any of its names. So only a file that
/// is slow to copy gets one, and never a script that the engines of another run are loading.
#[cfg(any(windows, test))]
fn link_file(original: &Path, link: &Path) -> io::Result<()> {
    const LARGEST_COPIED: u64 = 1 << 20;
    if original.metadata()?.len() > LARGEST_COPIED {
        return hard_link_or_copy(original, link);
    }
    // It may be an earlier hard link, and copying onto that would empty the original.
    if link.exists() {
        fs::remove_file(link)?;
    }
    fs::copy(original, link).map(drop)
}

pub fn hard_link_or_copy(original: &Path, link: &Path) -> io::Result<()> {
    // Copying onto an earlier hard link would empty the original.
    if link.exists() {
        fs::remove_file(link)?;
    }
    fs::hard_link(original, link).or_else(|_| fs::copy(original, link).map(drop))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_of_links_has_every_file_but_those_of_git_and_cargo() {
        let (original, copy) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let files = ["a.gd", "data/.hidden/b.txt", "lib/.git/HEAD", "target/CACHEDIR.TAG"];
        for file in files.map(|file| original.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, "")).unwrap();
        }
        link_each_file(original.path(), copy.path()).unwrap();
        assert_eq!(files.map(|file| copy.path().join(file).exists()), [true, true, false, false]);
    }
}
