//! Questions about a grid's border that need no search. An exit is a floor cell on the border.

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

    /// The border cells nearest to the runner, each with the text offset of one step towards it.
    pub(crate) fn nearest_border_cells(&self) -> impl Iterator<Item = (Position, isize)> {
        let runner @ Position { row, col } = self.runner();
        let (len, down) = (self.steps_to_border(runner), self.stride as isize);
        let ends = [(0, col), (self.rows - 1, col), (row, 0), (row, self.cols - 1)];
        let ends = ends.into_iter().map(|(row, col)| Position::new(row, col));
        ends.zip([-down, down, -1, 1]).filter(move |&(end, _)| steps_between(end, runner) == len)
    }

    /// The escape time, if the runner can walk straight to a nearest side and no fire could reach
    /// that exit in time. No route can be shorter.
    pub(crate) fn straight_escape(&self) -> Option<u32> {
        let len = self.steps_to_border(self.runner());
        let is_safe_line = |(end, step): (Position, isize)| {
            let is_floor = |at| self.text[self.runner.wrapping_add_signed(step * at)] == FLOOR;
            (1..=len as isize).all(is_floor) && !self.may_burn(end, len, |_| true)
        };
        self.nearest_border_cells().any(is_safe_line).then_some(len as u32 + 1)
    }

    /// Whether a fire that passes the filter `counts` could reach `cell` within `minutes`, if there
    /// were no walls. With many fires nearby, the answer is yes without a look at them all.
    pub(crate) fn may_burn(
        &self,
        cell: Position,
        minutes: usize,
        counts: impl Fn(Position) -> bool,
    ) -> bool {
        const MAX_CHECKED: usize = 32;
        self.fires_in(self.around(cell, minutes)).enumerate().any(|(index, fire)| {
            index == MAX_CHECKED || steps_between(fire, cell) <= minutes && counts(fire)
        })
    }
}

fn steps_between(from: Position, to: Position) -> usize {
    from.row.abs_diff(to.row) + from.col.abs_diff(to.col)
}
