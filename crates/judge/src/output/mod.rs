//! Judges a program's output, token by token.

mod replay;
mod tokens;

use std::io::{self, BufRead};

use firemaze_core::{Format, GridView, Position};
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
    /// The same, in its own script.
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

/// Reads an output one answer at a time. Spacing and line ends do not matter.
#[derive(Debug)]
pub struct Judge<R> {
    tokens: Tokens<R>,
    format: Format,
    answers_read: u64,
}

impl<R: BufRead> Judge<R> {
    /// A judge at the start of `output`.
    pub fn new(output: R, format: Format) -> Self {
        Self { tokens: Tokens::new(output), format, answers_read: 0 }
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
        self.assess_with_exit(claim, expected, grid, None)
    }

    /// Is faster on routes that end at `exit`, where a right one does.
    pub(crate) fn assess_with_exit(
        &self,
        claim: Claim,
        expected: Option<u32>,
        grid: GridView<'_>,
        exit: Option<Position>,
    ) -> Option<Fault> {
        let mut route = Vec::new();
        let (kind, actual) = match claim {
            Claim::Time(time) if time == expected => return None,
            Claim::Time(time) => (FaultKind::Wrong, self.describe(time)),
            Claim::Route(moves) => match replay::replay(grid, &moves, exit.zip(expected)) {
                Ok(()) if expected.is_some() => return None,
                Ok(()) => (FaultKind::Wrong, "YES".to_owned()),
                Err((steps, flaw)) => {
                    route = replay::places(grid, &moves[..steps]);
                    (FaultKind::Wrong, flaw)
                }
            },
            Claim::Unusable(kind, text) => (kind, text),
        };
        let mut label = Vec::new();
        if kind == FaultKind::Malformed {
            self.format.write_label(self.answers_read, &mut label);
        }
        let expected = String::from_utf8_lossy(&label).into_owned() + &self.describe(expected);
        Some(Fault { kind, expected, typed: self.tokens.as_typed(&actual), actual, route })
    }

    /// Takes answers off `right`, one to a line, that the output repeats to the byte. Counts them.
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
        let (expected, actual) = ("the end of the output".to_owned(), self.tokens.quote_line()?);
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
    #[inline]
    pub fn claim(&mut self, cells: usize) -> io::Result<Claim> {
        self.answers_read += 1;
        if self.tokens.next()?.is_empty() {
            return Ok(Claim::Unusable(FaultKind::Missing, "nothing".to_owned()));
        }
        if self.format.numbers_answers() {
            let label = format!("Case {}: ", self.answers_read);
            if let Err(claim) = self.expect_words(&label)? {
                return Ok(claim);
            }
            self.tokens.next()?;
        }
        match number(&self.tokens.token) {
            Some(time) if !self.format.wants_route() => Ok(Claim::Time(Some(time))),
            _ if self.format.wants_route() && self.tokens.token == b"YES" => self.route(cells),
            _ if self.tokens.token == self.format.no_escape_text().as_bytes() => {
                Ok(Claim::Time(None))
            }
            _ => Ok(self
                .expect_words(self.format.no_escape_text())?
                .err()
                .unwrap_or(Claim::Time(None))),
        }
    }

    /// Matches `words`, starting with the token already read.
    fn expect_words(&mut self, words: &str) -> io::Result<Result<(), Claim>> {
        let mut matched = String::new();
        for word in words.split_whitespace() {
            if !matched.is_empty() {
                self.tokens.next()?;
            }
            if self.tokens.token != word.as_bytes() {
                return self.unusable(&matched).map(Err);
            }
            matched = matched + word + " ";
        }
        Ok(Ok(()))
    }

    fn route(&mut self, cells: usize) -> io::Result<Claim> {
        let Some(len) = number(self.tokens.next()?).map(|len| len as usize) else {
            return self.unusable("YES ");
        };
        if len == 0 {
            return Ok(Claim::Route(Vec::new()));
        }
        let moves = self.tokens.next_up_to(cells + 1)?;
        let flaw = match moves.len() {
            found if found > cells => {
                format!("a route of more moves than the grid has cells ({cells})")
            }
            found if found != len => {
                format!("a route said to have length {len} that has length {found}")
            }
            _ => return Ok(Claim::Route(moves.to_vec())),
        };
        Ok(Claim::Unusable(FaultKind::Wrong, flaw))
    }

    fn unusable(&mut self, before: &str) -> io::Result<Claim> {
        // A negative or overflowed time is a wrong answer, not a wrong layout.
        let token = str::from_utf8(&self.tokens.token).unwrap_or_default();
        if before.is_empty() && token.parse::<i128>().is_ok_and(|it| u32::try_from(it).is_err()) {
            return Ok(Claim::Unusable(FaultKind::Wrong, token.to_owned()));
        }
        let quote = before.to_owned() + &self.tokens.quote_line()?;
        Ok(Claim::Unusable(FaultKind::Malformed, quote.trim_end().to_owned()))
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
