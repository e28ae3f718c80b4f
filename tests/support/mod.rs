//! A throwaway project, and the real binary run inside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The engine that `cargo xtask test` found or installed.
pub fn godot() -> PathBuf {
    std::env::var_os("GODOT").expect("GODOT is not set: run the tests with `cargo xtask test`").into()
}

/// For tests marked `#[ignore = "needs GODOT_CPP"]`.
pub fn godot_cpp() -> PathBuf {
    std::env::var_os("GODOT_CPP").expect("GODOT_CPP is not set").into()
}

/// The number of the line of `text` that ends with the comment `// marker`.
pub fn marked_line(text: &str, marker: &str) -> usize {
    1 + text.lines().position(|line| line.ends_with(&format!("// {marker}"))).unwrap()
}

/// What a crash's message holds. Windows has no signals, and its C runtimes differ in how they end.
pub fn death_by(signal: &str) -> &str {
    if cfg!(windows) { "the engine" } else { signal }
}

/// The variables that move an engine's `user://` and editor settings to `dir`, on any system.
pub fn private_home(dir: &Path) -> [(&'static str, &Path); 6] {
    ["HOME", "APPDATA", "LOCALAPPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, dir))
}

pub struct Sandbox {
    _dir: tempfile::TempDir,
    /// Has a space and an accent in its name, so that every test checks those.
    pub root: PathBuf,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let dir = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(dir.path()).unwrap().join("my projé");
        std::fs::create_dir(&root).unwrap();
        Sandbox { _dir: dir, root }
    }

    /// A copy of a directory of the checkout, such as `testdata/verdicts`.
    pub fn copy_of(directory: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.copy(&checkout().join(directory), "");
        sandbox
    }

    /// An empty Godot project.
    pub fn godot_project() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("project.godot", "config_version=5\n");
        sandbox
    }

    /// Copies the files below `source` to `destination`, without build products.
    pub fn copy(&self, source: &Path, destination: &str) -> &Self {
        for (path, contents) in files_below(source) {
            self.write(Path::new(destination).join(path), contents);
        }
        self
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Every file outside the build directories, to prove that a command left them alone.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_below(&self.root)
    }

    /// `program`, started in the project with none of the caller's gdextest or CI settings.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars() {
            if ["GDEXTEST_", "GDTEST_", "GITHUB_"].iter().any(|prefix| name.starts_with(prefix)) || name == "CI" {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.root).env("GODOT", godot());
        // What a suite writes to res:// stays private, so one that has to leave a mark writes below this path.
        command.env("SANDBOX", &self.root);
        command.env("GDEXTEST_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_gdextest"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs `gdextest test` and reads its results.
    pub fn test(&self, arguments: &[&str]) -> Run {
        self.test_with(arguments, |_| {})
    }

    pub fn test_with(&self, arguments: &[&str], adjust: impl FnOnce(&mut Command)) -> Run {
        let json = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let mut command = self.command(&["test", "--json", json.to_str().unwrap()]);
        adjust(command.args(arguments));
        let run = Run::of(&mut command);
        let json = std::fs::read(&json).ok().map(|bytes| serde_json::from_slice(&bytes).unwrap());
        Run { json: json.unwrap_or_default(), ..run }
    }

    /// Like `test`, but also runs without snapshots and checks that the results are the same.
    pub fn test_both_ways(&self, arguments: &[&str]) -> Run {
        let cloned = self.test(arguments);
        let fresh = self.test(&[arguments, &["--no-snapshot"]].concat());
        assert_eq!((cloned.code, cloned.outcomes()), (fresh.code, fresh.outcomes()), "{cloned}\n{fresh}");
        cloned
    }
}

fn files_below(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let is_source = |entry: &ignore::DirEntry| !["build", "target"].iter().any(|name| entry.file_name() == *name);
    let walk = ignore::WalkBuilder::new(root).standard_filters(false).filter_entry(is_source).build();
    walk.map(Result::unwrap)
        .filter(|entry| entry.file_type().unwrap().is_file())
        .map(|entry| (entry.path().strip_prefix(root).unwrap().to_owned(), std::fs::read(entry.path()).unwrap()))
        .collect()
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    /// The `--json` document; null if none was written.
    pub json: Value,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            json: Value::Null,
        }
    }

    /// For an engine that runs without the tool, and so has no other time limit.
    pub fn of_engine(command: &mut Command) -> Run {
        let [stdout, stderr] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        let mut engine = command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap()).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(120);
        while engine.try_wait().unwrap().is_none() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        let _ = engine.kill();
        let code = engine.wait().unwrap().code().unwrap_or(-1);
        let [stdout, stderr] =
            [stdout, stderr].map(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into());
        Run { code, stdout, stderr, json: Value::Null }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{self}");
        self
    }

    /// Checks that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "no {text:?} in {self}");
        self
    }

    pub fn results(&self) -> &[Value] {
        self.json["results"].as_array().map_or(&[], Vec::as_slice)
    }

    /// The result whose name, `suite.name` or `suite::name` is `id`.
    #[track_caller]
    pub fn result(&self, id: &str) -> &Value {
        let is_it = |result: &&Value| {
            let (suite, name) = (text(&result["suite"]), text(&result["name"]));
            id == name || id == format!("{suite}.{name}") || id == format!("{suite}::{name}")
        };
        self.results().iter().find(is_it).unwrap_or_else(|| panic!("no result for {id} in {self}"))
    }

    /// Checks a result's status, and that one of its failures, as `file:line message`, holds `cause`.
    #[track_caller]
    pub fn has(&self, id: &str, status: &str, cause: &str) -> &Self {
        let result = self.result(id);
        assert_eq!(result["status"], status, "{result:#}\n{self}");
        let describe =
            |failure: &Value| format!("{}:{} {}", text(&failure["file"]), failure["line"], text(&failure["message"]));
        let failures: Vec<_> = result["failures"].as_array().unwrap().iter().map(describe).collect();
        assert!(failures.join("\n").contains(cause), "no {cause:?} in {result:#}");
        self
    }

    #[track_caller]
    pub fn passed(&self, id: &str) -> &Self {
        self.has(id, "pass", "")
    }

    /// Suite, name, status and marks of every result, sorted.
    pub fn outcomes(&self) -> Vec<String> {
        let describe =
            |result: &Value| ["suite", "name", "status", "marks"].map(|field| result[field].to_string()).join(" ");
        let mut outcomes: Vec<_> = self.results().iter().map(describe).collect();
        outcomes.sort();
        outcomes
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "a run that exited {}\n--- stdout\n{}\n--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}
