//! A grid's border, from which one step leads outside.

use crate::{GridView, Position, format::FLOOR};

impl<'t> GridView<'t> {
    /// The offsets of the floor cells on the border.
    pub(crate) fn exits(&self) -> impl Iterator<Item = usize> + use<'t> {
        let Self { text, rows, cols, stride, .. } = *self;
        let ends = (0..cols).flat_map(move |col| [col, (rows - 1) * stride + col]);
        let sides = (1..rows - 1).flat_map(move |row| [row * stride, row * stride + cols - 1]);
        ends.chain(sides).filter(move |&offset| text[offset] == FLOOR)
    }

    /// How far `place` is from the border, if there were no walls.
    pub(crate) fn steps_to_border(&self, Position { row, col }: Position) -> usize {
        row.min(col).min(self.rows - 1 - row).min(self.cols - 1 - col)
    }

    /// The exits on the nearest side that the runner can reach by going straight over floor.
    pub(crate) fn straight_exits(&self) -> impl Iterator<Item = Position> {
        let runner @ Position { row, col } = self.runner();
        let (len, down) = (self.steps_to_border(runner), self.stride as isize);
        let ends = [(0, col), (self.rows - 1, col), (row, 0), (row, self.cols - 1)];
        ends.into_iter().zip([-down, down, -1, 1]).filter_map(move |((end_row, end_col), step)| {
            let is_nearest = end_row.abs_diff(row) + end_col.abs_diff(col) == len;
            let is_floor = |at| self.text[self.runner.wrapping_add_signed(step * at)] == FLOOR;
            (is_nearest && (1..=len as isize).all(is_floor))
                .then(|| Position::new(end_row, end_col))
        })
    }
}
