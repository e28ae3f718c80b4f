//! A generated project, with a user cache of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Bench, timing};

pub struct Workload {
    dir: tempfile::TempDir,
    pub root: PathBuf,
    pub cache: PathBuf,
    templates: PathBuf,
}

impl Workload {
    pub fn empty(bench: &Bench) -> Result<Workload> {
        let dir = tempfile::tempdir()?;
        let (root, cache) = (dir.path().join("project"), dir.path().join("cache"));
        std::fs::create_dir(&root)?;
        Ok(Workload { dir, root, cache, templates: bench.tools.shell.current_dir().join("testdata/bench") })
    }

    pub fn godot_project(bench: &Bench) -> Result<Workload> {
        let project = Workload::empty(bench)?;
        project.write("project.godot", "config_version=5\n")?;
        Ok(project)
    }

    /// `files` suites that extend `base`, each with `tests` copies of a template.
    pub fn scripts(bench: &Bench, base: &str, template: &str, files: usize, tests: usize) -> Result<Workload> {
        let project = Workload::godot_project(bench)?;
        let suite = format!("extends {base}\n{}", project.repeat(template, 0..tests)?);
        (0..files).try_for_each(|file| project.write(&format!("test/suite_{file}.gd"), &suite))?;
        Ok(project)
    }

    pub fn example(bench: &Bench, name: &str) -> Result<Workload> {
        let project = Workload::empty(bench)?;
        let folder = format!("examples/{name}/");
        for file in bench.tools.files(&[&folder])? {
            project.write(&file[folder.len()..], &bench.tools.shell.read_file(&file)?)?;
        }
        Ok(project)
    }

    /// A template of `testdata/bench`, once for each of `numbers`.
    pub fn repeat(&self, template: &str, numbers: std::ops::Range<usize>) -> Result<String> {
        let text = std::fs::read_to_string(self.templates.join(template))?;
        Ok(numbers.map(|number| text.replace("NUMBER", &number.to_string())).collect())
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        Ok(std::fs::write(path, text)?)
    }

    /// Adds a test that no cache has seen. `NUMBER` in `test` makes it new.
    pub fn edit(&self, path: &str, test: &str) -> Result<()> {
        let mut file = std::fs::File::options().append(true).open(self.root.join(path))?;
        Ok(writeln!(file, "{}", test.replace("NUMBER", &fastrand::u32(..1 << 30).to_string()))?)
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn inside(&self, command: xshell::Cmd) -> Command {
        let mut command = Command::from(crate::tools::without_package_variables(command));
        command.current_dir(&self.root).env("GDEXTEST_CACHE_DIR", &self.cache);
        command
    }

    /// `command` starts an engine, which must leave the developer's own settings alone.
    pub fn engine(&self, command: xshell::Cmd) -> Command {
        let mut command = self.inside(command);
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, self.outside("home"));
        }
        command
    }

    pub fn gdextest(&self, bench: &Bench, arguments: &str) -> Command {
        self.inside(bench.tools.shell.cmd(&bench.binary).args(arguments.split_whitespace()))
    }

    /// Median seconds of a green, warm `gdextest` with `arguments`.
    pub fn time(&self, bench: &Bench, runs: usize, arguments: &str) -> Result<f64> {
        timing::median(runs, || timing::time(&mut self.gdextest(bench, arguments), 0))
    }

    /// The same, with `prepare` before each run.
    pub fn time_after(&self, bench: &Bench, runs: usize, prepare: impl Fn() -> Result<()>) -> Result<f64> {
        timing::median(runs, || prepare().and_then(|()| timing::time(&mut self.gdextest(bench, ""), 0)))
    }
}
