//! A *distortion* is one change that a solution makes to all its answers, such as counting 1 too
//! few. On one case it looks like any wrong answer, so it takes many cases to recognise.

use firemaze_core::Format;

use crate::Answer;

pub const OFFSETS: [i64; 4] = [-1, 1, -2, 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Distortion {
    /// This number is added to the time.
    Offset(i64),
    /// These letters are printed for `U`, `D`, `L` and `R`.
    Letters(&'static str),
    /// Like `Letters`, but the last move is printed first.
    Backwards(&'static str),
    SpacedOrLowerCase,
    LengthTooLarge,
    MoveTooMany,
}

impl Distortion {
    pub fn possible_in(format: Format) -> Vec<Self> {
        if !format.wants_route() {
            return OFFSETS.map(Self::Offset).to_vec();
        }
        let backwards = ["UDLR", "DURL"].map(Self::Backwards);
        let letters = ["UDRL", "DULR", "DURL", "LRUD"].map(Self::Letters);
        let others = [Self::SpacedOrLowerCase, Self::LengthTooLarge, Self::MoveTooMany];
        [&backwards[..], &letters, &others].concat()
    }

    /// The time that a solution with this distortion would print.
    pub fn apply(self, right: Answer) -> Answer {
        let by = if let Self::Offset(by) = self { by } else { 0 };
        right.map(|time| time.saturating_add_signed(by as i32))
    }

    /// Text that does not look like an answer with this distortion is left as it is.
    pub fn undo(self, text: &str) -> String {
        let undo = |word: &&str| self.undo_word(word).unwrap_or_else(|| (*word).to_owned());
        match (self, &text.split_whitespace().collect::<Vec<_>>()[..]) {
            (Self::SpacedOrLowerCase, ["YES", len, moves @ ..]) => {
                format!("YES {len} {}", moves.concat().to_uppercase())
            }
            (_, words) => words.iter().map(undo).collect::<Vec<_>>().join(" "),
        }
    }

    fn undo_word(self, word: &str) -> Option<String> {
        let meant = |letters: &str, letter| "UDLR".chars().nth(letters.find(letter)?);
        let less = |by| Some(word.parse::<i64>().ok()?.saturating_sub(by).to_string());
        match self {
            Self::Offset(by) => less(by),
            Self::Letters(letters) => word.chars().map(|it| meant(letters, it)).collect(),
            Self::Backwards(letters) => word.chars().rev().map(|it| meant(letters, it)).collect(),
            Self::SpacedOrLowerCase => None,
            Self::LengthTooLarge => less(1),
            Self::MoveTooMany => {
                less(1).or(word.strip_suffix(['U', 'D', 'L', 'R']).map(Into::into))
            }
        }
    }
}
