//! The cases that belong to no skill: chosen small ones, those at the limits, and random ones.
//! They catch what the ladder misses. A failure is shrunk, and gets no story.

use std::{collections::HashMap, rc::Rc, time::Duration};

use firemaze_cases::{Generator, LimitCase, Shape, TestCase, core_set, reference};

use crate::{
    Result, budget,
    edit::longer_side,
    finding::{Claim, Finding, Notes},
    lab::{Entry, File, Lab, Patience},
    sanitize, shrink, words,
};

/// Gives a finding to the smallest failure in the log, unless one that is known may be its cause.
pub fn report_failure(lab: &mut Lab, notes: &mut Notes) -> Result<()> {
    let is_news = |run: &&Rc<Entry>| {
        notes.failures().all(|known| run.file.is_tiny() && !known.example.file.is_tiny())
    };
    if let Some(run) = lab.failures().filter(is_news).min_by_key(|run| run.cells()).cloned() {
        notes.findings.push(shrunk(lab, run)?);
    }
    Ok(())
}

pub fn shrunk(lab: &mut Lab, run: Rc<Entry>) -> Result<Finding> {
    let part = lab.narrow(Rc::clone(&run))?.unwrap_or(run);
    // A small failure shrinks in a moment, and may get a name and need no sanitizers.
    let small = if part.file.is_tiny() || part.breaks_limit() {
        shrink::smallest_like(lab, part)?
    } else {
        sanitize::build_during(lab, |lab| shrink::smallest_like(lab, part))?
    };
    let needs_company = small.file.cases.len() > 1 && lab.are_right_alone(&small.file.cases)?;
    Ok(Finding::new(small, needs_company.then_some(Claim::RightAlone)))
}

pub fn chosen_cases(lab: &Lab) -> Vec<TestCase> {
    let mut chosen = core_set(lab.format());
    chosen.retain(|case| longer_side(case) <= lab.longest);
    chosen
}

/// The chosen cases, and then a burst of random ones.
pub fn try_small(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<()> {
    let mut chosen = chosen_cases(lab).into_iter().map(|case| (Shape::Mix, case));
    if lab.sweep(&mut chosen, until)?.is_none() {
        if chosen.next().is_some() {
            notes.leave_untried(words::CHOSEN_CASES);
        }
        let (len, until) = match lab.fixed_cases() {
            Some(len) => (len, until),
            None => (usize::MAX, until.min(lab.now() + budget::BURST.min(lab.hunt.duration / 4))),
        };
        // Beside a known failure, only a tiny one would be news.
        let most_cells = notes.failures().next().map_or(usize::MAX, |_| budget::TINY_CELLS);
        let cases = small_cases(lab, 0).take(len);
        lab.sweep(&mut cases.filter(|(_, case)| case.cells() <= most_cells), until)?;
    }
    Ok(())
}

fn small_cases(lab: &Lab, first: u64) -> impl Iterator<Item = (Shape, TestCase)> + use<> {
    let (generator, longest) = (Generator::new(lab.format(), lab.seed), lab.longest);
    (first..).zip(budget::SMALL_SIDES.into_iter().cycle()).map(move |(index, side)| {
        let side = side.min(longest);
        let sides = if index % 7 == 6 { 1 } else { side.min(3) }..=side;
        generator.sized(sides.clone(), sides).shaped_case(index)
    })
}

pub fn try_limits(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<()> {
    let (format, seed, side) = (lab.format(), lab.seed, lab.longest);
    let (all, mut tried): (Vec<_>, _) = (LimitCase::all().collect(), 0);
    let may_go_on = |lab: &Lab| lab.failures().next().is_none() && lab.now() < until;
    while tried < all.len() && notes.failures().next().is_none() && may_go_on(lab) {
        let file =
            |it: &LimitCase| large_file(it.summary(), it.shape(), it.case(format, seed, side));
        let mut files: Vec<_> = all[tried..].iter().take(lab.threads()).map(file).collect();
        // A second crowded front would take as long, for the same warning.
        if slow_crowd(lab).is_some() {
            tried += files.extract_if(.., |it| it.patience == Patience::Crowded).count();
        }
        tried += lab.run_all(files, Entry::has_failed)?.len();
    }
    match tried {
        0 => notes.leave_untried(words::LIMIT_CASES),
        _ => all[tried..].iter().for_each(|limit| notes.leave_untried(limit.summary())),
    }
    Ok(())
}

/// Random cases of all sizes, until one fails.
pub fn try_all_sizes(lab: &mut Lab, until: Duration) -> Result<()> {
    lab.seed = lab.hunt.seed;
    let (generator, longest) = (Generator::new(lab.format(), lab.seed), lab.longest);
    // Far from the indices of the burst.
    let (mut small, mut larger) = (small_cases(lab, 1 << 32), 1 << 63..);
    lab.forgets_passes = true;
    for percents in budget::LARGER_SIDES.iter().cycle() {
        lab.sweep(&mut small, until.min(lab.now() + budget::SMALL_TURN))?;
        if lab.now() >= until || lab.has_trouble {
            break;
        }
        let [least, most] = percents.map(|percent| (longest * percent / 100).max(1));
        let file = |index| {
            let (shape, case) = generator.sized(least..=most, least..=most).shaped_case(index);
            large_file(words::RANDOM_CASE, shape, case)
        };
        lab.first_failure(larger.by_ref().take(lab.threads()).map(file))?;
    }
    lab.forgets_passes = false;
    Ok(())
}

/// Warns of the first case whose crowded front broke a limit.
pub fn warn_of_crowds(lab: &Lab, notes: &mut Notes) {
    if let Some(run) = slow_crowd(lab) {
        notes.warn(words::slow_on_crowded_front(run));
    }
}

fn slow_crowd<'a>(lab: &'a Lab) -> Option<&'a Rc<Entry>> {
    lab.entries().find(|run| run.is_excused && run.file.patience == Patience::Crowded)
}

fn large_file(label: &str, shape: Shape, case: TestCase) -> File {
    let patience = if is_crowded(&case) { Patience::Crowded } else { Patience::Usual };
    File { shapes: vec![shape], patience, ..File::labelled(label, case) }
}

fn is_crowded(case: &TestCase) -> bool {
    let grid = case.grid.view();
    // The front of one fire is at most four sides long.
    if case.cells() <= budget::CROWDED_FRONT || grid.fires().nth(1).is_none() {
        return false;
    }
    let (times, mut lit) = (reference::fire_times(grid), HashMap::new());
    for minute in grid.places().map(|place| times[place]).filter(|&minute| minute != u32::MAX) {
        *lit.entry(minute).or_insert(0) += 1;
    }
    lit.into_values().any(|cells: usize| cells > budget::CROWDED_FRONT)
}
