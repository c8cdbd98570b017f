//! Judges outputs, and names the file if one cannot be read.

use std::io::Read;

use anyhow::{Result, anyhow};
use firemaze_batch::{Batch, Input, Summary};
use firemaze_judge::{CheckError, Findings, check};

use crate::{diagnostics, inputs::Source};

pub fn compare(
    batch: &Batch,
    source: &Source,
    input: Input,
    outputs: Vec<(&Source, Box<dyn Read>)>,
) -> Result<(Summary, Vec<Findings>)> {
    let (names, texts): (Vec<_>, Vec<_>) = outputs.into_iter().unzip();
    check(batch, input, texts).map_err(|error| match error {
        CheckError::Input(error) => diagnostics::error_in(source, error),
        CheckError::Output(index, cause) => {
            anyhow!(cause).context(format!("cannot read {}", names[index]))
        }
        other => other.into(),
    })
}
