//! Says whether named mistakes account for a program's answers: `imitate FORMAT NAME... < CASES`,
//! with the answers in the file `said`, one number a line: the time, 0 for no escape, or -1 for none.
//! An empty line stands where the program was started afresh.
//!
//! `scripts/mutants.py` holds the names that `stress` gives to this.

use std::{error::Error, fs, io::Read, process::ExitCode};

use firemaze_cases::{Imitator, Mistake, TestCase, answers_agree, reference};
use firemaze_core::{Format, Reader};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let format: Format = words.next().unwrap_or_default().parse()?;
    let mut imitators: Vec<Imitator> = Vec::new();
    for name in words {
        let mistake = Mistake::possible_in(format).find(|it| it.name() == name).ok_or(name)?;
        let forms = Imitator::variations(mistake);
        imitators = if imitators.is_empty() {
            forms.collect()
        } else {
            forms
                .flat_map(|form| imitators.iter().flat_map(move |it| [it.and(&form), form.and(it)]))
                .collect()
        };
    }
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text)?;
    let mut reader = Reader::new(&text, Some(format))?;
    // Each as it starts a file, and as it is by now.
    let mut imitators: Vec<_> = imitators.into_iter().map(|it| (it.clone(), it)).collect();
    for said in fs::read_to_string("said")?.lines() {
        if said.is_empty() {
            for (fresh, it) in &mut imitators {
                it.clone_from(fresh);
            }
            continue;
        }
        let case = reader.next_case().ok_or("more answers than cases")??;
        let Ok(said) = said.parse::<u32>() else { continue };
        let time = reference::escape_time(case.grid);
        // An answer of 0 is written as 0 too.
        let agrees = |answer: Option<u32>| {
            answers_agree(format, answer.filter(|&it| it > 0), (said > 0).then_some(said))
        };
        imitators.retain_mut(|(_, it)| agrees(it.answer(case.grid, case.deadline, time)));
        if imitators.is_empty() {
            let case = TestCase::new(case.grid.to_grid(), case.deadline);
            println!("no form of it answers {said} to\n{:?}", case.grid);
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}
