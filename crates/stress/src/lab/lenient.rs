//! Finds the answers in an output that a judge would refuse, so that the hunt can go on behind it.
//!
//! ```text
//! it wrote    Impossible     start 1 1      Answer: 2
//!                            2
//! we read     IMPOSSIBLE     2              2
//! ```

use firemaze_core::Format;
use firemaze_judge::Run;

use crate::Answer;

/// A longer line is no attempt at the word for no escape, and has more than a label.
const LONGEST_WORD: usize = 60;

#[derive(Clone, PartialEq, Eq)]
pub enum Flaw {
    /// Something else stands for the judge's word.
    Word {
        found: String,
        wanted: &'static str,
    },
    /// Nothing is printed where there is no escape.
    Silence,
    /// With one line of it.
    OtherText(String),
    /// The answer's one short line, which holds other text too, such as `Case 1:`.
    Label(String),
    SeveralAnswers,
    /// The answer is written to the file of this name.
    OutputFile(String),
}

impl Flaw {
    /// Whether it leaves in doubt which answer belongs to which case.
    pub fn is_loose(&self) -> bool {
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

/// An answer as the judge wants it, and what was wrong with the way in which it was written.
type Found = (String, Option<Flaw>);

/// One answer for each of `right`, or `None` if they cannot be found.
pub fn answers(run: &Run, format: Format, right: &[Answer]) -> Option<Vec<Found>> {
    let file = run.written_file.as_ref().filter(|_| run.output.trim_ascii().is_empty());
    let from_file = file.filter(|(_, text)| !text.is_empty()).and_then(|(name, text)| {
        let in_file = |(answer, _)| (answer, Some(Flaw::OutputFile(name.clone())));
        Some(find_all(text, format, right)?.into_iter().map(in_file).collect())
    });
    from_file.or_else(|| find_all(&run.output, format, right))
}

fn find_all(text: &[u8], format: Format, right: &[Answer]) -> Option<Vec<Found>> {
    let text = String::from_utf8_lossy(text);
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let pieces: Vec<&[&str]> = match right.len() {
        1 => vec![&lines],
        len if len == lines.len() => lines.chunks(1).collect(),
        // Each answer ends the piece of text that leads up to it.
        _ => lines.split_inclusive(|line| is_answer(line, format)).collect(),
    };
    let find = |(index, lines): (usize, &&[&str])| {
        let mut label = Vec::new();
        format.write_label(index as u64 + 1, &mut label);
        let label = String::from_utf8_lossy(&label);
        let (answer, flaw) = match (*lines, right[index]) {
            ([], None) => (format.no_escape_text().to_owned(), Some(Flaw::Silence)),
            (_, right) if format.wants_route() => find_route(lines, right)?,
            (_, right) => find_time(lines, index + 1, &label, format, right)?,
        };
        Some((format!("{label}{answer}\n"), flaw))
    };
    (pieces.len() == right.len()).then(|| pieces.iter().enumerate().map(find).collect())?
}

fn is_answer(text: &str, format: Format) -> bool {
    text == format.no_escape_text() || text.parse::<i64>().is_ok()
}

/// Where a text can be read in two ways, the right one counts, so that a guess does not accuse.
fn find_time(
    lines: &[&str],
    case: usize,
    label: &str,
    format: Format,
    right: Answer,
) -> Option<Found> {
    let wanted = format.no_escape_text();
    let misspelt = |found: &str| {
        Some((wanted.to_owned(), Some(Flaw::Word { found: found.to_owned(), wanted })))
    };
    let bodies: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix(label)).collect();
    match bodies[..] {
        _ if lines.len() > 1 => {}
        [found @ ("-1" | "0")] if right.is_none() => return misspelt(found),
        [body] if is_answer(body, format) => return Some((body.to_owned(), None)),
        [body] if right.is_none() && is_word(body) && !body.contains(wanted) => {
            return misspelt(body);
        }
        _ => {}
    }
    let is_bare = |line: &&str| line.strip_prefix(label).is_some_and(|it| is_answer(it, format));
    let flaw = match lines.iter().find(|line| !is_bare(line)) {
        None => Flaw::SeveralAnswers,
        Some(&line) if lines.len() == 1 && line.len() <= LONGEST_WORD => Flaw::Label(line.into()),
        Some(&line) => Flaw::OtherText(line.into()),
    };

    let bare: Vec<_> = bodies.into_iter().filter(|body| is_answer(body, format)).collect();
    let start = wanted[..wanted.len().min(4)].to_lowercase();
    let like_wanted = lines.iter().rfind(|line| line.to_lowercase().contains(&start));
    let answer = match (like_wanted, &bare[..], right) {
        (_, [first, ..], Some(time)) if first.parse() == Ok(time) => first,
        (Some(line), [], _) | (Some(line), _, None) if !line.contains(wanted) => {
            // Without its label, the right word would not make it right.
            let Some(body) = line.strip_prefix(label) else {
                return Some((wanted.to_owned(), Some(flaw)));
            };
            return misspelt(body);
        }
        (Some(_), [], _) | (Some(_), _, None) => wanted,
        // Neither is a time, so it stands for the word.
        (_, [.., "-1" | "0"], None) if flaw.is_other_text() => wanted,
        (_, [.., last], _) => last,
        (_, [], None) => lone_time(lines.last()?, case).unwrap_or(wanted),
        (_, [], Some(_)) => lines.iter().flat_map(|line| numbers(line)).last()?,
    };
    is_answer(answer, format).then(|| (answer.to_owned(), Some(flaw)))
}

/// The line's one number, after any colon. Only such a time is surely meant as an escape.
fn lone_time(line: &str, case: usize) -> Option<&str> {
    let [text] = numbers(line.rsplit(':').next()?)[..] else { return None };
    let time: usize = text.parse().ok()?;
    let may_number_the_case = time == case && !line.contains(':');
    (time > 0 && !may_number_the_case).then_some(text)
}

fn numbers(text: &str) -> Vec<&str> {
    let pieces = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    pieces.map(|it| it.trim_end_matches(['.', '-'])).filter(|it| !it.is_empty()).collect()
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
        let flaw = Flaw::Word { found: found.to_owned(), wanted: "NO" };
        let stands_for_no = right.is_none() && (is_word(found) || found == "-1");
        return stands_for_no.then(|| ("NO".to_owned(), Some(flaw)));
    };
    let end = match words[start + 1..] {
        _ if wanted == "NO" => start + 1,
        ["0", ..] => start + 2,
        // With spaces between the moves, what follows the first is more than other text.
        [len, moves, ..] if len.parse() == Ok(moves.len()) => start + 3,
        _ => return None,
    };
    let flaw = match words.get(end) {
        _ if words[start] != wanted => Some(Flaw::Word { found: words[start].to_owned(), wanted }),
        _ if start > 0 => Some(Flaw::OtherText(lines[0].to_owned())),
        Some(word) if verdict(word).is_some() => Some(Flaw::SeveralAnswers),
        Some(_) => lines.last().map(|&line| Flaw::OtherText(line.to_owned())),
        None => None,
    };
    Some((format!("{wanted} {}", words[start + 1..end].join(" ")), flaw))
}
