//! One plain solver that can make any mistake, always in linear time.
//!
//! It times the fire and then searches for the runner. A mistake is a few [`Twist`]s, each of
//! which gets what the solver had decided and may change it. So mistakes combine.
//!
//! ```text
//! F . F     the fire's time of the cell above J is 1
//! . J .     Burns(|_, time| time + 1) makes it 2, and the runner wins the tie
//! . F .
//! ```

use std::collections::VecDeque;

use firemaze_core::{Cell, Grid, GridView, Position, Step};

use crate::reference::{NEVER, Times};

/// Down and to the right.
pub(super) type Offset = (isize, isize);

pub(super) fn offset(step: Step) -> Offset {
    [(-1, 0), (1, 0), (0, -1), (0, 1)][step as usize]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Who {
    Fire,
    Runner,
    Both,
}

/// Which cell a search goes on from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Queue,
    Stack,
    /// As a stack, but a cell is marked only when its turn comes.
    Recursion,
}

/// One form of a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form {
    /// The direction, or the edge that lies that way.
    pub side: Step,
    pub variant: usize,
}

/// A cell as a search comes to it.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub grid: &'a GridView<'a>,
    /// A negative index counts from the far end, as in Python.
    pub index: Offset,
    pub place: Position,
    pub cell: Cell,
    pub minute: u32,
    /// When the fire gets here, for the runner.
    pub fire: u32,
    /// The cells that this search has taken from its queue.
    pub dequeued: u32,
}

impl Visit<'_> {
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
    Search(Who, fn(Form) -> Order),
    /// Whether a cell may be entered, fire aside.
    Passable(Who, fn(Form, &Visit, bool) -> bool),
    /// The minute at which the runner believes a cell to burn.
    Burns(fn(Form, &Visit, u32) -> u32),
    /// Whether he can leave from a cell.
    Exit(fn(Form, &Visit, bool) -> bool),
    /// The time that an exit gives.
    Clock(fn(&Visit) -> u32),
    /// The search goes on, and a later exit replaces an earlier.
    LastExit,
    /// His marks stay from case to case.
    StaleMarks,
    Answer(fn(u32) -> u32),
    Deadline(fn(u64) -> u64),
}

/// All that a solver works out about a grid.
#[derive(PartialEq, Eq)]
pub(super) struct Race {
    pub time: Option<u32>,
    fire: Times,
    trodden: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub twists: Vec<(Twist, Form)>,
    /// The order of a cell's neighbours, which some mistakes let into the answer.
    pub steps: [Step; 4],
    /// By row and column.
    pub stale_marks: Vec<Vec<bool>>,
}

/// Passes `$value` through each twist that matches the pattern.
macro_rules! twisted {
    ($model:expr, $value:ident = $start:expr, $pattern:pat $(if $guard:expr)? => $changed:expr) => {
        $model.twists.iter().fold($start, |$value, twist| match *twist {
            $pattern $(if $guard)? => $changed,
            _ => $value,
        })
    };
}

impl Model {
    /// The escape time that it reports, deadline aside. `true_time` spares a search where it can.
    pub fn time(&mut self, grid: GridView, true_time: Option<u32>) -> Option<u32> {
        let is_late =
            |(twist, _): &(Twist, Form)| matches!(twist, Twist::Answer(_) | Twist::Deadline(_));
        let time = if self.twists.iter().all(is_late) { true_time } else { self.race(grid).time };
        Some(twisted!(self, time = time?, (Twist::Answer(change), _) => change(time)))
    }

    pub fn deadline(&self, deadline: u64) -> u64 {
        twisted!(self, last = deadline, (Twist::Deadline(change), _) => change(last))
    }

    pub fn race(&mut self, grid: GridView) -> Race {
        let misread =
            twisted!(self, grid_read = None, (Twist::Reading(read), _) => Some(read(grid)));
        let grid = misread.as_ref().map_or(grid, Grid::view);
        let mut fires: Vec<_> = grid.fires().collect();
        for (twist, _) in &self.twists {
            if let Twist::Fires(choose) = twist {
                choose(&mut fires);
            }
        }
        let fire =
            twisted!(self, times = None, (Twist::FireTimes(time), _) => Some(time(grid, &fires)));
        let fire = fire.unwrap_or_else(|| self.burn(grid, &fires));
        let (time, trodden) = self.run(grid, &fire);
        Race { time, fire, trodden }
    }

    fn burn(&self, grid: GridView, fires: &[Position]) -> Times {
        let mut times = Times::never(grid);
        let note = |visit: &Visit| {
            times[visit.place] = visit.minute;
            true
        };
        self.search(Who::Fire, &grid, fires, |_| true, note);
        times
    }

    fn run(&mut self, grid: GridView, fire: &Times) -> (Option<u32>, Vec<bool>) {
        let has = |wanted: fn(&Twist) -> bool| self.twists.iter().any(|(twist, _)| wanted(twist));
        let goes_on = has(|twist| matches!(twist, Twist::LastExit));
        let keeps_marks = has(|twist| matches!(twist, Twist::StaleMarks));
        let (mut time, mut stale_marks) = (None, std::mem::take(&mut self.stale_marks));
        let is_safe = |visit: &Visit| {
            let visit = &Visit { fire: fire[visit.place], ..*visit };
            visit.minute
                < twisted!(self, burns = visit.fire, (Twist::Burns(change), form) => change(form, visit, burns))
                && !(keeps_marks && mark(&mut stale_marks, visit.place))
        };
        let look_for_exit = |visit: &Visit| {
            let visit = &Visit { fire: fire[visit.place], ..*visit };
            let on_border = grid.is_on_border(visit.place);
            if twisted!(self, is_exit = on_border, (Twist::Exit(change), form) => change(form, visit, is_exit))
            {
                time = Some(
                    twisted!(self, time = visit.minute + 1, (Twist::Clock(read), _) => read(visit)),
                );
            }
            time.is_none() || goes_on
        };
        let trodden = self.search(Who::Runner, &grid, &[grid.runner()], is_safe, look_for_exit);
        self.stale_marks = stale_marks;
        (time, trodden)
    }

    /// Calls `take` on each cell in its turn, until that says no. Returns the cells that it marked.
    fn search(
        &self,
        who: Who,
        grid: &GridView,
        starts: &[Position],
        mut is_safe: impl FnMut(&Visit) -> bool,
        mut take: impl FnMut(&Visit) -> bool,
    ) -> Vec<bool> {
        let applies = |to: Who| to == who || to == Who::Both;
        let order = twisted!(self, order = Order::Queue, (Twist::Search(to, order), form) if applies(to) => order(form));
        let mut steps = self.steps.map(offset).to_vec();
        for &(twist, form) in &self.twists {
            match twist {
                Twist::Steps(to, change) if applies(to) => change(form, &mut steps),
                _ => {}
            }
        }
        let (rows, cols) = (grid.rows() as isize, grid.cols() as isize);
        let visit = |index @ (row, col): Offset, minute, dequeued| {
            let wrap = |at: isize, len: isize| (if at < 0 { at + len } else { at }) as usize;
            let place = Position::new(wrap(row, rows), wrap(col, cols));
            let is_held = place.row < grid.rows() && place.col < grid.cols();
            is_held.then(|| Visit {
                grid,
                index,
                place,
                cell: grid.cell(place),
                minute,
                fire: NEVER,
                dequeued,
            })
        };
        let mut marked = vec![false; grid.rows() * grid.cols()];
        let slot = |place: Position| place.row * grid.cols() + place.col;
        let mut waiting: VecDeque<_> =
            starts.iter().map(|it| ((it.row as i32, it.col as i32), 0)).collect();
        for &start in starts {
            marked[slot(start)] = order != Order::Recursion;
        }
        let mut dequeued = 0;
        while let Some(((row, col), minute)) =
            if order == Order::Queue { waiting.pop_front() } else { waiting.pop_back() }
        {
            dequeued += 1;
            let Some(here) = visit((row as isize, col as isize), minute, dequeued) else {
                continue;
            };
            if order == Order::Recursion && std::mem::replace(&mut marked[slot(here.place)], true) {
                continue;
            }
            if !take(&here) {
                break;
            }
            for &(down, right) in &steps {
                let index = (here.index.0 + down, here.index.1 + right);
                let Some(next) = visit(index, minute + 1, dequeued) else { continue };
                let is_open = next.is_inside() && next.cell != Cell::Wall;
                if !marked[slot(next.place)]
                    && twisted!(self, may = is_open, (Twist::Passable(to, change), form) if applies(to) => change(form, &next, may))
                    && is_safe(&next)
                {
                    marked[slot(next.place)] = order != Order::Recursion;
                    waiting.push_back(((index.0 as i32, index.1 as i32), minute + 1));
                }
            }
        }
        marked
    }
}

/// Marks a place, and says whether it was marked before.
fn mark(marks: &mut Vec<Vec<bool>>, Position { row, col }: Position) -> bool {
    marks.resize(marks.len().max(row + 1), Vec::new());
    let line = &mut marks[row];
    line.resize(line.len().max(col + 1), false);
    std::mem::replace(&mut line[col], true)
}
