//! Finds the answers in an output that a judge would refuse, so that the hunt can go on behind it.
//!
//! ```text
//! it wrote    Impossible     start 1 1      YES 2 UL
//!                            2
//! we read     IMPOSSIBLE     2              YES 2 LU
//!             a flaw         a flaw         a slant
//! ```
//!
//! A flaw can be seen in one output. A slant looks like a wrong answer, so it takes many to tell.

use firemaze_core::Format;
use firemaze_judge::Run;

use crate::Answer;

/// A longer line is no attempt at the word for no escape.
const LONGEST_WORD: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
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
    SeveralAnswers,
    /// The answer is written to the file of this name.
    OutputFile(String),
}

impl Flaw {
    /// Whether it leaves in doubt which answer belongs to which case.
    pub fn is_loose(&self) -> bool {
        !matches!(self, Self::Word { .. } | Self::OutputFile(_))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::OtherText(_), Self::OtherText(_)))
    }
}

/// The output as the judge wants it, and the flaw of each answer. `None` if they cannot be found.
pub fn clean(run: &Run, format: Format, right: &[Answer]) -> Option<(String, Vec<Option<Flaw>>)> {
    let file = run.written_file.as_ref().filter(|_| run.output.trim_ascii().is_empty());
    let from_file = file.and_then(|(name, text)| {
        let (text, _) = clean_text(text, format, right).filter(|_| !text.is_empty())?;
        Some((text, vec![Some(Flaw::OutputFile(name.clone())); right.len()]))
    });
    from_file.or_else(|| clean_text(&run.output, format, right))
}

fn clean_text(
    text: &[u8],
    format: Format,
    right: &[Answer],
) -> Option<(String, Vec<Option<Flaw>>)> {
    let text = String::from_utf8_lossy(text);
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let pieces: Vec<&[&str]> = match right.len() {
        1 => vec![&lines],
        len if len == lines.len() => lines.chunks(1).collect(),
        // Each answer ends the piece of text that leads up to it.
        _ => lines.split_inclusive(|line| is_answer(line, format)).collect(),
    };
    if pieces.len() != right.len() {
        return None;
    }
    let (mut clean, mut flaws) = (String::new(), Vec::new());
    for (number, (lines, &right)) in (1..).zip(pieces.into_iter().zip(right)) {
        let mut label = Vec::new();
        format.write_label(number, &mut label);
        let label = String::from_utf8_lossy(&label);
        let (answer, flaw) = match lines {
            [] => (
                format.no_escape_text().to_owned(),
                Some(right.is_none().then_some(Flaw::Silence)?),
            ),
            _ if format.wants_route() => find_route(lines, right)?,
            _ => find_time(lines, &label, format, right)?,
        };
        clean.extend([&*label, &answer, "\n"]);
        flaws.push(flaw);
    }
    Some((clean, flaws))
}

fn is_answer(text: &str, format: Format) -> bool {
    text == format.no_escape_text() || text.parse::<i64>().is_ok()
}

/// Where a text holds more than one possible answer, a right one counts, so that no guess accuses.
fn find_time(
    lines: &[&str],
    label: &str,
    format: Format,
    right: Answer,
) -> Option<(String, Option<Flaw>)> {
    let wanted = format.no_escape_text();
    let right_text = right.map_or_else(|| wanted.to_owned(), |time| time.to_string());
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
    let other = lines.iter().find(|line| !is_bare(line));
    let flaw = other.map_or(Flaw::SeveralAnswers, |&line| Flaw::OtherText(line.to_owned()));
    let mut answers: Vec<_> = bodies.into_iter().filter(|body| is_answer(body, format)).collect();
    if answers.is_empty() {
        let start = wanted[..wanted.len().min(4)].to_lowercase();
        if let Some(line) = lines.iter().rfind(|line| line.to_lowercase().contains(&start)) {
            if !line.contains(wanted) {
                return misspelt(line);
            }
            answers.push(wanted);
        } else {
            let is_in_number = |c: char| c.is_ascii_digit() || c == '.';
            let numbers = lines.iter().flat_map(|line| line.split(|c| !is_in_number(c)));
            let last = numbers.map(|it| it.trim_matches('.')).rfind(|it| !it.is_empty());
            answers.extend(last.filter(|it| is_answer(it, format)));
        }
    }
    let answer = answers.first().filter(|&&first| first == right_text).or(answers.last())?;
    Some(((*answer).to_owned(), Some(flaw)))
}

fn is_word(text: &str) -> bool {
    text.len() <= LONGEST_WORD && !text.contains(|c: char| c.is_ascii_digit())
}

fn find_route(lines: &[&str], right: Answer) -> Option<(String, Option<Flaw>)> {
    let words: Vec<_> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
    let verdict = |word: &str| ["YES", "NO"].into_iter().find(|it| word.eq_ignore_ascii_case(it));
    let Some((start, wanted)) = (0..words.len()).find_map(|at| Some((at, verdict(words[at])?)))
    else {
        let [found] = *lines else { return None };
        let flaw = Flaw::Word { found: found.to_owned(), wanted: "NO" };
        let stands_for_no = right.is_none() && (is_word(found) || found == "-1");
        return stands_for_no.then(|| ("NO".to_owned(), Some(flaw)));
    };
    // Moves with spaces between them are a slant, so they are all kept.
    let is_moves = |word: &&&str| word.chars().all(|c| "UDLRudlr".contains(c));
    let len = match wanted {
        "YES" => 2 + words.iter().skip(start + 2).take_while(is_moves).count(),
        _ => 1,
    };
    let rest = words.get(start + 1..start + len)?.join(" ");
    let after = words.get(start + len);
    let flaw = match after {
        _ if words[start] != wanted => Some(Flaw::Word { found: words[start].to_owned(), wanted }),
        _ if start > 0 => Some(Flaw::OtherText(lines[0].to_owned())),
        Some(word) if verdict(word).is_some() => Some(Flaw::SeveralAnswers),
        // It may be moves in other letters, which makes the route wrong.
        Some(_) if len == 2 && rest != "0" => return None,
        Some(_) => lines.last().map(|&line| Flaw::OtherText(line.to_owned())),
        None => None,
    };
    Some((format!("{wanted} {rest}"), flaw))
}

/// One change that a solution makes to all its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slant {
    /// What is added to the time.
    Offset(i64),
    /// The letters that stand for `U`, `D`, `L` and `R`, and whether the last move comes first.
    Moves {
        letters: &'static str,
        is_reversed: bool,
    },
    SpacedOrLowerCase,
    LengthTooLarge,
    MoveTooMany,
}

impl Slant {
    pub fn possible_in(format: Format) -> Vec<Self> {
        if !format.wants_route() {
            return [-1, 1, -2, 2].map(Self::Offset).to_vec();
        }
        let spellings = [
            ("UDLR", true),
            ("UDRL", false),
            ("DULR", false),
            ("DURL", false),
            ("DURL", true),
            ("LRUD", false),
        ];
        let moves = spellings.map(|(letters, is_reversed)| Self::Moves { letters, is_reversed });
        [&moves[..], &[Self::SpacedOrLowerCase, Self::LengthTooLarge, Self::MoveTooMany]].concat()
    }

    /// What does not look like an answer with this slant is left as it is.
    pub fn undo(self, text: &str) -> String {
        let words: Vec<_> = text.split_whitespace().collect();
        let undone = match (self, &words[..]) {
            (Self::Offset(offset), _) => {
                let undo = |word: &&str| match word.parse::<i64>() {
                    Ok(time) => time.saturating_sub(offset).to_string(),
                    Err(_) => (*word).to_owned(),
                };
                Some(words.iter().map(undo).collect::<Vec<_>>().join(" "))
            }
            (_, ["YES", len, moves @ ..]) => {
                len.parse().ok().and_then(|len| self.undo_route(len, &moves.join(" ")))
            }
            _ => None,
        };
        undone.unwrap_or_else(|| text.to_owned())
    }

    fn undo_route(self, len: usize, moves: &str) -> Option<String> {
        let (len, moves): (_, String) = match self {
            Self::Moves { letters, is_reversed } => {
                let meant = moves.chars().map(|it| "UDLR".chars().nth(letters.find(it)?));
                (
                    len,
                    if is_reversed { meant.rev().collect() } else { meant.collect::<Option<_>>() }?,
                )
            }
            Self::SpacedOrLowerCase => (len, moves.replace(' ', "").to_uppercase()),
            Self::LengthTooLarge => (len.checked_sub(1)?, moves.to_owned()),
            Self::MoveTooMany if moves.len() == len => {
                (len.checked_sub(1)?, moves.get(..len - 1)?.to_owned())
            }
            _ => return None,
        };
        Some(format!("YES {len} {moves}"))
    }
}
