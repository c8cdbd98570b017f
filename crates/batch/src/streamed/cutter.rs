//! Cuts a stream into blocks of whole cases, in bounded memory whatever it holds.
//!
//! Text is read into a buffer, which is cut where its last case starts (see [`split`]). So the
//! buffer grows only while no new case starts. That has three causes:
//!
//! ```text
//! a giant case                 is kept
//! endless blanks               are shortened
//! the rest of a bad case       is skipped, after its start has been passed on for the error
//! ```

use std::io::{self, Read};

use crossbeam_channel::Receiver;
use firemaze_core::{Format, Locator, Reader, split};

use super::block::{Block, CONTEXT_LEN, cut_before};
use crate::Options;

/// The buffer is first examined at this many blocks, and again each time it doubles.
const BLOCKS_BEFORE_CHECK: usize = 8;

#[derive(PartialEq, Eq)]
enum State {
    /// The first block has the title and the count. It must hold a whole case too, to show the format.
    Opening,
    Cases,
    SkippingBadCase,
    Ended,
}

pub(super) struct Cutter<'o, R> {
    stream: R,
    options: &'o Options,
    block_len: usize,
    pub format: Option<Format>,
    spare_buffers: Receiver<Vec<u8>>,
    buffer: Block,
    state: State,
    /// A read error. It is returned after the complete cases that came before it.
    failure: Option<io::Error>,
}

impl<R: Read> Iterator for Cutter<'_, R> {
    type Item = io::Result<Block>;

    fn next(&mut self) -> Option<io::Result<Block>> {
        let block = match self.state {
            State::Opening | State::Cases => self.whole_cases(),
            State::SkippingBadCase => Some(self.skip()),
            State::Ended => None,
        };
        block.map(Ok).or_else(|| self.failure.take().map(Err))
    }
}

impl<'o, R: Read> Cutter<'o, R> {
    pub fn new(
        stream: R,
        block_len: usize,
        options: &'o Options,
        spare_buffers: Receiver<Vec<u8>>,
    ) -> Self {
        let (buffer, state) = (Block::default(), State::Opening);
        let format = options.format;
        Self { stream, options, block_len, format, spare_buffers, buffer, state, failure: None }
    }

    /// `None` if the stream fails before a case is whole.
    fn whole_cases(&mut self) -> Option<Block> {
        let mut next_check = (BLOCKS_BEFORE_CHECK * self.block_len).max(16 * CONTEXT_LEN);
        let mut searched = 1;
        loop {
            if !self.read_more() {
                let end = if self.failure.is_some() {
                    self.last_boundary(1)
                } else {
                    Some(self.buffer.text.len())
                };
                self.state = State::Ended;
                return end.map(|end| self.cut(end));
            }
            if let Some(boundary) = self.last_boundary(searched) {
                self.state = State::Cases;
                return Some(self.cut(boundary));
            }
            if self.buffer.text.len() >= next_check {
                self.buffer.squeeze();
                if self.is_certainly_bad(&self.buffer.text[..self.buffer.text.len() / 4]) {
                    self.state = State::SkippingBadCase;
                    return Some(self.cut(self.start_of_context()));
                }
                next_check = next_check.max(2 * self.buffer.text.len());
            }
            searched = self.start_of_context().max(1);
        }
    }

    /// Drops the buffer up to the next case, or else all but its end.
    fn skip(&mut self) -> Block {
        let has_more = self.read_more();
        let text = &self.buffer.text;
        // The lines kept from the last call have been searched already. They are only context.
        let kept = &text[..text.len().min(CONTEXT_LEN - 1)];
        let from = kept.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(1, |end| end + 1);
        let last = if has_more { split::last_boundary(text, from) } else { Some(text.len()) };
        let next_case = last.map(|last| split::first_boundary(text, from..last).unwrap_or(last));
        if next_case.is_some() {
            self.state = State::Cases;
        }
        self.cut(next_case.unwrap_or_else(|| self.start_of_context())).emptied()
    }

    /// Returns whether the stream goes on. A large buffer grows in large steps, since each step may
    /// cost a pass over it.
    fn read_more(&mut self) -> bool {
        let wanted = self.block_len.max(self.buffer.text.len() / 16);
        if self.failure.is_none() {
            self.buffer.text.reserve(wanted.min(1 << 20));
            match self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.buffer.text) {
                Ok(len) => return len == wanted,
                Err(error) => self.failure = Some(error),
            }
        }
        false
    }

    fn last_boundary(&self, from: usize) -> Option<usize> {
        let text = &self.buffer.text;
        let last = split::last_boundary(text, from)?;
        // A title that starts with a number can look like the start of a case.
        (self.state != State::Opening || self.options.open(&text[..last], self.format).is_ok())
            .then_some(last)
    }

    fn start_of_context(&self) -> usize {
        cut_before(&self.buffer.text, self.buffer.text.len().saturating_sub(CONTEXT_LEN))
    }

    /// Takes the first `len` bytes out of the buffer.
    fn cut(&mut self, len: usize) -> Block {
        let mut rest = self.spare_buffers.try_recv().unwrap_or_default();
        rest.clear();
        rest.extend_from_slice(&self.buffer.text[len..]);
        self.buffer.text.truncate(len);
        std::mem::replace(&mut self.buffer, Block::new(rest))
    }

    /// Whether `text` has an error whatever follows it, in every format that it may be in.
    fn is_certainly_bad(&self, text: &[u8]) -> bool {
        let Some(near_end) = text.trim_ascii_end().len().checked_sub(CONTEXT_LEN) else {
            return false;
        };
        let near_end = Locator::new(text).error_at(near_end, None, "", "");
        let formats = self.format.as_ref().map_or(Format::ALL, std::slice::from_ref);
        formats.iter().all(|&format| {
            let reader = match self.state {
                State::Opening => self.options.open(text, Some(format)),
                _ => Ok(Reader::for_part(text, text.len(), format)
                    .with_counts_ignored(self.options.all_cases)),
            };
            let first_error: Result<(), _> = reader.and_then(|reader| {
                let mut reader = reader.with_numbers(1, None);
                std::iter::from_fn(|| reader.next_case().map(|case| case.map(drop))).collect()
            });
            first_error
                .is_err_and(|error| (error.line, error.column) <= (near_end.line, near_end.column))
        })
    }
}
