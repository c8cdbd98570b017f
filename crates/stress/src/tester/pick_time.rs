//! Picks the escape time out of other text. The text may have several readings, and the answer is
//! wrong only if none of them is right.
//!
//! ```text
//! output         size 5 8     Answer: 2      Trapped, 2 cells seen
//!                2            Time: 3 ms
//! likeliest      2            3              2
//! other readings              2, none        none
//! ```
//!
//! The likeliest reading is *clear* if it fits the [`Pattern`] learnt on the easiest mazes. While
//! no pattern is known, it is clear if it is alone on the last line. Beside a clear reading,
//! numbers inside other lines do not count as readings.

use std::collections::BTreeSet;

use firemaze_core::Format;

use super::distortion::OFFSETS;
use crate::Answer;

/// What people print in place of the judge's word for no escape.
pub const NO_ESCAPE_NUMBERS: [&str; 2] = ["-1", "0"];

/// The lines that were printed for one case.
pub struct Text<'a> {
    pub lines: &'a [&'a str],
    /// What the judge wants in front of the answer.
    pub label: &'a str,
    pub format: Format,
}

/// The text that a solution prints around an escape time.
pub struct Pattern {
    /// See [`Text::line_endings`].
    line_endings: Vec<String>,
    /// The words that came with every escape. Text that lacks one may mean "no escape".
    usual_words: BTreeSet<String>,
    /// The words that came with any escape. Another word may mean "no escape", unless it comes
    /// before a last line that holds only a time.
    words: BTreeSet<String>,
    /// Whether the solution has clearly printed "no escape". From then on, new words outside the
    /// answer's line count as debug text.
    pub has_said_no_escape: bool,
    /// The constant differences between the time and another printed number. That number may be
    /// the real answer, and the one that we picked may only count cells.
    linked_offsets: Vec<i64>,
}

impl Pattern {
    pub fn merge(mut self, other: Self) -> Self {
        self.usual_words.retain(|it| other.usual_words.contains(it));
        self.words.extend(other.words);
        self.linked_offsets.retain(|it| other.linked_offsets.contains(it));
        self
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// The right answer is only one of the readings, and not the likeliest.
    MayBeWrong,
    /// No reading is right, and which one was meant is not known.
    WhichWrongOne,
}

impl<'a> Text<'a> {
    /// The answer as the judge writes it.
    pub fn answer(
        &self,
        right: Answer,
        pattern: Option<&Pattern>,
    ) -> Option<(String, Option<Doubt>)> {
        let no_escape = self.format.no_escape_text();
        let wanted = right.map_or(no_escape.to_owned(), |time| time.to_string());
        let Some((at, likeliest)) = self.likeliest() else {
            return right.is_none().then_some((wanted, Some(Doubt::MayBeWrong)));
        };
        if likeliest == wanted {
            return Some((wanted, None));
        }
        let is_clear = self.is_clear(at, pattern);
        let may_be_right = match right {
            Some(time) => {
                let is_bare = self.lines.iter().any(|line| self.bare(line) == Some(&wanted));
                // `Out in 5: exit 3 7` may mean 5, but `Case 5: IMPOSSIBLE` does not.
                let colon = if likeliest == no_escape { ":" } else { " " };
                let text = self.lines.join(" ").replace(':', colon);
                is_bare || (!is_clear && has_number(numbers(&text), time.into()))
            }
            None => !is_clear || NO_ESCAPE_NUMBERS.contains(&likeliest),
        };
        if may_be_right {
            return Some((wanted, Some(Doubt::MayBeWrong)));
        }
        let has_linked_number = right.is_some()
            && !self.is_last_and_bare(at)
            && pattern.is_some_and(|pattern| !pattern.linked_offsets.is_empty());
        let is_sure = likeliest == no_escape || (is_clear && !has_linked_number);
        Some((likeliest.to_owned(), (!is_sure).then_some(Doubt::WhichWrongOne)))
    }

    /// The pattern around the likeliest reading, unless that number is printed twice.
    pub fn pattern(&self) -> Option<Pattern> {
        let (at, likeliest) = self.likeliest()?;
        let is_only = self.numbers().filter(|&it| it == likeliest).count() == 1;
        let time: i64 = likeliest.parse().ok().filter(|_| is_only)?;
        let linked_offsets =
            OFFSETS.into_iter().filter(|&by| has_number(self.numbers(), time.saturating_add(by)));
        let words: BTreeSet<_> = words(self.lines).map(str::to_owned).collect();
        Some(Pattern {
            line_endings: self.line_endings(at),
            usual_words: words.clone(),
            words,
            has_said_no_escape: false,
            linked_offsets: linked_offsets.collect(),
        })
    }

    /// The answer, if the line has nothing else.
    pub fn bare(&self, line: &'a str) -> Option<&'a str> {
        line.strip_prefix(self.label).filter(|body| is_answer(body, self.format))
    }

    /// The last line that has something like the judge's word.
    pub fn no_escape_line(&self) -> Option<&'a str> {
        self.lines.iter().copied().rfind(|line| self.is_like_no_escape(line))
    }

    /// The likeliest answer and the index of its line. It is the last time on a line of its own, or
    /// else the judge's word on a line of its own, or else whichever of the two comes last.
    fn likeliest(&self) -> Option<(usize, &'a str)> {
        let no_escape = self.format.no_escape_text();
        let last = |find: &dyn Fn(&'a str) -> Option<&'a str>| {
            self.lines.iter().enumerate().rev().find_map(|(at, line)| Some((at, find(line)?)))
        };
        let among_text = |line| {
            let time = numbers(line).rfind(|it| is_answer(it, self.format));
            if self.is_like_no_escape(line) { Some(no_escape) } else { time }
        };
        last(&|line| self.bare(line).filter(|&it| it != no_escape))
            .or_else(|| last(&|line| self.bare(line)))
            .or_else(|| last(&among_text))
    }

    /// Whether line `at` surely reports an escape.
    fn is_clear(&self, at: usize, pattern: Option<&Pattern>) -> bool {
        let is_plain = self.is_last_and_bare(at);
        let fits = |pattern: &Pattern| {
            let is_rest_debug = is_plain || pattern.has_said_no_escape;
            let lines = if is_rest_debug { &self.lines[at..=at] } else { self.lines };
            // A prefix is enough, so that `fires` matches `fire`.
            let has_word = |usual| words(self.lines).any(|it| it.starts_with(usual));
            pattern.line_endings == self.line_endings(at)
                && pattern.usual_words.iter().all(has_word)
                && words(lines).all(|it| pattern.words.contains(it))
        };
        self.no_escape_line().is_none() && pattern.map_or(is_plain, fits)
    }

    fn is_last_and_bare(&self, at: usize) -> bool {
        at + 1 == self.lines.len() && self.bare(self.lines[at]).is_some()
    }

    /// Line `at` and the next, each from its last word on, with 0 for every number. For example,
    /// `Row 1? Row 2? Time: 14` gives `Time: 0`. The start is cut off because prompts vary with the
    /// maze.
    fn line_endings(&self, at: usize) -> Vec<String> {
        let tail = |line: &&str| {
            let to_last_word = line.trim_end_matches(|c: char| !c.is_alphabetic());
            let start = to_last_word.trim_end_matches(char::is_alphabetic).len();
            let zeroed = line[start..].chars().map(|c| if c.is_ascii_digit() { '0' } else { c });
            let mut tail: Vec<_> = zeroed.collect();
            tail.dedup();
            String::from_iter(tail)
        };
        self.lines[at..].iter().take(2).map(tail).collect()
    }

    fn is_like_no_escape(&self, line: &str) -> bool {
        let word = self.format.no_escape_text();
        line.to_lowercase().contains(&word[..word.len().min(4)].to_lowercase())
    }

    fn numbers(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().flat_map(|line| numbers(line))
    }
}

pub fn is_answer(text: &str, format: Format) -> bool {
    text == format.no_escape_text() || text.parse::<i64>().is_ok()
}

/// The numbers in `text`, except those before a colon, as in `Case 1:` or `Enter row 3:`.
fn numbers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let pieces = text.split_inclusive(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    let pieces = pieces.filter(|it| !it.ends_with(':'));
    pieces.map(|it| it.trim_end_matches(|c: char| !c.is_ascii_digit()).trim_start_matches('.'))
}

/// Ignores a dash in front of a number, which need not be a minus sign.
fn has_number<'a>(mut numbers: impl Iterator<Item = &'a str>, wanted: i64) -> bool {
    numbers.any(|it| it.trim_start_matches('-').parse() == Ok(wanted as f64))
}

fn words<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let pieces = lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphabetic()));
    pieces.filter(|it| !it.is_empty())
}
