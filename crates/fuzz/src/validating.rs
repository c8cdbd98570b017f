//! Every flaw that `validate` finds has a place and a printable message, and what `--fix` writes
//! has none. A file is valid only if fixing it changes nothing.
#![no_main]

use std::num::NonZeroUsize;

use firemaze_batch::{Input, Options};
use firemaze_core::Format;
use firemaze_judge::Validator;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, text @ ..] = data else { return };
    let mut options = Options::default();
    options.format = Some(Format::ALL[usize::from(*choice) % Format::ALL.len()]);
    options.threads = NonZeroUsize::new(1);
    let validator = Validator::new(options);
    let Ok(found) = validator.validate(Input::from_reader(text)) else { return };
    for problem in &found.first {
        assert!(problem.to_string().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
        assert_ne!(problem.expected, problem.found);
    }

    let mut fixed = Vec::new();
    let left = validator.fix(Input::from_reader(text), &mut fixed).unwrap();
    if left.is_whole && left.problems == 0 {
        assert_eq!(validator.validate(Input::from_reader(&fixed[..])).unwrap().first, []);
        assert!(found.problems > 0 || fixed == text || !text.is_ascii());
    }
});
