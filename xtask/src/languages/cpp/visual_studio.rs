//! Finds MSVC, which is on no search path outside a Developer Prompt.

use std::ffi::OsStr;

pub struct VisualStudio {
    pub compiler: String,
    /// The `PATH`, `INCLUDE` and `LIB` that a Developer Prompt would set. Inside one, it adds nothing.
    pub environment: std::collections::BTreeMap<String, String>,
}

pub fn find() -> Option<VisualStudio> {
    let cl = cc::windows_registry::find_tool(std::env::consts::ARCH, "cl.exe")?;
    let text = |text: &OsStr| text.to_string_lossy().into_owned();
    Some(VisualStudio {
        compiler: text(cl.path().as_os_str()),
        environment: cl.get_envs().map(|(name, value)| (text(name), text(value))).collect(),
    })
}
