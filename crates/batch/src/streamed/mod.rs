//! Splits a stream among the threads. The calling thread reads and cuts it, and workers solve it.

mod block;
mod cutter;

use std::{io::Read, num::NonZeroUsize};

use block::Block;
use cutter::Cutter;
use firemaze_core::Reader;

use crate::{
    Error, Job,
    collector::{Collector, Flow},
};

const BLOCK_LEN: usize = 1 << 20;

pub(crate) fn run<J: Job>(stream: impl Read, collector: &mut Collector<J>) -> Flow {
    let worker = collector.worker;
    let options = &worker.shared.options;
    let (recycle, spare_buffers) = crossbeam_channel::unbounded();
    let block_len = options.chunk_len.map_or(BLOCK_LEN, NonZeroUsize::get);
    let mut cutter = Cutter::new(stream, block_len, options, spare_buffers);
    let mut first = match cutter.next().unwrap_or_else(|| Ok(Block::default())) {
        Ok(block) => block,
        Err(error) => return Flow::Break(Some(Error::Input(error))),
    };
    let opening_len = match collector.open(&first.text) {
        Ok(len) => len,
        Err(mut error) => {
            error.line += first.gaps.lines_before(error.line);
            return Flow::Break(Some(error.into()));
        }
    };
    let format = collector.summary.format;
    cutter.format = Some(format);
    collector.summary.bytes = opening_len as u64;
    let mut line = 1 + first.remove_opening(opening_len);

    let weight = |block: &Result<Block, _>| {
        block.as_ref().map_or(1, |it| it.text.len().div_ceil(2 * BLOCK_LEN).max(1))
    };
    let work = |block: std::io::Result<Block>| {
        block.map(|block| {
            let outcome = worker.work(Reader::for_part(&block.text, block.text.len(), format));
            let lines = block.lines();
            (block, lines, outcome)
        })
    };
    let blocks = std::iter::once(Ok(first)).chain(cutter);
    worker.shared.pool.map_weighted(blocks, weight, work, |result| {
        let (block, lines, outcome) = match result {
            Ok(done) => done,
            Err(error) => return Flow::Break(Some(Error::Input(error))),
        };
        collector.summary.bytes += block.text.len() as u64 + block.dropped_bytes;
        collector.add(&block.text, &block.gaps, &|| line, outcome)?;
        line += lines;
        if block.text.capacity() <= 4 * BLOCK_LEN {
            // This fails after the last block, when the cutter is gone.
            let _ = recycle.send(block.text);
        }
        Flow::Continue(())
    })?;
    collector.close(&|| line)
}
