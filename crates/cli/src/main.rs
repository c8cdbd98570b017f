//! The `firemaze` program.

mod args;
mod cleanup;
mod commands;
mod finder;
mod generated;
mod inputs;
mod memory;
mod messages;
mod output;
mod picture;
mod programs;
mod progress;
mod remarks;
mod signals;
mod staged;

use std::process::ExitCode;

/// A difference, a flaw or a bug was found.
const FOUND: u8 = 1;
/// The command line, an input or the system was at fault.
const TROUBLE: u8 = 2;
/// To testlib, [`TROUBLE`] would blame the contestant.
const TESTLIB_FAILURE: u8 = 3;
const KATTIS_ACCEPTED: u8 = 42;
const KATTIS_REJECTED: u8 = 43;

fn main() -> ExitCode {
    ExitCode::from(match signals::watch().and_then(|()| commands::run(args::parse())) {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => {
            if messages::has_shown_error() {
                TROUBLE
            } else {
                0
            }
        }
        Err(error) => {
            messages::error(&error);
            TROUBLE
        }
    })
}
