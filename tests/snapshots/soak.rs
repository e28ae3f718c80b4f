//! Many clones of engines that were paused in the middle of allocating, printing and starting threads.
//!
//! `SOAK_CLONES` sets how many.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::Sandbox;

/// Each boot pauses the threads somewhere else.
const MOST_BOOTS: usize = 100;
const FEWEST_CLONES_PER_BOOT: usize = 25;

#[test]
fn busy_threads_survive_every_clone() {
    let clones = std::env::var("SOAK_CLONES").map_or(200, |count| count.parse::<usize>().unwrap());
    let project = Sandbox::copy_of("testdata/snapshots/soak");
    let per_boot = (clones / MOST_BOOTS).max(FEWEST_CLONES_PER_BOOT);

    let is_over = AtomicBool::new(false);
    let first_bad_run = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                std::hint::spin_loop();
            }
        });
        let soak = scope.spawn(|| {
            (0..clones.div_ceil(per_boot))
                .map(|_| project.test(&["--repeat", &per_boot.to_string(), "-j", "4"]))
                .find(|run| run.code != 0 || run.results().len() != per_boot)
        });
        let outcome = soak.join();
        is_over.store(true, Ordering::Relaxed);
        outcome.unwrap()
    });
    if let Some(run) = first_bad_run {
        panic!("{run}");
    }
}
