//! Configures a CMake project in the build directory, and reads its targets through CMake's file API.

mod godot_cpp;
mod model;
mod searches;
pub mod trace;

use anyhow::{Context as _, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use self::model::Reply;
use super::{Answer, Description, Request};
use crate::host::disk;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::ledger::Aspect;
use crate::languages::cpp::programs::{self, Environment};
use crate::languages::cpp::{toolchain, visual_studio};

const QUERIES: [&str; 3] = ["codemodel-v2", "cmakeFiles-v1", "toolchains-v1"];
/// The environment variables that CMake reads without being told to.
const VARIABLES: [&str; 12] = [
    "PATH",
    "CC",
    "CXX",
    "CFLAGS",
    "CXXFLAGS",
    "LDFLAGS",
    "CMAKE_TOOLCHAIN_FILE",
    "CMAKE_PREFIX_PATH",
    "CMAKE_INCLUDE_PATH",
    "CMAKE_LIBRARY_PATH",
    "CMAKE_PROGRAM_PATH",
    "CMAKE_FRAMEWORK_PATH",
];

pub(super) fn ask(context: &Context, request: &Request, _: &Utf8Path, scratch: &Utf8Path) -> Result<Answer> {
    let dir = build_dir(context);
    for query in QUERIES {
        disk::write_if_changed(&dir.join(".cmake/api/v1/query").join(query), "")?;
    }
    // With its cache, CMake would keep settings that the user has since removed.
    let _ = std::fs::remove_file(dir.join("CMakeCache.txt"));
    let trace_file = scratch.join("trace.json");
    let has_ninja = !programs::find_all(context, "ninja", &Environment::new()).is_empty();
    let mut command = cmake(context)?;
    command.args(["-S", ".", "-B", dir.as_str(), "-DCMAKE_UNITY_BUILD=OFF", "-DCMAKE_OPTIMIZE_DEPENDENCIES=ON"]);
    let build_type = build_type(context);
    command.arg(format!("-DCMAKE_BUILD_TYPE={build_type}"));
    if has_ninja {
        command.arg("-GNinja");
    }
    // The generators of Visual Studio and Xcode read this instead.
    command.env("CMAKE_CONFIGURATION_TYPES", build_type);
    command.args(request.arguments.iter().map(|setting| format!("-D{setting}")));
    command.args(["--trace-expand", "--trace-format=json-v1", &format!("--trace-redirect={trace_file}")]);
    let (succeeded, output) = programs::run(command.arg("--debug-find"))?;
    let (searches, messages) = searches::take_from(&output);
    ensure!(succeeded, "CMake failed on the project (its settings come from `args` in [gdextest.build]):\n{messages}");

    let reply = Reply::read(&dir).context("cannot read CMake's reply; gdextest needs CMake 3.20 or later")?;
    let calls = trace::calls(&String::from_utf8_lossy(&std::fs::read(&trace_file)?), &reply.scripts);
    let description = Description { godot_cpp: godot_cpp::settings(&calls)?, ..reply.describe(has_ninja)? };
    let mut inputs = trace::inputs(context, &calls, &reply.scripts);
    inputs.extend(trace::inputs_of_checks(&calls, &reply));
    inputs.extend(searches.iter().flat_map(|search| search.inputs(&context.ledger)));
    inputs.retain(|(_, name)| !Utf8Path::new(name).starts_with(&context.dir));
    inputs.extend(
        VARIABLES.iter().chain(&toolchain::COMPILER_VARIABLES).map(|name| (Aspect::Variable, name.to_string())),
    );
    inputs.sort();
    inputs.dedup();
    let outputs = description.godot_cpp.iter().map(|godot_cpp| godot_cpp.generator.api_file.to_string()).collect();
    let bindings_dir = description.godot_cpp.as_ref().map(|godot_cpp| godot_cpp.dir.as_path());
    let invocations = trace::invocations(context.root(), &calls, bindings_dir);
    Ok(Answer { description, inputs, invocations, outputs, unrepeatable: None })
}

/// Has CMake bring generated sources and the project's shared libraries up to date. Only it knows when they are.
pub(super) fn build_prerequisites(context: &Context, targets: &[String]) -> Result<()> {
    if targets.is_empty() {
        return Ok(());
    }
    let mut command = cmake(context)?;
    command.args(["--build", build_dir(context).as_str(), "--config", build_type(context), "--parallel"]);
    command.arg("--target").args(targets);
    programs::run_or(&mut command, &format!("CMake cannot build {}", targets.join(", ")))?;
    context.ledger.forget();
    context.ledger.mark_unrepeatable();
    Ok(())
}

fn build_type(context: &Context) -> &'static str {
    if context.options.release { "Release" } else { "Debug" }
}

fn build_dir(context: &Context) -> Utf8PathBuf {
    context.dir.join("cmake")
}

fn cmake(context: &Context) -> Result<std::process::Command> {
    // Visual Studio's own generator would find MSVC without this, but Ninja would not.
    let environment = visual_studio::find().map(|found| found.environment).unwrap_or_default();
    let found = programs::find_all(context, "cmake", &environment).into_iter().next();
    let program = found.context("this project has a CMakeLists.txt, but `cmake` is not on PATH; install it")?;
    let mut command = programs::command(&[program.into_string()], &environment, context.root());
    command.env("PYTHONDONTWRITEBYTECODE", "1");
    Ok(command)
}
