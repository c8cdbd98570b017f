//! Runs the solution, and keeps the log. Nothing here draws a conclusion.

mod lenient;
mod log;
mod marking;
mod rig;
mod totals;

use std::{
    ops::{ControlFlow, Range},
    rc::Rc,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use firemaze_batch::Pool;
use firemaze_cases::{Shape, TestCase};
use firemaze_core::Format;
pub use lenient::{Flaw, Slant};
pub use log::{Entry, File, Log, Patience};
pub use marking::{Mark, Slip, Symptom};
pub use rig::{Rig, Setup};
pub use totals::Totals;

use crate::{Hunt, Result, budget, subject::Subject};

/// A time that never comes, for work that is bounded otherwise.
pub const NO_DEADLINE: Duration = Duration::MAX;

pub struct Lab<'a> {
    pub hunt: &'a Hunt,
    pub rig: Rig<'a>,
    pub log: Log,
    pub totals: Totals,
    /// The longest side that is still worth trying.
    pub longest: usize,
    /// Whether a file of several cases can tell how each is answered.
    packs_cases: bool,
    /// What one case added to the latest file of several.
    case_time: Option<Duration>,
    pool: Pool,
    progress: &'a mut dyn FnMut(u64),
}

/// How one case was answered: a run, and the case's place in it.
pub struct Reply {
    pub entry: Rc<Entry>,
    pub index: usize,
}

impl Reply {
    pub fn case(&self) -> &TestCase {
        &self.entry.file.cases[self.index]
    }

    pub fn mark(&self) -> Option<&Mark> {
        self.entry.marks.get(self.index)
    }

    /// `None` if it is right. A case that is not right always has a run to itself.
    pub fn slip(&self) -> Option<Slip> {
        let is_right = self.mark().is_some_and(|mark| mark.is_right);
        self.entry.symptom.as_ref().filter(|_| !is_right).map(|symptom| symptom.slip)
    }
}

impl<'a> Lab<'a> {
    pub fn new(
        hunt: &'a Hunt,
        subject: &'a dyn Subject,
        reference: Option<&'a dyn Subject>,
        progress: &'a mut dyn FnMut(u64),
    ) -> Self {
        let setup =
            Setup { format: hunt.format, input_file: None, swaps_sides: false, slant: None };
        let (readers, limits) = (subject.with_input_files(), hunt.limits);
        Self {
            hunt,
            rig: Rig { subject, reference, readers, setup, limits, start_up: Duration::ZERO },
            log: Log::default(),
            totals: Totals::default(),
            longest: hunt.longest_side(),
            packs_cases: true,
            case_time: None,
            pool: Pool::new(hunt.threads),
            progress,
        }
    }

    pub fn format(&self) -> Format {
        self.rig.setup.format
    }

    pub fn now(&self) -> Duration {
        self.rig.subject.clock()
    }

    /// The runs so far that were fed and read as they are now.
    pub fn entries(&self) -> impl Iterator<Item = &Rc<Entry>> + Clone {
        self.log.under(self.rig.setup)
    }

    /// Whether answers have been seen that make a file of several cases hard to read.
    pub fn has_loose_output(&self) -> bool {
        self.entries().flat_map(|it| it.flaws()).any(Flaw::is_loose)
    }

    /// Whether any run so far would have been refused by the judge.
    pub fn has_trouble(&self) -> bool {
        self.totals.has_failed
    }

    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// The runs that the solution can be blamed for.
    pub fn failures(&self) -> impl Iterator<Item = &Rc<Entry>> {
        let is_loose = self.has_loose_output();
        self.entries()
            .filter(move |it| it.failure().is_some() && !(is_loose && it.may_be_misread()))
    }

    /// Whether an answer would be right if it were read with `slant`.
    pub fn is_right_with(&self, slant: Slant, reply: &Reply) -> Result<bool> {
        let Entry { file, setup, run, .. } = &*reply.entry;
        let key = marking::Key::Ours(file.cases.iter().map(TestCase::answer).collect());
        let setup = Setup { slant: Some(slant), ..*setup };
        let (marks, _) = marking::mark(setup, &file.cases, &key, run, self.rig.limits)?;
        Ok(marks.get(reply.index).is_some_and(|mark| mark.is_right_unslanted))
    }

    /// Times the solution on a trivial case.
    pub fn calibrate(&mut self, case: TestCase) -> Result<()> {
        let entry = self.run(File { patience: Patience::First, ..File::of([case]) })?;
        self.rig.start_up = if entry.breaks_limit() { Duration::ZERO } else { entry.time() };
        Ok(())
    }

    pub fn run(&mut self, file: File) -> Result<Rc<Entry>> {
        let entry = self.rig.run(file)?;
        Ok(self.record(entry))
    }

    fn record(&mut self, entry: Entry) -> Rc<Entry> {
        if entry.marks.len() > 1 {
            self.case_time = Some(entry.time() / entry.marks.len() as u32);
        }
        self.totals.add(&entry, self.hunt);
        (self.progress)(self.totals.passed.values().sum());
        self.log.add(entry)
    }

    /// Runs a file for each task, side by side. Returns the entries in order, up to the first that
    /// `is_last`, or as far as there was time `until`.
    pub fn run_all<T: Send>(
        &mut self,
        tasks: impl IntoIterator<Item = T>,
        file: impl Fn(T) -> File + Sync,
        until: Duration,
        is_last: impl Fn(&Entry) -> bool + Sync,
    ) -> Result<Vec<Rc<Entry>>> {
        let (rig, mut runs, stop) = (&self.rig, Vec::new(), AtomicBool::new(false));
        let goes_on = || !stop.load(Relaxed) && rig.subject.clock() < until;
        let run = |task| {
            let entry = goes_on().then(|| rig.run(file(task)))?;
            stop.fetch_or(entry.as_ref().map_or(true, &is_last), Relaxed);
            Some(entry)
        };
        let tasks = tasks.into_iter().take_while(|_| goes_on());
        let _: ControlFlow<()> = self.pool.map_in_order(tasks, run, |entry| {
            runs.push(entry);
            ControlFlow::Continue(())
        });
        let (mut entries, mut is_over) = (Vec::new(), false);
        for entry in runs {
            let Some(mut entry) = entry.transpose()? else {
                is_over = true;
                continue;
            };
            // A limit by the wall clock is fair only with nothing else running.
            let is_crowded = !self.rig.limits.is_time_a_judges && self.pool.threads() > 1;
            if is_crowded && entry.failure().is_some_and(|it| it.slip == Slip::Time) {
                let file = entry.file.clone();
                entry.is_excused = true;
                if !is_over {
                    self.record(std::mem::replace(&mut entry, self.rig.run(file)?));
                }
            }
            let entry = self.record(entry);
            if !is_over {
                is_over = is_last(&entry);
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    /// Runs each of `files`, whatever the time, up to the first that `is_last`.
    pub fn run_each(
        &mut self,
        files: impl IntoIterator<Item = File>,
        is_last: impl Fn(&Entry) -> bool + Sync,
    ) -> Result<Vec<Rc<Entry>>> {
        let files: Vec<_> = files.into_iter().collect();
        let mut entries: Vec<Rc<Entry>> = Vec::new();
        // A time-out that a second run clears has stopped the others too.
        while entries.len() < files.len() && !entries.last().is_some_and(|last| is_last(last)) {
            let rest = &files[entries.len()..];
            entries.extend(self.run_all(rest, File::clone, NO_DEADLINE, &is_last)?);
        }
        Ok(entries)
    }

    /// Runs files that may come near a limit, up to the first that fails. To fail by a limit, a
    /// file must break it again with nothing else running, and one of `Patience::Trial` never does.
    pub fn run_large(&mut self, files: &[File]) -> Result<Vec<Rc<Entry>>> {
        let mut entries: Vec<Rc<Entry>> = Vec::new();
        while entries.len() < files.len() && entries.last().is_none_or(|it| it.failure().is_none())
        {
            let on_trial = |file: &File| File { patience: Patience::Trial, ..file.clone() };
            let rest = files[entries.len()..].iter().map(on_trial);
            entries.extend(self.run_each(rest, |entry| entry.symptom.is_some())?);
            let file = &files[entries.len() - 1];
            if file.patience != Patience::Trial && entries.pop_if(|it| it.is_excused).is_some() {
                // No right method comes near the limit on tiny cases, on any machine.
                if !file.is_tiny() {
                    self.allow_for_slow_machine();
                }
                entries.push(self.run(File { patience: Patience::Full, ..file.clone() })?);
            }
        }
        Ok(entries)
    }

    fn allow_for_slow_machine(&mut self) {
        let limits = &mut self.rig.limits;
        if limits.is_time_a_judges && limits.time == self.hunt.limits.time {
            limits.time = limits.time.mul_f64(self.rig.subject.slowness().unwrap_or(1.0));
        }
    }

    /// The most cases that may share a file.
    pub fn most_cases(&self) -> usize {
        let format = self.format();
        let most = if format.has_case_count() { format.max_cases() } else { Some(1) };
        most.map_or(budget::MOST_CASES, |most| most as usize)
    }

    /// How each of some tiny cases is answered. A few share a file, and those that are not right
    /// there are run alone. Hangs are dear, so the cases after one may get no reply.
    pub fn ask(&mut self, cases: &[TestCase]) -> Result<Vec<Option<Reply>>> {
        let mut replies: Vec<Option<Reply>> = cases.iter().map(|_| None).collect();
        let mut has_failed = false;
        if self.packs_cases && self.most_cases() > 1 {
            let files = cases.chunks(budget::FEW_CASES).map(|few| File::of(few.to_vec()));
            let entries = self.run_each(files, Entry::breaks_limit)?;
            for (entry, replies) in entries.iter().zip(replies.chunks_mut(budget::FEW_CASES)) {
                has_failed |= entry.symptom.is_some();
                for index in (0..entry.marks.len()).filter(|&index| entry.marks[index].is_right) {
                    replies[index] = Some(Reply { entry: Rc::clone(entry), index });
                }
            }
        }
        let open: Vec<_> = (0..cases.len()).filter(|&at| replies[at].is_none()).collect();
        let files = open.iter().map(|&at| File::of([cases[at].clone()]));
        let entries = self.run_each(files, Entry::breaks_limit)?;
        // Sharing a file was the only trouble, and would be so again.
        self.packs_cases &= !has_failed || entries.iter().any(|entry| entry.symptom.is_some());
        for (at, entry) in open.into_iter().zip(entries) {
            replies[at] = Some(Reply { entry, index: 0 });
        }
        Ok(replies)
    }

    /// A quick try, which does not wait for a hang.
    pub fn is_surely_right_on(&mut self, case: TestCase) -> Result<bool> {
        Ok(self.run(File::hasty(&[case]))?.is_clean())
    }

    /// Whether each of a few cases is right in a file of its own.
    pub fn are_right_alone(&mut self, cases: &[TestCase]) -> Result<bool> {
        if cases.len() > budget::FEW_CASES {
            return Ok(false);
        }
        let files = cases.iter().map(|case| File::of([case.clone()]));
        let entries = self.run_each(files, |entry| entry.symptom.is_some())?;
        let is_loose = |entry: &Entry| entry.flaws().any(Flaw::is_loose);
        Ok(entries.iter().all(|entry| entry.symptom.is_none() && !is_loose(entry)))
    }

    /// What one more tiny case costs.
    pub fn case_time(&self) -> Duration {
        let is_packed = self.packs_cases && self.most_cases() > 1;
        self.case_time.filter(|_| is_packed).unwrap_or(self.rig.start_up)
    }

    /// Runs the next few of some small cases, as many to a file as take a moment. Takes them off
    /// `indices`, and returns a run that fails, if any does.
    pub fn sweep(
        &mut self,
        indices: &mut Range<u64>,
        case: impl Fn(u64) -> (Shape, TestCase) + Sync,
        until: Duration,
    ) -> Result<Option<Rc<Entry>>> {
        let file_time = budget::FILE_TIME + 2 * self.rig.start_up;
        let most = if self.packs_cases { self.most_cases() } else { 1 };
        let len = (file_time.div_duration_f64(self.case_time()) as usize).clamp(1, most);
        let files = self.pool.threads() * if len == 1 { 16 } else { 2 };
        let (firsts, end) = (indices.clone().step_by(len).take(files), indices.end);
        let file = |first: u64| {
            let (shapes, cases) = (first..end).take(len).map(&case).unzip();
            File { cases, shapes, ..File::default() }
        };
        let mut failure = None;
        for entry in self.run_all(firsts, file, until, |it| it.marks.is_empty())? {
            indices.start += entry.file.cases.len() as u64;
            if failure.is_none() && entry.symptom.is_some() {
                failure = if entry.is_excused { self.narrow(entry)? } else { Some(entry) };
            }
        }
        Ok(failure)
    }

    pub fn stop_packing(&mut self) {
        self.packs_cases = false;
    }

    /// The least part of a failing file that splitting it finds to fail. `None` if it broke a limit
    /// only by the number of its cases.
    ///
    /// ```text
    /// a b c d e F g h     crashes
    /// a b|c d|e F|g h     one part crashes
    ///         e|F
    /// ```
    pub fn narrow(&mut self, entry: Rc<Entry>) -> Result<Option<Rc<Entry>>> {
        let File { cases, origin, .. } = &entry.file;
        let part = |range: Range<usize>| File {
            origin: origin.clone().map(|(test, first)| (test, first + range.start as u64)),
            patience: if entry.file.is_tiny() { Patience::Usual } else { entry.file.patience },
            ..File::of(cases[range].to_vec())
        };
        let culprit = entry.symptom.as_ref().and_then(|symptom| symptom.case);
        let len = cases.len().div_ceil(budget::PARTS).max(1);
        let splits = (0..cases.len()).step_by(len).map(|first| first..cases.len().min(first + len));
        let parts = culprit.map(|at| at..at + 1).into_iter().chain(splits);
        for range in parts.filter(|range| range.len() < cases.len()) {
            let part = self.run(part(range))?;
            if part.symptom.is_some()
                && let Some(least) = self.narrow(part)?
            {
                return Ok(Some(least));
            }
        }
        self.totals.excused_runs += u64::from(entry.is_excused);
        Ok(Some(entry).filter(|entry| !entry.is_excused))
    }
}
