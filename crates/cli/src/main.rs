//! The `firemaze` program.

mod args;
mod cleanup;
mod commands;
mod diagnostics;
mod exit;
mod finder;
mod generated;
mod inputs;
mod layouts;
mod memory;
mod messages;
mod output;
mod picture;
mod programs;
mod progress;
mod signals;
mod staged;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Looked up now, because it allocates, and is needed when memory has run out.
    let trouble = exit::trouble();
    ExitCode::from(match signals::watch().and_then(|()| commands::run(args::parse())) {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => {
            if messages::has_shown_error() {
                trouble
            } else {
                0
            }
        }
        Err(error) => {
            messages::error(&error);
            trouble
        }
    })
}
