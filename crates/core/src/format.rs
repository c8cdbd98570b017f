//! The judges' formats, one row of a table each.
//!
//! A new format takes a variant, its place in [`Format::ALL`] and a row of [`DEFINITIONS`]. A new
//! kind of header or answer also needs its reading and writing, and `firemaze-judge` its limits.

use std::{fmt, str::FromStr};

use crate::Cell;

/// How one judge spells the problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `UVa` 11624 "Fire!".
    #[default]
    Uva,
    /// HRBUST "Fire Maze", which adds a deadline.
    Hrbust,
    /// Waterloo 2009 "Fire!": Kattis `fire3`, Baekjoon 4179.
    Waterloo,
    /// BAPC 2012 "Fire": Kattis `fire2`, Baekjoon 5427.
    Bapc,
    /// `LightOJ` 1175, which numbers its answers.
    LightOj,
    /// CSES 1194 "Monsters", which asks for the route.
    Cses,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Header {
    RowsCols,
    ColsRows,
    RowsColsDeadline,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AnswerStyle {
    Time,
    NumberedTime,
    Route,
}

pub(crate) const FLOOR: u8 = b'.';
pub(crate) const WALL: u8 = b'#';

/// The two symbols on which judges differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbols {
    pub runner: u8,
    pub fire: u8,
}

impl Symbols {
    const fn of([runner, fire]: [u8; 2]) -> Self {
        Self { runner, fire }
    }

    /// Whether `byte` stands for a cell, in either letter case.
    pub fn has(self, byte: u8) -> bool {
        [FLOOR, WALL, self.fire, self.runner].contains(&byte.to_ascii_uppercase())
    }
}

struct Definition {
    name: &'static str,
    aliases: &'static [&'static str],
    judge: &'static str,
    has_case_count: bool,
    header: Header,
    symbols: Symbols,
    style: AnswerStyle,
    no_escape: &'static str,
    max_side: Option<usize>,
    max_cases: Option<u64>,
    max_deadline: Option<u64>,
}

const UVA: Definition = Definition {
    name: "uva",
    aliases: &[],
    judge: "UVa 11624",
    has_case_count: true,
    header: Header::RowsCols,
    symbols: Symbols::of(*b"JF"),
    style: AnswerStyle::Time,
    no_escape: "IMPOSSIBLE",
    max_side: Some(1000),
    max_cases: None,
    max_deadline: None,
};

/// In the order of the enum.
static DEFINITIONS: [Definition; 6] = [
    UVA,
    Definition {
        name: "hrbust",
        judge: "HRBUST Fire Maze",
        header: Header::RowsColsDeadline,
        symbols: Symbols::of(*b"SF"),
        no_escape: "Poor Severus must be caught by strong Figo!!!",
        max_side: Some(100),
        max_deadline: Some(10_000),
        ..UVA
    },
    Definition {
        name: "waterloo",
        aliases: &["fire3", "boj4179"],
        judge: "Waterloo 2009, Kattis fire3, Baekjoon 4179",
        has_case_count: false,
        max_cases: Some(1),
        ..UVA
    },
    Definition {
        name: "bapc",
        aliases: &["fire2", "boj5427"],
        judge: "BAPC 2012, Kattis fire2, Baekjoon 5427",
        header: Header::ColsRows,
        symbols: Symbols::of(*b"@*"),
        max_cases: Some(100),
        ..UVA
    },
    Definition {
        name: "lightoj",
        judge: "LightOJ 1175",
        style: AnswerStyle::NumberedTime,
        max_side: None,
        ..UVA
    },
    Definition {
        name: "cses",
        judge: "CSES 1194",
        has_case_count: false,
        symbols: Symbols::of(*b"AM"),
        style: AnswerStyle::Route,
        no_escape: "NO",
        max_cases: Some(1),
        ..UVA
    },
];

impl Format {
    /// Every format. Of two that read alike, detection picks the earlier.
    pub const ALL: &[Self] =
        &[Self::Uva, Self::Hrbust, Self::Waterloo, Self::Bapc, Self::LightOj, Self::Cses];

    #[inline]
    fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    /// The name that [`FromStr`] reads and [`fmt::Display`] writes.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// Other names that [`FromStr`] reads.
    pub fn aliases(self) -> &'static [&'static str] {
        self.definition().aliases
    }

    /// Where the problem is set in this format.
    pub fn judge(self) -> &'static str {
        self.definition().judge
    }

    /// Whether a file starts with its number of cases.
    pub fn has_case_count(self) -> bool {
        self.definition().has_case_count
    }

    /// Whether each header ends with a deadline.
    #[inline]
    pub fn has_deadline(self) -> bool {
        self.header() == Header::RowsColsDeadline
    }

    /// Whether an answer is a route rather than a time.
    #[inline]
    pub fn wants_route(self) -> bool {
        self.definition().style == AnswerStyle::Route
    }

    /// Whether each answer starts with `Case k: `.
    pub fn numbers_answers(self) -> bool {
        self.definition().style == AnswerStyle::NumberedTime
    }

    /// The answer when the runner cannot escape.
    #[inline]
    pub fn no_escape_text(self) -> &'static str {
        self.definition().no_escape
    }

    /// The judge's limit on rows and on columns, where it is known.
    pub fn max_side(self) -> Option<usize> {
        self.definition().max_side
    }

    /// The judge's limit on cases in one file, where it has one.
    pub fn max_cases(self) -> Option<u64> {
        self.definition().max_cases
    }

    /// The judge's limit on the deadline, where there is one.
    pub fn max_deadline(self) -> Option<u64> {
        self.definition().max_deadline
    }

    /// The character that stands for `cell`.
    pub fn symbol(self, cell: Cell) -> char {
        char::from(match cell {
            Cell::Floor => FLOOR,
            Cell::Wall => WALL,
            Cell::Fire => self.symbols().fire,
            Cell::Runner => self.symbols().runner,
        })
    }

    #[inline]
    pub(crate) fn header(self) -> Header {
        self.definition().header
    }

    /// How many numbers a header has.
    pub(crate) fn header_numbers(self) -> usize {
        2 + usize::from(self.has_deadline())
    }

    #[inline]
    pub(crate) fn symbols(self) -> Symbols {
        self.definition().symbols
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that no [`Format`] goes by.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no format is called {0:?}")]
pub struct UnknownFormat(String);

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let goes_by = |format: &&Self| {
            let mut names = format.aliases().iter().copied().chain([format.name()]);
            names.any(|known| known.eq_ignore_ascii_case(name))
        };
        Self::ALL.iter().find(goes_by).copied().ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}
