//! Makes a godot-cpp build fit the engine that will load it: the version of its API, and its target.
//!
//! The build is first read as it stands. If that does not fit, it is read again with the arguments that were missing.

use std::io::Read;

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use super::cache::Ask;
use super::{Answer, CMAKE_FILE, Description, GodotCpp, Request};
use crate::host::engine::{self, Search, Wanted};
use crate::host::godot::{Features, Manifest};
use crate::host::project::Project;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::manifests;
use crate::model::settings::HostMode;
use crate::model::status;
use crate::model::text::pattern;
use crate::model::version::Version;

const EDITOR_TARGET: &str = "editor";
/// How godot-cpp ends a build that names no API version, since it stopped having a default.
const VERSION_IS_REQUIRED: &str = "api_version' must be provided";

/// The engine that a build is for.
#[derive(Clone, Debug, Serialize)]
pub struct TargetEngine {
    version: Version,
    /// False for the release that a run would install. A build alone, as for an archive, then needs none.
    is_present: bool,
    is_double: bool,
}

impl TargetEngine {
    /// A named engine that does not work is reported when the run needs it.
    pub fn of(project: &Project) -> TargetEngine {
        match engine::find(project) {
            Ok(Search::Found(engine)) => {
                TargetEngine { version: engine.version, is_present: true, is_double: engine.is_double() }
            }
            _ => TargetEngine { version: Wanted::by(project).release(), is_present: false, is_double: false },
        }
    }
}

/// What a build has to fit.
#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    engine: TargetEngine,
    runs_in_editor: bool,
    /// The file names of the editor builds that the project's manifests name for this machine.
    editor_libraries: Vec<String>,
}

/// What one build system calls godot-cpp's settings.
struct Keys {
    api_version: &'static str,
    target: &'static str,
}

const SCONS_KEYS: Keys = Keys { api_version: "api_version", target: "target" };
const CMAKE_KEYS: Keys = Keys { api_version: "GODOTCPP_API_VERSION", target: "GODOTCPP_TARGET" };

impl Fit {
    pub fn new(context: &Context, engine: TargetEngine) -> Fit {
        let library_of = |path: Utf8PathBuf| {
            context.ledger.contents(&path);
            let library = Manifest::read(&path).ok()?.library(&Features::host(), context.root())?;
            library.path.file_name().map(String::from)
        };
        let libraries = manifests::read_by_the_build(context.project).into_iter().filter_map(library_of);
        Fit {
            engine,
            runs_in_editor: context.project.config.host.mode == Some(HostMode::Editor),
            editor_libraries: libraries.filter(|name| is_editor_build(name)).collect(),
        }
    }

    /// Asks the build system, and asks again if its answer does not fit.
    pub fn ask(
        &self,
        ask: Ask,
        context: &Context,
        request: &Request,
        script: &Utf8Path,
        dir: &Utf8Path,
    ) -> Result<Answer> {
        let keys = if script.ends_with(CMAKE_FILE) { CMAKE_KEYS } else { SCONS_KEYS };
        let engine_api = self.engine.version.series();
        let mut fitted = request.clone();
        let first = match ask(context, &fitted, script, dir) {
            Err(error) if error.to_string().to_lowercase().contains(VERSION_IS_REQUIRED) => {
                add(&mut fitted, keys.api_version, engine_api, "the build names no API version");
                ask(context, &fitted, script, dir)?
            }
            answer => answer?,
        };
        let Some(godot_cpp) = &first.description.godot_cpp else { return Ok(first) };

        let asked_with = fitted.arguments.len();
        if let Some(api) = self.too_new(godot_cpp)
            && !is_set(&fitted, keys.api_version)
            && let Some(older) = bundled_apis(godot_cpp).filter(|older| *older <= engine_api).max()
        {
            let reason = format!("the build is for Godot {api}, and the engine is {}", self.engine.version);
            add(&mut fitted, keys.api_version, older, &reason);
        }
        if let Some(reason) = self.need_for_editor(&first.description)
            && !is_set(&fitted, keys.target)
        {
            add(&mut fitted, keys.target, EDITOR_TARGET, &reason);
        }
        if fitted.arguments.len() == asked_with {
            return Ok(first);
        }
        let mut second = ask(context, &fitted, script, dir)?;
        // What decided on the arguments is an input too.
        second.inputs.extend(first.inputs);
        Ok(second)
    }

    /// Refuses bindings that the engine would refuse after they have been compiled.
    pub fn check(&self, project: &Project, godot_cpp: &GodotCpp) -> Result<()> {
        let TargetEngine { version, is_present, is_double } = self.engine;
        let dir = project.relative(&godot_cpp.dir);
        ensure!(
            godot_cpp.dir.join("build_profile.py").is_file(),
            "the godot-cpp in {dir} is too old: gdextest needs the bindings of Godot 4.5 or later"
        );
        if !is_present {
            return Ok(());
        }
        if let Some(api) = self.too_new(godot_cpp) {
            let series = version.series();
            let remedy = match bundled_apis(godot_cpp).any(|bundled| bundled == series) {
                true => format!("Let the build use api_version={series} (GODOTCPP_API_VERSION in CMake)"),
                false => format!("Use a godot-cpp for Godot {series} in {dir}"),
            };
            bail!(
                "the extension would be built for Godot {api}, from {}, and Godot {version} cannot load that. {remedy}, \
                 or name a newer engine with --godot",
                project.relative(&godot_cpp.generator.api_file)
            );
        }
        let (built, needed) = (&godot_cpp.generator.precision, if is_double { "double" } else { "single" });
        ensure!(
            built == needed,
            "the extension would be built with precision={built}, and the engine has {needed} precision. Change `args` \
             in [gdextest.build], or name another engine with --godot"
        );
        Ok(())
    }

    fn too_new(&self, godot_cpp: &GodotCpp) -> Option<Version> {
        godot_cpp.api_version().filter(|api| *api > self.engine.version)
    }

    /// Why the editor target is needed, unless the build makes it already.
    fn need_for_editor(&self, description: &Description) -> Option<String> {
        let built: Vec<_> = description.targets.iter().filter_map(|target| target.output.file_name()).collect();
        if is_editor_build(&description.suffix) || built.iter().any(|name| is_editor_build(name)) {
            return None;
        }
        if self.runs_in_editor {
            return Some("the tests run in the editor".into());
        }
        // Other people's extensions have manifests in the project too.
        let is_built = |library: &&String| built.iter().any(|name| words(name).next() == words(library).next());
        self.editor_libraries.iter().find(is_built).map(|library| format!("the manifest names {library}"))
    }
}

impl GodotCpp {
    /// The oldest engine that loads these bindings.
    pub fn api_version(&self) -> Option<Version> {
        // The header comes first, in a file of ten megabytes.
        let mut start = Vec::new();
        std::fs::File::open(&self.generator.api_file).ok()?.take(1024).read_to_end(&mut start).ok()?;
        let start = String::from_utf8_lossy(&start);
        let number =
            |part: &str| pattern(&format!(r#"(?-u)"version_{part}"\s*:\s*(\d+)"#)).captures(&start)?[1].parse().ok();
        Some(Version { major: number("major")?, minor: number("minor")?, patch: number("patch")? })
    }
}

/// The versions that `api_version` can choose, from files such as `extension_api-4-6.json`.
fn bundled_apis(godot_cpp: &GodotCpp) -> impl Iterator<Item = Version> {
    let files = godot_cpp.dir.join("gdextension").read_dir_utf8().into_iter().flatten().flatten();
    files.filter_map(|file| Version::leading(file.file_name().strip_prefix("extension_api-")?))
}

fn is_set(request: &Request, key: &str) -> bool {
    request.arguments.iter().any(|argument| argument.split('=').next() == Some(key))
}

fn add(request: &mut Request, key: &str, value: impl std::fmt::Display, reason: &str) {
    status::note(format_args!("building with {key}={value}: {reason}"));
    request.arguments.push(format!("{key}={value}"));
}

fn is_editor_build(file_name: &str) -> bool {
    words(file_name).skip(1).any(|word| word == EDITOR_TARGET)
}

/// The parts of a name such as `libgame.linux.editor.x86_64.so`, starting with `game`.
fn words(file_name: &str) -> impl Iterator<Item = &str> {
    file_name.trim_start_matches("lib").split('.')
}
