//! The exit codes.

/// A difference, a flaw or a bug was found.
pub const FOUND: u8 = 1;
/// The command line, an input or the system was at fault.
pub const TROUBLE: u8 = 2;
pub const TESTLIB_FAILURE: u8 = 3;
pub const KATTIS_ACCEPTED: u8 = 42;
pub const KATTIS_REJECTED: u8 = 43;

/// The code for a failure of our own. Under testlib, [`TROUBLE`] would blame the contestant.
pub fn trouble() -> u8 {
    if crate::args::testlib::is_asked_for() { TESTLIB_FAILURE } else { TROUBLE }
}
