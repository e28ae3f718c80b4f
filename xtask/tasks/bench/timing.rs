//! Stopwatches.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub const MANY: usize = 11;
pub const FEW: usize = 3;

/// The median of `runs` measurements, after one that warms the caches.
pub fn median(runs: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    measure()?;
    warm_median(runs, measure)
}

pub fn warm_median(runs: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut times = (0..runs).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}

/// One measurement if it takes over a second, which is then exact enough. Otherwise the median of a few more.
pub fn briefly(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let first = measure()?;
    if first > 1.0 { Ok(first) } else { warm_median(FEW, measure) }
}

/// Wall seconds. A run that ends with another code has not done the work, so it does not count.
pub fn time(command: &mut Command, expected_code: i32) -> Result<f64> {
    let started = Instant::now();
    let output = command.output()?;
    let seconds = started.elapsed().as_secs_f64();
    let text = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat();
    ensure!(output.status.code() == Some(expected_code), "{command:?} ended with {}:\n{text}", output.status);
    Ok(seconds)
}

/// The peak resident size of the command's own process, without its children. Only Linux tells.
pub fn peak_megabytes(command: &mut Command) -> Result<Option<u64>> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut peak = None;
    while child.try_wait()?.is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = peak.max(kilobytes.and_then(|text| text.parse::<u64>().ok()));
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(peak.map(|kilobytes| kilobytes / 1024))
}

/// Seconds from `save` to the end of the round of `--watch` that it starts.
pub fn save_to_verdict(command: &mut Command, mut save: impl FnMut() -> Result<()>) -> Result<f64> {
    let (reader, writer) = std::io::pipe()?;
    let mut tool = command.arg("--watch").stdout(writer.try_clone()?).stderr(writer).spawn()?;
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut lines = BufReader::new(reader).lines().map_while(Result::ok);
    let mut await_round = || {
        let round: Vec<_> = lines.by_ref().take_while(|line| !line.contains("watching for changes")).collect();
        ensure!(round.last().is_some_and(|summary| summary.contains("passed")), "a round did not pass: {round:#?}");
        Ok(())
    };
    let seconds = await_round().and_then(|()| {
        median(5, || {
            let started = Instant::now();
            save()?;
            await_round().map(|()| started.elapsed().as_secs_f64())
        })
    });
    tool.kill()?;
    tool.wait()?;
    seconds
}
