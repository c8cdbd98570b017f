//! One run: how the input is written, what limits it gets, and what the right output is.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    time::Duration,
};

use firemaze_cases::TestCase;
use firemaze_core::Format;
use firemaze_judge::{Ending, Limits, ProgramError, Run};

use super::{
    Entry, File, Patience, Slant,
    marking::{self, Key},
};
use crate::{Result, budget, subject::Subject, words};

/// How the solution is fed and read. All but the format allow for a bug that is known, so that the
/// next can be seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Setup {
    pub format: Format,
    /// Which of [`Rig::readers`] gets the input, in place of standard input.
    pub input_file: Option<usize>,
    pub swaps_sides: bool,
    pub slant: Option<Slant>,
}

pub struct Rig<'a> {
    pub subject: &'a dyn Subject,
    pub reference: Option<&'a dyn Subject>,
    /// The subject again for each file that it may read, with that name.
    pub readers: Vec<(String, Box<dyn Subject>)>,
    pub setup: Setup,
    /// The hunt's, unless a slow machine has stretched them.
    pub limits: Limits,
    /// The time of a run with next to nothing to do.
    pub start_up: Duration,
}

impl Rig<'_> {
    pub fn run(&self, file: File) -> Result<Entry> {
        let (limits, may_accuse) = self.limits_for(&file);
        let plain = file.text.is_none().then(|| self.input(&file.cases));
        let input = file.text.as_deref().or(plain.as_deref()).unwrap_or_default();
        let mut run = self.fed_subject().run(input, limits)?;
        let (key, reference_words) = self.key(&file.cases)?;
        let (marks, symptom) = marking::mark(self.setup, &file.cases, &key, &run, limits)?;
        run.output.truncate(budget::KEPT_OUTPUT);
        run.output.shrink_to_fit();
        let is_excused =
            !may_accuse && symptom.as_ref().is_some_and(|it| it.slip.is_about_limits());
        Ok(Entry { file, setup: self.setup, run, marks, symptom, is_excused, reference_words })
    }

    pub fn fed_subject(&self) -> &dyn Subject {
        self.setup.input_file.map_or(self.subject, |index| &*self.readers[index].1)
    }

    pub fn input(&self, cases: &[TestCase]) -> Vec<u8> {
        let input = TestCase::input_file(cases, self.setup.format);
        if !self.setup.swaps_sides {
            return input;
        }
        // Only headers have a space in them.
        let swap = |line: &[u8]| {
            let mut words: Vec<_> = line.split(|&byte| byte == b' ').collect();
            if let [first, second, ..] = &mut words[..] {
                std::mem::swap(first, second);
            }
            words.join(&b' ')
        };
        input.split(|&byte| byte == b'\n').map(swap).collect::<Vec<_>>().join(&b'\n')
    }

    /// Also says whether breaking them is the solution's fault. With the usual patience:
    ///
    /// ```text
    /// one large case        the hunt's limits      its fault
    /// a few tiny cases      stopped as a hang      its fault, unless start-up explains it
    /// any other file        stopped as a hang      not its fault
    /// ```
    fn limits_for(&self, file: &File) -> (Limits, bool) {
        let len = file.cases.len();
        let start_ups = self.start_up * len.min(budget::FEW_CASES) as u32;
        let hang = budget::HANG + 3 * start_ups;
        // A limit that the user gives is exact.
        let fair =
            |time| if self.limits.is_time_a_judges { self.within(time) } else { self.limits };
        match file.patience {
            Patience::Full => (self.limits, true),
            Patience::Trial => (self.limits, false),
            Patience::First => (fair(budget::FIRST_RUN.max(self.limits.time)), true),
            _ if !file.is_tiny() && len == 1 => (self.limits, true),
            Patience::Hasty => (self.within(budget::HASTY_HANG + 2 * start_ups), false),
            _ if len == 1 => (fair(hang), true),
            _ if file.is_tiny() && len <= budget::FEW_CASES => {
                (fair(hang), 3 * start_ups < self.limits.most_time())
            }
            Patience::Usual => (self.within(hang), false),
        }
    }

    /// The hunt's limits, but with a stop after `time` on the CPU or asleep, if that is sooner.
    fn within(&self, time: Duration) -> Limits {
        let mut limits = self.limits;
        if time < limits.most_time() {
            (limits.time, limits.is_time_a_judges) = (time / Limits::LEEWAY, true);
        }
        limits
    }

    /// What is right, and a hash of the words in it if it comes from the user's reference.
    fn key(&self, cases: &[TestCase]) -> Result<(Key, Option<u64>)> {
        if self.reference.is_none() {
            return Ok((Key::Ours(cases.iter().map(TestCase::answer).collect()), None));
        }
        let key = Key::read(self.answer_file(cases)?, self.setup.format, cases)?;
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let words = match &key {
            Key::Ours(answers) | Key::Theirs(answers) => {
                hasher.hash_one(answers.iter().collect::<BTreeSet<_>>())
            }
            Key::Text(text) => {
                // The number in `Case 7:` varies by itself.
                let words = marking::tokens(text).filter(|word| !word.ends_with(b":"));
                hasher.hash_one(words.collect::<BTreeSet<_>>())
            }
        };
        Ok((key, Some(words).filter(|_| !cases.is_empty())))
    }

    pub fn answer_file(&self, cases: &[TestCase]) -> Result<Vec<u8>> {
        let Some(reference) = self.reference else {
            return Ok(TestCase::answer_file(cases, self.setup.format));
        };
        let mut limits = Limits::default();
        (limits.time, limits.memory) = (budget::REFERENCE_TIME, u64::MAX);
        let Run { ending, output, .. } =
            reference.run(&TestCase::input_file(cases, self.setup.format), limits)?;
        if ending == Ending::Finished && (cases.is_empty() || !output.trim_ascii().is_empty()) {
            return Ok(output);
        }
        Err(ProgramError::BadReference(words::bad_reference(ending)))
    }
}
