//! Keeps an engine off D-Bus while it starts.
//!
//! On a desktop, the engine's gamepad driver connects to both buses even when headless, and clones could not share
//! those sockets. `src/snapshot/buses.c` gives the variables their values back before any script runs.

use object::{Object, ObjectSymbol};

use crate::model::host::{Host, StagedExtension};
use crate::model::settings::DisplayMode;

const VARIABLES: [&str; 2] = ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"];
/// Without any address, libdbus would look for a bus in the usual places, or start one.
const NO_BUS: &str = "disabled:";
/// Of libdbus, systemd and GLib.
const CLIENT_FUNCTIONS: [&str; 3] = ["dbus_bus_get", "sd_bus_", "g_bus_"];

/// `host` with an environment that has no bus, unless its window or an extension may want one.
pub fn hidden_from(host: &Host) -> Host {
    let mut host = host.clone();
    if cfg!(can_clone) && host.display == DisplayMode::Headless && !host.extensions.iter().any(is_client) {
        for name in VARIABLES {
            host.environment.push((format!("GDEXTEST_{name}"), std::env::var(name).unwrap_or_default()));
            host.environment.push((name.into(), NO_BUS.into()));
        }
    }
    host
}

fn is_client(extension: &StagedExtension) -> bool {
    let Ok(file) = std::fs::File::open(&extension.library) else { return false };
    let data = object::ReadCache::new(file);
    let Ok(library) = object::File::parse(&data) else { return false };
    let mut imports = library.dynamic_symbols().filter(ObjectSymbol::is_undefined).filter_map(|it| it.name().ok());
    imports.any(|name| CLIENT_FUNCTIONS.iter().any(|start| name.starts_with(start)))
}
