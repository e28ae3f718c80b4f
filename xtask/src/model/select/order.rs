//! Shards, partitions and the shuffle. Their arithmetic is fixed, so that a test stays where CI has always had it.

use std::collections::{BTreeMap, HashMap};

use crate::model::digest;
use crate::model::results::{Shard, TestResult};
use crate::model::test_case::TestCase;

/// One part of a run that is divided between machines.
#[derive(Clone, Debug, PartialEq)]
pub struct Division {
    scheme: Scheme,
    index: u32,
    count: u32,
}

#[derive(Clone, Debug, PartialEq)]
enum Scheme {
    Shard,
    Count,
    Hash,
    /// Whole suites, by the microseconds that each took in an earlier run.
    Balanced(HashMap<String, u64>),
}

impl Division {
    /// `k/n`, from zero.
    pub fn parse_shard(text: &str) -> Result<Division, String> {
        match fraction(text) {
            Some((index, count)) if index < count => Ok(Division { scheme: Scheme::Shard, index, count }),
            _ => Err("expected k/n with 0 <= k < n, such as 0/4".into()),
        }
    }

    /// `count:N/M` or `hash:N/M`, from one.
    pub fn parse_partition(text: &str) -> Result<Division, String> {
        let (scheme, numbers) = match text.split_once(':') {
            Some(("count", numbers)) => (Scheme::Count, fraction(numbers)),
            Some(("hash", numbers)) => (Scheme::Hash, fraction(numbers)),
            _ => (Scheme::Count, None),
        };
        match numbers {
            Some((number @ 1.., count)) if number <= count => Ok(Division { scheme, index: number - 1, count }),
            _ => Err("expected count:N/M or hash:N/M with 1 <= N <= M, such as hash:1/4".into()),
        }
    }

    pub fn balanced_by(self, earlier: &[TestResult]) -> Division {
        let mut times = HashMap::new();
        for result in earlier {
            *times.entry(result.suite.clone()).or_default() += result.duration_us.max(result.duration_ms * 1000);
        }
        Division { scheme: Scheme::Balanced(times), ..self }
    }

    /// `tests` are those of all parts.
    pub fn label(&self, tests: &[&TestCase]) -> Shard {
        let scheme = match self.scheme {
            Scheme::Shard => "shard",
            Scheme::Count => "count",
            Scheme::Hash => "hash",
            Scheme::Balanced(_) => "balanced",
        };
        let mut assignment: Vec<_> = tests.iter().map(|test| test.id()).zip(self.parts(tests)).collect();
        assignment.sort_unstable();
        let division = digest::name_for(assignment);
        Shard { scheme: scheme.into(), index: self.index, count: self.count, division, engine: String::new() }
    }

    pub fn is_first(&self) -> bool {
        self.index == 0
    }

    /// For each of `tests`, whether it belongs to this part.
    pub fn keeps(&self, tests: &[&TestCase]) -> Vec<bool> {
        self.parts(tests).into_iter().map(|part| part == u64::from(self.index)).collect()
    }

    fn parts(&self, tests: &[&TestCase]) -> Vec<u64> {
        let balanced =
            if let Scheme::Balanced(times) = &self.scheme { balance(tests, times, self.count) } else { HashMap::new() };
        let key = |position: usize, test: &TestCase| match self.scheme {
            Scheme::Shard => shard_key(test).into(),
            Scheme::Count => position as u64,
            Scheme::Hash => fnv1a_64(&test.id()),
            Scheme::Balanced(_) => balanced[test.suite.as_str()],
        };
        tests.iter().enumerate().map(|(at, test)| key(at, test) % u64::from(self.count)).collect()
    }
}

fn fraction(text: &str) -> Option<(u32, u32)> {
    let (top, bottom) = text.split_once('/')?;
    Some((top.parse().ok()?, bottom.parse().ok()?))
}

/// Gives each suite, longest first, to the part with least to do. A new suite counts as an average one.
fn balance<'a>(tests: &[&'a TestCase], times: &HashMap<String, u64>, count: u32) -> HashMap<&'a str, u64> {
    let average = times.values().sum::<u64>() / times.len().max(1) as u64;
    let time_of = |suite: &str| times.get(suite).copied().unwrap_or(average).max(1);
    let suites: BTreeMap<_, _> = tests.iter().map(|test| (test.suite.as_str(), time_of(&test.suite))).collect();
    let mut suites = Vec::from_iter(suites);
    suites.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
    let mut loads = vec![0; suites.len().min(count as usize)];
    let assign = |(suite, time)| {
        let part = (0..loads.len()).min_by_key(|&part| loads[part]).expect("there is a part for each suite");
        loads[part] += time;
        (suite, part as u64)
    };
    suites.into_iter().map(assign).collect()
}

fn shard_key(test: &TestCase) -> u32 {
    let fnv1a =
        |text: &str| text.bytes().fold(2_166_136_261, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619));
    fnv1a(&test.suite) ^ fnv1a(&test.name).wrapping_mul(2_654_435_761)
}

fn fnv1a_64(text: &str) -> u64 {
    text.bytes().fold(14_695_981_039_346_656_037, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(1_099_511_628_211))
}

pub fn shuffle<T>(items: &mut [T], seed: u32) {
    let mut state = seed.max(1);
    for length in (2..=items.len()).rev() {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        items.swap(length - 1, (state >> 16) as usize % length);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn test(suite: &str, name: &str) -> TestCase {
        TestCase { suite: suite.into(), name: name.into(), ..Default::default() }
    }

    #[test]
    fn hashes_and_shuffles_are_the_documented_ones() {
        let keys =
            [("math", "add"), ("math", "sub"), ("io", "read")].map(|(suite, name)| shard_key(&test(suite, name)));
        assert_eq!(keys, [0x9592_0fbb, 0x6a1b_fd0a, 0xc063_2404]);
        assert_eq!(fnv1a_64("res://test/a.gd::test_x"), 18_105_976_801_288_210_015);
        for (seed, expected) in [(0, [5, 3, 0, 4, 1, 2]), (1, [5, 3, 0, 4, 1, 2]), (42, [5, 0, 2, 4, 1, 3])] {
            let mut items = [0, 1, 2, 3, 4, 5];
            shuffle(&mut items, seed);
            assert_eq!(items, expected);
        }
    }

    #[test]
    fn parts_outside_the_range_are_refused() {
        assert!(["2/2", "0/0", "-1/2", "1", "a/b"].iter().all(|text| Division::parse_shard(text).is_err()));
        assert!(["count:0/2", "hash:3/2", "1/2", "x:1/2"].iter().all(|text| Division::parse_partition(text).is_err()));
    }

    #[test]
    fn a_long_suite_gets_a_part_to_itself() {
        let timed = |suite: &str, duration_us| TestResult { suite: suite.into(), duration_us, ..Default::default() };
        let earlier = [timed("a", 10), timed("long", 100), timed("b", 10)];
        let first = Division::parse_shard("0/2").unwrap().balanced_by(&earlier);
        let tests = ["a", "long", "b", "new"].map(|suite| test(suite, "x"));
        assert_eq!(first.keeps(&tests.each_ref()), [false, true, false, false]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_test_is_in_exactly_one_part(ids in prop::collection::vec(("[a-d]", "[a-z]{1,4}"), 0..30), count in 1..9_u32) {
            let tests: Vec<_> = ids.iter().map(|(suite, name)| test(suite, name)).collect();
            let tests: Vec<_> = tests.iter().collect();
            for scheme in [Scheme::Shard, Scheme::Count, Scheme::Hash, Scheme::Balanced(HashMap::new())] {
                let parts: Vec<_> = (0..count).map(|index| Division { scheme: scheme.clone(), index, count }.keeps(&tests)).collect();
                prop_assert!((0..tests.len()).all(|at| parts.iter().filter(|part| part[at]).count() == 1));
            }
        }
    }
}
