//! Engine versions, and where to download them.

use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    /// The `N.N` or `N.N.N` that `text` starts with.
    pub fn leading(text: &str) -> Option<Version> {
        let mut numbers = text.split(['.', '-', '+', '~']).map_while(|part| part.parse().ok());
        Some(Version { major: numbers.next()?, minor: numbers.next()?, patch: numbers.next().unwrap_or(0) })
    }

    pub fn series(self) -> Version {
        Version { patch: 0, ..self }
    }
}

/// As Godot names its releases: without a patch number of 0.
impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        if self.patch > 0 { write!(f, ".{}", self.patch) } else { Ok(()) }
    }
}

/// `N.N.N`, or `N.N` for any of its patch releases.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct VersionSpec {
    pub first: Version,
    pub any_patch: bool,
}

impl Display for VersionSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Version { major, minor, patch } = self.first;
        if self.any_patch { write!(f, "{major}.{minor}") } else { write!(f, "{major}.{minor}.{patch}") }
    }
}

impl FromStr for VersionSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().unwrap_or_default();
        match (Version::leading(text), numbers.len()) {
            (Some(first), count @ (2 | 3)) => Ok(VersionSpec { first, any_patch: count == 2 }),
            _ => Err(format!("`{text}` is not a version such as 4.5 or 4.5.1")),
        }
    }
}

impl TryFrom<String> for VersionSpec {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

pub const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum DownloadSource {
    /// The official release, or Debian's package where that cannot be had.
    Auto,
    /// A server laid out like the official releases.
    Releases(String),
    Debian,
}

impl TryFrom<String> for DownloadSource {
    type Error = String;

    fn try_from(text: String) -> Result<DownloadSource, String> {
        match text.as_str() {
            "auto" => Ok(DownloadSource::Auto),
            "official" => Ok(DownloadSource::Releases(RELEASES.into())),
            "debian" => Ok(DownloadSource::Debian),
            url if url.starts_with("https://") || url.starts_with("http://") => {
                Ok(DownloadSource::Releases(url.trim_end_matches('/').into()))
            }
            _ => Err("expected auto, official, debian or the URL of a mirror".into()),
        }
    }
}
