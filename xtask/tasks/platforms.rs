//! Runs Clippy on the tool as Windows and macOS would compile it.

use std::path::Path;

use anyhow::Result;
use xshell::cmd;

use crate::tools::Tools;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
const EMPTY_OUTPUTS: &str = "xtask/tasks/empty_outputs.sh";

pub fn check(tools: &Tools) -> Result<()> {
    let shell = &tools.shell;
    let stand_in = shell.current_dir().join(EMPTY_OUTPUTS);
    for target in TARGETS {
        if !Path::new(&cmd!(shell, "rustc --print target-libdir --target {target}").read()?).is_dir() {
            eprintln!("xtask: not run for {target}; `rustup target add {target}` installs its standard library");
            continue;
        }
        let c_tools = ["CC", "AR"].map(|tool| (format!("{tool}_{target}"), &stand_in));
        let options = ["--target", target, "--target-dir", "target/platforms", "--", "-D", "warnings"];
        tools.cargo("clippy", &[]).args(options).envs(c_tools).run()?;
    }
    Ok(())
}
