//! Small changes to a case.

use firemaze_cases::{TestCase, reference};
use firemaze_core::{Cell, Format, Grid, Position};

/// The case with a new grid. Its deadline moves by as much as the escape time does.
pub fn with_grid(case: &TestCase, grid: Grid, format: Format) -> TestCase {
    let moved = |(deadline, latest): (u64, u64)| {
        let (old, new) =
            (reference::escape_time(case.grid.view())?, reference::escape_time(grid.view())?);
        Some((deadline + u64::from(new)).saturating_sub(old.into()).clamp(1, latest))
    };
    let deadline = case.deadline.zip(format.max_deadline()).and_then(moved).or(case.deadline);
    TestCase::new(grid, deadline)
}

/// The numbers of rows (axis 0) and of columns.
pub fn sides(grid: &Grid) -> [usize; 2] {
    [grid.view().rows(), grid.view().cols()]
}

/// Edits the list of rows (axis 0) or of columns. If the runner's line is removed, he moves to the
/// nearest one.
pub fn along(grid: &Grid, axis: usize, change: impl FnOnce(&mut Vec<usize>)) -> Option<Grid> {
    let mut lines = sides(grid).map(|len| (0..len).collect::<Vec<_>>());
    change(&mut lines[axis]);
    let (old, [rows, cols]) = (grid.view(), lines);
    let find = |lines: &[usize], line| (0..lines.len()).min_by_key(|&at| lines[at].abs_diff(line));
    let runner = Position::new(find(&rows, old.runner().row)?, find(&cols, old.runner().col)?);
    let cell = |it: Position| old.cell(Position::new(rows[it.row], cols[it.col]));
    Some(Grid::drawn(rows.len(), cols.len(), runner, cell))
}

/// The grid's eight rotations and reflections. Each one at an odd index is the one before it with
/// the rows reversed (before any transposition).
pub fn symmetries(grid: Grid) -> Vec<Grid> {
    let mut all = vec![grid];
    for axis in [0, 1] {
        let mirrored = all.iter().filter_map(|it| along(it, axis, |lines| lines.reverse()));
        all.extend(mirrored.collect::<Vec<_>>());
    }
    let swap = |place: Position| Position::new(place.col, place.row);
    let transposed = |grid: &Grid| {
        let old = grid.view();
        Grid::drawn(old.cols(), old.rows(), swap(old.runner()), |place| old.cell(swap(place)))
    };
    all.extend(all.iter().map(transposed).collect::<Vec<_>>());
    all
}

/// Puts out all but the first `kept` fires.
pub fn with_fires(grid: &Grid, kept: usize) -> Grid {
    let mut new = grid.clone();
    grid.view().fires().skip(kept).for_each(|fire| new.set(fire, Cell::Floor));
    new
}

/// The number of rows or of columns, whichever is greater.
pub fn longer_side(case: &TestCase) -> usize {
    let view = case.grid.view();
    view.rows().max(view.cols())
}

/// Adds walls on the left, and evenly above and below.
pub fn padded(grid: &Grid, rows: usize, cols: usize) -> Grid {
    let old = grid.view();
    let (top, left) = ((rows - old.rows()) / 2, cols - old.cols());
    let runner = Position::new(old.runner().row + top, old.runner().col + left);
    Grid::drawn(rows, cols, runner, |place| {
        let row = place.row.checked_sub(top).filter(|&row| row < old.rows());
        let inside = row.zip(place.col.checked_sub(left));
        inside.map_or(Cell::Wall, |(row, col)| old.cell(Position::new(row, col)))
    })
}

/// Removes the outer rows and columns of wall, but for one layer.
pub fn trimmed(grid: &Grid) -> Grid {
    let open = grid.view().places().filter(|&place| grid.view().cell(place) != Cell::Wall);
    let open: Vec<_> = open.map(|place| [place.row, place.col]).collect();
    [0, 1].into_iter().fold(grid.clone(), |grid, axis| {
        let is_inside = |&line: &usize| {
            open.iter().any(|it| it[axis] <= line + 1) && open.iter().any(|it| line <= it[axis] + 1)
        };
        along(&grid, axis, |lines| lines.retain(is_inside)).unwrap_or(grid)
    })
}
