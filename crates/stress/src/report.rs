//! What a hunt finds.

use std::{collections::BTreeMap, time::Duration};

use firemaze_cases::{Mistake, Shape, TestCase};
use firemaze_core::{Format, Position};

/// The way in which a solution fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// An answer is not the right one.
    WrongAnswer,
    /// Answers are missing, extra or not in the judge's format.
    MalformedOutput,
    /// The solution prints without end.
    EndlessOutput,
    /// The solution dies of a signal, or exits with a code other than 0.
    RunTimeError,
    /// The solution hangs or is too slow.
    TimeLimit,
    /// The solution takes too much memory.
    MemoryLimit,
    /// The solution ends normally, but prints nothing.
    NoOutput,
}

impl Verdict {
    /// The verdict in lower-case words.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong answer",
            Self::MalformedOutput => "malformed output",
            Self::EndlessOutput => "endless output",
            Self::RunTimeError => "run-time error",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
            Self::NoOutput => "no output",
        }
    }
}

/// How a solution did on a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Every maze that was tried got the right answer.
    Passed,
    /// At least one maze failed.
    Failed,
    /// There is no result: another bug is in the way, the mazes are too large, or they were not
    /// run.
    NotJudged,
}

impl Status {
    /// The status in lower-case words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NotJudged => "not judged",
        }
    }
}

/// One thing that a solution must get right, tested on inputs of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skill {
    /// What its mazes have in common, such as "a maze with no fire".
    pub name: &'static str,
    /// How the solution did.
    pub status: Status,
    /// The number of inputs that were judged.
    pub tried: usize,
    /// How many of them failed.
    pub failed: usize,
}

impl Skill {
    pub(crate) fn new(name: &'static str, tried: usize, failed: usize) -> Self {
        let status = match (tried, failed) {
            (0, _) => Status::NotJudged,
            (_, 0) => Status::Passed,
            _ => Status::Failed,
        };
        Self { name, status, tried, failed }
    }
}

/// A counter-example, and what is known of its cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bug {
    /// The way in which the solution fails.
    pub verdict: Verdict,
    /// The failing cases. There are several only if none was seen to fail by itself.
    pub cases: Vec<TestCase>,
    /// The index in `cases` of the first wrong answer, unless the run failed as a whole.
    pub wrong_case: Option<usize>,
    /// The input file. It is the user's own text if its layout causes the failure.
    pub input: Vec<u8>,
    /// A right output for the input.
    pub answers: Vec<u8>,
    /// The right answer to the wrong case, or else to the last.
    pub expected: String,
    /// What the solution printed, or how its run ended.
    pub actual: String,
    /// The lines of its standard error that say what went wrong.
    pub error_tail: Vec<u8>,
    /// Whether the solution failed again each time that the input was repeated.
    pub is_repeatable: bool,
    /// A known mistake that gives every answer seen, together with any other that is reported.
    pub mistake: Option<Mistake>,
    /// Another judge's format, which the solution seems to be written for.
    pub likely_format: Option<Format>,
    /// The name of the skill whose input showed the bug.
    pub skill: Option<&'static str>,
    /// What was seen, in sentences. If there is a skill, the first sentence has its name and
    /// counts.
    pub fails_when: Vec<String>,
    /// A guess at the cause: the bug that usually lies behind such a failure.
    pub likely_cause: Option<&'static str>,
    /// The source line of the crash, or of the undefined behaviour that a sanitizer found.
    pub source_line: Option<u32>,
    /// The undefined behaviour that a sanitizer found.
    pub undefined_behaviour: Option<String>,
    /// For a bad route, the runner's cells from the start to where the route goes wrong.
    pub route: Vec<Position>,
    /// The name of the user's test and the number of the case in it, if the bug was found there.
    pub origin: Option<(String, u64)>,
}

/// A problem that a judge may well accept.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warning {
    /// What happened.
    pub message: String,
    /// The source line at which it happened.
    pub source_line: Option<u32>,
    /// The cases that show the problem. Empty if it is not about one input.
    pub cases: Vec<TestCase>,
}

/// What a hunt tried and found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The cases that passed before the first bug, by shape. Chosen cases and the user's own count
    /// as [`Shape::Mix`].
    pub passed: BTreeMap<Shape, u64>,
    /// How many of the passed cases had a side at the limit.
    pub passed_at_limit: u64,
    /// The number of runs that broke a limit only because they had many cases. Those cases were run
    /// again in smaller files.
    pub excused_runs: u64,
    /// The first of `bugs`.
    pub bug: Option<Bug>,
    /// The failures. One fault in the source may cause more than one.
    pub bugs: Vec<Bug>,
    /// The skills that apply to the format, easiest first. With the user's reference there are
    /// none.
    pub skills: Vec<Skill>,
    /// 100 if there is no bug, and otherwise the percentage of skills passed, at most 99. `None` if
    /// more time could have changed it.
    pub score: Option<u8>,
    /// Problems that do not count as bugs.
    pub warnings: Vec<Warning>,
    /// What was not tried, and any other reason why a pass proves little. A pass is complete if
    /// this is empty.
    pub untried: Vec<String>,
    /// The longest time on one case or test that passed, and a description of that input. It is CPU
    /// time under a judge's limit, and wall-clock time otherwise.
    pub worst_time: Option<(Duration, String)>,
    /// The most resident bytes on one case or test that passed, and a description of that input.
    pub worst_memory: Option<(u64, String)>,
}
