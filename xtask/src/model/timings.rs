//! The figures of a benchmark or of a stretch of frames, in the one shape that every language reports.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What an engine measured: the `timings` fact.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Samples {
    pub label: String,
    pub of: Measured,
    /// Each is the time of one call or frame, or the mean of a batch of calls.
    pub samples_ms: Vec<f64>,
    /// The number of calls, where samples are batches.
    pub iterations: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measured {
    #[default]
    Call,
    Frame,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    /// Tells the measurements of one test apart.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    pub of: Measured,
    pub iterations: u64,
    pub mean_ms: f64,
    pub median_ms: f64,
    pub p95_ms: f64,
    pub p99_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
    /// With `--compare`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Earlier>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    pub median_ms: f64,
    /// How much longer the median is now. Negative if the code has become faster.
    pub change_percent: f64,
}

impl Samples {
    /// None without a sample.
    pub fn summarise(self) -> Option<Timings> {
        let mut sorted = self.samples_ms;
        sorted.sort_by(f64::total_cmp);
        let (min_ms, max_ms) = (*sorted.first()?, *sorted.last()?);
        let percentile = |fraction: f64| {
            let position = fraction * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
            below + (above - below) * position.fract()
        };
        Some(Timings {
            label: self.label,
            of: self.of,
            iterations: self.iterations.unwrap_or(sorted.len() as f64) as u64,
            mean_ms: sorted.iter().sum::<f64>() / sorted.len() as f64,
            median_ms: percentile(0.5),
            p95_ms: percentile(0.95),
            p99_ms: percentile(0.99),
            min_ms,
            max_ms,
            earlier: None,
        })
    }
}

impl Timings {
    /// The unit that suits these figures, and how many of it make a millisecond.
    pub fn unit(&self) -> (f64, &'static str) {
        // Only native code is timed finely enough to be below a microsecond and yet above zero.
        if self.min_ms > 0.0 && self.median_ms < 0.001 {
            (1e6, "ns")
        } else if self.of == Measured::Call && self.median_ms < 0.1 {
            (1e3, "µs")
        } else {
            (1.0, "ms")
        }
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.label.is_empty() {
            write!(out, "{}: ", self.label)?;
        }
        if self.of == Measured::Frame {
            write!(out, "{} frames, ", self.iterations)?;
        }
        let (scale, unit) = self.unit();
        let figures = [
            ("mean", self.mean_ms),
            ("median", self.median_ms),
            ("p95", self.p95_ms),
            ("p99", self.p99_ms),
            ("min", self.min_ms),
            ("max", self.max_ms),
        ];
        out.write_str(&figures.map(|(name, ms)| format!("{name} {:.3} {unit}", ms * scale)).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(samples_ms: &[f64]) -> Option<String> {
        Samples { samples_ms: samples_ms.into(), ..Samples::default() }.summarise().map(|it| it.to_string())
    }

    #[test]
    fn percentiles_lie_between_the_samples() {
        let expected = "mean 4.000 ms, median 2.000 ms, p95 8.300 ms, p99 8.860 ms, min 1.000 ms, max 9.000 ms";
        assert_eq!(summary(&[9.0, 1.0, 2.0]).unwrap(), expected);
        assert!(summary(&[0.000_02]).unwrap().starts_with("mean 20.000 ns"));
        assert!(summary(&[0.0025]).unwrap().starts_with("mean 2.500 µs"));
        assert_eq!(summary(&[]), None);
    }
}
