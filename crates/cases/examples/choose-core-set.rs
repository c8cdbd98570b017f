//! Adds cases to `src/core_set` until they expose every variation of every mistake. Existing cases
//! stay, because released suites contain them.
//!
//! The choice is greedy: each pick is the case that exposes the most variations. A variation counts
//! for less each time that it has been exposed. So later picks test each mistake in new ways, and
//! that is what catches mistakes outside the catalogue.

use std::fs;

use firemaze_cases::{Generator, Imitator, Mistake, TestCase, Trial, core_set};
use firemaze_core::Format;

const POOL: u64 = 12_000;
const MIN_CASES: usize = 40;
/// Edge cases that break real programs in ways that no imitator shows.
const EDGES: [&str; 8] = [
    "F.#\n#J.\n###",
    "...\n.J.\n...",
    "###\n#J#\n###",
    "J",
    "F.J.#",
    "#\n.\nJ\nF",
    "FF\nFJ",
    "#.##\n#J.F\n####",
];

fn main() -> std::io::Result<()> {
    for (format, name) in [(Format::Uva, "times.in"), (Format::Cses, "routes.in")] {
        let path = format!("{}/src/core_set/{name}", env!("CARGO_MANIFEST_DIR"));
        fs::write(path, TestCase::input_file(&choose(format), Format::Waterloo))?;
    }
    Ok(())
}

fn choose(format: Format) -> Vec<TestCase> {
    let mistakes = Mistake::possible_in(format)
        .filter(|it| !it.needs_earlier_cases() && it.least_time().is_none());
    let (mut variations, mut weights) = (Vec::new(), Vec::new());
    for mistake in mistakes {
        let count = Imitator::variations(mistake).count();
        variations.extend(Imitator::variations(mistake));
        weights.resize(variations.len(), 1.0 / count as f64);
    }
    let all: Vec<usize> = (0..variations.len()).collect();
    let mut exposed = |case: &TestCase, among: &[usize]| -> Vec<usize> {
        let trial = Trial::new(format, case.grid.view(), None, case.answer());
        among.iter().copied().filter(|&index| trial.catches(&mut variations[index])).collect()
    };

    // After the first `POOL` cases, a case joins the pool only if it exposes a rare variation.
    let generator = Generator::new(format, 0).sized(3..=7, 3..=7);
    let (mut pool, mut hits, mut rare) = (Vec::new(), vec![0; all.len()], all.clone());
    for (index, case) in (0..).map(|index| (index, generator.case(index))) {
        if index < POOL || !exposed(&case, &rare).is_empty() {
            let found = exposed(&case, &all);
            for &variation in &found {
                hits[variation] += 1;
            }
            rare.retain(|&variation| hits[variation] < 5);
            pool.push((case, found));
        } else if rare.is_empty() {
            break;
        }
    }

    let mut chosen = core_set(format);
    if chosen.len() < EDGES.len() {
        chosen =
            EDGES.iter().flat_map(|rows| rows.parse()).map(|it| TestCase::new(it, None)).collect();
    }
    let mut times_exposed = vec![0; all.len()];
    chosen
        .iter()
        .flat_map(|case| exposed(case, &all))
        .for_each(|variation| times_exposed[variation] += 1);
    while chosen.len() < MIN_CASES || times_exposed.contains(&0) {
        let value = |variation: &usize| match times_exposed[*variation] {
            0 => 1.0,
            times => weights[*variation] / 3_f64.powi(times),
        };
        let score = |index: usize| pool[index].1.iter().map(value).sum::<f64>();
        let Some(best) = (0..pool.len()).max_by(|&a, &b| score(a).total_cmp(&score(b))) else {
            break;
        };
        let (case, found) = pool.swap_remove(best);
        for variation in found {
            times_exposed[variation] += 1;
        }
        chosen.push(case);
    }
    chosen
}
