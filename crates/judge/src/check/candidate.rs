//! Judges one output, part by part.
//!
//! A wrong output must cost little more than a right one. So only the first few faults are put
//! into words, and a case is read again only for such a fault or to replay a route.

use std::io::{self, BufRead, BufReader, Read};

use firemaze_batch::Part;
use firemaze_core::{Case, Format, Position, Reader, Solver};

use super::{Finding, Findings, Solutions, shift::Watch};
use crate::{
    Claim, FaultKind, Judge,
    output::replay::{replay, replay_with_fire},
};

/// How many faults are described. The rest are counted.
const DESCRIBED: usize = 5;

pub(super) struct Candidate<R> {
    judge: Judge<BufReader<R>>,
    solver: Solver,
    findings: Findings,
    /// Starts at the first fault.
    shift: Option<Watch>,
    /// How many cases came after the end of the output.
    missing: u64,
}

impl<R: Read> Candidate<R> {
    pub fn new(text: R, format: Format) -> Self {
        let judge = Judge::new(BufReader::with_capacity(1 << 16, text), format);
        Self {
            judge,
            solver: Solver::new(),
            findings: Findings::default(),
            shift: None,
            missing: 0,
        }
    }

    pub fn judge_part(&mut self, part: &Part, solutions: &Solutions) -> io::Result<()> {
        let mut cases = Cases { reader: part.reader(), read: 0 };
        let (mut index, mut right_text) = (0, solutions.text.as_slice());
        while index < solutions.times.len() {
            if self.missing > 1 && self.judge.is_quiet {
                let left = (solutions.times.len() - index) as u64;
                self.missing += left;
                self.findings.wrong_cases += left;
                break;
            }
            if !right_text.is_empty() {
                let may_skip = !self.shift.as_ref().is_some_and(Watch::is_open);
                let skipped = if may_skip { self.judge.skip_right(&mut right_text)? } else { 0 };
                if skipped == 0 {
                    // The output is laid out otherwise, so the rest is judged token by token.
                    right_text = &[];
                }
                index += skipped;
                // The next answer is wrong, or is cut by the end of the buffer.
                if right_text.skip_until(b'\n')? == 0 {
                    continue;
                }
            }
            self.judge_case(part, solutions, index, &mut cases)?;
            index += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn judge_case(
        &mut self,
        part: &Part,
        solutions: &Solutions,
        index: usize,
        cases: &mut Cases,
    ) -> io::Result<()> {
        let (time, route) = (solutions.times[index], solutions.routes.get(index));
        let claim = self.judge.claim(route.map_or(0, |route| route.cells))?;
        let is_right = claim == Claim::Time(time);
        match &mut self.shift {
            Some(shift) if shift.is_open() => shift.next(time, self.judge.said(&claim)),
            None if !is_right && route.is_none() => {
                self.shift = Some(Watch::new(time, self.judge.said(&claim)));
            }
            _ => {}
        }
        self.missing += u64::from(matches!(claim, Claim::Unusable(FaultKind::Missing, _)));
        if self.judge.is_quiet && !matches!(claim, Claim::Route(_)) || is_right {
            self.findings.wrong_cases += u64::from(!is_right);
            return Ok(());
        }
        let Some(case) = cases.get(index) else { return Ok(()) };
        self.judge_with_grid(part, &case, claim, time, route.and_then(|route| route.exit));
        Ok(())
    }

    #[inline(never)]
    fn judge_with_grid(
        &mut self,
        part: &Part,
        case: &Case,
        claim: Claim,
        time: Option<u32>,
        exit: Option<Position>,
    ) {
        let mut verdict = Ok(case.grid.runner());
        if let Claim::Route(moves) = &claim {
            verdict = replay(case.grid, moves, |_| None);
            let is_as_good_as_ours =
                |&end: &_| Some(end) == exit && Some(moves.len() as u32) < time;
            let is_right = verdict.as_ref().is_ok_and(is_as_good_as_ours);
            let is_wrong = time.is_none() || verdict.is_err();
            // A description names the first bad step, which may be into the fire.
            if !(is_right || is_wrong && self.judge.is_quiet) {
                verdict = replay_with_fire(case.grid, moves, &mut self.solver);
            }
            if verdict.is_ok() && time.is_some() {
                return;
            }
        }
        self.findings.wrong_cases += 1;
        if !self.judge.is_quiet {
            let fault = self.judge.fault(claim, time, case.grid, verdict.err());
            let place = Some((case.number, part.line_at(case.offset)));
            self.findings.first.push(Finding { place, fault });
            self.judge.is_quiet = self.findings.first.len() == DESCRIBED;
        }
    }

    pub fn finish(mut self) -> io::Result<Findings> {
        let mut rest = Vec::new();
        while rest.len() < 2
            && let Some(fault) = self.judge.finish()?
        {
            if rest.is_empty() {
                self.findings.first.push(Finding { place: None, fault });
            }
            rest.push(self.judge.answer_at_line_end());
        }
        let shift = self.shift.filter(|_| self.findings.first.len() > 1);
        Ok(Findings { shift: shift.and_then(|it| it.finish(self.missing, &rest)), ..self.findings })
    }
}

/// The cases of a part, read again only as far as needed.
struct Cases<'t> {
    reader: Reader<'t>,
    read: usize,
}

impl Cases<'_> {
    /// The index must rise from call to call.
    fn get(&mut self, index: usize) -> Option<Case<'_>> {
        for _ in std::mem::replace(&mut self.read, index + 1)..index {
            self.reader.next_case();
        }
        self.reader.next_case()?.ok()
    }
}
