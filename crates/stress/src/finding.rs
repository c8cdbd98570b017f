//! What a hunt believes so far. Each belief says which runs would prove it false.

use std::rc::Rc;

use firemaze_cases::{Mistake, TestCase};
use firemaze_core::Format;

use crate::{
    Skill, Status, Warning,
    edit::longer_side,
    skills::Direction,
    tester::{CaseResult, Distortion, FailureKind, FormatError, LogEntry, Setup},
};

#[derive(Default)]
pub struct Draft {
    pub findings: Vec<Finding>,
    pub skills: Vec<Skill>,
    pub warnings: Vec<Warning>,
    pub untried: Vec<String>,
    /// Whether a skill was left out only to save time.
    pub is_cut_short: bool,
    /// Another judge's format, in which it answers the easiest mazes without a flaw.
    pub other_format: Option<Format>,
}

impl Draft {
    /// The findings that later runs make no allowance for.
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

    /// Returns its place among the findings. It joins one like it, or that it may be an `echo_of`.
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

/// A run that a judge would refuse, and what can be said about it.
pub struct Finding {
    pub example: Rc<LogEntry>,
    /// The skill that it fails, and any others that fail most likely for the same reason.
    pub skills: Vec<Skill>,
    /// How the first skill's inputs failed, if all did so in the same way.
    pub kind: Option<FailureKind>,
    pub facts: Vec<Fact>,
    /// Whether later runs are fed or read so that it does not show.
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

    /// The same with a cause that is known, so that no guess is needed.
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

    /// A crash at one line is one finding, however many skills it fails. So is a hang.
    fn is_like(&self, other: &Self) -> bool {
        let [one, other] = [&self.example, &other.example];
        let both_break_limits = one.breaks_limit() && other.breaks_limit();
        one.file.cases == other.file.cases && one.setup == other.setup
            || both_break_limits && one.file.is_tiny() == other.file.is_tiny()
            || matches!(one.failure_kind(), Some(FailureKind::Crash(_))) && one.fails_like(other)
    }

    /// Takes in a finding that has the same cause.
    pub fn absorb(&mut self, other: Self) {
        if self.skills.is_empty() {
            self.kind = other.kind.filter(|&kind| self.example.failure_kind() == Some(kind));
            self.likely_cause = other.likely_cause;
        }
        self.skills.extend(other.skills);
    }
}

pub enum Fact {
    /// All the skill's mazes that fail have this in common.
    Direction(Direction),
    FormatError(FormatError),
    /// A case with no escape got other text, and not this word.
    LacksWord(&'static str),
    Distortion(Distortion),
    /// What is left of a slant that some answers lack: the later ones were still marked with it.
    PartialDistortion(Distortion),
    SwapsSides,
    ReadsFile(String),
    /// Its source names this file, and it takes nothing from standard input.
    NamesFile(String),
    OtherFormat(Format),
    /// Nothing went wrong once it was fed and read in this way. With the longest side tried.
    OtherwiseRight(Setup, usize),
    /// Each case of the example is right in a file of its own.
    RightAlone,
    /// The example is right when it is written plainly.
    Layout,
    /// No maze like the example fails up to this size.
    RightUpTo(Measure, usize),
    /// What the cost does, and a far cheaper run that lacks one thing that the example has.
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
        // A start on the border is often a case apart in the source.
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
            // A run that was fed or read in another way fails for the reason that was allowed for.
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
            // The others only tell what some runs did, and predict no others.
            _ => false,
        }
    }
}
