use anyhow::Result;

use crate::exit::Exit;

pub fn run() -> Result<Exit> {
    Ok(Exit::Error)
}
