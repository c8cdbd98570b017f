//! The course of a hunt. Each stage adds runs to the lab's log and findings to the notes.

use firemaze_cases::TestCase;
use firemaze_judge::Program;

use crate::{
    Hunt, Report, Result, budget, conclude,
    finding::Notes,
    flaws,
    lab::{File, Lab},
    ladder, name, own_tests, random,
    subject::{Engines, Subject},
    words,
};

impl Hunt {
    /// Tests `solution`, or firemaze's own engines if there is none. Calls `progress` with the
    /// number of cases passed so far.
    ///
    /// # Errors
    /// If a program cannot be started, or the reference fails.
    pub fn run(&self, solution: Option<&Program>, mut progress: impl FnMut(u64)) -> Result<Report> {
        let engines = Engines(self.format);
        let subject = solution.map_or::<&dyn Subject, _>(&engines, |program| program);
        course(Lab::new(self, subject, self.reference_subject(), &mut progress))
    }

    /// Whether `solution` gives a wrong output for `cases` or crashes. Limits do not count here.
    ///
    /// # Errors
    /// If a program cannot be started, or the reference fails.
    pub fn is_failed(&self, solution: &Program, cases: &[TestCase]) -> Result<bool> {
        let mut progress = drop;
        let mut lab = Lab::new(self, solution, self.reference_subject(), &mut progress);
        let run = lab.run(File::of(cases.to_vec()))?;
        Ok(!run.is_clean() && !run.symptom.as_ref().is_some_and(|it| it.slip.is_about_limits()))
    }

    fn reference_subject(&self) -> Option<&dyn Subject> {
        self.reference.as_ref().map(|program| program as _)
    }
}

pub(crate) fn course(mut lab: Lab) -> Result<Report> {
    let (hunt, mut notes, mut start) = (lab.hunt, Notes::default(), lab.now());
    lab.calibrate(ladder::first_case(hunt.format))?;
    if !hunt.tests.is_empty() {
        own_tests::run(&mut lab, &mut notes)?;
        start = lab.now();
    }
    let explores = hunt.tests.is_empty() || !hunt.duration.is_zero();
    let end = start.saturating_add(hunt.duration);
    let last_call = end.max(start.saturating_add(hunt.patience));
    // Skills and names assume our rule for the problem. The user's reference may have another.
    let explains = lab.rig.reference.is_none();

    if explains && lab.has_trouble() {
        ladder::climb(&mut lab, &mut notes, start + budget::EXPLAINING)?;
        own_tests::merge_with_allowance(&mut lab, &mut notes)?;
    } else if explains && explores {
        ladder::climb(&mut lab, &mut notes, last_call)?;
    }
    random::report_failure(&mut lab, &mut notes)?;

    if explores && !notes.failures().any(|finding| finding.example.file.is_tiny()) {
        random::try_small(&mut lab, &mut notes, last_call)?;
    }
    if explores && lab.has_trouble() {
        notes.untried.push(words::LIMIT_CASES.to_owned());
    } else if explores {
        random::try_limits(&mut lab, &mut notes, last_call)?;
    }
    let has_whole_log = lab.has_trouble();
    if explores {
        random::try_all_sizes(&mut lab, &mut notes, end)?;
    }
    random::report_failure(&mut lab, &mut notes)?;

    flaws::judge(&mut lab, &mut notes)?;
    if explains && has_whole_log {
        name::name_mistakes(&mut lab, &mut notes)?;
    }
    conclude::report(lab, notes)
}
