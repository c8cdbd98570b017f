//! Shares out a stream: the calling thread reads and cuts it, and workers do the rest.

mod block;
mod cutter;

use std::{io::Read, num::NonZeroUsize};

use block::Block;
use cutter::Cutter;
use firemaze_core::Reader;

use crate::{
    Error, Job,
    ledger::{Flow, Ledger},
};

const BLOCK_LEN: usize = 1 << 20;

pub(crate) fn run<J: Job>(stream: impl Read, ledger: &mut Ledger<J>) -> Flow {
    let worker = ledger.worker;
    let options = &worker.crew.options;
    let (recycle, spare_buffers) = crossbeam_channel::unbounded();
    let block_len = options.chunk_len.map_or(BLOCK_LEN, NonZeroUsize::get);
    let mut cutter = Cutter::new(stream, block_len, options, spare_buffers);
    let mut first = match cutter.next().unwrap_or_else(|| Ok(Block::default())) {
        Ok(block) => block,
        Err(error) => return Flow::Break(Some(Error::Input(error))),
    };
    let opening_len = match ledger.open(&first.text) {
        Ok(len) => len,
        Err(mut error) => {
            error.line += first.gaps.lines_before(error.line);
            return Flow::Break(Some(error.into()));
        }
    };
    let format = ledger.summary.format;
    cutter.format = Some(format);
    ledger.summary.bytes = opening_len as u64;
    let mut line = 1 + first.remove_opening(opening_len);

    let weight = |block: &Result<Block, _>| {
        block.as_ref().map_or(1, |it| it.text.len().div_ceil(2 * BLOCK_LEN).max(1))
    };
    let work = |block: std::io::Result<Block>| {
        block.map(|block| {
            let tally = worker.work(Reader::for_part(&block.text, block.text.len(), format));
            let lines = block.lines();
            (block, lines, tally)
        })
    };
    let blocks = std::iter::once(Ok(first)).chain(cutter);
    worker.crew.pool.map_weighted(blocks, weight, work, |result| {
        let (block, lines, tally) = match result {
            Ok(done) => done,
            Err(error) => return Flow::Break(Some(Error::Input(error))),
        };
        ledger.summary.bytes += block.text.len() as u64 + block.dropped_bytes;
        ledger.enter(&block.text, &block.gaps, &|| line, tally)?;
        line += lines;
        if block.text.capacity() <= 4 * BLOCK_LEN {
            // After the last block there is nobody to take it.
            let _ = recycle.send(block.text);
        }
        Flow::Continue(())
    })?;
    ledger.close(&|| line)
}
