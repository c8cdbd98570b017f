//! Extracts the answers from an output with format errors, so that the hunt can still find other
//! bugs.
//!
//! ```text
//! output      Impossible     start 1 1      Answer: 2
//!                            2
//! read as     IMPOSSIBLE     2              2
//! ```

use firemaze_core::Format;
use firemaze_judge::Run;

use super::pick_time::{Doubt, NO_ESCAPE_NUMBERS, Pattern, Text, is_answer};
use crate::Answer;

/// A longer line is taken neither for a misspelling of the judge's word nor for a labelled answer.
const LONGEST_WORD: usize = 60;

/// Something that a judge would reject in the way that an answer is written.
#[derive(Clone, PartialEq, Eq)]
pub enum FormatError {
    /// Another word is printed in place of the judge's, such as `Impossible`.
    Word {
        found: String,
        wanted: &'static str,
    },
    /// Nothing is printed where there is no escape.
    Silence,
    /// There is other text besides the answer. Holds one line of it.
    OtherText(String),
    /// The answer is on one short line with other text, such as `Case 1:`. Holds that line.
    Label(String),
    SeveralAnswers,
    /// The answer is written to the file of this name.
    OutputFile(String),
}

impl FormatError {
    /// Whether this error makes it unclear which answer belongs to which case.
    pub fn is_ambiguous(&self) -> bool {
        !matches!(self, Self::Word { .. } | Self::Label(_) | Self::OutputFile(_))
    }

    pub fn is_other_text(&self) -> bool {
        matches!(self, Self::OtherText(_) | Self::Label(_))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        // The number of the case may stand beside the word.
        let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        match (self, other) {
            (Self::Word { found, .. }, Self::Word { found: other, .. }) => {
                letters(found) == letters(other)
            }
            _ => self == other || self.is_other_text() && other.is_other_text(),
        }
    }
}

pub struct Found {
    /// The answer as the judge wants it written.
    pub answer: String,
    pub format_error: Option<FormatError>,
    pub doubt: Option<Doubt>,
}

impl Found {
    fn new(answer: &str, format_error: Option<FormatError>) -> Self {
        Self { answer: answer.to_owned(), format_error, doubt: None }
    }
}

/// One answer for each of `right`, or `None` if they cannot be found.
pub fn answers(
    run: &Run,
    format: Format,
    pattern: Option<&Pattern>,
    right: &[Answer],
) -> Option<Vec<Found>> {
    let from_file = answer_file(run).and_then(|(name, text)| {
        let in_file =
            |found| Found { format_error: Some(FormatError::OutputFile(name.clone())), ..found };
        Some(find_all(text, format, pattern, right)?.into_iter().map(in_file).collect())
    });
    from_file.or_else(|| find_all(&run.output, format, pattern, right))
}

/// The pattern in which a run of one case prints its time.
pub fn pattern(run: &Run, format: Format) -> Option<Pattern> {
    let text = String::from_utf8_lossy(answer_file(run).map_or(&run.output, |(_, text)| text));
    Text { lines: &lines(&text), label: &label(format, 0), format }.pattern()
}

fn answer_file(run: &Run) -> Option<&(String, Vec<u8>)> {
    let file = run.written_file.as_ref().filter(|(_, text)| !text.is_empty());
    file.filter(|_| run.output.trim_ascii().is_empty())
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn label(format: Format, index: usize) -> String {
    let mut label = Vec::new();
    format.write_label(index as u64 + 1, &mut label);
    String::from_utf8_lossy(&label).into_owned()
}

fn find_all(
    text: &[u8],
    format: Format,
    pattern: Option<&Pattern>,
    right: &[Answer],
) -> Option<Vec<Found>> {
    let text = String::from_utf8_lossy(text);
    let lines = lines(&text);
    let pieces: Vec<&[&str]> = match right.len() {
        1 => vec![&lines],
        len if len == lines.len() => lines.chunks(1).collect(),
        // Each answer ends the piece of text that leads up to it.
        _ => lines.split_inclusive(|line| is_answer(line, format)).collect(),
    };
    let find = |(index, &lines): (usize, &&[&str])| {
        let label = label(format, index);
        let found = match (lines, right[index]) {
            ([], None) => Found::new(format.no_escape_text(), Some(FormatError::Silence)),
            (_, right) if format.wants_route() => find_route(lines, right)?,
            (_, right) => find_time(&Text { lines, label: &label, format }, pattern, right)?,
        };
        Some(Found { answer: format!("{label}{}\n", found.answer), ..found })
    };
    (pieces.len() == right.len()).then(|| pieces.iter().enumerate().map(find).collect())?
}

fn find_time(text: &Text, pattern: Option<&Pattern>, right: Answer) -> Option<Found> {
    let Text { lines, label, format } = *text;
    let wanted = format.no_escape_text();
    // If the label is missing too, it is not only a misspelling: the right word would not fix the
    // line.
    let misspelling = |line: &str| {
        let found = line.strip_prefix(label).filter(|body| !body.contains(wanted))?;
        Some(FormatError::Word { found: found.to_owned(), wanted })
    };
    if let [line] = lines
        && let Some(body) = line.strip_prefix(label)
    {
        let stands_for_word =
            right.is_none() && (is_word(body) || NO_ESCAPE_NUMBERS.contains(&body));
        match misspelling(line) {
            Some(format_error) if stands_for_word => {
                return Some(Found::new(wanted, Some(format_error)));
            }
            _ if is_answer(body, format) => return Some(Found::new(body, None)),
            _ => {}
        }
    }
    let (answer, doubt) = text.answer(right, pattern)?;
    let means_no_escape = answer == wanted && doubt.is_none();
    let misspelt = text.no_escape_line().filter(|_| means_no_escape).and_then(misspelling);
    let format_error =
        misspelt.unwrap_or_else(|| match lines.iter().find(|it| text.bare(it).is_none()) {
            None => FormatError::SeveralAnswers,
            Some(&line) if lines.len() == 1 && line.len() <= LONGEST_WORD => {
                FormatError::Label(line.into())
            }
            Some(&line) => FormatError::OtherText(line.into()),
        });
    Some(Found { answer, format_error: Some(format_error), doubt })
}

fn is_word(text: &str) -> bool {
    text.len() <= LONGEST_WORD && !text.contains(|c: char| c.is_ascii_digit())
}

fn find_route(lines: &[&str], right: Answer) -> Option<Found> {
    let words: Vec<_> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
    let verdict = |word: &str| ["YES", "NO"].into_iter().find(|it| word.eq_ignore_ascii_case(it));
    let Some((start, wanted)) = (0..words.len()).find_map(|at| Some((at, verdict(words[at])?)))
    else {
        let [found] = *lines else { return None };
        let format_error = FormatError::Word { found: found.to_owned(), wanted: "NO" };
        let stands_for_no = right.is_none() && (is_word(found) || found == "-1");
        return stands_for_no.then(|| Found::new("NO", Some(format_error)));
    };
    let end = match words[start + 1..] {
        _ if wanted == "NO" => start + 1,
        ["0", ..] => start + 2,
        // The moves must be one word of the stated length. Spaced moves are a `Distortion`.
        [len, moves, ..] if len.parse() == Ok(moves.len()) => start + 3,
        _ => return None,
    };
    let format_error = match words.get(end) {
        _ if words[start] != wanted => {
            Some(FormatError::Word { found: words[start].to_owned(), wanted })
        }
        _ if start > 0 => Some(FormatError::OtherText(lines[0].to_owned())),
        Some(word) if verdict(word).is_some() => Some(FormatError::SeveralAnswers),
        Some(_) => lines.last().map(|&line| FormatError::OtherText(line.to_owned())),
        None => None,
    };
    Some(Found::new(&format!("{wanted} {}", words[start + 1..end].join(" ")), format_error))
}
