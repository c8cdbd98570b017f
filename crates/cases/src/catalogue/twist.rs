//! The places at which a mistake can change the model solver.

use firemaze_core::{Cell, Grid, GridView, Position, Step};

use crate::reference::Times;

/// Rows down, and columns to the right.
pub(super) type Offset = (isize, isize);

pub(super) fn offset(step: Step) -> Offset {
    [(-1, 0), (1, 0), (0, -1), (0, 1)][step as usize]
}

/// Whose search a twist changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Who {
    Fire,
    Runner,
    Both,
}

/// Which cell a search takes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Queue,
    Stack,
    /// As a stack, but a cell is marked when it is popped.
    Recursion,
}

/// One way to make a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form {
    /// The direction, or the edge that lies that way.
    pub side: Step,
    pub variant: usize,
}

/// A cell at the moment when a search reaches it.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub grid: &'a GridView<'a>,
    /// A negative index counts from the far end, as in Python.
    pub index: Offset,
    pub place: Position,
    pub minute: u32,
    /// When the fire gets here. It is known only in the runner's search.
    pub fire: u32,
    /// How many cells this search has taken from its queue.
    pub dequeued: u32,
}

impl Visit<'_> {
    pub fn cell(&self) -> Cell {
        self.grid.cell(self.place)
    }

    pub fn is_inside(&self) -> bool {
        self.index.0 >= 0 && self.index.1 >= 0
    }

    pub fn is_on(&self, edge: Step) -> bool {
        self.grid.neighbour(self.place, edge).is_none()
    }

    pub fn is_on_edge_other_than(&self, edge: Step) -> bool {
        Step::ALL.into_iter().any(|other| other != edge && self.is_on(other))
    }
}

/// A change to one decision of the solver. Most are functions from the right value to the wrong one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Twist {
    /// The grid that is read.
    Reading(fn(GridView) -> Grid),
    /// The fires that spread.
    Fires(fn(&mut Vec<Position>)),
    /// The fire's times, in place of a search.
    FireTimes(fn(GridView, &[Position]) -> Times),
    /// The steps to a cell's neighbours.
    Steps(Who, fn(Form, &mut Vec<Offset>)),
    /// Breadth-first or depth-first.
    Search(Who, fn(Form) -> Order),
    /// Whether a cell may be entered, if the fire is ignored.
    Passable(Who, fn(Form, &Visit, bool) -> bool),
    /// The minute at which the runner believes that a cell burns.
    Burns(fn(Form, &Visit, u32) -> u32),
    /// Whether the runner can leave the maze from a cell.
    Exit(fn(Form, &Visit, bool) -> bool),
    /// The escape time at an exit.
    Clock(fn(&Visit) -> u32),
    /// The search goes on, and a later exit replaces an earlier one.
    LastExit,
    /// The runner's visited marks are not cleared between cases.
    StaleMarks,
    /// The escape time that is printed.
    Answer(fn(u32) -> u32),
    /// The deadline that is applied.
    Deadline(fn(u64) -> u64),
}

impl Twist {
    pub fn changes_fire(self) -> bool {
        match self {
            Self::Reading(_) | Self::Fires(_) | Self::FireTimes(_) => true,
            Self::Steps(who, _) | Self::Search(who, _) | Self::Passable(who, _) => {
                who != Who::Runner
            }
            _ => false,
        }
    }

    pub fn changes_runner(self) -> bool {
        match self {
            Self::Fires(_) | Self::FireTimes(_) | Self::Answer(_) | Self::Deadline(_) => false,
            Self::Steps(who, _) | Self::Search(who, _) | Self::Passable(who, _) => who != Who::Fire,
            _ => true,
        }
    }
}
