//! Which engine versions a project wants.

use std::fmt::{self, Display};

use crate::host::godot::ConfigFile;
use crate::host::project::Project;
use crate::model::version::{Version, VersionSpec};

/// Script errors are observed through `Logger`, which came with this release.
const FLOOR: Version = Version { major: 4, minor: 5, patch: 0 };
/// What is installed for a project that names no version: the release that gdextest is tested with. A crate that uses
/// `godot` 0.5 needs it too, unless it asks for an older one.
const USUAL_RELEASE: Version = Version { major: 4, minor: 6, patch: 0 };

#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub minimum: Version,
    pub pinned: Option<VersionSpec>,
    /// The release that last saved `project.godot`.
    pub project: Option<Version>,
    /// The project has C# code, which only the .NET build of the engine runs.
    pub dotnet: bool,
}

impl Wanted {
    pub fn by(project: &Project) -> Wanted {
        let settings = project.godot_dir.as_ref().and_then(|dir| ConfigFile::read(&dir.join("project.godot")).ok());
        let features = settings.as_ref().map(|file| file.strings("application", "config/features")).unwrap_or_default();
        Wanted {
            minimum: Version::leading(&project.config.minimum_required_godot_version).unwrap_or(FLOOR).max(FLOOR),
            pinned: super::several::oldest_version(project).or(project.config.godot_version),
            project: features.iter().copied().find_map(Version::leading),
            dotnet: features.contains(&"C#"),
        }
    }

    pub fn is_new_enough(&self, version: Version) -> bool {
        version >= self.minimum
    }

    pub fn accepts(&self, version: Version) -> bool {
        let fits = |pin: VersionSpec| pin.first == if pin.any_patch { version.series() } else { version };
        self.is_new_enough(version) && self.pinned.is_none_or(fits)
    }

    /// The release to install. `takes_any_patch` says whether a later patch of it is preferred.
    pub fn release(&self) -> Version {
        self.pinned.map(|pin| pin.first).or(self.project).unwrap_or(USUAL_RELEASE).max(self.minimum)
    }

    /// Whether a later patch of `release` is welcome.
    pub fn takes_any_patch(&self) -> bool {
        self.pinned.is_none_or(|pin| pin.any_patch)
    }

    /// How far `version` is from the project's. At equal distance a newer engine is the better one.
    pub fn distance(&self, version: Version) -> (u32, u32, bool) {
        let Some(project) = self.project else { return Default::default() };
        (project.major.abs_diff(version.major), project.minor.abs_diff(version.minor), version < project)
    }
}

impl Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.pinned {
            Some(pin) => write!(f, "{}", pin.first),
            None => write!(f, "{} or later", self.minimum),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(text: &str) -> Version {
        Version::leading(text).unwrap()
    }

    #[test]
    fn versions_compare_as_numbers() {
        assert!(version("4.10.stable.official.1a2b") > version("4.9.3.stable"));
        assert_eq!(version("4.6.3+ds-2").to_string(), "4.6.3");
        assert_eq!(version("4.5.beta2.mono.123").to_string(), "4.5");
        assert_eq!(Version::leading("Forward Plus"), None);
    }

    #[test]
    fn a_pin_without_a_patch_number_takes_any() {
        let pinned =
            |pin: &str| Wanted { minimum: FLOOR, pinned: Some(pin.parse().unwrap()), project: None, dotnet: false };
        assert!(pinned("4.6").accepts(version("4.6.3")));
        assert!(!pinned("4.6.0").accepts(version("4.6.3")));
        assert!(!pinned("4.6").accepts(version("4.7")));
        assert!(!pinned("4.4").accepts(version("4.4")));
        assert!(["4", "4.5.1.2", "4.x", "4.5-stable", ""].iter().all(|text| text.parse::<VersionSpec>().is_err()));
    }
}
