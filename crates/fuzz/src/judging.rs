//! The judge accepts a time exactly when the tokens are the right ones, whatever its buffer's
//! length, and quotes only printable text.
#![no_main]

use std::io::BufReader;

use firemaze_cases::{Generator, TestCase};
use firemaze_core::Format;
use firemaze_judge::Judge;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, index, buffer_len, output @ ..] = data else { return };
    let format = Format::ALL[usize::from(*choice) % Format::ALL.len()];
    let mut generator = Generator::new(format, 0);
    (generator.rows, generator.cols) = (Some(1..=6), Some(1..=6));
    let case = generator.case((*index).into());
    let verdict = |buffer_len: usize| {
        let mut judge = Judge::new(BufReader::with_capacity(buffer_len, output), format);
        let fault = judge.next(case.answer(), case.grid.view()).unwrap();
        fault.or_else(|| judge.finish().unwrap())
    };
    let fault = verdict(1 << 16);
    assert_eq!(fault, verdict(1 + usize::from(*buffer_len)));
    assert!(
        fault.iter().flat_map(|it| it.actual.bytes()).all(|byte| (b' '..=b'~').contains(&byte))
    );

    let is_same = tokens(output).eq(tokens(&TestCase::answer_file(&[case], format)));
    assert!(fault.is_none() == is_same || format.wants_route() && !is_same);
});

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte.is_ascii_whitespace() || byte == 0x1A).filter(|token| !token.is_empty())
}
