//! The examples of the manual that build a crate.

use super::{CargoSandbox, share_builds};
use crate::manual::examples::examples_with;
use crate::manual::reader::Reader;

#[test]
fn the_examples_work_as_they_are_written() {
    for example in examples_with(Some("Cargo")) {
        let folder = match &*example.place {
            "examples/rust" => super::example(),
            "an empty folder" => {
                let folder = CargoSandbox::new();
                folder.lock("Cargo.lock");
                folder
            }
            place => panic!("{}: Cargo is not set up in {place}", example.page),
        };
        Reader::new(&example, &folder, &|command| _ = share_builds(command)).follow();
    }
}
