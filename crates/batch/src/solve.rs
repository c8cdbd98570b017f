//! The main job: a file's answers, as its judge writes them.

use std::{io::Write, ops::ControlFlow};

use firemaze_core::{Answer, Case, Format, Solver};

use crate::{Batch, Error, Input, Job, Summary};

/// What [`Batch::solve`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solved {
    /// What the file held.
    pub summary: Summary,
    /// The cases in which the runner gets out.
    pub escapes: u64,
}

const BAD_CASE: &[u8] = b"ERROR\n";

struct Solve;

#[derive(Default)]
struct Answers {
    text: Vec<u8>,
    escapes: u64,
}

impl Job for Solve {
    type Output = Answers;

    #[inline(always)]
    fn case(&self, case: &Case<'_>, format: Format, solver: &mut Solver, answers: &mut Answers) {
        let answer = solver.answer(case, format);
        answers.escapes += u64::from(answer != Answer::NoEscape);
        format.write_answer(answer, &mut answers.text);
    }

    fn takes_times(&self, format: Format) -> bool {
        !format.wants_route()
    }

    fn times(&self, times: &[Option<u32>], format: Format, answers: &mut Answers) {
        answers.escapes += times.iter().map(|time| u64::from(time.is_some())).sum::<u64>();
        format.write_times(times, &mut answers.text);
    }

    fn bad_case(&self, answers: &mut Answers) {
        answers.text.extend_from_slice(BAD_CASE);
    }
}

impl Batch {
    /// Writes the answers to `output`, which needs no buffer, in file order. Under
    /// [`keep_going`](crate::Options::keep_going) the answer to a bad case is `ERROR`, and one
    /// more stands for all cases that are missing at the end.
    ///
    /// # Errors
    /// If the input is unreadable or malformed, or the output fails. The answers before a mistake
    /// are written, and none after it.
    pub fn solve(&self, input: Input<'_>, mut output: impl Write) -> Result<Solved, Error> {
        self.solve_into(input, &mut output)
    }

    /// Not generic, so that it is compiled once, and with this crate's optimisation.
    fn solve_into(&self, input: Input<'_>, output: &mut dyn Write) -> Result<Solved, Error> {
        let (mut escapes, mut labelled) = (0, Vec::new());
        let summary = self.run(input, &Solve, |part, answers| {
            escapes += answers.escapes;
            if part.format().numbers_answers() {
                // Only here are the cases' numbers known.
                labelled.clear();
                let lines = answers.text.split_inclusive(|&byte| byte == b'\n');
                for (number, line) in (part.first_case()..).zip(lines) {
                    part.format().write_label(number, &mut labelled);
                    labelled.extend_from_slice(line);
                }
                output.write_all(&labelled)?;
            } else {
                output.write_all(&answers.text)?;
            }
            Ok(ControlFlow::Continue(()))
        });
        let summary = summary.and_then(|summary| {
            if summary.declared_cases > Some(summary.cases) {
                let mut label = Vec::new();
                summary.format.write_label(summary.cases + 1, &mut label);
                output.write_all(&[&label, BAD_CASE].concat()).map_err(Error::Output)?;
            }
            Ok(summary)
        });
        let flushed = output.flush().map_err(Error::Output);
        let summary = summary?;
        flushed.map(|()| Solved { summary, escapes })
    }
}
