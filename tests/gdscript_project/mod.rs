//! GDScript suites inside real projects: finding them, staging the project and importing its assets.

mod asserts;
mod assets;
mod discovery;
mod extensions;
mod staging;

/// A suite with one test, `test_it`, whose body is `lines`.
fn suite(lines: &[&str]) -> String {
    format!("extends GdTest\nfunc test_it():\n\t{}\n", lines.join("\n\t"))
}
