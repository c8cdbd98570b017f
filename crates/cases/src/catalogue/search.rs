//! The one search of the model solver, for the fire and for the runner.
//!
//! It is a plain BFS with a hook at each decision. An audit runs it dozens of times on a million
//! cells. So most neighbours are ruled out by one look at a flat array, and a [`Visit`] is only
//! built for a hook.

use firemaze_core::{Cell, GridView, Position, Step};

use super::twist::{Form, Offset, Order, Twist, Visit, Who, offset};
use crate::reference::NEVER;

const WALL: u8 = 1;
pub(super) const VISITED: u8 = 2;
/// No step is longer than this.
const MARGIN: usize = 2;

/// A function of a twist, and the way in which its mistake is made.
pub(super) type Hook<T> = (fn(Form, &Visit, T) -> T, Form);

/// For each cell in reading order, whether it is a [`WALL`] and whether it is [`VISITED`].
pub(super) type Marks = Vec<u8>;

pub(super) fn walls(grid: GridView) -> Marks {
    grid.places().map(|place| if grid.cell(place) == Cell::Wall { WALL } else { 0 }).collect()
}

/// A cell in the queue.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// A negative index counts from the far end, as in Python.
    row: i32,
    col: i32,
    /// Its number in reading order.
    pub slot: u32,
    pub minute: u32,
}

impl Node {
    #[inline(always)]
    pub fn place(self, grid: &GridView) -> Position {
        let wrap = |at: i32, len: usize| (at as usize).wrapping_add(if at < 0 { len } else { 0 });
        Position::new(wrap(self.row, grid.rows()), wrap(self.col, grid.cols()))
    }

    #[inline(always)]
    pub fn visit<'a>(self, grid: &'a GridView<'a>, fire: u32, dequeued: u32) -> Visit<'a> {
        let index = (self.row as isize, self.col as isize);
        Visit { grid, index, place: self.place(grid), minute: self.minute, fire, dequeued }
    }
}

/// What the `hooks` make of the `right` value.
#[inline(always)]
pub(super) fn decide<'a, T>(hooks: &[Hook<T>], right: T, visit: impl FnOnce() -> Visit<'a>) -> T {
    if hooks.is_empty() {
        return right;
    }
    let visit = visit();
    hooks.iter().fold(right, |value, &(change, form)| change(form, &visit, value))
}

pub(super) struct Search {
    order: Order,
    steps: Vec<Offset>,
    passable: Vec<Hook<bool>>,
}

impl Search {
    pub fn new(who: Who, steps: [Step; 4], twists: &[(Twist, Form)]) -> Self {
        let steps = steps.map(offset).to_vec();
        let mut search = Self { order: Order::Queue, steps, passable: Vec::new() };
        let applies = |to: Who| to == who || to == Who::Both;
        for &(twist, form) in twists {
            match twist {
                Twist::Search(to, order) if applies(to) => search.order = order(form),
                Twist::Steps(to, change) if applies(to) => change(form, &mut search.steps),
                Twist::Passable(to, change) if applies(to) => search.passable.push((change, form)),
                _ => {}
            }
        }
        search
    }

    /// Calls `take` on each cell that is popped, until it returns false. Both closures also get
    /// the number of cells popped so far.
    #[inline(never)]
    pub fn run(
        &self,
        grid: &GridView,
        marks: &mut [u8],
        starts: &[Position],
        mut is_safe: impl FnMut(Node, u32) -> bool,
        mut take: impl FnMut(Node, u32) -> bool,
    ) {
        let (rows, cols) = (grid.rows(), grid.cols());
        let slot_of = |place: Position| (place.row * cols + place.col) as u32;
        let mark_on_push = if self.order == Order::Recursion { 0 } else { VISITED };
        // A hook may let the search into a wall.
        let ruled_out = if self.passable.is_empty() { VISITED | WALL } else { VISITED };
        let start = |&place: &Position| {
            marks[slot_of(place) as usize] |= mark_on_push;
            Node { row: place.row as i32, col: place.col as i32, slot: slot_of(place), minute: 0 }
        };
        let mut waiting: std::collections::VecDeque<Node> = starts.iter().map(start).collect();
        let mut dequeued = 0;
        while let Some(here) =
            if self.order == Order::Queue { waiting.pop_front() } else { waiting.pop_back() }
        {
            dequeued += 1;
            if self.order == Order::Recursion {
                if marks[here.slot as usize] & VISITED != 0 {
                    continue;
                }
                marks[here.slot as usize] |= VISITED;
            }
            if !take(here, dequeued) {
                break;
            }
            let is_inner = |at: i32, len: usize| {
                (at as usize).wrapping_sub(MARGIN) < len.saturating_sub(2 * MARGIN)
            };
            let is_inner = is_inner(here.row, rows) && is_inner(here.col, cols);
            for &(down, right) in &self.steps {
                let mut next = Node {
                    row: here.row + down as i32,
                    col: here.col + right as i32,
                    slot: (here.slot as isize + down * cols as isize + right) as u32,
                    minute: here.minute + 1,
                };
                if !is_inner {
                    let place = next.place(grid);
                    if place.row >= rows || place.col >= cols {
                        continue;
                    }
                    next.slot = slot_of(place);
                }
                let mark = &mut marks[next.slot as usize];
                if *mark & ruled_out != 0 {
                    continue;
                }
                let is_open = (next.row | next.col) >= 0 && *mark & WALL == 0;
                if decide(&self.passable, is_open, || next.visit(grid, NEVER, dequeued))
                    && is_safe(next, dequeued)
                {
                    *mark |= mark_on_push;
                    waiting.push_back(next);
                }
            }
        }
    }
}
