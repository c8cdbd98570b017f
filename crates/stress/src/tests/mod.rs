//! Whole hunts on a fake solution: no process and no real clock.

mod catalogue;
mod reports;
mod scale;
mod score;

use std::{num::NonZeroUsize, time::Duration};

use firemaze_cases::{Imitator, Mistake};
use firemaze_core::Format;

use crate::{
    Bug, Hunt, Report, Status,
    hunt::run_stages,
    subject::fake::{Fake, Reply},
    tester::Tester,
};

fn hunt(format: Format, max_side: usize) -> Hunt {
    let mut hunt = Hunt::new(format);
    (hunt.duration, hunt.patience) = (Duration::from_secs(1), Duration::from_secs(300));
    (hunt.threads, hunt.max_side) = (NonZeroUsize::new(1), NonZeroUsize::new(max_side));
    hunt.limits.is_time_a_judges = true;
    hunt
}

fn run(hunt: &Hunt, fake: &Fake) -> Report {
    run_stages(Tester::new(hunt, fake, None, &mut drop)).unwrap()
}

fn on_uva(max_side: usize, act: impl Fn(&mut Reply) + Sync + 'static) -> Report {
    run(&hunt(Format::Uva, max_side), &Fake::new(Format::Uva, act))
}

fn imitator(name: &str) -> Imitator {
    Imitator::new(Mistake::possible_in(Format::Uva).find(|it| it.name() == name).unwrap())
}

fn with_mistake(name: &str) -> Fake {
    Fake::new(Format::Uva, |_| ()).making(imitator(name))
}

fn skills(report: &Report, status: Status) -> Vec<&'static str> {
    report.skills.iter().filter(|it| it.status == status).map(|it| it.name).collect()
}

fn identified(report: &Report) -> Vec<&'static str> {
    report.bugs.iter().filter_map(|bug| bug.mistake).map(Mistake::name).collect()
}

#[track_caller]
fn only_bug(report: &Report) -> &Bug {
    let said: Vec<_> = report.bugs.iter().map(|bug| (bug.verdict, &bug.fails_when)).collect();
    assert_eq!(said.len(), 1, "{said:?}");
    &report.bugs[0]
}
