//! The course of a hunt. Each stage adds runs to the lab's log and findings to the notes.
//!
//! *Trouble* is anything that a judge would refuse. Some of it, such as a misspelt word, is allowed
//! for in later runs. The rest is a *failure*.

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
        let run = lab.run(File::of(cases))?;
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
    let after_a_bug = |time| if hunt.is_marking { last_call } else { start + time };
    // Skills and names assume our rule for the problem. The user's reference may have another.
    let explains = lab.rig.reference.is_none();

    if explains && (explores || lab.has_trouble) {
        let until = if lab.has_trouble { after_a_bug(budget::EXPLAINING) } else { last_call };
        if !ladder::climb(&mut lab, &mut notes, until)? {
            // That is why the user's test failed too.
            notes.findings.retain(|finding| finding.is_allowed_for);
            notes.untried.extend([words::CHOSEN_CASES, words::LIMIT_CASES].map(str::to_owned));
            return conclude::report(lab, notes);
        }
        own_tests::merge_with_allowance(&mut lab, &mut notes)?;
    }
    // The ladder may have met a failure that it could not put down to any skill.
    random::report_failure(&mut lab, &mut notes)?;

    // Small cases would only find a known small failure again.
    if explores && notes.failures().any(|finding| finding.example.file.is_tiny()) {
        notes.leave_untried(words::CHOSEN_CASES);
    } else if explores {
        random::try_small(&mut lab, &mut notes, last_call)?;
    }
    if explores {
        let soon = last_call.min(start + budget::AFTER_A_BUG);
        let until = if lab.has_trouble { soon } else { last_call };
        random::try_limits(&mut lab, &mut notes, until)?;
        if !explains {
            ladder::try_only_large_cases(&mut lab, &mut notes, until)?;
        }
    }
    let is_open_ended = explores && !lab.has_trouble;
    if is_open_ended {
        random::try_all_sizes(&mut lab, end)?;
    }
    random::report_failure(&mut lab, &mut notes)?;
    random::warn_of_crowds(&lab, &mut notes);

    flaws::judge(&mut lab, &mut notes)?;
    // An open-ended hunt does not keep its right answers, so no name could be held against them.
    if explains && !is_open_ended {
        name::name_mistakes(&mut lab, &mut notes)?;
    }
    conclude::report(lab, notes)
}
