//! Slot numbers, and how much processor time the engines in them want.

use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Longer than a headless frame, so that every sample sees some work and some sleep.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(15);

#[derive(Default)]
pub struct Load {
    slots: Mutex<Vec<Option<Usage>>>,
}

struct Usage {
    pid: Option<u32>,
    sampled_at: Instant,
    wanted: Duration,
    /// In cores. An engine counts as busy until it has shown otherwise.
    demand: f64,
}

/// A number that no other live engine of the run has.
pub struct Slot<'a> {
    load: &'a Load,
    pub number: usize,
    is_held: bool,
}

impl Load {
    pub fn take_slot(&self) -> Slot<'_> {
        let mut slots = self.slots.lock().unwrap();
        let number = slots.iter().position(Option::is_none).unwrap_or(slots.len());
        if number == slots.len() {
            slots.push(None);
        }
        slots[number] = Some(Usage { pid: None, sampled_at: Instant::now(), wanted: Duration::ZERO, demand: 1.0 });
        Slot { load: self, number, is_held: true }
    }

    /// The cores that `jobs` running jobs want. A job whose engine has not started yet wants a whole one.
    pub fn demand(&self, jobs: usize) -> f64 {
        let mut slots = self.slots.lock().unwrap();
        let engines = slots.iter().flatten().count();
        slots.iter_mut().flatten().map(Usage::sample).sum::<f64>() + jobs.saturating_sub(engines) as f64
    }
}

impl Usage {
    fn sample(&mut self) -> f64 {
        let elapsed = self.sampled_at.elapsed();
        if elapsed >= SHORTEST_SAMPLE
            && let Some(wanted) = self.pid.and_then(time_wanted)
        {
            self.demand = wanted.saturating_sub(self.wanted).div_duration_f64(elapsed).min(1.0);
            (self.sampled_at, self.wanted) = (Instant::now(), wanted);
        }
        self.demand
    }
}

/// Time on a core plus time queued for one, so that other programs' load counts too. Only Linux tells.
fn time_wanted(pid: u32) -> Option<Duration> {
    let statistics = std::fs::read_to_string(format!("/proc/{pid}/schedstat")).ok()?;
    let nanoseconds = statistics.split(' ').take(2).map(|field| field.parse::<u64>().ok()).sum::<Option<u64>>()?;
    Some(Duration::from_nanos(nanoseconds)).filter(|time| !time.is_zero())
}

impl Slot<'_> {
    pub fn watch(&self, pid: u32) {
        if let Some(usage) = &mut self.load.slots.lock().unwrap()[self.number] {
            usage.pid = Some(pid);
        }
    }

    /// Frees the number early, for an engine that only serves clones.
    pub fn release(&mut self) {
        if std::mem::take(&mut self.is_held) {
            self.load.slots.lock().unwrap()[self.number] = None;
        }
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.release();
    }
}
