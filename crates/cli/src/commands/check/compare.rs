//! Solves an input and judges outputs against it, as they stream by.

use std::{
    io::{self, BufReader, Read},
    ops::ControlFlow,
};

use anyhow::{Context, Result, anyhow};
use firemaze_batch::{Batch, Error, Input, Job, Part, Summary};
use firemaze_core::{Case, Format, Position, Solver};
use firemaze_stress::{Fault, Judge};

use crate::{inputs::Source, messages};

/// How many faults are described. The rest are counted.
const DESCRIBED: usize = 5;

pub struct Finding {
    /// The case's number and its line in the input. `None` for output after the last answer.
    pub place: Option<(u64, u64)>,
    pub fault: Fault,
}

#[derive(Default)]
pub struct Findings {
    pub first: Vec<Finding>,
    pub wrong_cases: u64,
}

struct Solve;

#[derive(Default)]
struct Solutions {
    times: Vec<Option<u32>>,
    /// Where our own routes end, in formats that want them.
    exits: Vec<Option<Position>>,
}

impl Job for Solve {
    type Output = Solutions;

    #[inline]
    fn case(&self, case: &Case<'_>, format: Format, solver: &mut Solver, found: &mut Solutions) {
        if !format.wants_route() {
            return found.times.push(case.in_time(solver.escape_time(case.grid)));
        }
        let (grid, route) = (case.grid, solver.route(case.grid));
        found.times.push(route.map(|steps| steps.len() as u32 + 1));
        found.exits.push(route.and_then(|steps| {
            steps.iter().try_fold(grid.runner(), |place, &step| grid.neighbour(place, step))
        }));
    }
}

/// An output, which can be judged once the input has shown its format.
struct Candidate<'a> {
    name: String,
    text: Option<Box<dyn Read + 'a>>,
    judge: Option<Judge<BufReader<Box<dyn Read + 'a>>>>,
    findings: Findings,
}

impl<'a> Candidate<'a> {
    fn judge(&mut self, format: Format) -> &mut Judge<BufReader<Box<dyn Read + 'a>>> {
        let text = self.text.take().unwrap_or_else(|| Box::new(io::empty()));
        self.judge
            .get_or_insert_with(|| Judge::new(BufReader::with_capacity(1 << 16, text), format))
    }

    fn judge_part(&mut self, part: &Part, solutions: &Solutions) -> io::Result<()> {
        let mut findings = std::mem::take(&mut self.findings);
        let (judge, mut cases) = (self.judge(part.format()), part.reader());
        let mut exits = solutions.exits.iter();
        for (number, &time) in (part.first_case()..).zip(&solutions.times) {
            let (grid, exit) = match exits.next() {
                Some(&exit) => (cases.next_case().and_then(Result::ok).map(|case| case.grid), exit),
                None => (None, None),
            };
            if let Some(fault) = judge.next_with_exit(time, grid, exit)? {
                findings.wrong_cases += 1;
                if findings.first.len() < DESCRIBED {
                    findings
                        .first
                        .push(Finding { place: Some((number, line_of(part, number))), fault });
                }
            }
        }
        self.findings = findings;
        Ok(())
    }
}

fn line_of(part: &Part, number: u64) -> u64 {
    let mut reader = part.reader();
    for _ in part.first_case()..number {
        reader.next_case();
    }
    part.line_at(reader.offset())
}

/// The findings on each of the named `outputs`, in their order.
pub fn compare(
    batch: &Batch,
    source: &Source,
    input: Input,
    outputs: Vec<(String, Box<dyn Read + '_>)>,
) -> Result<(Summary, Vec<Findings>)> {
    let mut candidates = Vec::new();
    for (name, text) in outputs {
        candidates.push(Candidate {
            name,
            text: Some(text),
            judge: None,
            findings: Findings::default(),
        });
    }
    let mut current = 0;
    let summary = batch.run(input, &Solve, |part, solutions| {
        for (index, candidate) in candidates.iter_mut().enumerate() {
            current = index;
            candidate.judge_part(part, &solutions)?;
        }
        Ok(ControlFlow::Continue(()))
    });
    let summary = summary.map_err(|error| match error {
        Error::Output(cause) => {
            anyhow!(cause).context(format!("cannot read {}", candidates[current].name))
        }
        other => messages::about(source, other),
    })?;
    for candidate in &mut candidates {
        let extra = candidate.judge(summary.format).finish();
        let extra = extra.with_context(|| format!("cannot read {}", candidate.name))?;
        candidate.findings.first.extend(extra.map(|fault| Finding { place: None, fault }));
    }
    Ok((summary, candidates.into_iter().map(|candidate| candidate.findings).collect()))
}
