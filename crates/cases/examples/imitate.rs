//! Checks whether the named mistakes explain a program's answers: `imitate FORMAT NAME... < CASES`.
//!
//! The answers are in a file called `said`, one number a line: the time, 0 for no escape, or -1 for
//! no answer. An empty line marks where the program was restarted.
//!
//! `scripts/mutants.py` uses this to check the mistakes that `stress` names.

use std::{error::Error, fs, io::Read, process::ExitCode};

use firemaze_cases::{Imitator, Mistake, TestCase, answers_agree, reference};
use firemaze_core::{Format, Reader};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let format: Format = words.next().unwrap_or_default().parse()?;
    let mut imitators: Vec<Imitator> = Vec::new();
    for name in words {
        let mistake = Mistake::possible_in(format).find(|it| it.name() == name).ok_or(name)?;
        let variations = Imitator::variations(mistake);
        imitators = if imitators.is_empty() {
            variations.collect()
        } else {
            variations
                .flat_map(|variation| {
                    imitators.iter().flat_map(move |it| [it.and(&variation), variation.and(it)])
                })
                .collect()
        };
    }
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text)?;
    let mut reader = Reader::new(&text, Some(format))?;
    // Each pair is an imitator at the start of a file, and the same imitator in its current state.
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
        // The file has 0 both for no escape and for an answer of 0.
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
