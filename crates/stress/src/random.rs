//! The cases that belong to no skill: chosen small ones, those at the limits, and random ones.
//! They catch what the ladder misses. A failure is shrunk, and gets no story.

use std::{collections::HashMap, ops::Range, rc::Rc, time::Duration};

use firemaze_cases::{Generator, LimitCase, Shape, TestCase, core_set, reference};

use crate::{
    Result, budget,
    edit::longer_side,
    finding::{Claim, Finding, Notes},
    lab::{Entry, File, Lab, Patience},
    shrink, words,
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
    let small = shrink::smallest_like(lab, part)?;
    let claim = match small.file.cases.len() {
        0 | 1 => None,
        _ if small.breaks_limit() && !small.file.is_tiny() => Some(Claim::WholeFile),
        _ => lab.are_right_alone(&small.file.cases)?.then_some(Claim::RightAlone),
    };
    Ok(Finding::new(small, claim))
}

pub fn chosen_cases(lab: &Lab) -> Vec<TestCase> {
    let mut chosen = core_set(lab.format());
    chosen.retain(|case| longer_side(case) <= lab.longest);
    chosen
}

/// The chosen cases, and then a burst of random ones.
pub fn try_small(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<()> {
    if lab.has_loose_output() {
        lab.stop_packing();
    }
    let chosen = chosen_cases(lab);
    let (mut left, mut has_failed) = (0..chosen.len() as u64, false);
    while !has_failed && !left.is_empty() && lab.now() < until {
        let case = |at| (Shape::Mix, chosen[at as usize].clone());
        has_failed = lab.sweep(&mut left, case, until)?.is_some();
    }
    if !has_failed && !left.is_empty() {
        notes.untried.push(words::CHOSEN_CASES.to_owned());
    }
    let until = until.min(lab.now() + budget::BURST.min(lab.hunt.duration / 4));
    let mut indices = 0..u64::MAX;
    while !has_failed && lab.now() < until {
        has_failed = sweep_small(lab, &mut indices, until)?;
    }
    Ok(())
}

/// Says whether one failed.
fn sweep_small(lab: &mut Lab, indices: &mut Range<u64>, until: Duration) -> Result<bool> {
    let (generator, longest) = (Generator::new(lab.format(), lab.hunt.seed), lab.longest);
    let case = |index: u64| {
        let side = budget::SMALL_SIDES[index as usize % budget::SMALL_SIDES.len()].min(longest);
        let sides = if index % 7 == 6 { 1 } else { side.min(3) }..=side;
        generator.sized(sides.clone(), sides).shaped_case(index)
    };
    Ok(lab.sweep(indices, case, until)?.is_some())
}

pub fn try_limits(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<()> {
    let (format, seed, side) = (lab.format(), lab.hunt.seed, lab.longest);
    let all: Vec<_> = LimitCase::all().collect();
    for (index, few) in all.chunks(lab.threads()).enumerate() {
        let has_failed = notes.failures().next().is_some() || lab.failures().next().is_some();
        if has_failed || lab.now() >= until {
            let left = all[index * lab.threads()..].iter().map(|limit| limit.summary().to_owned());
            let left =
                if index == 0 { vec![words::LIMIT_CASES.to_owned()] } else { left.collect() };
            notes.untried.extend(left);
            break;
        }
        let file =
            |it: &LimitCase| large_file(it.summary(), it.shape(), it.case(format, seed, side));
        run_large(lab, notes, &few.iter().map(file).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// Random cases of all sizes, until one fails.
pub fn try_all_sizes(lab: &mut Lab, notes: &mut Notes, until: Duration) -> Result<()> {
    let (generator, longest) = (Generator::new(lab.format(), lab.hunt.seed), lab.longest);
    // Far from the indices of the burst.
    let (mut small, mut larger) = (1 << 32..u64::MAX, 1 << 63..u64::MAX);
    lab.log.forgets_passes = true;
    for round in budget::ROUNDS.iter().cycle() {
        if lab.now() >= until || lab.has_trouble() {
            break;
        }
        let Some(percents) = round else {
            sweep_small(lab, &mut small, until)?;
            continue;
        };
        let [least, most] = percents.map(|percent| (longest * percent / 100).max(1));
        let file = |index| {
            let (shape, case) = generator.sized(least..=most, least..=most).shaped_case(index);
            large_file(words::RANDOM_CASE, shape, case)
        };
        let files: Vec<_> = larger.by_ref().take(lab.threads()).map(file).collect();
        run_large(lab, notes, &files)?;
    }
    lab.log.forgets_passes = false;
    Ok(())
}

fn run_large(lab: &mut Lab, notes: &mut Notes, files: &[File]) -> Result<()> {
    let runs = lab.run_large(files)?;
    if let Some(slow) = runs.iter().find(|run| run.is_excused)
        && !std::mem::replace(&mut notes.has_warned_of_crowds, true)
    {
        notes.warn(words::slow_on_crowded_front(slow));
    }
    Ok(())
}

fn large_file(label: &str, shape: Shape, case: TestCase) -> File {
    let patience = if is_crowded(&case) { Patience::Trial } else { Patience::Usual };
    File { label: Some(label.to_owned()), shapes: vec![shape], patience, ..File::of([case]) }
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
