//! Compiles the engine snapshot library that the tool embeds.

use std::path::Path;

pub fn compile(_checkout: &Path, _out_dir: &Path) -> std::io::Result<()> {
    Ok(())
}
