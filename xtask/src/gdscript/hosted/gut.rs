//! GUT's rules.

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use super::{Found, Reading, Rules};
use crate::census::Obstacle;
use crate::gdscript::inheritance::Ancestry;
use crate::project::Project;

pub struct Gut;

impl Gut {
    pub fn of(_project: &Project) -> Result<Gut> {
        Ok(Gut)
    }
}

impl Rules for Gut {
    fn adapter(&self) -> &'static str {
        "gut"
    }

    fn read(&self, script: &Found, _ancestry: &mut Ancestry) -> Result<Reading> {
        let has_addon = script.lineages.iter().any(|lineage| lineage.has_addon);
        Ok(Reading::LeftOut(if has_addon { Obstacle::OtherFramework } else { Obstacle::MissingAddon }))
    }

    fn options(&self) -> Result<Map<String, Value>> {
        bail!("gdextest cannot run GUT's suites")
    }
}
