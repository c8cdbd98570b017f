//! Cuts a stream into blocks of whole cases, in bounded memory whatever it holds.
//!
//! Text piles up only while no new case starts. That is a giant case, which must be kept; or
//! endless blanks, which are squeezed; or the rest of a case that is already known to be bad, which
//! is skipped. Dropped lines are still counted, so errors keep their places.

use std::io::{self, Read};

use crossbeam_channel::Receiver;
use firemaze_core::{Format, Reader, split};

use crate::chunk::Gap;

/// The pile is first examined at this many blocks, and again each time it doubles.
const SUSPICIOUS_BLOCKS: usize = 8;
/// More than any error's excerpt shows, and than any header needs.
const CONTEXT_LEN: usize = 1024;

#[derive(Default)]
pub(super) struct Block {
    pub text: Vec<u8>,
    pub gaps: Vec<Gap>,
    pub dropped_bytes: u64,
}

impl Block {
    pub fn lines_dropped_before(&self, line: u64) -> u64 {
        self.gaps.iter().filter(|gap| gap.after < line).map(|gap| gap.lines).sum()
    }

    /// Removes the first `len` bytes, and returns the lines of the file that they stood for.
    pub fn remove_opening(&mut self, len: usize) -> u64 {
        let lines = split::count_lines(&self.text[..len]);
        let dropped = self.lines_dropped_before(lines + 1);
        self.text.drain(..len);
        self.gaps.retain(|gap| gap.after > lines);
        self.gaps.iter_mut().for_each(|gap| gap.after -= lines);
        lines + dropped
    }

    /// Shortens long runs of blanks and line ends to one.
    fn squeeze(&mut self) {
        let (mut read, mut written, mut line) = (0, 0, 1);
        let mut old_gaps = std::mem::take(&mut self.gaps).into_iter().peekable();
        let mut squeezed_lines = 0;
        while read < self.text.len() {
            let rest = &self.text[read..];
            let space = split::leading_space(rest);
            let is_squeezed = space >= CONTEXT_LEN && rest[0].is_ascii();
            // No cut may part the bytes of a CRLF, whose second half may not have come yet.
            let mut len = if is_squeezed { space } else { rest.len().min(CONTEXT_LEN + 1) };
            if rest[len - 1] == b'\r' && is_squeezed {
                len -= 1;
            }
            len += usize::from(rest[len - 1..].starts_with(b"\r\n"));
            let lines = split::count_lines(&rest[..len]);
            while let Some(gap) = old_gaps.next_if(|gap| gap.after < line + squeezed_lines + lines)
            {
                let after = if is_squeezed { line } else { gap.after - squeezed_lines };
                self.gaps.push(Gap { after, ..gap });
            }
            if is_squeezed {
                // The blank keeps a CR before it from pairing with this LF.
                let stand_in: &[u8] = if lines > 0 { b" \n" } else { b" " };
                self.text[written..written + stand_in.len()].copy_from_slice(stand_in);
                self.gaps.extend((lines > 1).then(|| Gap { after: line, lines: lines - 1 }));
                self.dropped_bytes += (len - stand_in.len()) as u64;
                written += stand_in.len();
                (line, squeezed_lines) =
                    (line + lines.min(1), squeezed_lines + lines.saturating_sub(1));
            } else {
                self.text.copy_within(read..read + len, written);
                (written, line) = (written + len, line + lines);
            }
            read += len;
        }
        self.text.truncate(written);
    }
}

#[derive(PartialEq, Eq)]
enum State {
    /// The first block also holds the opening, and must hold a whole case to show the format.
    Opening,
    Cases,
    SkippingBadCase,
    Ended,
}

pub(super) struct Cutter<R> {
    stream: R,
    block_len: usize,
    format: Option<Format>,
    spare_buffers: Receiver<Vec<u8>>,
    pile: Block,
    state: State,
    /// Reported once the whole cases before it are out.
    failure: Option<io::Error>,
}

impl<R: Read> Iterator for Cutter<R> {
    type Item = io::Result<Block>;

    fn next(&mut self) -> Option<io::Result<Block>> {
        let mut suspicious_len = (SUSPICIOUS_BLOCKS * self.block_len).max(16 * CONTEXT_LEN);
        let mut searched = 1;
        while self.state != State::Ended {
            let is_at_end = self.read_more();
            if self.state == State::SkippingBadCase {
                return Some(Ok(self.skip(is_at_end)));
            }
            if is_at_end && self.failure.is_none() {
                self.state = State::Ended;
                return Some(Ok(std::mem::take(&mut self.pile)));
            }
            if let Some(boundary) = self.last_boundary(searched) {
                self.state = if is_at_end { State::Ended } else { State::Cases };
                return Some(Ok(self.cut(boundary)));
            }
            if is_at_end {
                self.state = State::Ended;
            } else if self.pile.text.len() >= suspicious_len {
                self.pile.squeeze();
                let sample_len = self.pile.text.len() / 4;
                if self.is_certainly_bad(&self.pile.text[..sample_len]) {
                    self.state = State::SkippingBadCase;
                    return Some(Ok(self.cut(self.pile.text.len() - CONTEXT_LEN)));
                }
                suspicious_len = suspicious_len.max(2 * self.pile.text.len());
            }
            searched = self.pile.text.len().saturating_sub(CONTEXT_LEN).max(1);
        }
        self.failure.take().map(Err)
    }
}

impl<R: Read> Cutter<R> {
    pub fn new(
        stream: R,
        block_len: usize,
        format: Option<Format>,
        spare_buffers: Receiver<Vec<u8>>,
    ) -> Self {
        let (pile, state) = (Block::default(), State::Opening);
        Self { stream, block_len, format, spare_buffers, pile, state, failure: None }
    }

    pub fn set_format(&mut self, format: Format) {
        self.format = Some(format);
    }

    /// Returns whether the stream has ended or failed.
    fn read_more(&mut self) -> bool {
        if self.failure.is_some() {
            return true;
        }
        self.pile.text.reserve(self.block_len.min(1 << 20));
        let read =
            self.stream.by_ref().take(self.block_len as u64).read_to_end(&mut self.pile.text);
        read.map_err(|error| self.failure = Some(error)).map_or(true, |len| len < self.block_len)
    }

    fn last_boundary(&self, from: usize) -> Option<usize> {
        let text = &self.pile.text;
        let last = split::last_boundary(text, from)?;
        (self.state != State::Opening || split::first_boundary(text, 0..last).is_some())
            .then_some(last)
    }

    /// Takes the first `len` bytes off the pile.
    fn cut(&mut self, mut len: usize) -> Block {
        len += usize::from(self.pile.text[len - 1..].starts_with(b"\r\n"));
        let mut text = self.spare_buffers.try_recv().unwrap_or_default();
        text.clear();
        text.extend_from_slice(&self.pile.text[len..]);
        self.pile.text.truncate(len);
        std::mem::replace(&mut self.pile, Block { text, ..Block::default() })
    }

    /// Drops the pile up to the next case, or all but its end. The block holds only the count.
    fn skip(&mut self, is_at_end: bool) -> Block {
        let text = &self.pile.text;
        // The whole lines kept from last time have been searched, and are here only as context.
        let kept = &text[..text.len().min(CONTEXT_LEN - 1)];
        let from = kept.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(1, |end| end + 1);
        let last = if is_at_end { Some(text.len()) } else { split::last_boundary(text, from) };
        let next_case = last.map(|last| split::first_boundary(text, from..last).unwrap_or(last));
        if next_case.is_some() {
            self.state = State::Cases;
        }
        let mut block =
            self.cut(next_case.unwrap_or(text.len().saturating_sub(CONTEXT_LEN)).max(1));
        block.gaps.push(Gap { after: 0, lines: split::count_lines(&block.text) });
        block.dropped_bytes += block.text.len() as u64;
        block.text.clear();
        block
    }

    /// Whether `text` has a mistake that no text after it could mend, in any format it may be in.
    fn is_certainly_bad(&self, text: &[u8]) -> bool {
        let Some(near_end) = text.trim_ascii_end().len().checked_sub(CONTEXT_LEN) else {
            return false;
        };
        let mut whole = Reader::for_part(text, text.len(), Format::Uva);
        let near_end = whole.error_at(near_end, None, "", "");
        let formats = self.format.as_ref().map_or(Format::ALL, std::slice::from_ref);
        formats.iter().all(|&format| {
            let reader = match self.state {
                State::Opening => Reader::new(text, Some(format)),
                _ => Ok(Reader::for_part(text, text.len(), format)),
            };
            let first_error: Result<(), _> = reader.and_then(|reader| {
                let mut reader = reader.with_declared_cases(None);
                std::iter::from_fn(|| reader.next_case().map(|case| case.map(drop))).collect()
            });
            first_error
                .err()
                .is_some_and(|error| (error.line, error.column) <= (near_end.line, near_end.column))
        })
    }
}
