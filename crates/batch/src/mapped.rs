//! Splits a mapped file among the threads, without reading it first.
//!
//! The file is cut at arbitrary bytes. Each thread takes the cases that *start* in its range, and
//! reads past the end to finish the last:
//!
//! ```text
//! ranges   |------ 0 ------|------ 1 ------|------ 2 ------|
//! cases    [ 0 ][ 0 ][    0    ][          1            ][2]
//! ```

use std::{
    cell::Cell,
    num::NonZeroUsize,
    ops::{ControlFlow, Range},
};

use firemaze_core::{Reader, split};

use crate::{
    Job, Pool,
    collector::{Collector, Flow},
    mapping::Mapping,
    positions::Gaps,
    worker::Outcome,
};

const MIN_RANGE: usize = 256 << 10;
const MAX_RANGE: usize = 14 << 20;
const RELEASE_LEN: usize = 4 << 20;

pub(crate) fn run<J: Job>(
    mapping: &Mapping,
    progress: &dyn Fn(u64),
    collector: &mut Collector<J>,
) -> Flow {
    let (text, worker) = (mapping.text(), collector.worker);
    let first = match collector.open(text) {
        Ok(first) => first,
        Err(error) => return Flow::Break(Some(error.into())),
    };
    let (format, pool) = (collector.summary.format, &worker.shared.pool);
    collector.summary.bytes = text.len() as u64;
    progress(first as u64);

    let case_len = split::least_case_len(&text[first..], format).unwrap_or(0);
    let fixed_len = worker.shared.options.chunk_len.map(NonZeroUsize::get);
    let work = |range: Range<usize>| {
        // A longer range holds a giant case, which all threads read together.
        if range.len() <= 2 * MAX_RANGE {
            mapping.fetch(range.clone());
        }
        let start = if range.start == first {
            Some(first)
        } else {
            split::first_boundary(text, range.clone())
        };
        let Some(start) = start else { return (range.start, range, Outcome::default()) };
        let outcome = worker.work(Reader::for_part(&text[start..], range.end - start, format));
        mapping.release(range.start..start + outcome.bytes);
        (start, range, outcome)
    };
    let lines = Lines { mapping, pool, counted: Cell::new((0, 1)) };
    let ranges = ranges(first..text.len(), case_len, pool.threads(), fixed_len);
    // Only a range with a giant case in it is heavy enough to need threads by itself.
    let weight = |range: &Range<usize>| if range.len() > 8 * MIN_RANGE { 2 } else { 1 };
    let mut released = 0;
    pool.map_weighted(ranges, weight, work, |(start, range, outcome)| {
        progress(range.len() as u64);
        // Workers release the pages that they read, but the system also maps the pages around
        // each byte that is touched. So release again what lies behind us.
        if range.start > released + RELEASE_LEN {
            mapping.release(released.saturating_sub(RELEASE_LEN)..range.start);
            released = range.start;
        }
        collector.add(
            &text[start..start + outcome.bytes],
            &Gaps::default(),
            &|| lines.at(start),
            outcome,
        )
    })?;
    collector.close(&|| lines.at(text.len()))
}

/// Ranges hold many cases each, so that little is read twice, and shrink towards the end, so that
/// the threads finish together.
fn ranges(
    bytes: Range<usize>,
    first_case_len: usize,
    threads: usize,
    fixed_len: Option<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let longest = first_case_len.saturating_mul(16).clamp(1 << 20, MAX_RANGE);
    // Cases are often of one size. A range that starts where a case does needs no search for one.
    let unit = if first_case_len <= RELEASE_LEN { first_case_len.max(1) } else { 1 };
    let mut start = bytes.start;
    std::iter::from_fn(move || {
        let left = bytes.end - start;
        let shortest = if start == bytes.start { first_case_len } else { 0 };
        let len =
            (left / (2 * threads)).clamp(MIN_RANGE, longest).max(shortest).next_multiple_of(unit);
        let range = start..start + fixed_len.unwrap_or(len).min(left);
        start = range.end;
        (left > 0).then_some(range)
    })
}

/// Counts lines on demand. The offsets must not decrease.
struct Lines<'m> {
    mapping: &'m Mapping,
    pool: &'m Pool,
    counted: Cell<(usize, u64)>,
}

impl Lines<'_> {
    fn at(&self, offset: usize) -> u64 {
        let (mapping, text) = (self.mapping, self.mapping.text());
        let (start, mut line) = self.counted.get();
        let count = |start: usize| {
            let piece = start..offset.min(start + RELEASE_LEN);
            // A CRLF that is cut in two would count in both pieces.
            let ends_in_crlf = piece.end < offset && text[piece.end - 1..].starts_with(b"\r\n");
            mapping.fetch(piece.clone());
            let lines = split::count_lines(&text[piece.clone()]) - u64::from(ends_in_crlf);
            mapping.release(piece);
            lines
        };
        let _: ControlFlow<()> =
            self.pool.map_in_order((start..offset).step_by(RELEASE_LEN), count, |lines| {
                line += lines;
                ControlFlow::Continue(())
            });
        self.counted.set((start.max(offset), line));
        line
    }
}
