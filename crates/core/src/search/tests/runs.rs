//! Tests runs of tiny cases, with messy and invalid ones among them.

use super::*;

type Answers = Vec<Result<Option<u32>, crate::ReadError>>;

/// A file and the simulator's answers. One case in `corrupt_one_in` has a byte changed or added.
fn file(
    random: &mut Random,
    format: Format,
    corrupt_one_in: Option<usize>,
) -> (Vec<u8>, Vec<Option<u32>>) {
    const CASES: usize = 150;
    let (mut text, mut times) = (format!("{CASES}\n").into_bytes(), Vec::new());
    let (line_end, gap) = (random.one_of(&["\n", "\r\n"]), random.below(3));
    for _ in 0..CASES {
        let height = 1 + random.below(13);
        let width = 1 + random.below(if height < 4 { 66 } else { 14 });
        let (rows, deadline) = (random.grid(height, width), 1 + random.below(12) as u32);
        let line_end = if random.below(20) == 0 { random.line_end() } else { line_end };
        let header = if format.has_deadline() { format!(" {deadline}") } else { String::new() };
        text.extend(format!("{}{height} {width}{header}{line_end}", line_end.repeat(gap)).bytes());
        let start = text.len();
        text.extend(rows.iter().flat_map(|row| row.iter().chain(line_end.as_bytes())));
        if format == Format::Hrbust {
            text[start..].iter_mut().filter(|cell| **cell == b'J').for_each(|cell| *cell = b'S');
        }
        if corrupt_one_in.is_some_and(|odds| random.below(odds) == 0) {
            let at = start + random.below(text.len() - start);
            text.splice(at..at + random.below(2), [b".#FJ\n\r x\xae\0"[random.below(10)]]);
        }
        let time = naive::simulate(&rows).escape_time;
        times.push(time.filter(|&time| !format.has_deadline() || time <= deadline));
    }
    (text, times)
}

/// Every answer or error in order, and how many of them came in runs.
fn answers(text: &[u8], format: Format, mut solver: Solver) -> (Answers, usize) {
    let mut reader = Reader::new(text, Some(format)).unwrap().with_simd(solver.simd);
    let (mut answers, mut in_runs) = (Vec::new(), 0);
    loop {
        let run = solver.answer_run(&mut reader);
        in_runs += run.len();
        answers.extend(run.iter().copied().map(Ok));
        let Some(case) = reader.next_case() else { return (answers, in_runs) };
        answers.push(case.map(|case| solver.answer(&case, format).time()));
    }
}

#[test]
fn lanes_agree_with_the_simulator() {
    let (mut random, mut taken) = (Random::new(6), 0);
    for format in [Format::Uva, Format::Hrbust].repeat(20) {
        let (text, times) = file(&mut random, format, None);
        for level in SimdLevel::available() {
            let (answers, in_runs) = answers(&text, format, Solver::new().with_simd(level));
            assert!(answers.into_iter().eq(times.iter().copied().map(Ok)), "{level}");
            taken += in_runs;
        }
    }
    assert!(taken > 2000 * SimdLevel::available().len(), "lanes took only {taken} cases");
}

#[test]
fn a_bad_case_among_good_ones_gives_the_error_that_it_gives_alone() {
    let (mut random, mut errors) = (Random::new(7), 0);
    for format in [Format::Uva, Format::Hrbust].repeat(40) {
        let (text, _) = file(&mut random, format, Some(15));
        let (one_by_one, _) = answers(&text, format, Solver::new().with_engine(Engine::Flat));
        errors += one_by_one.iter().filter(|answer| answer.is_err()).count();
        for level in SimdLevel::available() {
            let (answers, _) = answers(&text, format, Solver::new().with_simd(level));
            assert_eq!(answers, one_by_one, "{level}");
        }
    }
    assert!(errors > 300, "only {errors} errors");
}
