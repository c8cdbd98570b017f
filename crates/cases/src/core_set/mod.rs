//! The core set: a few small cases that together expose every variation of every known mistake that
//! a small case can expose.
//!
//! `examples/choose-core-set.rs` chooses them. Formats that want a route have their own set,
//! because they only check whether there is an escape, and that exposes less than a time does.

use firemaze_core::{Format, Reader};

use crate::TestCase;

/// The cases to try on a solution first. Later releases may add more at the end.
pub fn core_set(format: Format) -> Vec<TestCase> {
    let text =
        if format.wants_route() { include_str!("routes.in") } else { include_str!("times.in") };
    let mut cases = Vec::new();
    if let Ok(mut reader) = Reader::new(text.as_bytes(), Some(Format::Waterloo)) {
        while let Some(Ok(case)) = reader.next_case() {
            cases.push(TestCase::new(case.grid.to_grid(), format.max_deadline()));
        }
    }
    let long_escape = |case: &TestCase| {
        Some((case.grid.clone(), u64::from(case.answer().filter(|&time| time > 3)?)))
    };
    if format.has_deadline()
        && let Some((grid, time)) = cases.iter().find_map(long_escape)
    {
        // Put this grid near the start, with deadlines of exactly its time, just under and well
        // under.
        let with_deadlines =
            [time, time - 1, time - 3].map(|it| TestCase::new(grid.clone(), Some(it)));
        cases.splice(1..1, with_deadlines);
    }
    cases
}
