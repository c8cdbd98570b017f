//! Small changes to a case, and fresh cases made with them.

use std::ops::Range;

use firemaze_cases::{Generator, TestCase, reference};
use firemaze_core::{Cell, Format, Grid, Position};

use crate::Hunt;

/// A new grid, with the deadline as far from its answer as it was from the old one.
pub(crate) fn with_grid(case: &TestCase, grid: Grid, format: Format) -> TestCase {
    let moved = |(deadline, latest): (u64, u64)| {
        let (old, new) =
            (reference::escape_time(case.grid.view())?, reference::escape_time(grid.view())?);
        Some((deadline + u64::from(new)).saturating_sub(old.into()).clamp(1, latest))
    };
    let deadline = case.deadline.zip(format.max_deadline()).and_then(moved).or(case.deadline);
    TestCase::new(grid, deadline)
}

/// The grid made of the given rows and columns of `grid`. A runner on none of them moves to the
/// next that is there.
fn rearranged(grid: &Grid, [rows, cols]: [Vec<usize>; 2]) -> Option<Grid> {
    let old = grid.view();
    let find = |lines: &[usize], line: usize| {
        let next = lines
            .iter()
            .position(|&it| it == line)
            .or_else(|| lines.iter().position(|&it| it > line));
        next.or(lines.len().checked_sub(1))
    };
    let runner = Position::new(find(&rows, old.runner().row)?, find(&cols, old.runner().col)?);
    Some(Grid::drawn(rows.len(), cols.len(), runner, |it| {
        old.cell(Position::new(rows[it.row], cols[it.col]))
    }))
}

/// Changes the list of rows (`axis` 0) or of columns.
fn along(grid: &Grid, axis: usize, change: impl FnOnce(&mut Vec<usize>)) -> Option<Grid> {
    let mut lines =
        [grid.view().rows(), grid.view().cols()].map(|len| (0..len).collect::<Vec<_>>());
    change(&mut lines[axis]);
    rearranged(grid, lines)
}

pub(crate) fn without_lines(grid: &Grid, axis: usize, lines: Range<usize>) -> Option<Grid> {
    along(grid, axis, |all| drop(all.drain(lines)))
}

pub(crate) fn mirrored(grid: &Grid, axis: usize) -> Grid {
    along(grid, axis, |lines| lines.reverse()).unwrap_or_else(|| grid.clone())
}

pub(crate) fn transposed(grid: &Grid) -> Grid {
    let (old, swap) = (grid.view(), |place: Position| Position::new(place.col, place.row));
    Grid::drawn(old.cols(), old.rows(), swap(old.runner()), |place| old.cell(swap(place)))
}

pub(crate) fn with_cell(grid: &Grid, place: Position, cell: Cell) -> Grid {
    let mut grid = grid.clone();
    grid.set(place, cell);
    grid
}

/// Puts out all but the first `kept` fires.
pub(crate) fn with_fires(grid: &Grid, kept: usize) -> Grid {
    let mut new = grid.clone();
    grid.view().fires().skip(kept).for_each(|fire| new.set(fire, Cell::Floor));
    new
}

/// Cases that a solution has not seen. The same hunt always gets the same ones.
pub(crate) struct Fresh {
    generator: Generator,
    longest: usize,
    count: u64,
    state: u64,
}

impl Fresh {
    pub fn new(hunt: &Hunt) -> Self {
        let (generator, longest) = (Generator::new(hunt.format, !hunt.seed), hunt.longest_side());
        Self { generator, longest, count: 0, state: hunt.seed }
    }

    /// The top bits of a linear congruential generator, which is random enough for edits.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.state >> 32) * bound as u64) >> 32) as usize
    }

    pub fn sized(&mut self, rows: usize, cols: usize) -> TestCase {
        self.count += 1;
        let [rows, cols] = [rows, cols].map(|side| side.min(self.longest));
        self.generator.sized(rows..=rows, cols..=cols).case(self.count)
    }

    /// Half the time a few changes away from one of `failing`, where a bug is likely to show again.
    pub fn next(&mut self, failing: &[&TestCase]) -> TestCase {
        if self.below(4) == 0 {
            return self.cramped();
        }
        if failing.is_empty() || self.below(3) == 0 {
            let shortest = if self.below(6) == 0 { 1 } else { 3 };
            let [rows, cols] = [(); 2].map(|()| shortest + self.below(7));
            return self.sized(rows, cols);
        }
        let case = failing[self.below(failing.len())];
        let grid = (0..=self.below(3))
            .fold(case.grid.clone(), |grid, _| self.changed(&grid).unwrap_or(grid));
        with_grid(case, grid, self.generator.format)
    }

    /// Many walls, which make the fire and the runner go round.
    fn cramped(&mut self) -> TestCase {
        let [rows, cols] = [(); 2].map(|()| (4 + self.below(4)).min(self.longest));
        let runner = Position::new((rows - self.below(2)) / 2, (cols - self.below(2)) / 2);
        let mut grid = Grid::drawn(rows, cols, runner, |_| {
            if self.below(3) == 0 { Cell::Wall } else { Cell::Floor }
        });
        for _ in 0..=self.below(2) {
            grid.set(Position::new(self.below(rows), self.below(cols)), Cell::Fire);
        }
        TestCase::new(grid, self.generator.format.max_deadline())
    }

    fn changed(&mut self, grid: &Grid) -> Option<Grid> {
        let sides = [grid.view().rows(), grid.view().cols()];
        let (axis, at) = (self.below(2), sides.map(|side| self.below(side)));
        let (line, place) = (at[axis], Position::new(at[0], at[1]));
        Some(match self.below(12) {
            0 | 1 => mirrored(grid, axis),
            2 => transposed(grid),
            3 | 4 if sides[axis] < self.longest => {
                along(grid, axis, |lines| lines.insert(line, line))?
            }
            5 => without_lines(grid, axis, line..line + 1)?,
            6 => with_fires(grid, self.below(2)),
            7 => with_cell(grid, place, Cell::Runner),
            8 => with_cell(grid, place, Cell::Fire),
            9 => with_cell(grid, place, Cell::Wall),
            _ => with_cell(grid, place, Cell::Floor),
        })
    }
}

/// The number of rows or of columns, whichever is greater.
pub(crate) fn longer_side(case: &TestCase) -> usize {
    let view = case.grid.view();
    view.rows().max(view.cols())
}

/// Adds walls on the left, and evenly above and below.
pub(crate) fn padded(grid: &Grid, rows: usize, cols: usize) -> Grid {
    let old = grid.view();
    let (top, left) = ((rows - old.rows()) / 2, cols - old.cols());
    let runner = Position::new(old.runner().row + top, old.runner().col + left);
    Grid::drawn(rows, cols, runner, |place| {
        let row = place.row.checked_sub(top).filter(|&row| row < old.rows());
        let inside = row.zip(place.col.checked_sub(left));
        inside.map_or(Cell::Wall, |(row, col)| old.cell(Position::new(row, col)))
    })
}
