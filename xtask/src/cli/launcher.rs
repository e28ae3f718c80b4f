//! The one question that the launcher scripts ask a binary before they run it.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use super::fingerprint;

/// Answers `--built-from CHECKOUT` with the exit code. Other arguments are left to the command line.
pub fn answer(arguments: &[OsString]) -> Option<ExitCode> {
    let [flag, checkout] = arguments else { return None };
    (flag == "--built-from").then(|| {
        let checkout = Path::new(checkout);
        let fingerprint = fingerprint::fingerprint(checkout, &checkout.join("xtask"));
        let is_same = fingerprint.is_ok_and(|fingerprint| fingerprint == env!("GDEXTEST_FINGERPRINT"));
        if is_same { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    })
}
