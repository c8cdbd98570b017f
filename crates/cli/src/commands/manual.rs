//! `firemaze completions` and `firemaze man`

use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{args::Cli, messages::shown, output};

pub fn completions(shell: Shell) -> Result<u8> {
    // The generator panics on a failed write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "firemaze", &mut script);
    output::write_file(Path::new("-"), &script).map(|()| 0)
}

pub fn pages(folder: &Path) -> Result<u8> {
    output::create_folder(folder)?;
    clap_mangen::generate_to(Cli::command(), folder)
        .with_context(|| format!("cannot write into {}", shown(folder)))?;
    Ok(0)
}
