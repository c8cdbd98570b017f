//! Every flaw that `validate` finds has a place and a printable message, and what `--fix` writes
//! has none and is the same case.
#![no_main]

#[path = "../../cli/src/commands/validate/flaws.rs"]
mod flaws;

use firemaze_core::{Format, Reader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, text @ ..] = data else { return };
    let format = Format::ALL[usize::from(*choice) % Format::ALL.len()];
    let Ok(mut reader) = Reader::new(text, Some(format)) else { return };
    let mut locator = Reader::for_part(text, 0, format);
    while let Some(case) = reader.next_case() {
        let Ok(case) = case else { continue };
        let mut exact = Vec::new();
        format.write_case(case.grid, case.deadline, &mut exact);
        for flaw in
            flaws::in_layout(case.source, &exact).into_iter().chain(flaws::in_limits(&case, format))
        {
            let error =
                locator.error_at(case.offset + flaw.offset, None, &flaw.expected, &flaw.found);
            assert!(error.to_string().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
            assert_ne!(error.expected, error.found);
        }
        let mut fixed = Reader::for_part(&exact, exact.len(), format);
        let fixed = fixed.next_case().unwrap().unwrap();
        assert_eq!((fixed.grid.to_grid(), fixed.deadline), (case.grid.to_grid(), case.deadline));
        assert!(flaws::in_layout(fixed.source, &exact).is_none());
    }
});
