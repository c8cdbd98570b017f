//! Mapped and streamed reading agree at any chunk length, the fast path agrees with the tolerant
//! one, and the solver with the reference.
#![no_main]

use std::{fs, num::NonZeroUsize};

use firemaze_batch::{Batch, Input, Options};
use firemaze_cases::reference;
use firemaze_core::{Grid, Reader, Solver};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [chunk_len, text @ ..] = data else { return };
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let all_cases = chunk_len % 4 == 1;
    let solve = |chunk_len: u8, input: Input| {
        let mut options = Options::default();
        options.all_cases = all_cases;
        (options.threads, options.keep_going) = (NonZeroUsize::new(1), true);
        options.chunk_len = NonZeroUsize::new(chunk_len.into());
        let mut answers = Vec::new();
        let result = Batch::new(options).solve(input, &mut answers);
        (result.map_err(|error| error.to_string()), answers)
    };
    if *chunk_len == u8::MAX && text.len().is_multiple_of(8) {
        read_at_length(text);
    }
    let whole = solve(0, Input::open(&file).unwrap());
    // How much of a corrupt archive comes out before the error is up to its decoder.
    if !whole.0.as_ref().is_err_and(|error| error == "cannot read the input") {
        assert_eq!(solve(*chunk_len, Input::open(&file).unwrap()), whole);
        assert_eq!(solve(*chunk_len, Input::from_reader(text)), whole);
    }

    // A blank before each line end keeps every case off the fast path. One inside a CRLF would
    // make a blank line, which turns a surplus row with a remark into a note.
    let mut messy = Vec::new();
    for &byte in text {
        if byte == b'\r' || byte == b'\n' && messy.last() != Some(&b'\r') {
            messy.push(b' ');
        }
        messy.push(byte);
    }
    assert_eq!(grids(text), grids(&messy));
    let mut solver = Solver::new();
    for grid in grids(text).iter().flatten() {
        assert_eq!(solver.escape_time(grid), reference::escape_time(grid.view()));
    }
});

/// A fuzzer's inputs are too short to be slow, so the second half is repeated. Quadratic time then
/// runs into the fuzzer's `-timeout`.
fn read_at_length(text: &[u8]) {
    let (start, unit) = text.split_at(text.len() / 2);
    let long = [start, &unit.repeat((1 << 19) / unit.len().max(1))].concat();
    let mut options = Options::default();
    (options.threads, options.keep_going) = (NonZeroUsize::new(1), true);
    options.chunk_len = NonZeroUsize::new(1 << 12);
    let _ = Batch::new(options).solve(Input::from_reader(&long[..]), std::io::sink());
    drop(grids(&long));
}

fn grids(text: &[u8]) -> Vec<Option<Grid>> {
    let Ok(mut reader) = Reader::new(text, None) else { return Vec::new() };
    std::iter::from_fn(|| Some(reader.next_case()?.ok().map(|case| case.grid.to_grid()))).collect()
}
