//! Judges a program's output, token by token.

pub(crate) mod replay;
mod tokens;

use std::io::{self, BufRead};

use firemaze_cases::reference::fire_times;
use firemaze_core::{Format, GridView, Position};
use replay::BadRoute;
use tokens::Tokens;

/// The way in which an answer fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// It reads as an answer, but is not the right one.
    Wrong,
    /// It does not read as an answer in this format.
    Malformed,
    /// The output ended before it.
    Missing,
    /// The output goes on after the last answer.
    Extra,
}

impl FaultKind {
    /// The kind in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Malformed => "malformed",
            Self::Missing => "missing",
            Self::Extra => "extra",
        }
    }
}

/// What is wrong with an answer. All its text but `typed` is printable ASCII.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The way in which it fails.
    pub kind: FaultKind,
    /// What would be right.
    pub expected: String,
    /// What the output has.
    pub actual: String,
    /// The same, with other letters than ASCII left as they were typed.
    pub typed: String,
    /// For a bad route, the runner's places from his start to where it goes wrong.
    pub route: Vec<Position>,
}

/// What a program says about one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// An escape time, or that there is no escape.
    Time(Option<u32>),
    /// The letters of a route, which may be anything.
    Route(Vec<u8>),
    /// Something that is wrong whatever the case, and its description.
    Unusable(FaultKind, String),
}

/// An escape time or no escape. `None` if the line has neither.
#[allow(clippy::option_option)]
pub(crate) type Said = Option<Option<u32>>;

/// Reads an output one answer at a time. Spacing and line ends do not matter.
#[derive(Debug)]
pub struct Judge<R> {
    tokens: Tokens<R>,
    format: Format,
    answers_read: u64,
    /// `Case k:` for the answer that is being read, if the format has such labels.
    label: Vec<u8>,
    /// Whether to leave the descriptions in claims empty, which is much faster.
    pub(crate) is_quiet: bool,
}

impl<R: BufRead> Judge<R> {
    /// A judge at the start of `output`.
    pub fn new(output: R, format: Format) -> Self {
        Self {
            tokens: Tokens::new(output),
            format,
            answers_read: 0,
            label: Vec::new(),
            is_quiet: false,
        }
    }

    /// Compares the next answer with the `expected` escape time of `grid`. A route is replayed on
    /// it: any safe route is right, as on CSES.
    ///
    /// # Errors
    /// If the output cannot be read.
    pub fn next(&mut self, expected: Option<u32>, grid: GridView<'_>) -> io::Result<Option<Fault>> {
        let claim = self.claim(grid.rows() * grid.cols())?;
        Ok(self.assess(claim, expected, grid))
    }

    /// The second half of [`Self::next`]: judges the claim that was read last.
    pub fn assess(&self, claim: Claim, expected: Option<u32>, grid: GridView<'_>) -> Option<Fault> {
        let bad_route = match &claim {
            Claim::Time(time) if *time == expected => return None,
            Claim::Route(moves) => {
                let fire = fire_times(grid);
                match replay::replay(grid, moves, |place| Some(fire[place])) {
                    Ok(_) if expected.is_some() => return None,
                    verdict => verdict.err(),
                }
            }
            _ => None,
        };
        Some(self.fault(claim, expected, grid, bad_route))
    }

    /// Describes the claim that was read last, which is known to be wrong.
    pub(crate) fn fault(
        &self,
        claim: Claim,
        expected: Option<u32>,
        grid: GridView<'_>,
        bad_route: Option<BadRoute>,
    ) -> Fault {
        let mut route = Vec::new();
        let (kind, actual) = match (claim, bad_route) {
            (Claim::Time(time), _) => (FaultKind::Wrong, self.describe(time)),
            (Claim::Route(_), None) => (FaultKind::Wrong, "YES".to_owned()),
            (Claim::Route(moves), Some(bad)) => {
                route.extend(replay::places(grid, &moves[..bad.moves]));
                (FaultKind::Wrong, bad.describe(&moves))
            }
            (Claim::Unusable(kind, text), _) => (kind, text),
        };
        let label = if kind == FaultKind::Malformed { &self.label[..] } else { &[] };
        let expected = String::from_utf8_lossy(label).into_owned() + &self.describe(expected);
        Fault { kind, expected, typed: self.tokens.as_typed(&actual), actual, route }
    }

    /// The time in the claim that was read last, even if its label is wrong.
    #[inline]
    pub(crate) fn said(&self, claim: &Claim) -> Said {
        match *claim {
            Claim::Time(time) => Some(time),
            _ if self.format.numbers_answers() => self.answer_at_line_end(),
            _ => None,
        }
    }

    /// The answer that the last word of a malformed or extra line stands for.
    pub(crate) fn answer_at_line_end(&self) -> Said {
        let is_space = |&byte: &u8| byte == b' ';
        let word = self.tokens.token.trim_ascii_end().rsplit(is_space).next()?;
        let is_no_escape = self.format.no_escape_text().as_bytes().rsplit(is_space).next()? == word;
        if is_no_escape { Some(None) } else { number(word).map(Some) }
    }

    /// `right` has one answer to a line. Skips, in both, the lines that the output repeats byte for
    /// byte, and returns their number.
    pub(crate) fn skip_right(&mut self, right: &mut &[u8]) -> io::Result<usize> {
        let same = self.tokens.skip_same(right)?;
        let answers = memchr::memchr_iter(b'\n', same).count();
        *right = &right[same.len()..];
        self.answers_read += answers as u64;
        Ok(answers)
    }

    /// Checks that nothing follows the last answer.
    ///
    /// # Errors
    /// If the output cannot be read.
    pub fn finish(&mut self) -> io::Result<Option<Fault>> {
        if self.tokens.next()?.is_empty() {
            return Ok(None);
        }
        self.tokens.finish_line()?;
        let (expected, actual) = ("the end of the output".to_owned(), self.tokens.quote());
        Ok(Some(Fault {
            kind: FaultKind::Extra,
            expected,
            typed: self.tokens.as_typed(&actual),
            actual,
            route: Vec::new(),
        }))
    }

    /// An escape time as a [`Fault`] would put it.
    pub fn describe(&self, time: Option<u32>) -> String {
        match time {
            None => self.format.no_escape_text().to_owned(),
            Some(time) if self.format.wants_route() => {
                format!("YES (the shortest route has length {})", time.saturating_sub(1))
            }
            Some(time) => time.to_string(),
        }
    }

    /// Reads the next answer. A route may have as many moves as the grid has `cells`.
    ///
    /// # Errors
    /// If the output cannot be read.
    #[inline(always)]
    pub fn claim(&mut self, cells: usize) -> io::Result<Claim> {
        self.answers_read += 1;
        if self.format.numbers_answers()
            && let Some(claim) = self.read_label()?
        {
            return Ok(claim);
        }
        let no_escape = self.format.no_escape_text().as_bytes();
        if self.tokens.skip_words(no_escape)? {
            return Ok(Claim::Time(None));
        }
        let token = self.tokens.next()?;
        match number(token) {
            Some(time) if !self.format.wants_route() => Ok(Claim::Time(Some(time))),
            _ if self.format.wants_route() && token == b"YES" => self.route(cells),
            _ if token.is_empty() && self.label.is_empty() => Ok(self.missing()),
            _ if token.first() != no_escape.first() => self.unusable(b""),
            _ => Ok(self.expect_words(no_escape)?.unwrap_or(Claim::Time(None))),
        }
    }

    /// Returns a claim only if the label is not there.
    fn read_label(&mut self) -> io::Result<Option<Claim>> {
        let mut label = std::mem::take(&mut self.label);
        label.clear();
        self.format.write_label(self.answers_read, &mut label);
        let claim = if self.tokens.skip_words(label.trim_ascii_end())? {
            None
        } else if self.tokens.next()?.is_empty() {
            Some(self.missing())
        } else {
            self.expect_words(label.trim_ascii_end())?
        };
        self.label = label;
        Ok(claim)
    }

    /// Matches `words`, starting with the token already read. Returns a claim only if they differ.
    #[inline]
    fn expect_words(&mut self, words: &[u8]) -> io::Result<Option<Claim>> {
        let mut matched = 0;
        loop {
            match words[matched..].strip_prefix(&self.tokens.token[..]) {
                Some([]) => return Ok(None),
                Some([b' ', rest @ ..]) => matched = words.len() - rest.len(),
                _ => return self.unusable(&words[..matched]).map(Some),
            }
            self.tokens.next()?;
        }
    }

    fn route(&mut self, cells: usize) -> io::Result<Claim> {
        let Some(len) = number(self.tokens.next()?).map(|len| len as usize) else {
            return self.unusable(b"YES ");
        };
        if len == 0 {
            return Ok(Claim::Route(Vec::new()));
        }
        let moves = self.tokens.next_up_to(cells + 1)?;
        let flaw = match moves.len() {
            found if found == len && found <= cells => return Ok(Claim::Route(moves.to_vec())),
            _ if self.is_quiet => String::new(),
            found if found > cells => {
                format!("a route of more moves than the grid has cells ({cells})")
            }
            found => format!("a route said to have length {len} that has length {found}"),
        };
        Ok(Claim::Unusable(FaultKind::Wrong, flaw))
    }

    fn missing(&self) -> Claim {
        Claim::Unusable(FaultKind::Missing, if self.is_quiet { "" } else { "nothing" }.to_owned())
    }

    /// The claim for the last token, which does not belong after the words `before`.
    #[inline(always)]
    fn unusable(&mut self, before: &[u8]) -> io::Result<Claim> {
        // A negative or overflowed time is a wrong answer, not a wrong layout.
        let is_out_of_range =
            |token: &str| token.parse::<i128>().is_ok_and(|it| u32::try_from(it).is_err());
        let is_wrong_time = before.is_empty()
            && self.tokens.token.last().is_some_and(u8::is_ascii_digit)
            && str::from_utf8(&self.tokens.token).is_ok_and(is_out_of_range);
        let kind = if is_wrong_time { FaultKind::Wrong } else { FaultKind::Malformed };
        if !is_wrong_time {
            self.tokens.finish_line()?;
        }
        if self.is_quiet {
            return Ok(Claim::Unusable(kind, String::new()));
        }
        let quote = String::from_utf8_lossy(before).into_owned() + &self.tokens.quote();
        Ok(Claim::Unusable(kind, quote.trim_end().to_owned()))
    }
}

/// A number as judges write it: no sign and no leading zero.
#[inline]
fn number(token: &[u8]) -> Option<u32> {
    if matches!(token, [] | [b'0', _, ..]) {
        return None;
    }
    token.iter().try_fold(0_u32, |value, &digit| {
        value.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?)
    })
}
