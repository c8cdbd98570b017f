//! One module per command. Each returns its exit code.

mod audit;
mod bench;
mod check;
mod generate;
mod manual;
mod show;
mod solve;
mod stress;
mod validate;

use crate::args::Command;

pub fn run(command: Command) -> anyhow::Result<u8> {
    match command {
        Command::Solve(args) => solve::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { folder } => manual::pages(&folder),
    }
}
