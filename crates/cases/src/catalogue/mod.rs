//! The mistakes that people make on this problem. A new one needs a row here and a branch in
//! [`Imitator`].

mod imitator;

use firemaze_core::Format;
pub use imitator::Imitator;

use crate::generate::max_side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slip {
    FirstFireOnly,
    LastFireOnly,
    NeverIsZero,
    RunnerWinsTies,
    BurntWhileLeaving,
    FireDrainsFirst,
    FireStepPerDequeue,
    InPlaceSweep,
    FireThroughWalls,
    DequeueCountAsTime,
    ExitOnlyAfterMove,
    StepOutNotCounted,
    SidesSwapped,
    StateLeftOver,
    InfinityIs(u32),
    DeadlineIgnored,
    DeadlineExclusive,
    DeadlineOneLate,
}

/// A known way to get the problem wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub(crate) slip: Slip,
    name: &'static str,
    summary: &'static str,
    advice: &'static str,
}

const fn mistake(
    slip: Slip,
    name: &'static str,
    summary: &'static str,
    advice: &'static str,
) -> Mistake {
    Mistake { slip, name, summary, advice }
}

const ALL_FIRES: &str =
    "There can be any number of fires. Put every one in the queue before the search starts.";
const TRUE_INFINITY: &str =
    "A route can take half a million steps. Mark unburnt cells with a larger value.";
const DEADLINE: &str = "An escape counts if its time, with the step out, is at most the deadline.";

static CATALOGUE: [Mistake; 20] = [
    mistake(Slip::FirstFireOnly, "only-first-fire", "only the first fire spreads", ALL_FIRES),
    mistake(Slip::LastFireOnly, "only-last-fire", "only the last fire spreads", ALL_FIRES),
    mistake(
        Slip::NeverIsZero,
        "never-burns-is-zero",
        "a cell that never burns counts as already burning",
        "Cells that the fire cannot reach keep their initial 0 or -1. Start them at infinity.",
    ),
    mistake(
        Slip::RunnerWinsTies,
        "runner-wins-ties",
        "the runner wins ties",
        "The runner must enter a cell strictly before the fire: compare with <, or move the fire first.",
    ),
    mistake(
        Slip::BurntWhileLeaving,
        "burnt-while-leaving",
        "the runner burns on the cell he is leaving",
        "He may leave a cell in the minute that the fire enters it. Test only the cell he moves to.",
    ),
    mistake(
        Slip::FireDrainsFirst,
        "fire-drains-first",
        "the fire spreads everywhere before the runner moves",
        "Spread the fire one layer per minute, or record when it reaches each cell.",
    ),
    mistake(
        Slip::FireStepPerDequeue,
        "fire-step-per-dequeue",
        "the fire advances each time a runner state is dequeued",
        "Advance the fire only when the runner's minute changes.",
    ),
    mistake(
        Slip::InPlaceSweep,
        "in-place-sweep",
        "the fire is swept in place, and races right and down",
        "A cell lit in this minute must not spread until the next. Use a queue or a second grid.",
    ),
    mistake(
        Slip::FireThroughWalls,
        "fire-through-walls",
        "the fire passes through walls",
        "Walls stop the fire as they stop the runner.",
    ),
    mistake(
        Slip::DequeueCountAsTime,
        "dequeue-count-as-time",
        "dequeued cells are counted as minutes",
        "Store a time with each cell: one more than that of the cell it was reached from.",
    ),
    mistake(
        Slip::ExitOnlyAfterMove,
        "exit-only-after-move",
        "the exit is tested only after a move",
        "A runner who starts on the border is out in 1 minute.",
    ),
    mistake(
        Slip::StepOutNotCounted,
        "step-out-not-counted",
        "the step out of the maze is not counted",
        "Leaving a border cell takes one more minute.",
    ),
    mistake(
        Slip::SidesSwapped,
        "sides-swapped",
        "rows and columns are swapped",
        "Check the order of the two numbers in this judge's header.",
    ),
    mistake(
        Slip::StateLeftOver,
        "state-left-over",
        "state is left from the last case",
        "Reset every array and empty every queue for each case, also after an early return.",
    ),
    mistake(Slip::InfinityIs(2000), "infinity-2000", "infinity is only about 2000", TRUE_INFINITY),
    mistake(
        Slip::InfinityIs(10_001),
        "infinity-10001",
        "infinity is only about 10000",
        TRUE_INFINITY,
    ),
    mistake(
        Slip::InfinityIs(100_000),
        "infinity-100000",
        "infinity is only about 100000",
        TRUE_INFINITY,
    ),
    mistake(Slip::DeadlineIgnored, "deadline-ignored", "the deadline is ignored", DEADLINE),
    mistake(
        Slip::DeadlineExclusive,
        "deadline-exclusive",
        "an escape on the deadline is refused",
        DEADLINE,
    ),
    mistake(
        Slip::DeadlineOneLate,
        "deadline-one-late",
        "an escape a minute late is accepted",
        DEADLINE,
    ),
];

impl Mistake {
    /// The mistakes that a legal test in `format` can expose.
    pub fn possible_in(format: Format) -> impl Iterator<Item = Self> {
        CATALOGUE.iter().copied().filter(move |mistake| match mistake.slip {
            Slip::StateLeftOver => format.has_case_count(),
            Slip::DequeueCountAsTime | Slip::StepOutNotCounted => !format.wants_route(),
            // The longest route winds through about half of the cells.
            Slip::InfinityIs(minutes) => (minutes as usize) < max_side(format).pow(2) * 2 / 5,
            Slip::DeadlineIgnored | Slip::DeadlineExclusive | Slip::DeadlineOneLate => {
                format.has_deadline()
            }
            _ => true,
        })
    }

    /// A stable identifier, such as `runner-wins-ties`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What goes wrong, as a clause.
    pub fn summary(self) -> &'static str {
        self.summary
    }

    /// How to put it right.
    pub fn advice(self) -> &'static str {
        self.advice
    }

    /// The escape time from which it shows, if it shows on no shorter route.
    pub fn least_time(self) -> Option<u32> {
        if let Slip::InfinityIs(minutes) = self.slip { Some(minutes) } else { None }
    }

    /// Whether the answer to a case depends on the cases before it.
    pub fn needs_earlier_cases(self) -> bool {
        self.slip == Slip::StateLeftOver
    }
}
