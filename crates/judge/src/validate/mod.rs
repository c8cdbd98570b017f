//! Checks that a test has exactly its judge's format, and keeps to the limits.

mod flaws;

use std::{io::Write, ops::ControlFlow};

use firemaze_batch::{Batch, Decoding, Error, Input, Job, Options, Part, Summary};
use firemaze_core::{Case, Format, Locator, ReadError, Solver};

/// How many problems are listed for a file. The rest are counted.
const LISTED: usize = 20;

/// What is wrong with a test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validation {
    /// The first twenty problems, in file order.
    pub first: Vec<ReadError>,
    /// How many there are. A test is valid if there are none.
    pub problems: u64,
    /// Whether every case could be read and is declared, so that a fixed copy loses no row.
    pub is_whole: bool,
    /// Whether the count line is missing, or does not match the cases.
    pub is_miscounted: bool,
    /// The lines of other text, such as titles and answers. A fixed copy leaves them out.
    pub other_lines: u64,
}

/// Validates tests, reusing its threads from file to file.
#[derive(Debug)]
pub struct Validator(Batch);

impl Validator {
    /// A validator that reads as `options` say, and always keeps going.
    pub fn new(mut options: Options) -> Self {
        options.keep_going = true;
        Self(Batch::new(options))
    }

    /// Finds the flaws of layout, and the limits that are broken. An archive is unpacked.
    ///
    /// # Errors
    /// If the input cannot be read at all.
    pub fn validate(&self, input: Input<'_>) -> Result<Validation, Error> {
        self.inspect(input.with_decoding(Decoding::Unpacked), None)
    }

    /// As [`Self::validate`], but does not unpack: it judges the bytes that a solution would get.
    ///
    /// # Errors
    /// If the input cannot be read at all.
    pub fn validate_as_stored(&self, input: Input<'_>) -> Result<Validation, Error> {
        self.inspect(input.with_decoding(Decoding::Stored), None)
    }

    /// Writes the cases to `fixed` in the exact layout, and finds the problems that remain. Keep
    /// the copy only if it [is whole](Validation::is_whole).
    ///
    /// # Errors
    /// If the input cannot be read at all, or the copy cannot be written.
    pub fn fix(&self, input: Input<'_>, mut fixed: impl Write) -> Result<Validation, Error> {
        self.inspect(input, Some(&mut fixed))
    }

    fn inspect(
        &self,
        input: Input,
        mut fixed: Option<&mut dyn Write>,
    ) -> Result<Validation, Error> {
        let (job, mut found) = (Inspect { fixes: fixed.is_some() }, Validation::default());
        let result = self.0.run(input, &job, |part, inspection| {
            found.problems += inspection.flaws;
            if inspection.flaws > 0 {
                job.locate(part, &mut found.first);
            }
            if let Some(fixed) = &mut fixed {
                if part.first_case() == 1 {
                    fixed.write_all(&exact_opening(part.format(), part.declared_cases()))?;
                }
                fixed.write_all(&inspection.exact)?;
            }
            Ok(ControlFlow::Continue(()))
        });
        let summary = match result {
            Err(Error::Malformed(error)) => {
                let is_miscounted = error.is_about_count();
                return Ok(Validation { first: vec![error], problems: 1, is_miscounted, ..found });
            }
            result => result?,
        };
        if let Some(fixed) = fixed.filter(|_| summary.cases == 0) {
            let opening = exact_opening(summary.format, summary.declared_cases);
            fixed.write_all(&opening).map_err(Error::Output)?;
        }
        let at_top = opening_problems(&summary, job.fixes);
        found.is_whole = summary.error_count == 0 && !has_rows_past_count(&summary);
        found.is_miscounted =
            has_rows_past_count(&summary) || summary.errors.iter().any(ReadError::is_about_count);
        found.other_lines = summary.prose_lines + summary.note_lines;
        found.problems += summary.error_count + at_top.len() as u64;
        found.first.extend(at_top.into_iter().chain(summary.errors));
        found.first.sort_by_key(|problem| (problem.line, problem.column));
        found.first.truncate(LISTED);
        Ok(found)
    }
}

/// Counts flaws. If it `fixes`, it also keeps each case's corrected text, and counts only broken
/// limits.
struct Inspect {
    fixes: bool,
}

#[derive(Default)]
struct Inspection {
    flaws: u64,
    exact: Vec<u8>,
}

impl Inspect {
    #[inline]
    fn flaws(
        &self,
        case: &Case,
        format: Format,
        exact: &mut Vec<u8>,
    ) -> impl Iterator<Item = flaws::Flaw> + use<> {
        if !self.fixes {
            exact.clear();
        }
        format.write_case(case.grid, case.deadline, exact);
        let in_layout = if self.fixes { None } else { flaws::in_layout(case.source, exact) };
        flaws::in_limits(case, format).into_iter().chain(in_layout)
    }

    /// Finds again, with their places, the flaws that a worker counted.
    fn locate(&self, part: &Part, problems: &mut Vec<ReadError>) {
        let (mut cases, mut locator, mut exact) = (part.reader(), part.locator(), Vec::new());
        while problems.len() < LISTED
            && let Some(case) = cases.next_case()
        {
            let Ok(case) = case else { continue };
            for flaw in self.flaws(&case, part.format(), &mut exact) {
                let offset = case.offset + flaw.offset;
                problems.push(part.locate(locator.error_at(
                    offset,
                    Some(case.number),
                    &flaw.expected,
                    &flaw.found,
                )));
            }
        }
    }
}

impl Job for Inspect {
    type Output = Inspection;

    #[inline]
    fn case(&self, case: &Case<'_>, format: Format, _: &mut Solver, inspection: &mut Inspection) {
        inspection.flaws += self.flaws(case, format, &mut inspection.exact).count() as u64;
    }
}

fn exact_opening(format: Format, declared_cases: Option<u64>) -> Vec<u8> {
    let mut opening = Vec::new();
    format.write_case_count(declared_cases.unwrap_or(0), &mut opening);
    opening
}

fn has_rows_past_count(summary: &Summary) -> bool {
    summary.extra_cases + summary.extra_errors > 0
}

/// The problems of the file as a whole. They are all located at its top.
fn opening_problems(summary: &Summary, fixes: bool) -> Vec<ReadError> {
    let Summary { format, cases, .. } = *summary;
    let held = cases + summary.extra_cases;
    let count = |cases| format!("{cases} case{}", if cases == 1 { "" } else { "s" });
    let problem = |offset, expected: &str, found: &str| {
        Locator::new(&summary.opening).error_at(offset, None, expected, found)
    };
    let mut problems = Vec::new();
    let exact = exact_opening(format, summary.declared_cases);
    if !fixes && let Some(flaw) = flaws::in_layout(&summary.opening, &exact) {
        problems.push(problem(flaw.offset, &flaw.expected, &flaw.found));
    }
    if format == Format::Bapc && held == 0 {
        problems.push(problem(0, "at least 1 case", "0"));
    }
    if let Some(line) = summary.extra_line.filter(|_| !fixes || has_rows_past_count(summary)) {
        let found =
            if held > cases { held.to_string() } else { format!("more text at line {line}") };
        problems.push(problem(0, &format!("{}, as declared", count(cases)), &found));
    } else if let Some(line) = summary.first_note_line.filter(|_| !fixes) {
        problems.push(problem(0, "nothing but cases", &format!("other text at line {line}")));
    }
    if let Some(most) = format.max_cases().filter(|&most| held > most) {
        problems.push(problem(0, &format!("at most {}", count(most)), &held.to_string()));
    }
    problems
}
