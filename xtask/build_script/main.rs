mod embed;
mod snapshot;

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("set by Cargo"));
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").expect("set by Cargo"));
    let checkout = package.parent().expect("the package is inside the checkout");
    embed::write_table(checkout, &out_dir)?;
    snapshot::compile(checkout, &out_dir)
}
