//! The GDScript helpers, called from C++.

use super::corpus::judge;
use crate::support::Sandbox;

const CORPUS: &str = "testdata/cpp_api/helpers";

#[test]
fn helpers_act_and_fail_as_part_of_the_test() {
    let run = Sandbox::copy_of(CORPUS).test(&["--deny", "risky,leaky"]);
    judge(CORPUS, &run);
}
