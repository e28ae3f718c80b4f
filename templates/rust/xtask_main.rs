//! The project's own commands: `cargo xtask <task>`.

mod gdextest_task;

fn main() {
    gdextest_task::run_if_asked();
    eprintln!("usage: cargo xtask gdextest [ARGUMENTS]");
    std::process::exit(2);
}
