//! The stages of a hunt, in order. Each adds runs to the tester's log and findings to the draft of
//! the report.
//!
//! A solution is *rejected* once it does anything that a judge would not accept. Some bugs, such as
//! a misspelt word, have a *workaround*, so that later runs can look for other bugs. In this crate, only
//! a bug with no workaround is called a *failure*.

use firemaze_cases::TestCase;
use firemaze_judge::Program;

use crate::{
    Hunt, Report, Result, budget, conclude,
    finding::Draft,
    identify, messages, output_format, own_tests, random, skills,
    subject::{Engines, Subject},
    tester::{File, Tester},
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
        run_stages(Tester::new(self, subject, self.reference_subject(), &mut progress))
    }

    /// Whether `solution` gives a wrong output for `cases` or crashes. Limits do not count here.
    ///
    /// # Errors
    /// If a program cannot be started, or the reference fails.
    pub fn is_failed(&self, solution: &Program, cases: &[TestCase]) -> Result<bool> {
        let mut progress = drop;
        let mut tester = Tester::new(self, solution, self.reference_subject(), &mut progress);
        let run = tester.run(File::of(cases))?;
        Ok(!run.is_accepted() && !run.symptom.as_ref().is_some_and(|it| it.kind.is_about_limits()))
    }

    fn reference_subject(&self) -> Option<&dyn Subject> {
        self.reference.as_ref().map(|program| program as _)
    }
}

pub(crate) fn run_stages(mut tester: Tester) -> Result<Report> {
    let (hunt, mut draft, mut start) = (tester.hunt, Draft::default(), tester.now());
    tester.calibrate(skills::first_case(hunt.format))?;
    if !hunt.tests.is_empty() {
        own_tests::run(&mut tester, &mut draft)?;
        start = tester.now();
    }
    let explores = hunt.tests.is_empty() || !hunt.duration.is_zero();
    let end = start.saturating_add(hunt.duration);
    let hard_end = end.max(start.saturating_add(hunt.patience));
    let after_a_bug = |time| if hunt.is_marking { hard_end } else { start + time };
    // Skills and known mistakes assume the usual rules. The user's reference may follow others.
    let explains = tester.harness.reference.is_none();

    if explains && (explores || tester.is_rejected) {
        let until = if tester.is_rejected { after_a_bug(budget::EXPLAINING) } else { hard_end };
        if !skills::test_all(&mut tester, &mut draft, until)? {
            // The solution cannot read our input, which also explains any failure on the user's
            // test.
            draft.findings.retain(|finding| finding.has_workaround);
            draft
                .untried
                .extend([messages::CHOSEN_CASES, messages::LIMIT_CASES].map(str::to_owned));
            return conclude::report(tester, draft);
        }
        own_tests::merge_with_workaround(&mut tester, &mut draft)?;
    }
    // The skill tests may have met a failure that belongs to no skill.
    random::report_failure(&mut tester, &mut draft)?;

    // Small cases would only find a known small failure again.
    if explores && draft.failures().any(|finding| finding.example.file.is_tiny()) {
        draft.leave_untried(messages::CHOSEN_CASES);
    } else if explores {
        random::try_small(&mut tester, &mut draft, hard_end)?;
    }
    if explores {
        let soon = hard_end.min(start + budget::AFTER_A_BUG);
        let until = if tester.is_rejected { soon } else { hard_end };
        random::try_limits(&mut tester, &mut draft, until)?;
        if !explains {
            skills::try_only_large_cases(&mut tester, &mut draft, until)?;
        }
    }
    let is_open_ended = explores && !tester.is_rejected;
    if is_open_ended {
        random::try_all_sizes(&mut tester, end)?;
    }
    random::report_failure(&mut tester, &mut draft)?;
    random::warn_of_wide_front(&tester, &mut draft);

    output_format::judge(&mut tester, &mut draft)?;
    // The open-ended stage does not log its right answers, so a mistake cannot be checked against
    // them.
    if explains && !is_open_ended {
        identify::identify_mistakes(&mut tester, &mut draft)?;
    }
    conclude::report(tester, draft)
}
