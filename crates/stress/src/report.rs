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
    /// It writes without end.
    EndlessOutput,
    /// It dies of a signal, or exits with a code other than 0.
    RunTimeError,
    /// It hangs or is too slow.
    TimeLimit,
    /// It takes too much memory.
    MemoryLimit,
    /// It ends normally, but writes nothing.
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
    /// Every maze that was tried was answered rightly.
    Passed,
    /// At least one was not.
    Failed,
    /// Another failure is in its way, its mazes are too large, or it was left untried.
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

/// One thing that a solution must get right.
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
    /// There are several only if none was seen to fail by itself.
    pub cases: Vec<TestCase>,
    /// The index in `cases` of the first wrong answer, unless the run failed as a whole.
    pub wrong_case: Option<usize>,
    /// The text of the cases, or a test's own text where its layout is the cause.
    pub input: Vec<u8>,
    /// A right output for the input.
    pub answers: Vec<u8>,
    /// The right answer to the wrong case, or else to the last.
    pub expected: String,
    /// What the solution said or did.
    pub actual: String,
    /// The lines of its standard error that say what went wrong.
    pub error_tail: Vec<u8>,
    /// Whether it failed again when the same input was run once more.
    pub is_repeatable: bool,
    /// A catalogued mistake that, with any other that is reported, explains every answer seen.
    pub mistake: Option<Mistake>,
    /// Another format, in which the solution does much better.
    pub likely_format: Option<Format>,
    /// The name of the skill that it was found on.
    pub skill: Option<&'static str>,
    /// What was seen, in sentences. With a skill, the first has its name and counts.
    pub fails_when: Vec<String>,
    /// What usually causes such a failure.
    pub likely_cause: Option<&'static str>,
    /// The line of the source at which it crashes, or at which a sanitizer objects.
    pub source_line: Option<u32>,
    /// What a sanitizer objects to.
    pub undefined_behaviour: Option<String>,
    /// For a bad route, the runner's places from his start to where it goes wrong.
    pub route: Vec<Position>,
    /// The name of the user's test and the number of its case, if it was found there.
    pub origin: Option<(String, u64)>,
}

/// Something that a judge may well let through.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warning {
    /// What happened.
    pub message: String,
    /// The line of the source at which it did.
    pub source_line: Option<u32>,
    /// The input that shows it, if it is about one.
    pub cases: Vec<TestCase>,
}

/// What a hunt tried and found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The cases that passed before the first bug, by shape. Chosen cases and the user's own count
    /// as [`Shape::Mix`].
    pub passed: BTreeMap<Shape, u64>,
    /// How many of them had a side at the limit.
    pub passed_at_limit: u64,
    /// The runs of many cases that broke a limit only by their number. The cases were run apart.
    pub excused_runs: u64,
    /// The first of `bugs`.
    pub bug: Option<Bug>,
    /// The failures. One fault in the source may cause more than one.
    pub bugs: Vec<Bug>,
    /// The skills that the format has, from the lowest up. With a reference there are none.
    pub skills: Vec<Skill>,
    /// 100 if there is no bug, and otherwise the percentage of skills passed, at most 99. `None` if
    /// more time could have changed it.
    pub score: Option<u8>,
    /// What is doubtful, but no bug.
    pub warnings: Vec<Warning>,
    /// What was not tried, and why a pass would prove little. A pass is complete without any.
    pub untried: Vec<String>,
    /// The longest time on one case or test that passed, and what kind it was. It is CPU time under
    /// a judge's limit, and otherwise by the wall clock.
    pub worst_time: Option<(Duration, String)>,
    /// Likewise, the most resident bytes.
    pub worst_memory: Option<(u64, String)>,
}
