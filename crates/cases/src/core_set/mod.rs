//! A few small cases that between them expose every form of every mistake that a small case can.
//!
//! They are chosen, not drawn: see `examples/choose-core-set.rs`. A yes or no says less than a
//! time does, so formats that want a route have a set of their own.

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
        // It comes early, with deadlines on its time, just before and well before.
        let races = [time, time - 1, time - 3].map(|it| TestCase::new(grid.clone(), Some(it)));
        cases.splice(1..1, races);
    }
    cases
}
