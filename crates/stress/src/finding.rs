//! What a hunt believes so far. Each belief says which runs would prove it false.

use std::rc::Rc;

use firemaze_cases::{Mistake, TestCase};
use firemaze_core::Format;

use crate::{
    Skill, Warning,
    edit::longer_side,
    lab::{Entry, Flaw, Log, Setup, Slant, Slip},
    ladder::Lean,
};

#[derive(Default)]
pub struct Notes {
    pub findings: Vec<Finding>,
    pub skills: Vec<Skill>,
    pub warnings: Vec<Warning>,
    pub untried: Vec<String>,
    pub has_warned_of_crowds: bool,
}

impl Notes {
    /// The findings that later runs make no allowance for.
    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.is_allowed_for())
    }

    pub fn warn(&mut self, message: String) {
        self.warnings.push(Warning { message, source_line: None, cases: Vec::new() });
    }
}

/// A run that a judge would refuse, and what can be said about it.
pub struct Finding {
    pub example: Rc<Entry>,
    pub skill: Option<Skill>,
    /// How the skill's inputs failed, if all did so in the same way.
    pub slip: Option<Slip>,
    pub claims: Vec<Claim>,
    pub likely_cause: Option<&'static str>,
    pub mistake: Option<Mistake>,
}

impl Finding {
    pub fn new(example: Rc<Entry>, claims: impl IntoIterator<Item = Claim>) -> Self {
        let claims = claims.into_iter().collect();
        Self { example, skill: None, slip: None, claims, likely_cause: None, mistake: None }
    }

    pub fn is_allowed_for(&self) -> bool {
        self.claims.iter().any(|claim| {
            matches!(
                claim,
                Claim::Flaw(_)
                    | Claim::Slant(_)
                    | Claim::SometimesSlant(_)
                    | Claim::SwapsSides
                    | Claim::ReadsFile(_)
            )
        })
    }

    /// A crash at one line is one finding, however many skills it fails. So is a hang.
    pub fn is_like(&self, other: &Self) -> bool {
        let [one, other] = [&self.example, &other.example];
        one.file.cases == other.file.cases && one.setup == other.setup
            || one.breaks_limit()
                && other.breaks_limit()
                && one.file.is_tiny() == other.file.is_tiny()
            || matches!(one.slip(), Some(Slip::Crash(_))) && one.fails_like(other)
    }

    /// Takes in a finding that has the same cause.
    pub fn absorb(&mut self, other: Self) {
        let skills = other.claims.into_iter().filter(|it| matches!(it, Claim::AlsoFails(_)));
        if self.skill.is_none() {
            (self.skill, self.slip, self.likely_cause) =
                (other.skill, other.slip, other.likely_cause);
        } else {
            self.claims.extend(other.skill.map(|skill| Claim::AlsoFails(skill.name)));
        }
        self.claims.extend(skills);
    }
}

#[derive(Clone)]
pub enum Claim {
    /// This skill fails too, most likely for the same reason.
    AlsoFails(&'static str),
    /// All the skill's mazes that fail have this in common.
    Lean(Lean),
    Flaw(Flaw),
    Slant(Slant),
    /// Some answers have it, and others are right as they stand.
    SometimesSlant(Slant),
    SwapsSides,
    ReadsFile(String),
    /// Its source names this file, and its output never varies.
    NamesFile(String),
    OtherFormat(Format),
    /// Nothing went wrong once it was fed and read in this way. With the longest side tried.
    OtherwiseRight(Setup, usize),
    /// Each case of the example is right in a file of its own.
    RightAlone,
    /// The example is right when it is written plainly.
    Layout,
    /// The example's cases break a limit only together.
    WholeFile,
    /// No case up to this size fails, or with `is_general` false no maze like the example.
    RightUpTo {
        measure: Measure,
        right: usize,
        is_general: bool,
    },
    /// This run is far cheaper than the example, and lacks one thing that the example has.
    Growth(Growth, Rc<Entry>),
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    /// With the side, while the grid is still small.
    Explosion,
    BurningArea,
    Minutes,
    Fires,
    Cases,
}

impl Claim {
    /// As much of the claim as no run in `log` contradicts.
    pub fn held_against(self, example: &Entry, log: &Log) -> Option<Self> {
        let is_contradicted = log.all().any(|run| self.is_contradicted_by(run, example));
        match self {
            _ if !is_contradicted => Some(self),
            Self::RightUpTo { measure, right, is_general: true } => {
                Self::RightUpTo { measure, right, is_general: false }.held_against(example, log)
            }
            Self::Slant(slant) => Some(Self::SometimesSlant(slant)),
            _ => None,
        }
    }

    fn is_contradicted_by(&self, run: &Entry, example: &Entry) -> bool {
        let (cases, has_failed) = (&run.file.cases, run.failure().is_some());
        let is_same_kind = run.file.label == example.file.label;
        match self {
            Self::OtherwiseRight(setup, _) => run.setup == *setup && run.symptom.is_some(),
            // A start on the border is often a case apart in the source.
            Self::Slant(_) => run
                .marks
                .iter()
                .any(|it| it.is_right && !it.is_right_unslanted && it.right != Some(1)),
            // A run that was fed or read in another way fails for the reason that was allowed for.
            _ if run.setup != example.setup => false,
            Self::NamesFile(_) => run.run.output != example.run.output,
            Self::ReadsFile(_) => run.symptom.is_none() && run.run.has_read_input,
            Self::RightAlone | Self::WholeFile => {
                has_failed && cases.len() == 1 && example.file.cases.contains(&cases[0])
            }
            Self::Layout => has_failed && run.file.text.is_none() && *cases == example.file.cases,
            &Self::RightUpTo { measure, right, is_general } => {
                has_failed
                    && (is_general || is_same_kind)
                    && cases.iter().all(|case| measure.of(case) <= right)
            }
            Self::Growth(..) => {
                is_same_kind && run.symptom.is_none() && run.cells() >= example.cells()
            }
            // These only tell what some runs did, and predict no others.
            Self::AlsoFails(_)
            | Self::Lean(_)
            | Self::Flaw(_)
            | Self::SometimesSlant(_)
            | Self::SwapsSides
            | Self::OtherFormat(_) => false,
        }
    }
}
