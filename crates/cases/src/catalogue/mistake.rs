//! One known way to get the problem wrong.

use std::{fmt, sync::LazyLock};

use firemaze_core::{Format, Step};

use super::{kind::Kind, table::KINDS, twist::Twist};
use crate::max_side;

struct Entry {
    kind: &'static Kind,
    side: Step,
    name: String,
    summary: String,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let words = [
        ["top", "top row", "up"],
        ["bottom", "bottom row", "down"],
        ["left", "left column", "left"],
        ["right", "right column", "right"],
    ];
    let entries = |kind: &'static Kind| {
        let sides =
            Step::ALL.into_iter().zip(words).take(if kind.name.contains('{') { 4 } else { 1 });
        sides.map(move |(side, [edge, line, way])| {
            let fill = |text: &str| {
                text.replace("{edge}", edge).replace("{line}", line).replace("{way}", way)
            };
            Entry { kind, side, name: fill(kind.name), summary: fill(kind.summary) }
        })
    };
    KINDS.iter().flat_map(entries).collect()
});

/// A known way to get the problem wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mistake(usize);

impl Mistake {
    /// The mistakes that a legal test in `format` can expose.
    pub fn possible_in(format: Format) -> impl Iterator<Item = Self> {
        // The longest route winds through about half of the cells.
        let longest = max_side(format).pow(2) * 2 / 5;
        (0..ENTRIES.len()).map(Self).filter(move |mistake| {
            (mistake.kind().is_possible_in)(format)
                && mistake.least_time().is_none_or(|time| (time as usize) < longest)
        })
    }

    /// A stable identifier, such as `runner-wins-ties`.
    pub fn name(self) -> &'static str {
        &ENTRIES[self.0].name
    }

    /// What goes wrong, as a clause.
    pub fn summary(self) -> &'static str {
        &ENTRIES[self.0].summary
    }

    /// How to fix it.
    pub fn advice(self) -> &'static str {
        self.kind().advice
    }

    /// The least escape time at which it can show, for a mistake that needs a long route.
    pub fn least_time(self) -> Option<u32> {
        self.kind().least_time
    }

    /// Whether the answer to a case depends on the cases before it.
    pub fn needs_earlier_cases(self) -> bool {
        self.kind().twists.iter().any(|twist| matches!(twist, Twist::StaleMarks))
    }

    /// How many copies of a case it takes to show the mistake.
    pub(crate) fn cases_needed(self) -> usize {
        1 + usize::from(self.needs_earlier_cases())
    }

    pub(super) fn kind(self) -> &'static Kind {
        ENTRIES[self.0].kind
    }

    pub(super) fn side(self) -> Step {
        ENTRIES[self.0].side
    }
}

impl fmt::Debug for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Mistake").field(&self.name()).finish()
    }
}
