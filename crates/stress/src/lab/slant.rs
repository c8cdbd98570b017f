//! One change that a solution makes to all its answers. It looks like a wrong answer, so it takes
//! many to tell.

use firemaze_core::Format;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slant {
    /// What is added to the time.
    Offset(i64),
    /// The letters that stand for `U`, `D`, `L` and `R`.
    Letters(&'static str),
    /// The same, with the last move first.
    Backwards(&'static str),
}

impl Slant {
    pub fn possible_in(format: Format) -> Vec<Self> {
        if !format.wants_route() {
            return [-1, 1, -2, 2].map(Self::Offset).to_vec();
        }
        let backwards = ["UDLR", "DURL"].map(Self::Backwards);
        [&backwards[..], &["UDRL", "DULR", "DURL", "LRUD"].map(Self::Letters)].concat()
    }

    /// A word that is no time or route is left as it is.
    pub fn undo(self, text: &str) -> String {
        let undo = |word: &str| self.undo_word(word).unwrap_or_else(|| word.to_owned());
        text.split_whitespace().map(undo).collect::<Vec<_>>().join(" ")
    }

    fn undo_word(self, word: &str) -> Option<String> {
        let meant = |letters: &str, letter| "UDLR".chars().nth(letters.find(letter)?);
        match self {
            Self::Offset(by) => Some(word.parse::<i64>().ok()?.saturating_sub(by).to_string()),
            Self::Letters(letters) => word.chars().map(|it| meant(letters, it)).collect(),
            Self::Backwards(letters) => word.chars().rev().map(|it| meant(letters, it)).collect(),
        }
    }
}
