//! `firemaze audit`

mod spread;

use std::{
    collections::HashMap,
    fmt::Write,
    ops::ControlFlow,
    sync::{Mutex, PoisonError},
};

use anyhow::{Result, ensure};
use console::style;
use firemaze_batch::{Batch, Job, Part};
use firemaze_core::{Case, Format, Solver};
use firemaze_stress::{Imitator, Mistake, UNSEEN_IN_ANSWERS, answers_agree};
use serde_json::{Value, json};
use spread::Spread;

use crate::{
    FOUND, args,
    inputs::{self, Source},
    messages::{self, count},
    output,
    progress::Progress,
};

/// The mistakes that earlier parts have caught, which need no more tries.
#[derive(Default)]
struct Probe(Mutex<Vec<Mistake>>);

#[derive(Default)]
struct Probed {
    /// Set up at the first case.
    at_large: Option<Vec<(Mistake, Imitator)>>,
    /// With the number, within the part, of the case that caught each.
    caught: Vec<(Mistake, u64)>,
    sides: Spread,
    answers: Spread,
}

impl Job for Probe {
    type Output = Probed;

    fn case(&self, case: &Case<'_>, format: Format, solver: &mut Solver, probed: &mut Probed) {
        let at_large = probed.at_large.get_or_insert_with(|| {
            let caught = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let mistakes = Mistake::possible_in(format)
                .filter(|it| !it.needs_earlier_cases() && !caught.contains(it));
            mistakes.map(|mistake| (mistake, Imitator::new(mistake))).collect()
        });
        let time = solver.escape_time(case.grid);
        let fooled =
            at_large.extract_if(.., |(_, imitator)| is_caught(imitator, case, format, time));
        probed.caught.extend(fooled.map(|(mistake, _)| (mistake, case.number)));
        probed.sides.add(case.grid.rows().max(case.grid.cols()) as u64);
        probed.answers.add(case.in_time(time).map_or(0, u64::from));
    }
}

fn is_caught(imitator: &mut Imitator, case: &Case, format: Format, time: Option<u32>) -> bool {
    !answers_agree(format, imitator.answer(case.grid, case.deadline, time), case.in_time(time))
}

#[derive(Default)]
struct Audit<'s> {
    format: Option<Format>,
    cases: u64,
    /// By name, the first file and case to catch each mistake.
    caught: HashMap<&'static str, (&'s Source, u64)>,
    sides: Spread,
    answers: Spread,
}

pub fn run(args: &args::Audit) -> Result<u8> {
    let sources = inputs::expand(&args.inputs)?;
    let (batch, progress) =
        (Batch::new(args.reading.options()), Progress::bytes(inputs::total_len(&sources)));
    let (probe, mut audit) = (Probe::default(), Audit::default());
    for source in &sources {
        let input =
            source.open(args.reading.no_mmap)?.with_progress(|bytes| progress.advance(bytes));
        let mut with_memory = Vec::new();
        let summary = batch.run(input, &probe, |part, probed| {
            audit.probe_in_order(source, part, &mut with_memory);
            for (mistake, number) in probed.caught {
                audit
                    .caught
                    .entry(mistake.name())
                    .or_insert((source, part.first_case() + number - 1));
                probe.0.lock().unwrap_or_else(PoisonError::into_inner).push(mistake);
            }
            audit.sides.merge(&probed.sides);
            audit.answers.merge(&probed.answers);
            Ok(ControlFlow::Continue(()))
        });
        let summary = summary.map_err(|error| messages::about(source, error))?;
        messages::remark_on(source, &summary);
        let format = *audit.format.get_or_insert(summary.format);
        ensure!(
            format == summary.format,
            "{source} is in {} format, but the files before it are in {format}",
            summary.format
        );
        audit.cases += summary.cases;
    }
    drop(progress);
    let catches_all = audit.mistakes().all(|(_, catch)| catch.is_some());
    if args.json {
        output::report_json(catches_all, audit.to_json())?;
    } else {
        output::report(audit.describe(sources.len() as u64)?)?;
    }
    Ok(if catches_all { 0 } else { FOUND })
}

impl<'s> Audit<'s> {
    /// Tries the mistakes that carry state from case to case, and so cannot be shared out.
    fn probe_in_order(
        &mut self,
        source: &'s Source,
        part: &Part,
        at_large: &mut Vec<(Mistake, Imitator)>,
    ) {
        if part.first_case() == 1 {
            let mistakes =
                Mistake::possible_in(part.format()).filter(|it| it.needs_earlier_cases());
            let mistakes = mistakes.filter(|mistake| !self.caught.contains_key(mistake.name()));
            *at_large = mistakes.map(|mistake| (mistake, Imitator::new(mistake))).collect();
        }
        let (mut reader, mut solver) = (part.reader(), Solver::new());
        while !at_large.is_empty()
            && let Some(Ok(case)) = reader.next_case()
        {
            let time = solver.escape_time(case.grid);
            let fooled = at_large
                .extract_if(.., |(_, imitator)| is_caught(imitator, &case, part.format(), time));
            self.caught.extend(fooled.map(|(mistake, _)| (mistake.name(), (source, case.number))));
        }
    }

    fn mistakes(&self) -> impl Iterator<Item = (Mistake, Option<(&'s Source, u64)>)> {
        let mistakes = Mistake::possible_in(self.format.unwrap_or_default());
        mistakes.map(|mistake| (mistake, self.caught.get(mistake.name()).copied()))
    }

    fn describe(&self, files: u64) -> Result<String> {
        let format = self.format.unwrap_or_default();
        let mut text =
            format!("{} in {} ({format})\n\n", count(self.cases, "case"), count(files, "file"));
        for (mistake, catch) in self.mistakes() {
            match catch {
                Some((source, case)) => {
                    writeln!(text, "caught    {}: {source}, case {case}", mistake.summary())?;
                }
                None => {
                    writeln!(text, "{}  {}", style("SURVIVES").red().bold(), mistake.summary())?;
                }
            }
        }
        for (title, spread) in [("longer side", &self.sides), ("answer", &self.answers)] {
            writeln!(text, "\n{title} (at most {})", spread.largest)?;
            for (class, cases) in spread.rows() {
                writeln!(
                    text,
                    "{class:>15} {cases:>9} {:>4.0}%",
                    100.0 * cases as f64 / self.cases as f64
                )?;
            }
        }
        writeln!(text, "\nAnswers alone cannot show:")?;
        for fault in UNSEEN_IN_ANSWERS {
            writeln!(text, "  {fault}")?;
        }
        write!(text, "\n{} of {} mistakes are caught", self.caught.len(), self.mistakes().count())?;
        Ok(text)
    }

    fn to_json(&self) -> Value {
        let mistake = |(mistake, catch): (Mistake, Option<(&Source, u64)>)| {
            let catch = catch.map(
                |(source, case)| json!({ "file": source.path.to_string_lossy(), "case": case }),
            );
            json!({ "name": mistake.name(), "summary": mistake.summary(), "caught_by": catch })
        };
        json!({
            "format": self.format.map(Format::name),
            "cases": self.cases,
            "mistakes": self.mistakes().map(mistake).collect::<Vec<_>>(),
            "not_judged": UNSEEN_IN_ANSWERS,
            "longer_sides": self.sides.to_json(),
            "answers": self.answers.to_json(),
        })
    }
}
