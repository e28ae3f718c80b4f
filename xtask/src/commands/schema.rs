//! `gdextest schema`.

use anyhow::Result;

use super::print;
use crate::exit::Exit;

pub fn run() -> Result<Exit> {
    print(format_args!("{:#}\n", crate::config::json_schema()))?;
    Ok(Exit::Green)
}
