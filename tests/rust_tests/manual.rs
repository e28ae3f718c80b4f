//! The examples of the manual that build a crate.

use super::{CargoSandbox, share_builds};
use crate::manual::examples::{FOR_CARGO, RUST_EXAMPLE, examples_in};

#[test]
fn the_examples_work_as_they_are_written() {
    for example in examples_in(FOR_CARGO) {
        let folder = CargoSandbox::new();
        folder.lock("Cargo.lock");
        example.follow(&folder, |command| _ = share_builds(command));
    }
    for example in examples_in(RUST_EXAMPLE) {
        example.follow(&super::example(), |command| _ = share_builds(command));
    }
}
