//! What follows from a test's asking for a window, or for none.

use super::host::{Host, Provider};
use super::settings::{Clock, DisplayMode, TestConfig};
use super::test_case::{HostId, TestCase};

/// Added to a host's number for its twin, which is the same project with the other display mode.
const TWIN: usize = 1 << 16;

/// Adds a twin of each host whose tests are not known before it boots. A twin boots only if a test needs it.
pub fn with_twins(mut hosts: Vec<Host>) -> Vec<Host> {
    let twin = |host: &Host| Host {
        id: twin_of(host.id),
        display: if host.display == DisplayMode::Headless { DisplayMode::Windowed } else { DisplayMode::Headless },
        provider: Provider { lists_tests: false, ..host.provider.clone() },
        ..host.clone()
    };
    let twins: Vec<_> = hosts.iter().filter(|host| host.provider.lists_tests).map(twin).collect();
    hosts.extend(twins);
    hosts
}

fn twin_of(host: HostId) -> HostId {
    HostId { number: host.number + TWIN, ..host }
}

impl TestCase {
    /// A script's annotations are known in advance, so its own host is already the right one.
    pub fn host_to_run_in(&self, config: &TestConfig) -> HostId {
        match self.display {
            Some(display) if display != config.display_mode && !self.is_script() => twin_of(self.host),
            _ => self.host,
        }
    }

    /// Frames repeat from run to run only on the fixed clock.
    pub fn clock_to_run_on(&self, config: &TestConfig) -> Clock {
        let default = if self.display == Some(DisplayMode::Windowed) { Clock::Fixed } else { config.clock };
        self.clock.unwrap_or(default)
    }
}
