//! One plain solver that can make any mistake, always in linear time.
//!
//! It finds the fire's times and then searches for the runner. A mistake is a few [`Twist`]s. Each
//! changes one decision of the solver, so mistakes can be combined.
//!
//! ```text
//! F . F     the fire reaches the cell above J at minute 1
//! . J .     Burns(|_, _, time| time + 1) makes that 2, and the runner wins the tie
//! . F .
//! ```

use firemaze_core::{Position, Step};

use super::{
    maze::Maze,
    search::{Marks, Node, Search, VISITED, decide},
    twist::{Form, Twist, Who},
};
use crate::reference::{NEVER, Times};

/// In rows, columns and minutes.
const NEAR: u32 = 24;

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub twists: Vec<(Twist, Form)>,
    /// The order of a cell's neighbours. With some mistakes it changes the answer.
    pub steps: [Step; 4],
    /// By row and column.
    pub stale_marks: Vec<Vec<bool>>,
}

/// Passes `$value` through each twist that matches the pattern.
macro_rules! twisted {
    ($model:expr, $value:ident = $start:expr, $pattern:pat => $changed:expr) => {
        $model.twists.iter().fold($start, |$value, twist| match *twist {
            $pattern => $changed,
            _ => $value,
        })
    };
}

impl Default for Model {
    fn default() -> Self {
        Self { twists: Vec::new(), steps: Step::ALL, stale_marks: Vec::new() }
    }
}

impl Model {
    /// The escape time that it reports, if there is no deadline.
    pub fn time(&mut self, maze: &Maze, true_time: Option<u32>) -> Option<u32> {
        let time = if self.has(|twist| matches!(twist, Twist::Reading(_))) {
            self.race(maze).0
        } else {
            let fire = self.fire(maze);
            let is_right = !self.has(Twist::changes_runner) && fire.is_none();
            if is_right { true_time } else { self.run(maze, fire.as_ref(), maze.fresh_marks()).0 }
        };
        Some(twisted!(self, time = time?, (Twist::Answer(change), _) => change(time)))
    }

    /// The escape time that it finds if the runner may only enter the cells of `route`.
    pub fn time_along(&mut self, maze: &Maze, route: &[Position]) -> Option<u32> {
        let mut marks = vec![VISITED; maze.grid.rows() * maze.grid.cols()];
        for place in route {
            marks[place.row * maze.grid.cols() + place.col] = 0;
        }
        self.run(maze, self.fire(maze).as_ref(), marks).0
    }

    /// Whether a few minutes of the fires near the runner are enough to trap him. More fire can
    /// then only do the same, unless a twist looks at the fire's times or changes the order.
    pub fn is_trapped_by_near_fires(&mut self, maze: &Maze) -> bool {
        let is_other = |twist| {
            !matches!(
                twist,
                Twist::Fires(_) | Twist::Steps(..) | Twist::Passable(..) | Twist::Exit(_)
            )
        };
        !self.has(is_other)
            && self.run(maze, Some(&self.fire_times(maze, NEAR)), maze.fresh_marks()).0.is_none()
    }

    pub fn deadline(&self, deadline: u64) -> u64 {
        twisted!(self, last = deadline, (Twist::Deadline(change), _) => change(last))
    }

    /// All that it works out: the escape time, the runner's visited cells and the fire's times.
    pub fn race(&mut self, maze: &Maze) -> (Option<u32>, Marks, Times) {
        let misread =
            twisted!(self, grid = None, (Twist::Reading(read), _) => Some(read(maze.grid)));
        let misread = misread.as_ref().map(|grid| Maze::new(grid.view()));
        let maze = misread.as_ref().unwrap_or(maze);
        let fire = self.fire_times(maze, NEVER);
        let (time, visited) = self.run(maze, Some(&fire), maze.fresh_marks());
        (time, visited, fire)
    }

    fn has(&self, is_wanted: fn(Twist) -> bool) -> bool {
        self.twists.iter().any(|&(twist, _)| is_wanted(twist))
    }

    /// Its own fire times, unless they are the right ones.
    fn fire(&self, maze: &Maze) -> Option<Times> {
        let fire = self.has(Twist::changes_fire).then(|| self.fire_times(maze, NEVER));
        fire.filter(|fire| !maze.is_known_true_fire(fire))
    }

    /// Spreads the fires within `reach` rows and columns of the runner, for `reach` minutes.
    pub fn fire_times(&self, maze: &Maze, reach: u32) -> Times {
        let grid = maze.grid;
        let mut fires = maze.fires().to_vec();
        for (twist, _) in &self.twists {
            if let Twist::Fires(choose) = twist {
                choose(&mut fires);
            }
        }
        let runner = grid.runner();
        fires.retain(|it| {
            it.row.abs_diff(runner.row).max(it.col.abs_diff(runner.col)) <= reach as usize
        });
        let replaced =
            twisted!(self, times = None, (Twist::FireTimes(time), _) => Some(time(grid, &fires)));
        replaced.unwrap_or_else(|| {
            let mut times = Times::never(grid);
            let note = |node: Node, _| {
                times.minutes[node.slot as usize] = node.minute;
                node.minute < reach
            };
            let search = Search::new(Who::Fire, self.steps, &self.twists);
            search.run(&grid, &mut maze.fresh_marks(), &fires, |_, _| true, note);
            times
        })
    }

    fn run(&mut self, maze: &Maze, fire: Option<&Times>, mut marks: Marks) -> (Option<u32>, Marks) {
        let (grid, fire) = (&maze.grid, fire.unwrap_or_else(|| maze.true_fire()));
        let goes_on = self.has(|twist| matches!(twist, Twist::LastExit));
        let keeps_marks = self.has(|twist| matches!(twist, Twist::StaleMarks));
        let (mut time, mut stale_marks) = (None, std::mem::take(&mut self.stale_marks));
        let (mut burns, mut exits) = (Vec::new(), Vec::new());
        for &(twist, form) in &self.twists {
            match twist {
                Twist::Burns(change) => burns.push((change, form)),
                Twist::Exit(change) => exits.push((change, form)),
                _ => {}
            }
        }
        let fire_at = |node: Node| fire.minutes[node.slot as usize];
        let is_safe = |node: Node, dequeued| {
            node.minute
                < decide(&burns, fire_at(node), || node.visit(grid, fire_at(node), dequeued))
                && !(keeps_marks && mark(&mut stale_marks, node.place(grid)))
        };
        let look_for_exit = |node: Node, dequeued| {
            let visit = || node.visit(grid, fire_at(node), dequeued);
            if decide(&exits, grid.is_on_border(node.place(grid)), visit) {
                time = Some(
                    twisted!(self, time = node.minute + 1, (Twist::Clock(read), _) => read(&visit())),
                );
            }
            time.is_none() || goes_on
        };
        let search = Search::new(Who::Runner, self.steps, &self.twists);
        search.run(grid, &mut marks, &[grid.runner()], is_safe, look_for_exit);
        self.stale_marks = stale_marks;
        (time, marks)
    }
}

/// Marks a place, and says whether it was marked before.
fn mark(marks: &mut Vec<Vec<bool>>, Position { row, col }: Position) -> bool {
    marks.resize(marks.len().max(row + 1), Vec::new());
    let line = &mut marks[row];
    line.resize(line.len().max(col + 1), false);
    std::mem::replace(&mut line[col], true)
}
