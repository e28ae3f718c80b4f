fn main() -> std::process::ExitCode {
    gdextest_cli::run(std::env::args_os().skip(1))
}
