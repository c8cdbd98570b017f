//! One run: how the input is written, what limits it gets, and what the right output is.

use std::{rc::Rc, time::Duration};

use firemaze_cases::TestCase;
use firemaze_core::Format;
use firemaze_judge::Limits;

use super::{
    Distortion, File, KnownAnswers, LimitRule, LogEntry, Reference,
    checker::{self, Expected},
    extract,
    pick_time::Pattern,
};
use crate::{Result, budget, messages, subject::Subject};

/// How the input is given and the output is read. Every field but `format` is a workaround for a
/// bug that was found, so that other bugs can show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Setup {
    pub format: Format,
    /// The index in [`Harness::file_readers`] of the file that gets the input, in place of standard
    /// input.
    pub input_file: Option<usize>,
    pub swaps_sides: bool,
    pub distortion: Option<Distortion>,
}

pub struct Harness<'a> {
    pub subject: &'a dyn Subject,
    pub answers: &'a KnownAnswers,
    pub reference: Option<Reference<'a>>,
    /// For each file that the solution may read: its name, and a subject that gets its input there.
    pub file_readers: Vec<(String, Box<dyn Subject>)>,
    pub setup: Setup,
    /// Where the solution prints its answer, learnt on the easiest mazes.
    pub pattern: Option<Pattern>,
    /// The hunt's limits. The time limit may have been stretched for a slow machine.
    pub limits: Limits,
    /// The time of a run with next to nothing to do.
    pub start_up: Duration,
}

impl Harness<'_> {
    pub fn run(&self, file: File) -> Result<LogEntry> {
        let format = self.setup.format;
        let (limits, counts_as_failure) = self.limits_for(&file);
        let mut run = self.active_subject().run(&self.input(&file), limits)?;
        let theirs =
            self.reference.as_ref().map(|it| it.output(&file.cases, format)).transpose()?;
        let expected = match &theirs {
            None => self.expected(&file.cases),
            Some(output) => Expected::read(output, format, &file.cases)?,
        };
        let (results, mut symptom) = checker::check(
            self.setup,
            self.pattern.as_ref(),
            &file.cases,
            &expected,
            &run,
            limits,
        )?;
        let mut is_excused = false;
        if let Some(breach) = symptom.as_mut().filter(|it| it.kind.is_about_limits()) {
            let answers = theirs.unwrap_or_else(|| TestCase::answer_file(&file.cases, format));
            if goes_on_after(&answers, &run.output) {
                breach.actual.insert_str(0, messages::GOES_ON);
            } else {
                is_excused = !counts_as_failure;
            }
        }
        let lacks_word = checker::lacks_word(&results, &run.output, format);
        run.output.truncate(budget::KEPT_OUTPUT);
        run.output.shrink_to_fit();
        Ok(LogEntry { file, setup: self.setup, run, results, symptom, is_excused, lacks_word })
    }

    fn expected(&self, cases: &[TestCase]) -> Expected {
        Expected::Answers(cases.iter().map(|case| self.answers.of(case)).collect())
    }

    /// Whether the answers of a run would be right with `distortion` undone.
    pub fn is_right_with(
        &self,
        distortion: Distortion,
        LogEntry { file, run, .. }: &LogEntry,
    ) -> Result<bool> {
        let (setup, expected) =
            (Setup { distortion: Some(distortion), ..self.setup }, self.expected(&file.cases));
        let (results, symptom) =
            checker::check(setup, self.pattern.as_ref(), &file.cases, &expected, run, self.limits)?;
        Ok(symptom.is_none()
            && results.iter().all(|result| result.is_right_corrected && !result.is_guess()))
    }

    /// Learns where the answer is printed among other text, from right runs of one case each. If
    /// these runs do not show it, the earlier pattern is forgotten.
    pub fn learn_pattern(&mut self, right: &[Rc<LogEntry>]) {
        let patterns = right.iter().filter_map(|it| extract::pattern(&it.run, self.setup.format));
        self.pattern =
            patterns.reduce(Pattern::merge).filter(|_| !right.iter().any(|run| run.has_guess()));
    }

    /// The subject that gets its input where the setup says.
    pub fn active_subject(&self) -> &dyn Subject {
        self.setup.input_file.map_or(self.subject, |index| &*self.file_readers[index].1)
    }

    pub fn input(&self, file: &File) -> Vec<u8> {
        let plain = || TestCase::input_file(&file.cases, self.setup.format);
        // Only headers have a space in them.
        let swap = |line: &[u8]| {
            let mut words: Vec<_> = line.split(|&byte| byte == b' ').collect();
            if let [first, second, ..] = &mut words[..] {
                std::mem::swap(first, second);
            }
            words.join(&b' ')
        };
        match &file.text {
            Some(text) => text.clone(),
            None if !self.setup.swaps_sides => plain(),
            None => plain().split(|&it| it == b'\n').map(swap).collect::<Vec<_>>().join(&b'\n'),
        }
    }

    pub fn answer_file(&self, cases: &[TestCase]) -> Result<Vec<u8>> {
        match &self.reference {
            None => Ok(TestCase::answer_file(cases, self.setup.format)),
            Some(reference) => reference.output(cases, self.setup.format),
        }
    }

    /// Whether a run on `file` is stopped as a hang, long before the limit. A limit that the user
    /// gave is never shortened.
    pub fn stops_early(&self, file: &File) -> bool {
        self.limits.is_time_a_judges && file.is_tiny() && file.limit_rule == LimitRule::Usual
    }

    /// The limits for `file`, and whether breaking them is a failure. With [`LimitRule::Usual`]:
    ///
    /// ```text
    /// one large case        the hunt's limits      a failure
    /// a few tiny cases      stopped as a hang      a failure, unless start-up explains it
    /// any other file        stopped as a hang      excused
    /// ```
    fn limits_for(&self, file: &File) -> (Limits, bool) {
        let len = file.cases.len();
        let start_ups = self.start_up * len.min(budget::FEW_CASES) as u32;
        let hang = self.within(budget::HANG + 3 * start_ups);
        let is_most = len > 1 && self.setup.format.max_cases() == Some(len as u64);
        match file.limit_rule {
            LimitRule::Full if is_most && file.is_tiny() => {
                let time = self.limits.time.mul_f64(budget::FULL_FILE_LEEWAY);
                (self.within(time + self.start_up), true)
            }
            LimitRule::Full => (self.limits, true),
            LimitRule::WarnOnly => (self.limits, false),
            LimitRule::WideFront => (self.within(self.limits.time), false),
            LimitRule::PerCase => {
                let mut limits = self.limits;
                limits.time = limits.time.saturating_mul(len as u32);
                (limits, false)
            }
            _ if !file.is_tiny() && len == 1 => (self.limits, true),
            LimitRule::Quick => (self.within(budget::QUICK_HANG + 2 * start_ups), false),
            _ if file.is_tiny() && len <= budget::FEW_CASES => (
                if self.stops_early(file) { hang } else { self.limits },
                len == 1 || 3 * start_ups < self.limits.most_time(),
            ),
            LimitRule::Usual => (hang, false),
        }
    }

    /// The hunt's limits, but the run is stopped after `time` on the CPU or asleep, if that is
    /// sooner.
    pub fn within(&self, time: Duration) -> Limits {
        let mut limits = self.limits;
        if time < limits.most_time() {
            (limits.time, limits.is_time_a_judges) = (time / Limits::LEEWAY, true);
        }
        limits
    }
}

/// Whether more output follows the right answers. A file of many cases excuses slowness, but not
/// this.
fn goes_on_after(answers: &[u8], output: &[u8]) -> bool {
    output.strip_prefix(answers).is_some_and(|rest| !rest.trim_ascii().is_empty())
}
