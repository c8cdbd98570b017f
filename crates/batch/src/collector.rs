//! Takes the results of the parts in file order. Only here are case numbers and line numbers known.

use std::{io, ops::ControlFlow};

use firemaze_core::{ReadError, Reader, printable, split};

use crate::{
    Error, Job, Part, Summary,
    positions::{Gaps, LineStart},
    worker::{Outcome, Worker},
};

/// How many errors a [`Summary`] keeps.
const MAX_ERRORS: usize = 100;

/// Breaks with the error that ends the run, or with `None` if the consumer wants no more.
pub(crate) type Flow = ControlFlow<Option<Error>>;

type Consume<'a, T> = dyn FnMut(&Part<'_>, T) -> io::Result<ControlFlow<()>> + 'a;

/// Runs on the calling thread.
pub(crate) struct Collector<'a, J: Job> {
    pub worker: &'a Worker<'a, J>,
    consume: &'a mut Consume<'a, J::Output>,
    pub summary: Summary,
    line_start: LineStart,
}

impl<'a, J: Job> Collector<'a, J> {
    pub fn new(worker: &'a Worker<'a, J>, consume: &'a mut Consume<'a, J::Output>) -> Self {
        Self { worker, consume, summary: Summary::default(), line_start: LineStart::default() }
    }

    /// Reads the top of the file. Returns the offset of the first case.
    pub fn open(&mut self, text: &[u8]) -> Result<usize, ReadError> {
        let options = &self.worker.shared.options;
        let reader =
            options.open(text, options.format).map_err(|error| with_kind_of_file(error, text))?;
        self.line_start = LineStart::after(&text[..reader.offset()]);
        self.summary = Summary {
            format: reader.format(),
            opening: text[..reader.offset().min(256)].to_vec(),
            prose_lines: reader.prose_lines(),
            last_prose_line: printable(reader.last_prose_line()),
            declared_cases: reader.declared_cases(),
            ..Summary::default()
        };
        Ok(reader.offset())
    }

    /// Adds the next part of the file.
    pub fn add(
        &mut self,
        text: &[u8],
        gaps: &Gaps,
        first_line: &dyn Fn() -> u64,
        mut outcome: Outcome<J::Output>,
    ) -> Flow {
        if outcome.cases == 0 && outcome.notes.is_none() {
            return Flow::Continue(());
        }
        let Summary { format, declared_cases, cases: before, .. } = self.summary;
        let cases =
            outcome.cases.min(declared_cases.map_or(u64::MAX, |declared| declared - before));
        self.summary.cases += cases;
        let (first_case, line_start) = (before + 1, &std::mem::take(&mut self.line_start));
        if declared_cases > Some(self.summary.cases) {
            self.line_start = LineStart::after(text);
        }
        let part =
            Part { text, gaps, line_start, format, declared_cases, first_case, cases, first_line };
        self.add_notes(&part, outcome.notes);
        if cases < outcome.cases {
            let (extra_cases, bad_cases) = (outcome.cases - cases, outcome.bad_cases);
            outcome = self.worker.work(part.reader().with_numbers(1, Some(cases)));
            self.summary.extra_line.get_or_insert_with(|| part.line_at(outcome.bytes));
            if bad_cases > outcome.bad_cases {
                self.read_past_count(&part, outcome.bytes);
            } else {
                self.summary.extra_cases += extra_cases;
            }
        }
        if cases == 0 {
            return Flow::Continue(());
        }
        let flow = (self.consume)(&part, outcome.output);
        match flow {
            Ok(ControlFlow::Continue(())) => self.record_errors(&part, outcome.bad_cases),
            Ok(ControlFlow::Break(())) => Flow::Break(None),
            Err(error) => Flow::Break(Some(Error::Output(error))),
        }
    }

    fn add_notes(&mut self, part: &Part, notes: Option<(u64, usize)>) {
        if let Some((lines, offset)) = notes {
            self.summary.note_lines += lines;
            self.summary.first_note_line.get_or_insert_with(|| part.line_at(offset));
        }
    }

    /// Sorts what follows the declared cases, from `start` on, into cases, errors and notes.
    fn read_past_count(&mut self, part: &Part, start: usize) {
        let text = &part.text[start..];
        let mut reader = Reader::for_part(text, text.len(), part.format).with_counts_ignored(true);
        let mut previous_end = 0;
        while let Some(case) = reader.next_case() {
            if let Ok(case) = case {
                self.summary.extra_cases += 1;
                if let Some(count) = last_line_if_number(&text[previous_end..case.offset]) {
                    let offset = start + previous_end + count;
                    self.summary.joined_line.get_or_insert_with(|| part.line_at(offset));
                }
            } else {
                self.summary.extra_errors += 1;
            }
            previous_end = reader.offset();
        }
        self.add_notes(part, reader.notes().map(|(lines, offset)| (lines, start + offset)));
    }

    /// Reports a file that ends before its declared number of cases.
    pub fn close(&mut self, last_line: &dyn Fn() -> u64) -> Flow {
        let Summary { format, declared_cases, cases, .. } = self.summary;
        let rest = Reader::for_part(b"", 0, format);
        if let Some(Err(mut error)) = rest.with_numbers(cases + 1, declared_cases).next_case() {
            error.line = last_line();
            self.line_start.prepend_to(&mut error);
            self.summary.error_count += 1;
            return self.record_error(error);
        }
        Flow::Continue(())
    }

    /// Workers only count errors, since they cannot know their lines. Reading again finds them.
    fn record_errors(&mut self, part: &Part, mut count: u64) -> Flow {
        self.summary.error_count += count;
        let mut reader = part.reader();
        while count > 0
            && self.summary.errors.len() < MAX_ERRORS
            && let Some(case) = reader.next_case()
        {
            if let Err(error) = case {
                let is_first = self.summary.errors.is_empty();
                let error = part.locate(error);
                self.record_error(if is_first { with_counts(error, part) } else { error })?;
                count -= 1;
            }
        }
        Flow::Continue(())
    }

    fn record_error(&mut self, error: ReadError) -> Flow {
        if !self.worker.shared.options.keep_going {
            return Flow::Break(Some(error.into()));
        }
        if self.summary.errors.len() < MAX_ERRORS {
            self.summary.errors.push(error);
        }
        Flow::Continue(())
    }
}

/// The offset of the last line of `text`, if that line is a number alone.
fn last_line_if_number(text: &[u8]) -> Option<usize> {
    let text = text.trim_ascii_end();
    let start = text.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |end| end + 1);
    let line = &text[start..];
    let number = &line[split::leading_space(line)..];
    (!number.is_empty() && number.iter().all(u8::is_ascii_digit)).then_some(start)
}

/// Gives both numbers of cases, where other text stands in the place of a declared case.
fn with_counts(mut error: ReadError, part: &Part) -> ReadError {
    if let (true, Some(declared), Some(case)) =
        (error.is_about_count(), part.declared_cases, error.case)
    {
        let cases = if declared == 1 { "case" } else { "cases" };
        let counts = format!(
            "; the count promised {declared} {cases}, and {} came before this line",
            case - 1
        );
        error.found += &counts;
        error.typed.found += &counts;
    }
    error
}

/// If a file that cannot be read is an archive, makes the error say so.
fn with_kind_of_file(mut error: ReadError, text: &[u8]) -> ReadError {
    let kind = infer::get(&text[..text.len().min(1024)])
        .filter(|it| it.matcher_type() == infer::MatcherType::Archive);
    error.found = match kind.map(|kind| kind.extension()) {
        Some(name @ ("zip" | "tar" | "7z" | "rar" | "gz")) => {
            format!("a {name} archive: unpack it first")
        }
        Some("zst") => {
            "a zstd archive, perhaps from pzstd: unpack it first, with zstd -d".to_owned()
        }
        _ => return error,
    };
    error.typed.found.clone_from(&error.found);
    error
}
