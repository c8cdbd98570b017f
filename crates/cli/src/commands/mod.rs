//! One module per command. Each returns its exit code.

mod solve;

use crate::args::Command;

pub fn run(command: Command) -> anyhow::Result<u8> {
    match command {
        Command::Solve(args) => solve::run(&args),
    }
}
