//! Adds to `src/core_set` the fewest cases that tell every form of every mistake from the right
//! answer. Cases that are there stay, since suites hold them.
//!
//! Each pick is the case that exposes the most forms, where a form counts for less each time that
//! it has been exposed. So later picks come at each mistake from another side, which is what
//! catches mistakes that are in no catalogue.

use std::fs;

use firemaze_cases::{Generator, Imitator, Mistake, TestCase, answers_agree, core_set};
use firemaze_core::Format;

const POOL: u64 = 12_000;
const LEAST_CASES: usize = 40;
/// Cases that break programs in ways that a model solver does not show.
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
    let (mut forms, mut worth) = (Vec::new(), Vec::new());
    for mistake in mistakes {
        let count = Imitator::variations(mistake).count();
        forms.extend(Imitator::variations(mistake));
        worth.resize(forms.len(), 1.0 / count as f64);
    }
    let all: Vec<usize> = (0..forms.len()).collect();
    let mut exposed = |case: &TestCase, among: &[usize]| -> Vec<usize> {
        let time = case.answer();
        let is_wrong = |&form: &usize| {
            !answers_agree(format, forms[form].answer(case.grid.view(), None, time), time)
        };
        among.iter().copied().filter(is_wrong).collect()
    };

    // Past the plain pool, only cases that expose a rare form join it.
    let generator = Generator::new(format, 0).sized(3..=7, 3..=7);
    let (mut pool, mut hits, mut rare) = (Vec::new(), vec![0; all.len()], all.clone());
    for (index, case) in (0..).map(|index| (index, generator.case(index))) {
        if index < POOL || !exposed(&case, &rare).is_empty() {
            let found = exposed(&case, &all);
            for &form in &found {
                hits[form] += 1;
            }
            rare.retain(|&form| hits[form] < 5);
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
    chosen.iter().flat_map(|case| exposed(case, &all)).for_each(|form| times_exposed[form] += 1);
    while chosen.len() < LEAST_CASES || times_exposed.contains(&0) {
        let value = |form: &usize| match times_exposed[*form] {
            0 => 1.0,
            times => worth[*form] / 3_f64.powi(times),
        };
        let score = |index: usize| pool[index].1.iter().map(value).sum::<f64>();
        let Some(best) = (0..pool.len()).max_by(|&a, &b| score(a).total_cmp(&score(b))) else {
            break;
        };
        let (case, found) = pool.swap_remove(best);
        for form in found {
            times_exposed[form] += 1;
        }
        chosen.push(case);
    }
    chosen
}
