//! Runs the solution, checks its output and keeps a log of the runs. Other modules draw the
//! conclusions.

mod answers;
mod checker;
mod distortion;
mod entry;
mod extract;
mod harness;
mod multi_case;
mod pick_time;
mod reference;
mod totals;

use std::{cell::Cell, ops::ControlFlow, rc::Rc, time::Duration};

pub use answers::KnownAnswers;
pub use checker::{CaseResult, FailureKind, Symptom};
pub use distortion::Distortion;
pub use entry::{File, LimitRule, LogEntry};
pub use extract::FormatError;
use firemaze_batch::Pool;
use firemaze_cases::TestCase;
use firemaze_core::Format;
use firemaze_judge::Run;
pub use harness::{Harness, Setup};
pub use reference::Reference;

use crate::{Hunt, Report, Result, budget, subject::Subject};

pub struct Tester<'a> {
    pub hunt: &'a Hunt,
    pub harness: Harness<'a>,
    pub log: Vec<Rc<LogEntry>>,
    /// While this is set, accepted runs are counted but not logged. The open-ended stage makes too
    /// many to keep.
    pub forgets_passes: bool,
    /// The fields of the report that count runs.
    pub totals: Report,
    /// Whether a judge would have rejected any run so far.
    pub is_rejected: bool,
    /// The longest side that is still worth trying.
    pub longest: usize,
    /// Whether tiny cases may share a file, to save start-ups.
    pub may_share_files: bool,
    /// The seed of the random cases that are generated next.
    pub seed: u64,
    /// What the runs so far would have taken on an idle machine.
    spent: Cell<Duration>,
    /// The setups under which the answers in a file of several cases are hard to match to their
    /// cases.
    ambiguous_setups: Vec<Setup>,
    /// The time per case in the latest file of several small cases.
    case_time: Option<Duration>,
    pool: Pool,
    progress: &'a mut dyn FnMut(u64),
}

impl<'a> Tester<'a> {
    pub fn new(
        hunt: &'a Hunt,
        subject: &'a dyn Subject,
        reference: Option<&'a dyn Subject>,
        progress: &'a mut dyn FnMut(u64),
    ) -> Self {
        let harness = Harness {
            subject,
            answers: &hunt.answers,
            reference: reference.map(Reference::new),
            file_readers: subject.with_input_files(),
            setup: Setup {
                format: hunt.format,
                input_file: None,
                swaps_sides: false,
                distortion: None,
            },
            pattern: None,
            limits: hunt.limits,
            start_up: budget::SLOWEST_START_UP,
        };
        Self {
            hunt,
            harness,
            log: Vec::new(),
            forgets_passes: false,
            totals: Report::default(),
            is_rejected: false,
            longest: hunt.longest_side(),
            may_share_files: hunt.format.has_case_count(),
            seed: if hunt.is_marking { budget::MARKING_SEED } else { hunt.seed },
            spent: Cell::default(),
            ambiguous_setups: Vec::new(),
            case_time: None,
            pool: Pool::new(hunt.threads),
            progress,
        }
    }

    pub fn format(&self) -> Format {
        self.harness.setup.format
    }

    /// The hunt's clock. When a class is marked it counts only the solution's own time, so that a
    /// busy machine cuts nothing short.
    pub fn now(&self) -> Duration {
        if self.hunt.is_marking { self.spent.get() } else { self.harness.subject.clock() }
    }

    pub fn spend(&self, run: &Run) {
        self.spent.update(|it| it + (run.cpu_time + run.idle_time).max(budget::CHEAPEST_RUN));
    }

    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// The logged runs that used the current setup.
    pub fn entries(&self) -> impl Iterator<Item = &Rc<LogEntry>> {
        self.log.iter().filter(|run| run.setup == self.harness.setup)
    }

    pub fn has_ambiguous_output(&self) -> bool {
        self.ambiguous_setups.contains(&self.harness.setup)
    }

    /// Whether the failure of `run` may be due only to ambiguous output. Answers may have been
    /// matched to the wrong cases, or printing may have taken all the time.
    pub fn is_unclear(&self, run: &LogEntry) -> bool {
        self.has_ambiguous_output()
            && match run.failure_kind() {
                None | Some(FailureKind::Crash(_)) => false,
                Some(kind) if kind.is_about_limits() => !run.file.is_tiny(),
                Some(_) => run.file.cases.len() > 1,
            }
    }

    /// The runs that the solution can be blamed for.
    pub fn failures(&self) -> impl Iterator<Item = &Rc<LogEntry>> {
        self.entries().filter(|run| run.has_failed() && !self.is_unclear(run))
    }

    /// Measures the start-up time on a trivial case, and learns where the answer is printed. A run
    /// that breaks a limit is repeated, since cold caches can slow the first one.
    pub fn calibrate(&mut self, case: TestCase) -> Result<()> {
        let mut entry = self.harness.run(File::one(case))?;
        if entry.breaks_limit() {
            entry = self.harness.run(entry.file)?;
        }
        self.harness.start_up = if entry.breaks_limit() { Duration::ZERO } else { entry.time() };
        if !entry.has_symptom() {
            self.harness.learn_pattern(&[Rc::new(entry)]);
        }
        Ok(())
    }

    pub fn run(&mut self, file: File) -> Result<Rc<LogEntry>> {
        let entry = self.harness.run(file)?;
        Ok(self.record(entry))
    }

    /// Runs `files` in parallel. Returns their entries in order, up to the first for which
    /// `is_last` holds.
    ///
    /// A run that breaks a limit is repeated alone, unless it is clearly a hang or an exponential
    /// search.
    pub fn run_all(
        &mut self,
        files: impl IntoIterator<Item = File>,
        is_last: impl Fn(&LogEntry) -> bool,
    ) -> Result<Vec<Rc<LogEntry>>> {
        let (mut files, mut entries, mut is_over) = (files.into_iter().peekable(), vec![], false);
        while !is_over && files.peek().is_some() {
            for mut entry in self.side_by_side(files.by_ref().take(self.threads()))? {
                let is_doubtful = entry.breaks_limit()
                    && !self.harness.stops_early(&entry.file)
                    && !self.has_exploded(&entry);
                entry.is_excused |= is_doubtful;
                let mut entry = self.record(entry);
                if is_over {
                    continue;
                }
                if is_doubtful {
                    self.stretch_time_limit(&entry.file);
                    entry = self.run(entry.file.clone())?;
                }
                is_over = is_last(&entry);
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    pub fn first_failure(
        &mut self,
        files: impl IntoIterator<Item = File>,
    ) -> Result<Option<Rc<LogEntry>>> {
        Ok(self.run_all(files, LogEntry::has_failed)?.pop_if(|run| run.has_failed()))
    }

    fn side_by_side(&self, files: impl Iterator<Item = File>) -> Result<Vec<LogEntry>> {
        let (harness, mut entries) = (&self.harness, Vec::new());
        let keep = |entry| {
            entries.push(entry);
            ControlFlow::Continue(())
        };
        let _: ControlFlow<()> = self.pool.map_in_order(files, |file| harness.run(file), keep);
        entries.into_iter().collect()
    }

    /// Whether the case is so small that no right solution breaks a judge's limit on it, on any
    /// machine.
    fn has_exploded(&self, entry: &LogEntry) -> bool {
        let is_small =
            entry.file.cases.len() == 1 && entry.cells() <= budget::EXPLOSION_SIDE.pow(2);
        is_small && self.harness.limits.is_time_a_judges && !entry.file.is_tiny()
    }

    /// Lengthens a judge's time limit once, if this machine is slow. Tiny cases are no reason to: a
    /// right solution is far below the limit on them.
    fn stretch_time_limit(&mut self, file: &File) {
        let limits = &mut self.harness.limits;
        if limits.is_time_a_judges && limits.time == self.hunt.limits.time && !file.is_tiny() {
            limits.time = limits.time.mul_f64(self.harness.subject.slowness().unwrap_or(1.0));
        }
    }

    /// Whether this output shows that answers cannot be matched safely to their cases. Labelled
    /// answers can be matched only while each case has one line. Text whose meaning was guessed may
    /// be read differently in a later case.
    fn is_ambiguous(&self, entry: &LogEntry) -> bool {
        let lines =
            entry.run.output.split(|&it| it == b'\n').filter(|it| !it.trim_ascii().is_empty());
        entry.has_guess()
            || entry.format_errors().any(FormatError::is_ambiguous)
            || entry.failure_kind() == Some(FailureKind::Unreadable)
                && lines.count() > entry.file.cases.len()
                && self
                    .entries()
                    .flat_map(|run| run.format_errors())
                    .any(FormatError::is_other_text)
    }

    fn record(&mut self, entry: LogEntry) -> Rc<LogEntry> {
        if entry.results.len() > 1 && entry.cells() <= entry.results.len() * budget::SMALL_CELLS {
            self.case_time = Some(entry.time() / entry.results.len() as u32);
        }
        if !self.has_ambiguous_output() && self.is_ambiguous(&entry) {
            self.ambiguous_setups.push(entry.setup);
        }
        if let Some(pattern) = &mut self.harness.pattern {
            let says_no_escape = |it: &CaseResult| it.said == Some(None) && it.doubt.is_none();
            pattern.has_said_no_escape |= entry.results.iter().any(says_no_escape);
        }
        self.spend(&entry.run);
        self.count(&entry);
        let entry = Rc::new(entry);
        if !(self.forgets_passes && entry.is_accepted()) {
            self.log.push(Rc::clone(&entry));
        }
        entry
    }
}
