//! The cases that belong to no skill: the fixed small ones, those at the limits, and random ones.
//! They catch what the skills miss. A failure here is shrunk, but its cause is not guessed.

use std::{collections::HashMap, rc::Rc, time::Duration};

use firemaze_cases::{Generator, LimitCase, Shape, TestCase, core_set, reference};

use crate::{
    Result, budget,
    edit::longer_side,
    finding::{Draft, Fact, Finding},
    messages, sanitize, shrink,
    tester::{File, LimitRule, LogEntry, Tester},
};

/// Reports the smallest failure in the log, unless a reported failure may have the same cause.
pub fn report_failure(tester: &mut Tester, draft: &mut Draft) -> Result<()> {
    let is_new = |run: &&Rc<LogEntry>| {
        draft.failures().all(|known| run.file.is_tiny() && !known.example.file.is_tiny())
    };
    if let Some(run) = tester.failures().filter(is_new).min_by_key(|run| run.cells()).cloned() {
        draft.findings.push(shrunk(tester, run)?);
    }
    Ok(())
}

pub fn shrunk(tester: &mut Tester, run: Rc<LogEntry>) -> Result<Finding> {
    let part = tester.isolate_failure(Rc::clone(&run))?.unwrap_or(run);
    // A tiny failure shrinks at once and may match a known mistake, so it may need no sanitizers.
    let small = if part.file.is_tiny() || part.breaks_limit() {
        shrink::smallest_like(tester, part)?
    } else {
        sanitize::build_during(tester, |tester| shrink::smallest_like(tester, part))?
    };
    let needs_several_cases =
        small.file.cases.len() > 1 && tester.are_right_alone(&small.file.cases)?;
    Ok(Finding::new(small, needs_several_cases.then_some(Fact::RightAlone)))
}

pub fn chosen_cases(tester: &Tester) -> Vec<TestCase> {
    let mut chosen = core_set(tester.format());
    chosen.retain(|case| longer_side(case) <= tester.longest);
    chosen
}

/// Runs the fixed small cases, and then random small ones for a moment.
pub fn try_small(tester: &mut Tester, draft: &mut Draft, until: Duration) -> Result<()> {
    let mut chosen = chosen_cases(tester).into_iter().map(|case| (Shape::Mix, case));
    if tester.run_until_failure(&mut chosen, until)?.is_none() {
        if chosen.next().is_some() {
            draft.leave_untried(messages::CHOSEN_CASES);
        }
        let (len, until) = match tester.fixed_cases() {
            Some(len) => (len, until),
            None => (
                usize::MAX,
                until.min(tester.now() + budget::RANDOM_SMALL_TIME.min(tester.hunt.duration / 4)),
            ),
        };
        // Once a failure is known, only a tiny one would be reported too.
        let most_cells = draft.failures().next().map_or(usize::MAX, |_| budget::TINY_CELLS);
        let cases = small_cases(tester, 0).take(len);
        tester
            .run_until_failure(&mut cases.filter(|(_, case)| case.cells() <= most_cells), until)?;
    }
    Ok(())
}

fn small_cases(tester: &Tester, first: u64) -> impl Iterator<Item = (Shape, TestCase)> + use<> {
    let (generator, longest) = (Generator::new(tester.format(), tester.seed), tester.longest);
    (first..).zip(budget::SMALL_SIDES.into_iter().cycle()).map(move |(index, side)| {
        let side = side.min(longest);
        let sides = if index % 7 == 6 { 1 } else { side.min(3) }..=side;
        generator.sized(sides.clone(), sides).shaped_case(index)
    })
}

pub fn try_limits(tester: &mut Tester, draft: &mut Draft, until: Duration) -> Result<()> {
    let (format, seed, side) = (tester.format(), tester.seed, tester.longest);
    let (all, mut tried): (Vec<_>, _) = (LimitCase::all().collect(), 0);
    let may_go_on = |tester: &Tester| tester.failures().next().is_none() && tester.now() < until;
    while tried < all.len() && draft.failures().next().is_none() && may_go_on(tester) {
        let file =
            |it: &LimitCase| large_file(it.summary(), it.shape(), it.case(format, seed, side));
        let mut files: Vec<_> = all[tried..].iter().take(tester.threads()).map(file).collect();
        // A second case with a wide front would take as long, and give the same warning.
        if slow_wide_front(tester).is_some() {
            tried += files.extract_if(.., |it| it.limit_rule == LimitRule::WideFront).count();
        }
        tried += tester.run_all(files, LogEntry::has_failed)?.len();
    }
    match tried {
        0 => draft.leave_untried(messages::LIMIT_CASES),
        _ => all[tried..].iter().for_each(|limit| draft.leave_untried(limit.summary())),
    }
    Ok(())
}

/// The open-ended stage: random cases of all sizes, until one fails or time is up.
pub fn try_all_sizes(tester: &mut Tester, until: Duration) -> Result<()> {
    tester.seed = tester.hunt.seed;
    let (generator, longest) = (Generator::new(tester.format(), tester.seed), tester.longest);
    // These indices are far from those that `try_small` used, so the cases are new.
    let (mut small, mut larger) = (small_cases(tester, 1 << 32), 1 << 63..);
    tester.forgets_passes = true;
    for percents in budget::LARGER_SIDES.iter().cycle() {
        tester.run_until_failure(&mut small, until.min(tester.now() + budget::SMALL_TURN))?;
        if tester.now() >= until || tester.is_rejected {
            break;
        }
        let [least, most] = percents.map(|percent| (longest * percent / 100).max(1));
        let file = |index| {
            let (shape, case) = generator.sized(least..=most, least..=most).shaped_case(index);
            large_file(messages::RANDOM_CASE, shape, case)
        };
        tester.first_failure(larger.by_ref().take(tester.threads()).map(file))?;
    }
    tester.forgets_passes = false;
    Ok(())
}

/// Warns of the first case with a wide front of fire that broke a limit.
pub fn warn_of_wide_front(tester: &Tester, draft: &mut Draft) {
    if let Some(run) = slow_wide_front(tester) {
        draft.warn(messages::slow_on_wide_front(run));
    }
}

fn slow_wide_front<'a>(tester: &'a Tester) -> Option<&'a Rc<LogEntry>> {
    tester.entries().find(|run| run.is_excused && run.file.limit_rule == LimitRule::WideFront)
}

fn large_file(label: &str, shape: Shape, case: TestCase) -> File {
    let limit_rule = if has_wide_front(&case) { LimitRule::WideFront } else { LimitRule::Usual };
    File { shapes: vec![shape], limit_rule, ..File::labelled(label, case) }
}

fn has_wide_front(case: &TestCase) -> bool {
    let grid = case.grid.view();
    // The front of one fire is at most four sides long.
    if case.cells() <= budget::WIDE_FRONT || grid.fires().nth(1).is_none() {
        return false;
    }
    let (times, mut lit) = (reference::fire_times(grid), HashMap::new());
    for minute in grid.places().map(|place| times[place]).filter(|&minute| minute != u32::MAX) {
        *lit.entry(minute).or_insert(0) += 1;
    }
    lit.into_values().any(|cells: usize| cells > budget::WIDE_FRONT)
}
