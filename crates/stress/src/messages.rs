//! Every sentence of a report, except those in `skills.txt` and those of the known mistakes.

use std::time::Duration;

use firemaze_cases::TestCase;
use firemaze_core::{Format, Step};
use firemaze_judge::{Ending, Judge, Limits, Run};

use crate::{
    Answer,
    finding::{Fact, Finding, Measure},
    skills::{Direction, Feature},
    tester::{Distortion, FailureKind, File, FormatError, LogEntry},
};

pub const SLOW_PER_CELL: &str = "too much work for each cell, or slow reading of the input";
pub const MARKED_LATE: &str = "cells are marked when they leave the queue, not when they enter it";
pub const ONE_ORIENTATION: &str = "a move or a bounds check is wrong in one direction";
pub const BAD_END: &str = "the answer is right, but the program then keeps running, crashes or exits with a non-zero code";
pub const GOES_ON: &str = "more output after the last answer, and ";
pub const CHOSEN_CASES: &str = "the fixed small cases";
pub const LIMIT_CASES: &str = "the cases at the limits";
pub const CONSTANT_REFERENCE: &str =
    "a real comparison, since the reference gave the same answer to every case";
pub const SWAPPED_INPUT: &str = "this input has its two sides swapped, as the program wants them";
pub const LONG_CORRIDOR: &str = "a long corridor";
pub const SHORT_CORRIDOR: &str = "the same corridor cut short";
pub const RANDOM_CASE: &str = "a random case";

// These follow "time" or "memory".
pub const EXPLODES: &str = "explodes with the size";
pub const WITH_AREA: &str = "grows with the burning area";
pub const WITH_MINUTES: &str = "grows with the number of minutes";
pub const WITH_FIRES: &str = "grows with the number of fires";
pub const WITH_CASES: &str = "grows with the number of cases, however small they are";

/// The most characters of a program's output that are quoted.
const QUOTED: usize = 120;

/// What was seen, with the skill and its counts first.
pub fn sentences(finding: &Finding) -> Vec<String> {
    let headline = finding.skills.first().map(|skill| {
        let how = finding.kind.map_or_else(String::new, |kind| format!(": {}", how(kind)));
        let [failed, tried] = [skill.failed, skill.tried].map(with_commas);
        format!("{} ({failed} of {tried}{how})", skill.name)
    });
    let facts = finding.facts.iter().map(|fact| sentence(fact, &finding.example));
    let others = finding.skills.iter().skip(1).map(|skill| format!("also fails: {}", skill.name));
    let place = place_of_wrong_answer(&finding.example);
    headline.into_iter().chain(facts).chain(place).chain(others).collect()
}

/// The reader assumes that the last case is the wrong one, so any other gets its number.
fn place_of_wrong_answer(run: &LogEntry) -> Option<String> {
    let number = run.wrong_case().map(|index| index + 1).filter(|&it| it < run.file.cases.len())?;
    Some(format!("the first wrong answer is to case {number}"))
}

fn how(kind: FailureKind) -> String {
    let text = match kind {
        FailureKind::Crash(Some(line)) => return format!("crashes at line {line}"),
        FailureKind::Crash(None) => "crashes",
        FailureKind::TooSmall => "answer too small",
        FailureKind::TooLarge => "answer too large",
        FailureKind::FalseEscape => "escapes where nobody can",
        FailureKind::NoEscape => "finds no way out",
        FailureKind::BadRoute => "bad route",
        FailureKind::OtherAnswer => "wrong answer",
        FailureKind::NoOutput => "no output",
        FailureKind::TooFewAnswers => "too few answers",
        FailureKind::TooManyAnswers => "more output than answers",
        FailureKind::Unreadable => "output that is no answer",
        FailureKind::Time => "out of time",
        FailureKind::Memory => "out of memory",
        FailureKind::EndlessOutput => "endless output",
    };
    text.to_owned()
}

/// The default likely cause, for a skill that lists none for this kind of failure.
pub fn usual_cause(kind: FailureKind) -> Option<&'static str> {
    Some(match kind {
        FailureKind::Crash(_) => {
            "an index out of range, or input that is not read as it is laid out"
        }
        FailureKind::Time | FailureKind::Memory | FailureKind::EndlessOutput => {
            "a loop that does not end on this input"
        }
        FailureKind::NoOutput | FailureKind::TooFewAnswers => {
            "a path through the code that prints nothing"
        }
        FailureKind::TooManyAnswers => "the program goes on after it has printed the answer",
        _ => return None,
    })
}

pub fn cause_of_distortion(distortion: Distortion) -> Option<&'static str> {
    match distortion {
        Distortion::Offset(-1) => Some("the step out of the maze is not counted"),
        Distortion::Offset(1) => Some("the start counts as a minute, and the step out as another"),
        _ => None,
    }
}

fn sentence(fact: &Fact, example: &LogEntry) -> String {
    match fact {
        Fact::Direction(direction) => {
            format!("in each of these, {}", describe_direction(*direction))
        }
        Fact::FormatError(format_error) => describe_format_error(format_error),
        Fact::LacksWord(word) => format!("some mazes with no escape do not get `{word}`"),
        Fact::Distortion(distortion) => describe_distortion(*distortion),
        Fact::PartialDistortion(distortion) => {
            format!(
                "on these mazes {}, and the other skills allow for that",
                describe_distortion(*distortion)
            )
        }
        Fact::SwapsSides => {
            "it reads the numbers of rows and of columns in the wrong order".to_owned()
        }
        Fact::ReadsFile(name) => format!("it reads {name}, not standard input"),
        Fact::NamesFile(name) => {
            format!("it takes nothing from standard input, and its source names {name}")
        }
        Fact::OtherFormat(format) => {
            format!("it looks written for {}: try --format {format}", format.judge())
        }
        Fact::OtherwiseRight(_, side) => {
            format!("apart from this, the answers that it gave were right, up to {side} x {side}")
        }
        Fact::RightAlone => "each of these cases is right in a file of its own".to_owned(),
        Fact::Layout => {
            "it is right when the same cases have the exact layout: look at line ends, \
                          blank lines and spaces"
                .to_owned()
        }
        &Fact::RightUpTo(measure, right) => {
            let wrong = with_commas(measure.of(&example.file.cases[0]));
            format!("this maze is right up to {}, wrong at {wrong}", amount(measure, right))
        }
        Fact::Growth(growth, simpler) => describe_growth(growth, simpler, example),
    }
}

fn describe_direction(Direction { feature, side, other_side }: Direction) -> String {
    let edge_of = |side: Step| ["top", "bottom", "left", "right"][side as usize];
    let other = other_side.map_or_else(String::new, |it| format!("{} or ", edge_of(it)));
    let (edge, way) = (edge_of(side), ["up", "down", "left", "right"][side as usize]);
    match feature {
        Feature::FireOnEdge => format!("a fire is on the {edge} edge"),
        Feature::Exit => format!("the nearest exit is on the {other}{edge} edge"),
        Feature::FireGoes => format!("the fire spreads {way}"),
    }
}

fn describe_format_error(format_error: &FormatError) -> String {
    match format_error {
        FormatError::Word { found, wanted } => format!("`{found}` must be written `{wanted}`"),
        FormatError::Silence => "it can print nothing where there is no escape".to_owned(),
        FormatError::OtherText(line) | FormatError::Label(line) => {
            format!("a line is not as the judge wants it: `{}`", cut(line))
        }
        FormatError::SeveralAnswers => {
            "it prints several answers or numbers for one case".to_owned()
        }
        FormatError::OutputFile(name) => format!("it writes {name}, not standard output"),
    }
}

fn describe_distortion(distortion: Distortion) -> String {
    let text = match distortion {
        Distortion::Offset(by) => {
            let way = if by < 0 { "small" } else { "large" };
            return format!("the answers are {} too {way}", by.abs());
        }
        Distortion::Backwards("UDLR") => "the routes are written backwards",
        Distortion::Backwards(_) => "the routes are written from the exit to the start",
        Distortion::Letters("UDRL") => "`L` and `R` are swapped",
        Distortion::Letters("DULR") => "`U` and `D` are swapped",
        Distortion::Letters("DURL") => "each move has the letter of its opposite",
        Distortion::Letters(_) => "the letters for rows and for columns are swapped",
        Distortion::SpacedOrLowerCase => "the moves must be one word of capitals",
        Distortion::LengthTooLarge => "the stated length is 1 more than the number of moves",
        Distortion::MoveTooMany => "the routes have a move too many: they must end on the border",
    };
    text.to_owned()
}

fn amount(measure: Measure, amount: usize) -> String {
    let amount = with_commas(amount);
    match measure {
        Measure::Rows => format!("{amount} rows"),
        Measure::Columns => format!("{amount} columns"),
        Measure::Side => format!("a side of {amount}"),
        Measure::Answer => format!("an answer of {amount}"),
        Measure::Fires => format!("{amount} fires"),
    }
}

fn describe_growth(growth: &str, simpler: &LogEntry, example: &LogEntry) -> String {
    let (cost, of_simpler) = match example.failure_kind() {
        Some(FailureKind::Memory) => {
            ("memory", format!("{} MB", simpler.run.peak_memory.div_ceil(1 << 20).max(1)))
        }
        _ => ("time", seconds(simpler.time())),
    };
    format!("{cost} {growth}: by contrast, {} takes only {of_simpler}", kind_of_file(&simpler.file))
}

pub fn kind_of_file(file: &File) -> String {
    match (&file.label, &file.cases[..]) {
        (Some(label), [case]) if file.origin.is_none() => format!("{label} ({})", size(case)),
        (Some(label), _) => label.clone(),
        (None, [case]) if !file.is_tiny() => format!("a case of {}", size(case)),
        (None, _) => "a small case".to_owned(),
    }
}

fn size(case: &TestCase) -> String {
    format!("{} x {}", case.grid.view().rows(), case.grid.view().cols())
}

pub fn file_of_tiny(cases: usize) -> String {
    format!("a file of {} tiny cases", with_commas(cases))
}

pub fn file_of_large(cases: usize) -> String {
    format!("a file of {cases} large cases")
}

pub fn slow_on_many_cases(run: &LogEntry) -> String {
    let kind = kind_of_file(&run.file);
    format!("{kind} breaks the limits, but the judge may have no such file")
}

pub fn slow_on_wide_front(run: &LogEntry) -> String {
    let kind = kind_of_file(&run.file);
    format!("{kind} breaks the limits, but few judges let so many cells catch fire at once")
}

pub fn slow_machine(stretched: Duration) -> String {
    format!(
        "this machine is slow or busy, so the time limit was stretched to {}",
        seconds(stretched)
    )
}

pub fn undefined_behaviour(objection: &str) -> String {
    format!("undefined behaviour, although the answers are right: {objection}")
}

pub fn compiler_warning(text: &str) -> String {
    format!("the compiler says: {text}")
}

/// Describes a crash or a broken limit.
pub fn ending(run: &Run, limits: Limits) -> String {
    match &run.ending {
        Ending::Crashed(cause) => cause.clone(),
        Ending::OutOfTime => {
            let state = if run.idle_time > run.cpu_time { "waiting" } else { "running" };
            let counted = run.cpu_time + run.idle_time;
            let time = if limits.is_time_a_judges { counted } else { run.elapsed };
            let talk = match run.error_len >> 10 {
                ..64 => String::new(),
                kilobytes => format!(
                    ", with {} KB written to standard error",
                    with_commas(kilobytes as usize)
                ),
            };
            format!("still {state} after {:.1} s{talk}", time.as_secs_f64())
        }
        Ending::OutOfMemory => format!("{} MB in use, and asking for more", run.peak_memory >> 20),
        _ => format!("more than {} MB of output", limits.output >> 20),
    }
}

pub fn bad_reference(ending: Ending) -> String {
    match ending {
        Ending::Finished => "it writes nothing".to_owned(),
        Ending::Crashed(cause) => cause,
        _ => "it does not end within a minute".to_owned(),
    }
}

pub fn answers<'a>(answers: impl IntoIterator<Item = &'a Answer>, format: Format) -> String {
    let describe = |&answer| Judge::new(&[][..], format).describe(answer);
    output(answers.into_iter().map(describe).collect::<Vec<_>>().join("\n").as_bytes())
}

/// All that a run printed, or the start of it.
pub fn output(output: &[u8]) -> String {
    match String::from_utf8_lossy(output).trim() {
        "" => "nothing".to_owned(),
        text => cut(text),
    }
}

pub fn first_words<'a>(words: impl Iterator<Item = &'a [u8]>) -> String {
    output(&words.take(3).collect::<Vec<_>>().join(&b' '))
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.2} s", time.as_secs_f64().max(0.01))
}

fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
