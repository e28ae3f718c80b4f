//! What each key accepts. These run while deserialising, so that an error knows its line or its variable.

use camino::Utf8PathBuf;
use serde::de::{Deserialize, Deserializer, Error};

use crate::model::paths::file_of;
use crate::model::version::VersionSpec;

/// Declares a `deserialize_with` function from a check that returns the complaint.
macro_rules! rule {
    ($name:ident, $type:ty, $check:expr) => {
        pub fn $name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$type, D::Error> {
            let value = <$type>::deserialize(deserializer)?;
            let check: fn(&$type) -> Result<(), String> = $check;
            check(&value).map_err(D::Error::custom)?;
            Ok(value)
        }
    };
}

rule!(positive, u64, |number| require(*number > 0, "must be greater than 0"));
rule!(version, String, |text| text.parse::<VersionSpec>().map(drop));
rule!(report, String, |text| require(["cli", "quiet", "pretty"].contains(&&**text), "expected cli, quiet or pretty"));
rule!(identifier, String, |text| require(is_identifier(text), "must be a C identifier"));
rule!(file_name, String, |text| check_file_name(text));
rule!(optional_file_name, Option<String>, |text| text.as_deref().map_or(Ok(()), check_file_name));
rule!(inner_path, Utf8PathBuf, |path| check_inside(path.as_str()));
rule!(subdirectory, Utf8PathBuf, |path| {
    check_inside(path.as_str())?;
    require(
        parts(path.as_str()).any(|part| !matches!(part, "" | ".")),
        "must be a directory of its own, not the project",
    )
});
rule!(res_folders, Vec<String>, |folders| folders.iter().try_for_each(|folder| {
    let folder = file_of(folder);
    check_inside(folder)?;
    require(!folder.contains(['*', '?']), "must name a folder, without wildcards")?;
    require(parts(folder).any(|part| !matches!(part, "" | ".")), "must be a folder in the project, not all of it")
}));
rule!(globs, Vec<String>, |globs| check_globs(globs));
rule!(inner_globs, Vec<String>, |globs| globs.iter().try_for_each(|glob| check_inside(glob)).and(check_globs(globs)));
rule!(source_globs, Option<Vec<String>>, |globs| match globs.as_deref() {
    Some([]) => Err("must not be empty; remove the key to get the default".into()),
    globs => check_globs(globs.unwrap_or_default()),
});
rule!(regexes, Vec<String>, |patterns| patterns.iter().try_for_each(|pattern| {
    require(!pattern.is_empty(), "an empty pattern would allow every error; write `.*` if that is meant")?;
    compile(pattern).map(drop)
}));
rule!(summary, Option<String>, |pattern| {
    let complaint = r"needs the groups `pass` and `fail`, as in '(?<pass>\d+) passed, (?<fail>\d+) failed'";
    require_groups(pattern.as_deref(), &["pass", "fail"], complaint)
});
rule!(check_line, Option<String>, |pattern| {
    let complaint = "needs the groups `name` and `fail`, as in '^(?:PASS|(?<fail>FAIL)) (?<name>.+)'";
    require_groups(pattern.as_deref(), &["name", "fail"], complaint)
});
rule!(build_arguments, Vec<String>, |arguments| arguments.iter().try_for_each(|argument| {
    let is_assignment = argument.split_once('=').is_some_and(|(name, _)| is_identifier(name));
    let complaint = format!("`{argument}` must be `identifier=value`, without white space");
    require(is_assignment && !argument.contains(char::is_whitespace), &complaint)
}));

fn require_groups(pattern: Option<&str>, groups: &[&str], complaint: &str) -> Result<(), String> {
    let Some(pattern) = pattern else { return Ok(()) };
    let regex = compile(pattern)?;
    require(groups.iter().all(|group| regex.capture_names().any(|name| name == Some(group))), complaint)
}

pub fn optional_positive<'de, D: Deserializer<'de>, T: TryFrom<u64>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::try_from(positive(deserializer)?).map(Some).map_err(|_| D::Error::custom("is too large"))
}

/// An empty path means none.
pub fn optional_inner_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Utf8PathBuf>, D::Error> {
    Ok(Some(inner_path(deserializer)?).filter(|path| path != ""))
}

fn require(holds: bool, complaint: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint.into()) }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A config is shared between systems, so both separators count on all of them.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\'])
}

fn check_inside(path: &str) -> Result<(), String> {
    let leaves = path.starts_with(['/', '\\']) || path.contains(':') || parts(path).any(|part| part == "..");
    require(!leaves, &format!("`{path}` must be a relative path inside the project, without `..`"))?;
    require(!parts(path).any(|part| part.eq_ignore_ascii_case(".git")), "must not be inside .git")
}

fn check_file_name(name: &str) -> Result<(), String> {
    require(!matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':']), "must be a file name, not a path")
}

fn check_globs(globs: &[String]) -> Result<(), String> {
    globs.iter().try_for_each(|glob| globset::Glob::new(glob).map(drop).map_err(|error| error.to_string()))
}

fn compile(pattern: &str) -> Result<regex::Regex, String> {
    regex::Regex::new(pattern).map_err(|error| error.to_string())
}
