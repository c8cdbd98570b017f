//! What a hunt has found so far. A finding is a counter-example with facts about it. Each fact
//! knows which runs would prove it false.

use std::rc::Rc;

use firemaze_cases::{Mistake, TestCase};
use firemaze_core::Format;

use crate::{
    Skill, Status, Warning,
    edit::longer_side,
    skills::Direction,
    tester::{CaseResult, Distortion, FailureKind, FormatError, LogEntry, Setup},
};

/// The report so far.
#[derive(Default)]
pub struct Draft {
    pub findings: Vec<Finding>,
    pub skills: Vec<Skill>,
    pub warnings: Vec<Warning>,
    pub untried: Vec<String>,
    /// Whether a skill was left out only to save time.
    pub is_cut_short: bool,
    /// Another judge's format, if the solution is accepted on most of the easiest mazes in that
    /// format.
    pub other_format: Option<Format>,
}

impl Draft {
    /// The findings that have no workaround.
    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.has_workaround)
    }

    pub fn status(&self, skill: &str) -> Status {
        self.skills.iter().find(|it| it.name == skill).map_or(Status::NotJudged, |it| it.status)
    }

    /// Records a skill's result, and returns a finding with the first failure as its example.
    pub fn judge(
        &mut self,
        name: &str,
        tried: usize,
        failures: &[Rc<LogEntry>],
    ) -> Option<Finding> {
        let skill = self.skills.iter_mut().find(|skill| skill.name == name)?;
        *skill = Skill::new(skill.name, tried, failures.len());
        let example = failures.first()?;
        let kind = example
            .failure_kind()
            .filter(|_| failures.iter().all(|it| it.failure_kind() == example.failure_kind()));
        Some(Finding { skills: vec![skill.clone()], kind, ..Finding::new(Rc::clone(example), []) })
    }

    /// Adds a finding and returns its index. It is merged into the finding at `merge_into` if that
    /// is given, or else into an earlier one that is like it.
    pub fn add(&mut self, finding: Finding, merge_into: Option<usize>) -> usize {
        let alike = self.findings.iter().position(|it| !it.has_workaround && it.is_like(&finding));
        let place = merge_into.or(alike).unwrap_or(self.findings.len());
        match self.findings.get_mut(place) {
            Some(earlier) => earlier.absorb(finding),
            None => self.findings.push(finding),
        }
        place
    }

    pub fn warn(&mut self, message: String) {
        self.warnings.push(Warning { message, source_line: None, cases: Vec::new() });
    }

    pub fn leave_untried(&mut self, what: &str) {
        if !self.untried.iter().any(|it| it == what) {
            self.untried.push(what.to_owned());
        }
    }
}

/// A run that a judge would reject, and what can be said about it.
pub struct Finding {
    pub example: Rc<LogEntry>,
    /// The skill that the run fails, then any others that probably fail for the same reason.
    pub skills: Vec<Skill>,
    /// How the first skill's inputs failed, if all did so in the same way.
    pub kind: Option<FailureKind>,
    pub facts: Vec<Fact>,
    /// Whether later runs change the input, or the reading of the output, so that this bug does not
    /// show.
    pub has_workaround: bool,
    pub likely_cause: Option<&'static str>,
    pub mistake: Option<Mistake>,
}

impl Finding {
    pub fn new(example: Rc<LogEntry>, facts: impl IntoIterator<Item = Fact>) -> Self {
        Self {
            example,
            skills: Vec::new(),
            kind: None,
            facts: facts.into_iter().collect(),
            has_workaround: false,
            likely_cause: None,
            mistake: None,
        }
    }

    /// This finding with a known cause, which later runs work around. It needs no likely cause.
    pub fn with_workaround(self, why: Fact) -> Self {
        let kind = self.kind.filter(|_| matches!(why, Fact::Distortion(_)));
        Self { kind, facts: vec![why], has_workaround: true, likely_cause: None, ..self }
    }

    pub fn distortion(&self) -> Option<Distortion> {
        if let Some(&Fact::Distortion(distortion)) = self.facts.first() {
            Some(distortion)
        } else {
            None
        }
    }

    /// Whether the two should be reported as one. A crash at one line is one finding, however many
    /// skills it fails, and so is a hang.
    fn is_like(&self, other: &Self) -> bool {
        let [one, other] = [&self.example, &other.example];
        let both_break_limits = one.breaks_limit() && other.breaks_limit();
        one.file.cases == other.file.cases && one.setup == other.setup
            || both_break_limits && one.file.is_tiny() == other.file.is_tiny()
            || matches!(one.failure_kind(), Some(FailureKind::Crash(_))) && one.fails_like(other)
    }

    /// Merges in a finding that has the same cause.
    pub fn absorb(&mut self, other: Self) {
        if self.skills.is_empty() {
            self.kind = other.kind.filter(|&kind| self.example.failure_kind() == Some(kind));
            self.likely_cause = other.likely_cause;
        }
        self.skills.extend(other.skills);
    }
}

/// One sentence of a report.
pub enum Fact {
    /// All the skill's mazes that fail have this in common.
    Direction(Direction),
    FormatError(FormatError),
    /// A case with no escape got other text, and not this word.
    LacksWord(&'static str),
    Distortion(Distortion),
    /// Replaces a `Distortion` that some answers turned out not to have. Later answers were still
    /// checked with it undone.
    PartialDistortion(Distortion),
    SwapsSides,
    ReadsFile(String),
    /// The source mentions this file, and the program reads nothing from standard input.
    NamesFile(String),
    OtherFormat(Format),
    /// Nothing else went wrong with this setup, up to this side.
    OtherwiseRight(Setup, usize),
    /// Each case of the example is right in a file of its own.
    RightAlone,
    /// The user's test passes when its line ends, blank lines and spaces are written as we write
    /// them.
    Layout,
    /// No maze like the example fails up to this size.
    RightUpTo(Measure, usize),
    /// What the time or memory grows with, and a far cheaper run on an input that lacks that thing.
    Growth(&'static str, Rc<LogEntry>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Rows,
    Columns,
    Side,
    Answer,
    Fires,
}

impl Measure {
    pub fn of(self, case: &TestCase) -> usize {
        let grid = case.grid.view();
        match self {
            Self::Rows => grid.rows(),
            Self::Columns => grid.cols(),
            Self::Side => longer_side(case),
            Self::Answer => case.answer().unwrap_or(0) as usize,
            Self::Fires => grid.fires().count(),
        }
    }
}

impl Fact {
    pub fn is_contradicted_by(&self, run: &LogEntry, example: &LogEntry) -> bool {
        let (cases, has_failed) = (&run.file.cases, run.has_failed());
        let is_same_kind = run.file.label == example.file.label;
        // An answer of 1 does not count: a start on the border is often a special case in the
        // source.
        let lacks_distortion =
            |it: &CaseResult| it.is_right && !it.is_right_corrected && it.right != Some(1);
        match self {
            Self::Distortion(_) | Self::OtherwiseRight(..)
                if run.results.iter().any(lacks_distortion) =>
            {
                true
            }
            Self::OtherwiseRight(setup, _) => {
                run.setup == *setup && (run.has_symptom() || run.has_guess())
            }
            // A run with another setup fails because it lacks the workaround, so it proves nothing.
            _ if run.setup != example.setup => false,
            Self::NamesFile(_) => run.run.has_read_input,
            Self::ReadsFile(_) => !run.has_symptom() && run.run.has_read_input,
            Self::RightAlone => {
                has_failed && cases.len() == 1 && example.file.cases.contains(&cases[0])
            }
            Self::Layout => has_failed && run.file.text.is_none() && *cases == example.file.cases,
            &Self::RightUpTo(measure, right) => {
                has_failed && is_same_kind && cases.iter().all(|case| measure.of(case) <= right)
            }
            Self::Growth(..) => {
                is_same_kind && !run.has_symptom() && run.cells() >= example.cells()
            }
            // The other facts only describe runs that were made, so no run can contradict them.
            _ => false,
        }
    }
}
