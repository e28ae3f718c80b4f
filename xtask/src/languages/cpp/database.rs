//! Writes `compile_commands.json`, through which clangd understands the suites.

use anyhow::Result;

use super::command_line;
use super::context::Context;
use super::execute::Step;
use crate::host::disk;

pub fn write<'a>(context: &Context, steps: impl Iterator<Item = &'a Step>) -> Result<()> {
    let root = context.root();
    let entries = steps.map(|step| {
        let arguments = command_line::compile(root, &step.compiler, &step.flags, &step.source, &step.output);
        let arguments = [step.compiler.words.clone(), arguments].concat();
        serde_json::json!({ "directory": root, "file": step.source, "arguments": arguments }).to_string()
    });
    let text = format!("[\n{}\n]\n", entries.collect::<Vec<_>>().join(",\n"));
    disk::write_if_changed(&context.project.build_dir()?.join("compile_commands.json"), &text)
}
