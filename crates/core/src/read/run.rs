//! Finds a run of tiny cases from their headers alone. The search checks their rows.

use super::{Reader, header, scan::next_header};
use crate::{
    bits::{BLOCK, TINY_BYTES},
    format::Symbols,
    memory::{PREFETCH_DISTANCE, prefetch},
};

/// A case whose rows take at most [`TINY_BYTES`]. That many bytes can be read from its start.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TinyCase {
    /// The offsets of its first row, and of the next case.
    pub start: usize,
    pub next: usize,
    pub deadline: u32,
    pub len: u8,
    /// Below 64.
    pub stride: u8,
    pub has_returns: bool,
}

impl<'t> Reader<'t> {
    /// Fills the start of `run` with the next cases, if they look tiny and clean, and counts them.
    #[inline(always)]
    pub(crate) fn peek_run(&self, run: &mut [TinyCase]) -> usize {
        let Self { text, format, stop, mut at, .. } = *self;
        let left = self
            .declared_cases
            .map_or(u64::MAX, |last| (last.saturating_add(1)).saturating_sub(self.next_number));
        let most = left.min(run.len() as u64) as usize;
        for (count, slot) in run[..most].iter_mut().enumerate() {
            let Some(header) = header::read_tiny(text, at, format).filter(|_| at < stop) else {
                return count;
            };
            let has_returns = text[header.end - 2] == b'\r';
            let mut stride = header.cols + 1;
            if has_returns {
                // Forces a branch, as in `header::read_tiny`.
                std::hint::black_box(());
                stride += 1;
            }
            let len = header.rows * stride;
            let fits = len <= TINY_BYTES && stride < 64 && header.end + TINY_BYTES <= text.len();
            let Some(next) = next_header(text, header.end + len).filter(|_| fits) else {
                return count;
            };
            prefetch(text, at + PREFETCH_DISTANCE);
            prefetch(text, at + PREFETCH_DISTANCE + BLOCK);
            let deadline = header.deadline.map_or(u32::MAX, |it| it as u32);
            *slot = TinyCase {
                start: header.end,
                next,
                deadline,
                len: len as u8,
                stride: stride as u8,
                has_returns,
            };
            at = next;
        }
        most
    }

    /// Goes past cases that [`Self::peek_run`] found, and that have proved clean.
    pub(crate) fn skip_run(&mut self, run: &[TinyCase]) {
        self.at = run.last().map_or(self.at, |last| last.next);
        self.next_number += run.len() as u64;
    }

    pub(crate) fn text_and_symbols(&self) -> (&'t [u8], Symbols) {
        (self.text, self.format.symbols())
    }
}
