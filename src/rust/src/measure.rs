//! Times a piece of code. src/framework/measure.cpp does the same for C++.

use std::hint::black_box;
use std::time::{Duration, Instant};

use godot::prelude::*;

use crate::TestContext;
use crate::worker::worker;

/// Long enough for the clock's own cost and resolution not to matter.
const SHORTEST_BATCH: Duration = Duration::from_millis(1);
const LARGEST_BATCH: u32 = 1 << 30;
const FEWEST_SAMPLES: usize = 5;
const MOST_SAMPLES: usize = 100;
const BUDGET: Duration = Duration::from_secs(1);

impl TestContext {
    /// Calls `function` over and over, for at most about a second, and reports how long one call takes.
    ///
    /// The optimiser cannot drop what the function returns, nor assume that what it captures stays the same.
    pub fn measure<T>(&self, function: impl FnMut() -> T) {
        self.measure_as("", function);
    }

    /// Like [`measure`](Self::measure), with a label that tells several measurements of one benchmark apart.
    pub fn measure_as<T>(&self, label: &str, mut function: impl FnMut() -> T) {
        let mut time = |calls: u32| {
            let start = Instant::now();
            for _ in 0..calls {
                black_box(black_box(&mut function)());
            }
            start.elapsed()
        };
        // The first call fills caches, so it says nothing about the size of a batch.
        time(1);
        let mut batch = 1;
        while time(batch) < SHORTEST_BATCH && batch < LARGEST_BATCH {
            batch *= 2;
        }
        let mut samples: Vec<Duration> = Vec::new();
        while samples.len() < MOST_SAMPLES
            && (samples.len() < FEWEST_SAMPLES || samples.iter().sum::<Duration>() < BUDGET)
        {
            samples.push(time(batch));
        }
        let per_call_ms = |sample: &Duration| (sample.as_secs_f64() * 1000.0 / f64::from(batch)).to_variant();
        let samples_ms: VarArray = samples.iter().map(per_call_ms).collect();
        let calls = i64::from(batch) * samples.len() as i64;
        worker().report(
            vdict! { "fact" => "timings", "label" => label, "samples_ms" => &samples_ms, "iterations" => calls },
        );
        self.has_measured.set(true);
    }
}
