//! A fake solution for tests. It is a closure, and its clock advances only by the cost of its runs.

use std::{sync::Mutex, time::Duration};

use firemaze_cases::{Imitator, TestCase};
use firemaze_core::Format;
use firemaze_judge::{Ending, Limits, Run};

use super::Subject;
use crate::{Answer, OwnTest, Result, identify};

/// What the solution does with one case. It is right and quick unless the closure changes it.
pub struct Reply<'a> {
    pub case: &'a TestCase,
    pub earlier: &'a [TestCase],
    /// How many cases follow.
    pub later: usize,
    pub answer: Answer,
    /// Printed in place of the answer.
    pub text: Option<String>,
    pub cost: Duration,
    pub crash_line: Option<u32>,
    /// How the run ends, once this is printed.
    pub ending: Ending,
}

pub struct Fake {
    format: Format,
    imitator: Option<Imitator>,
    act: Box<dyn Fn(&mut Reply) + Sync>,
    now: Mutex<Duration>,
}

impl Fake {
    pub fn new(format: Format, act: impl Fn(&mut Reply) + Sync + 'static) -> Self {
        Self { format, imitator: None, act: Box::new(act), now: Mutex::default() }
    }

    pub fn making(self, imitator: Imitator) -> Self {
        Self { imitator: Some(imitator), ..self }
    }

    fn write(&self, number: usize, reply: Reply, output: &mut Vec<u8>) {
        let answer =
            reply.answer.map_or(self.format.no_escape_text().to_owned(), |it| it.to_string());
        self.format.write_label(number as u64, output);
        output.extend(reply.text.unwrap_or(answer + "\n").bytes());
    }
}

impl Subject for Fake {
    fn run(&self, input: &[u8], limits: Limits) -> Result<Run> {
        let test = OwnTest::new(String::new(), input.to_vec(), Some(self.format));
        let cases = test.map(|test| test.cases).unwrap_or_default();
        let (mut run, mut imitator) =
            (Run::finished(Vec::new(), Duration::ZERO), self.imitator.clone());
        for (index, case) in cases.iter().enumerate() {
            let answer = imitator.as_mut().map_or(case.answer(), |it| identify::imitate(it, case));
            let (earlier, cost) = (&cases[..index], Duration::from_millis(5));
            let mut reply = Reply {
                case,
                earlier,
                later: cases.len() - index - 1,
                answer,
                text: None,
                cost,
                crash_line: None,
                ending: Ending::Finished,
            };
            (self.act)(&mut reply);
            run.cpu_time += reply.cost;
            if run.cpu_time > limits.most_time() {
                (run.ending, run.cpu_time) = (Ending::OutOfTime, limits.most_time());
                break;
            }
            if reply.crash_line.is_some() {
                (run.ending, run.source_line) = (Ending::Crashed("abort".into()), reply.crash_line);
                break;
            }
            run.ending = reply.ending.clone();
            self.write(index + 1, reply, &mut run.output);
        }
        (run.elapsed, run.has_read_input) = (run.cpu_time, true);
        *self.now.lock().unwrap() += run.elapsed;
        Ok(run)
    }

    fn clock(&self) -> Duration {
        *self.now.lock().unwrap()
    }
}
