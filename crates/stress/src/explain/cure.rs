//! Some bugs are best shown by their cure. If feeding the solution otherwise, or reading it
//! otherwise, makes its answers right, then that is what is wrong, and the hunt can go on past it.
//!
//! ```text
//! it wrote    Impossible     start 1 1      YES 2 UL
//!                            2
//! we read     IMPOSSIBLE     2              YES 2 LU
//! ```

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use firemaze_cases::{Mistake, TestCase};
use firemaze_core::Format;
use firemaze_judge::Run;

use super::{Explanation, Lab};
use crate::{
    Result, Verdict,
    trial::{Failure, Sample, Trial},
};

/// The cases that a cure or another format is tried on, besides the counter-example.
const TRIED: usize = 24;
const ALIKE: usize = 6;
const FILE_NAMES_TRIED: usize = 4;

pub(crate) struct Cure<'a> {
    pub trial: Trial<'a>,
    pub explanation: Explanation,
    pub guesses_answers: bool,
}

/// Explains a solution that is written for another judge, or reads a file that we cannot give it.
pub(crate) fn beyond_cure(lab: &Lab, failure: &Failure) -> Result<Option<Explanation>> {
    let trial = lab.trial;
    // A solution for another judge gets nearly nothing right. The first case is a plain escape.
    let score = |format| -> Result<usize> {
        let (mut other, mut right) = (trial.clone(), 0);
        other.format = format;
        for (tried, case) in lab.core_set(format).into_iter().take(TRIED / 2).enumerate() {
            if tried > 0 && 2 * right < tried && (format != trial.format || tried > 3)
                || !lab.has_time()
            {
                break;
            }
            right += usize::from(other.sample(case)?.symptom.is_none());
        }
        Ok(right)
    };
    if score(trial.format)? > TRIED / 6 {
        return Ok(None);
    }
    for &format in Format::ALL.iter().filter(|&&it| it != trial.format) {
        if score(format)? >= TRIED * 3 / 8 {
            return Ok(Some(Explanation { likely_format: Some(format), ..Explanation::default() }));
        }
    }
    let names = trial.solution().map(firemaze_judge::Program::with_input_files).unwrap_or_default();
    let outside = names.iter().find(|(name, _)| name.starts_with('/') || name.starts_with("../"));
    let Some((name, _)) = outside else { return Ok(None) };
    let run = trial.attempt(&failure.cases, trial.probing_limits(&failure.cases))?.run;
    Ok((!run.has_read_input).then(|| {
        Explanation::saying([format!("it opens {name}, and does not read standard input")])
    }))
}

/// The cases to try cures on: chosen ones, and fresh ones that end as the counter-example does.
pub(crate) fn survey(lab: &mut Lab, failure: &Failure) -> Result<Vec<Sample>> {
    let (mut cases, escapes) = (lab.core_set(lab.trial.format), failure.last().answer().is_some());
    cases.truncate(TRIED - ALIKE);
    cases.extend(
        (0..100 * ALIKE)
            .map(|_| lab.fresh.next(&[]))
            .filter(|it| it.answer().is_some() == escapes)
            .take(ALIKE),
    );
    lab.probe(cases)
}

pub(crate) fn find<'a>(
    trial: &Trial<'a>,
    survey: &[Sample],
    failure: &Failure,
) -> Result<Option<Cure<'a>>> {
    let failing = Sample { case: failure.last().clone(), symptom: Some(failure.symptom.clone()) };
    let before: Vec<_> = [&failing].into_iter().chain(survey).collect();
    if survey.iter().all(|it| it.said().is_none() || it.symptom.is_some())
        && let Some(cure) = through_files(trial, &before)?
    {
        return Ok(Some(cure));
    }
    if failure.symptom.verdict.is_about_limits() {
        return Ok(None);
    }
    let stop = Instant::now() + Duration::from_secs(10);
    let cured = |cure: &Trial| -> Result<Option<Vec<Sample>>> {
        let helps = cure.sample(failing.case.clone())?.symptom.is_none();
        helps
            .then(|| cure.probe(before.iter().map(|it| it.case.clone()).collect(), stop))
            .transpose()
    };
    for (sentence, guesses_answers, repair) in repairs(trial, survey)? {
        let mut trial = trial.clone();
        trial.repairs.push(Arc::new(move |_, output| {
            repair(&String::from_utf8_lossy(&output)).into_bytes()
        }));
        let Some(after) = cured(&trial)? else { continue };
        // It must spoil nothing, and mend most of what fails in this way.
        let pairs = || {
            before
                .iter()
                .zip(&after)
                .map(|(old, new)| (old.symptom.as_ref(), new.symptom.is_none()))
        };
        let alike =
            || pairs().filter(|(old, _)| old.is_some_and(|it| it.is_like(&failure.symptom)));
        let mended = alike().filter(|&(_, is_right)| is_right).count();
        if pairs().all(|(old, is_right)| old.is_some() || is_right)
            && mended >= 3
            && 3 * mended >= 2 * alike().count()
        {
            let explanation =
                Explanation { is_only_layout: true, ..Explanation::saying([sentence]) };
            return Ok(Some(Cure { trial, explanation, guesses_answers }));
        }
    }
    // What swapped sides do depends on how rows are read, so imitating them is not enough.
    let mut trial = trial.clone();
    trial.write_input = input_with_sides_swapped;
    let is_cured = cured(&trial)?.is_some_and(|after| {
        after.len() == before.len() && after.iter().all(|it| it.symptom.is_none())
    });
    let mistake = Mistake::possible_in(trial.format).find(|it| it.name() == "sides-swapped");
    Ok(is_cured.then(|| Cure {
        trial,
        explanation: Explanation { mistake, ..Explanation::default() },
        guesses_answers: false,
    }))
}

fn through_files<'a>(trial: &Trial<'a>, before: &[&Sample]) -> Result<Option<Cure<'a>>> {
    let Some(solution) = trial.solution() else { return Ok(None) };
    let planted = solution.with_input_files().into_iter().take(FILE_NAMES_TRIED);
    for (input, program) in
        [(None, solution.clone())].into_iter().chain(planted.map(|(name, it)| (Some(name), it)))
    {
        let mut cure = trial.with_solution(program);
        // A run that found no input may have taken any time.
        cure.start_up = cure.start_up.min(Duration::from_millis(500));
        cure.repairs.insert(
            0,
            Arc::new(|run: &Run, output| answer_file(run).map_or(output, |(_, text)| text.clone())),
        );
        let cases = [before[0].case.clone()];
        let run = cure.attempt(&cases, cure.tiny_limits())?.run;
        let reads = input.map(|name| format!("reads {name}, not standard input"));
        let writes =
            answer_file(&run).map(|(name, _)| format!("writes {name}, not standard output"));
        let clauses: Vec<_> = reads.into_iter().chain(writes).collect();
        let mut right = 0;
        for sample in before.iter().take(if clauses.is_empty() { 0 } else { TRIED / 3 }) {
            right += usize::from(cure.sample(sample.case.clone())?.symptom.is_none());
        }
        if right >= 2 {
            let explanation = Explanation::saying([format!("it {}", clauses.join(", and "))]);
            return Ok(Some(Cure { trial: cure, explanation, guesses_answers: false }));
        }
    }
    Ok(None)
}

/// The file that a run wrote its output to, if it wrote none to standard output.
fn answer_file(run: &Run) -> Option<&(String, Vec<u8>)> {
    run.written_file
        .as_ref()
        .filter(|(_, text)| run.output.trim_ascii().is_empty() && !text.is_empty())
}

/// Only headers have a space in them.
fn input_with_sides_swapped(cases: &[TestCase], format: Format) -> Vec<u8> {
    let swap = |line: &[u8]| {
        let mut words: Vec<_> = line.split(|&byte| byte == b' ').collect();
        if let [first, second, ..] = &mut words[..] {
            std::mem::swap(first, second);
        }
        words.join(&b' ')
    };
    let input = TestCase::input_file(cases, format);
    input.split(|&byte| byte == b'\n').map(swap).collect::<Vec<_>>().join(&b'\n')
}

type Repair = Box<dyn Fn(&str) -> String + Send + Sync>;

/// What may be wrong with the output, whether mending it is a guess, and how to mend it.
fn repairs(trial: &Trial, survey: &[Sample]) -> Result<Vec<(String, bool, Repair)>> {
    let (format, mut repairs) = (trial.format, Vec::<(String, bool, Repair)>::new());
    let mut respell = |found: String, wanted: &'static str| {
        let sentence = format!("`{}` must be written `{wanted}`", found.escape_debug());
        let line = move |line: &str| {
            let label = line
                .trim_end()
                .strip_suffix(&found)
                .filter(|it| it.is_empty() || it.ends_with(": "));
            label.map_or_else(|| format!("{line}\n"), |label| format!("{label}{wanted}\n"))
        };
        repairs.push((sentence, false, Box::new(move |text| text.lines().map(&line).collect())));
    };
    for (escapes, wanted) in [(false, format.no_escape_text()), (true, "YES")] {
        let Some(sample) = survey.iter().find(|it| it.case.answer().is_some() == escapes) else {
            continue;
        };
        let run = trial.attempt(std::slice::from_ref(&sample.case), trial.tiny_limits())?.run;
        let output =
            trial.repairs.iter().fold(run.output.clone(), |output, repair| repair(&run, output));
        let text = String::from_utf8_lossy(&output);
        let found = text.trim().lines().next().unwrap_or_default().trim();
        let found =
            found.strip_prefix("Case 1: ").filter(|_| format.numbers_answers()).unwrap_or(found);
        let is_a_time = found.parse::<u32>().is_ok_and(|time| (1..1_000_000).contains(&time));
        let is_other_word =
            !found.is_empty() && found.len() < 60 && !found.contains(wanted) && !is_a_time;
        if is_other_word && sample.symptom.is_some() && (!escapes || format.wants_route()) {
            respell(found.to_owned(), wanted);
        }
    }
    for &(sentence, mend) in ROUTE_REPAIRS.iter().filter(|_| format.wants_route()) {
        let repair = move |text: &str| match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["YES", len, ref moves @ ..] => mend(len.parse().unwrap_or(0), &moves.join(" "))
                .map_or_else(|| text.to_owned(), |it| format!("YES {} {it}", it.len())),
            _ => text.to_owned(),
        };
        repairs.push((sentence.to_owned(), false, Box::new(repair)));
    }
    if survey
        .iter()
        .filter_map(|it| it.symptom.as_ref())
        .any(|it| it.verdict == Verdict::MalformedOutput)
    {
        for from_end in [true, false] {
            let sentence = "there is other text among them".to_owned();
            repairs.push((
                sentence,
                true,
                Box::new(move |text| lone_answer(text, format, from_end)),
            ));
        }
    }
    Ok(repairs)
}

/// Gets the stated length and the moves.
type RouteRepair = fn(usize, &str) -> Option<String>;

const ROUTE_REPAIRS: [(&str, RouteRepair); 9] = [
    ("each route is written backwards", |len, it| {
        respelt(len, &it.chars().rev().collect::<String>(), "UDLR")
    }),
    ("`L` and `R` are swapped", |len, it| respelt(len, it, "UDRL")),
    ("`U` and `D` are swapped", |len, it| respelt(len, it, "DULR")),
    ("each move has the letter of its opposite", |len, it| respelt(len, it, "DURL")),
    ("each route is written from the exit to the start", |len, it| {
        respelt(len, &it.chars().rev().collect::<String>(), "DURL")
    }),
    ("the letters for rows and for columns are swapped", |len, it| respelt(len, it, "LRUD")),
    ("the moves must be one word of capitals", |len, it| {
        respelt(len, &it.replace(' ', "").to_uppercase(), "UDLR")
    }),
    ("the stated length is 1 more than the number of moves", |len, it| {
        respelt(len.checked_sub(1)?, it, "UDLR")
    }),
    ("each route has a move too many: it must end on the border", |len, it| {
        respelt(len.checked_sub(1)?, it.get(..len - 1).filter(|_| it.len() == len)?, "UDLR")
    }),
];

/// Writes `letters` for `U`, `D`, `L` and `R`.
fn respelt(len: usize, moves: &str, letters: &str) -> Option<String> {
    moves
        .chars()
        .map(|it| letters.chars().nth("UDLR".find(it)?))
        .collect::<Option<String>>()
        .filter(|it| it.len() == len)
}

/// The answer to one case, picked out of other text.
fn lone_answer(text: &str, format: Format, from_end: bool) -> String {
    let label = if format.numbers_answers() { "Case 1: " } else { "" };
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    let answer = match text.rfind("YES").filter(|_| format.wants_route()) {
        Some(start) => {
            let words: Vec<_> = text[start..].split_whitespace().take(3).collect();
            words[..if words.get(1) == Some(&"0") { 2 } else { words.len() }].join(" ")
        }
        None if text.contains(format.no_escape_text()) => format.no_escape_text().to_owned(),
        None => if from_end { numbers.next_back() } else { numbers.nth(label.len().min(1)) }
            .unwrap_or_default()
            .to_owned(),
    };
    format!("{label}{answer}")
}
