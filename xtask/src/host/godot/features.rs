//! The feature tags that decide which keys of a manifest apply.

use std::env::consts;

#[derive(Clone, Debug)]
pub struct Features {
    platform: &'static str,
    architecture: &'static str,
    tags: Vec<&'static str>,
}

impl Features {
    /// Those of an editor binary on this machine, whether or not it runs with `--editor`.
    pub fn host() -> Features {
        Features::editor_binary(consts::OS, consts::ARCH)
    }

    /// `os` and `arch` are spelled as in `std::env::consts`.
    pub fn editor_binary(os: &'static str, arch: &'static str) -> Features {
        let platform = match os {
            "linux" => vec!["linux", "linuxbsd"],
            "macos" => vec!["macos", "universal"],
            "windows" => vec!["windows"],
            bsd => vec![bsd, "linuxbsd", "bsd"],
        };
        let architecture = match arch {
            "x86_64" => vec!["x86_64", "x86", "64"],
            "x86" => vec!["x86_32", "x86", "32"],
            "aarch64" => vec!["arm64", "arm", "64"],
            "arm" => vec!["arm32", "arm", "32"],
            "riscv64" => vec!["rv64", "riscv", "64"],
            other => vec![other, "64"],
        };
        let tags = [&platform[..], &architecture, &["editor", "debug", "pc", "threads", "single"]].concat();
        Features { platform: platform[0], architecture: architecture[0], tags }
    }

    /// The usual key for a debug library of this engine.
    pub fn debug_key(&self) -> String {
        format!("{}.debug.{}", self.platform, self.architecture)
    }

    /// For an engine built with `precision=double`.
    pub fn with_double_precision(mut self) -> Features {
        self.tags.retain(|tag| *tag != "single");
        self.tags.push("double");
        self
    }

    /// Whether `key` is for this platform, be it for a debug or for a release build.
    pub fn matches_any_build(&self, key: &str) -> bool {
        self.matched_tags(&key.replace("template_", "").replace("release", "debug")).is_some()
    }

    /// The number of tags in a key such as `linux.debug.x86_64`, if all of them hold.
    pub fn matched_tags(&self, key: &str) -> Option<usize> {
        let all_hold = key.split('.').all(|tag| self.tags.contains(&tag.trim()));
        if all_hold { Some(key.split('.').count()) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_use_godots_names() {
        assert_eq!(Features::editor_binary("macos", "aarch64").debug_key(), "macos.debug.arm64");
        assert_eq!(Features::editor_binary("windows", "x86").debug_key(), "windows.debug.x86_32");
    }
}
