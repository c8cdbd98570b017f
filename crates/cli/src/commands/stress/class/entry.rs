//! The result of one submission: its verdict, score and report.

use anyhow::Result;
use firemaze_judge::{Program, ProgramError};
use firemaze_stress::{Skill, Status, Verdict};

use super::roster::Submission;
use crate::{
    commands::stress::{
        session::{Outcome, Session},
        text,
    },
    messages::{escaped, shown},
};

pub const NOT_TRIED: &str = "not tried";
const NO_BUILD: &str = "no build";
/// Ends a student's report, since the student may not have the manual.
const LEGEND: &str = "
\"2 of 8\" means that a skill failed on 2 of its 8 inputs. The score is the share of skills
passed. A skill that builds on a failed one is not judged, and earns nothing.
";

pub struct Entry<'a> {
    pub submission: &'a Submission,
    pub result: Result<(Program, Outcome)>,
}

impl<'a> Entry<'a> {
    pub fn mark(session: &Session, submission: &'a Submission, progress: impl FnMut(u64)) -> Self {
        let result = session.build(&submission.path).and_then(|program| {
            let hunt = session.marking_hunt_for(&program);
            let outcome = session.test(&hunt, Some(&program), Some(&submission.path), progress)?;
            Ok((program, outcome))
        });
        Self { submission, result }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.result.as_ref().ok().map(|(_, outcome)| outcome)
    }

    pub fn error(&self) -> Option<String> {
        self.result.as_ref().err().map(|error| format!("{error:#}"))
    }

    pub fn is_ok(&self) -> bool {
        self.outcome().is_some_and(Outcome::is_ok)
    }

    pub fn skills(&self) -> &[Skill] {
        self.outcome().map_or(&[], |outcome| &outcome.report.skills)
    }

    pub fn score(&self) -> Option<u8> {
        let unbuilt = (self.verdict() == NO_BUILD).then_some(0);
        self.outcome().map_or(unbuilt, |outcome| outcome.report.score)
    }

    pub fn verdict(&self) -> &'static str {
        let report = match &self.result {
            Ok((_, outcome)) => &outcome.report,
            Err(error) if matches!(error.downcast_ref(), Some(ProgramError::DoesNotCompile(_))) => {
                return NO_BUILD;
            }
            Err(_) => return NOT_TRIED,
        };
        match report.bugs.first().map(|bug| bug.verdict) {
            None if report.untried.is_empty() => "pass",
            None => "incomplete",
            // The first skill is reading the input. What a program does without its input is
            // chance.
            _ if report.skills.first().is_some_and(|it| it.status == Status::Failed) => "no input",
            Some(Verdict::WrongAnswer) => "wrong",
            Some(Verdict::RunTimeError) => "crash",
            // Whether an exponential search runs out of time or memory first depends on the
            // machine.
            Some(Verdict::TimeLimit | Verdict::MemoryLimit) => "over limit",
            Some(Verdict::NoOutput) => "no output",
            Some(_) => "bad output",
        }
    }

    /// The first problem in words that are the same on every run, so without times or warnings.
    pub fn first_problem(&self) -> String {
        let Some(Outcome { report, has_reference, .. }) = self.outcome() else {
            let error = self.error().unwrap_or_default();
            let mut lines = error.lines();
            let heading = lines.next().unwrap_or_default().trim_end_matches(':');
            let is_error =
                |line: &&str| ["error", "Error", "undefined"].iter().any(|it| line.contains(it));
            let is_remark = |line: &&str| line.contains("warning:") || line.starts_with([' ', '#']);
            let mut said = lines.filter(|line| !is_remark(line) && self.verdict() == NO_BUILD);
            return escaped(said.clone().find(is_error).or(said.next()).unwrap_or(heading));
        };
        let skill = self.skills().iter().find(|it| it.status == Status::Failed).map(|it| it.name);
        let mistake = report.bugs.iter().find(|bug| bug.skill == skill).and_then(|bug| bug.mistake);
        match (skill, mistake, report.bugs.first()) {
            (Some(skill), Some(mistake), _) => format!("{skill}: {}", mistake.summary()),
            (Some(skill), None, _) => skill.to_owned(),
            (None, Some(mistake), _) => mistake.summary().to_owned(),
            (None, None, Some(bug)) => match &bug.origin {
                Some((test, _)) => format!("the test {}", escaped(test)),
                None if *has_reference => "a case that the reference solves".to_owned(),
                None => "a case that belongs to no skill".to_owned(),
            },
            (None, None, None) if report.untried.is_empty() => String::new(),
            (None, None, None) => format!("not tried: {}", text::untried(report)),
        }
    }

    /// The text of `report.txt`. It assumes that the student has only their own source and folder.
    pub fn report(&self, session: &Session) -> Result<String> {
        let Submission { name, path, .. } = self.submission;
        let score = self.score().map_or("no score".to_owned(), |it| format!("score {it} of 100"));
        let body = match &self.result {
            Ok((_, outcome)) => {
                let replay = session.students_command(path.file_name().unwrap_or_default());
                text::describe(outcome, Some("".as_ref()), replay.as_deref())?
            }
            Err(error) => format!("{error:#}\n"),
        };
        let has_skills = !self.is_ok() && !self.skills().is_empty();
        let legend = if has_skills { LEGEND } else { "" };
        let text = format!("{}: {}, {score}\n\n{body}{legend}", shown(name), self.verdict());
        Ok(console::strip_ansi_codes(&text).into_owned())
    }
}
