//! The maze. A grid *is* its text: reading a clean file copies nothing.

use std::{fmt, ops::Range};

use crate::{
    Cell, Format, Position, Step,
    bits::BLOCK,
    format::{FLOOR, Symbols, WALL},
};

/// The most cells in one grid. It keeps every index and every time within a `u32`.
pub const MAX_CELLS: usize = 1 << 30;

/// A grid that borrows its text, from a file or from a [`Grid`].
#[derive(Clone, Copy)]
pub struct GridView<'t> {
    /// Starts at the first cell. It may lack the last line end, or run on past the grid.
    pub(crate) text: &'t [u8],
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// Bytes from one row to the next.
    pub(crate) stride: usize,
    pub(crate) symbols: Symbols,
    /// The runner's offset in `text`.
    pub(crate) runner: usize,
    /// Bit `k` is clear if band `k` of the text holds no fire. See [`band_len`].
    pub(crate) fire_bands: u64,
}

/// Some rows, and some columns.
pub(crate) type Area = [Range<usize>; 2];

/// A grid's text of `len` bytes is cut into at most 64 bands. This is the length of each.
pub(crate) fn band_len(len: usize) -> usize {
    len.div_ceil(64).next_power_of_two().max(256 * BLOCK)
}

impl<'t> GridView<'t> {
    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Where the runner starts.
    #[inline]
    pub fn runner(&self) -> Position {
        self.position_of(self.runner)
    }

    /// What is at `place`.
    ///
    /// # Panics
    /// If `place` is outside the grid.
    #[inline]
    pub fn cell(&self, place: Position) -> Cell {
        match self.text[self.offset_of(place)] {
            FLOOR => Cell::Floor,
            WALL => Cell::Wall,
            symbol if symbol == self.symbols.fire => Cell::Fire,
            _ => Cell::Runner,
        }
    }

    /// Every place, in reading order.
    pub fn places(&self) -> impl Iterator<Item = Position> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Position::new(row, col)))
    }

    /// Where the fires start, in reading order.
    pub fn fires(&self) -> impl Iterator<Item = Position> + use<'t> {
        let grid = *self;
        self.fire_offsets().map(move |offset| grid.position_of(offset))
    }

    pub(crate) fn fire_offsets(&self) -> impl Iterator<Item = usize> + use<'t> {
        let (grid, len) = (*self, self.len());
        std::iter::successors(grid.first_fire(0..len), move |last| grid.first_fire(last + 1..len))
    }

    /// The cells within `reach` rows and columns of `centre`.
    pub(crate) fn around(&self, centre: Position, reach: usize) -> Area {
        [(centre.row, self.rows), (centre.col, self.cols)].map(|(at, len)| {
            at.saturating_sub(reach)..len.min(at.saturating_add(reach).saturating_add(1))
        })
    }

    /// The fires in an area, in reading order.
    pub(crate) fn fires_in(&self, [rows, cols]: Area) -> impl Iterator<Item = Position> + use<'t> {
        let grid = *self;
        let mut start = rows.start * grid.stride + cols.start;
        let end = grid.len().min(rows.end * grid.stride);
        std::iter::from_fn(move || {
            loop {
                let offset = grid.first_fire(start..end)?;
                let fire = grid.position_of(offset);
                if cols.contains(&fire.col) {
                    start = offset + 1;
                    return Some(fire);
                }
                start = (fire.row + usize::from(fire.col >= cols.end)) * grid.stride + cols.start;
            }
        })
    }

    pub(crate) fn first_fire(&self, mut bytes: Range<usize>) -> Option<usize> {
        // In a solid block of fires, a search would cost more than it skips.
        if !bytes.is_empty() && self.text[bytes.start] == self.symbols.fire {
            return Some(bytes.start);
        }
        let band_len = band_len(self.len());
        while bytes.start < bytes.end {
            let band = bytes.start >> band_len.trailing_zeros();
            let end = bytes.end.min((band + 1) * band_len);
            if self.fire_bands >> band & 1 == 1
                && let Some(at) = memchr::memchr(self.symbols.fire, &self.text[bytes.start..end])
            {
                return Some(bytes.start + at);
            }
            bytes.start = end;
        }
        None
    }

    /// Whether one step from `place` leads outside.
    #[inline]
    pub fn is_on_border(&self, Position { row, col }: Position) -> bool {
        (row == 0) | (col == 0) | (row == self.rows - 1) | (col == self.cols - 1)
    }

    /// The cell one `step` from `place`, or `None` if that is outside.
    #[inline]
    pub fn neighbour(&self, place: Position, step: Step) -> Option<Position> {
        let Position { row, col } = place;
        let next = match step {
            Step::Up => Position::new(row.checked_sub(1)?, col),
            Step::Down => Position::new(row + 1, col),
            Step::Left => Position::new(row, col.checked_sub(1)?),
            Step::Right => Position::new(row, col + 1),
        };
        (next.row < self.rows && next.col < self.cols).then_some(next)
    }

    /// The runner's start, and then his place after each of the `steps`. It ignores walls and fire,
    /// and ends before a step that leaves the grid.
    pub fn walk(self, steps: impl IntoIterator<Item = Step>) -> impl Iterator<Item = Position> {
        let mut steps = steps.into_iter();
        std::iter::successors(Some(self.runner()), move |&place| {
            self.neighbour(place, steps.next()?)
        })
    }

    /// An editable copy.
    pub fn to_grid(&self) -> Grid {
        let mut text = Vec::with_capacity(self.rows * (self.cols + 1));
        self.write_rows(Format::Uva.symbols(), &mut text);
        Grid { text, rows: self.rows, cols: self.cols, runner: self.runner() }
    }

    /// The bytes from the first cell to the last.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        (self.rows - 1) * self.stride + self.cols
    }

    #[inline]
    pub(crate) fn position_of(&self, offset: usize) -> Position {
        // A 32-bit division is several times faster on older CPUs.
        let row = (offset as u32 / self.stride as u32) as usize;
        Position::new(row, offset - row * self.stride)
    }

    #[inline]
    pub(crate) fn offset_of(&self, place: Position) -> usize {
        assert!(place.row < self.rows && place.col < self.cols, "{place:?} is outside the grid");
        place.row * self.stride + place.col
    }

    /// Appends the rows, each with a line feed, in the given symbols.
    pub(crate) fn write_rows(&self, symbols: Symbols, out: &mut Vec<u8>) {
        let start = out.len();
        if self.stride == self.cols + 1 {
            out.extend_from_slice(&self.text[..self.len()]);
            out.push(b'\n');
        } else {
            for row in self.text.chunks(self.stride).take(self.rows) {
                out.extend_from_slice(&row[..self.cols]);
                out.push(b'\n');
            }
        }
        if symbols != self.symbols {
            for byte in &mut out[start..] {
                *byte = if *byte == self.symbols.fire { symbols.fire } else { *byte };
            }
            let runner = self.runner();
            out[start + runner.row * (self.cols + 1) + runner.col] = symbols.runner;
        }
    }
}

/// Draws the rows with `J` for the runner and `F` for fire.
impl fmt::Display for GridView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.to_grid().text))
    }
}

impl fmt::Debug for GridView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}\n{self}", self.rows, self.cols)
    }
}

/// A grid that can be edited. It always has exactly one runner.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    text: Vec<u8>,
    rows: usize,
    cols: usize,
    runner: Position,
}

impl Grid {
    /// An empty floor with the runner on it.
    ///
    /// # Panics
    /// If `runner` is outside the grid, or there are more than [`MAX_CELLS`] cells.
    pub fn new(rows: usize, cols: usize, runner: Position) -> Self {
        assert!(rows.saturating_mul(cols) <= MAX_CELLS, "a grid has at most 2^30 cells");
        assert!(runner.row < rows && runner.col < cols, "{runner:?} is outside the grid");
        let mut text = vec![FLOOR; rows * (cols + 1)];
        text.iter_mut().skip(cols).step_by(cols + 1).for_each(|end| *end = b'\n');
        text[runner.row * (cols + 1) + runner.col] = Format::Uva.symbols().runner;
        Self { text, rows, cols, runner }
    }

    /// A grid whose cells come from `cell`, except the runner's. Another [`Cell::Runner`] is floor.
    ///
    /// # Panics
    /// As [`Self::new`].
    pub fn drawn(
        rows: usize,
        cols: usize,
        runner: Position,
        mut cell: impl FnMut(Position) -> Cell,
    ) -> Self {
        let mut grid = Self::new(rows, cols, runner);
        for place in grid.view().places() {
            if let kind @ (Cell::Wall | Cell::Fire) = cell(place) {
                grid.set(place, kind);
            }
        }
        grid
    }

    /// The grid, to look at or to solve.
    #[inline]
    pub fn view(&self) -> GridView<'_> {
        let stride = self.cols + 1;
        GridView {
            text: &self.text,
            rows: self.rows,
            cols: self.cols,
            stride,
            symbols: Format::Uva.symbols(),
            runner: self.runner.row * stride + self.runner.col,
            fire_bands: u64::MAX,
        }
    }

    /// Puts `cell` at `place`. [`Cell::Runner`] moves the runner there and leaves floor behind;
    /// nothing else replaces the runner.
    ///
    /// # Panics
    /// If `place` is outside the grid.
    #[inline]
    pub fn set(&mut self, place: Position, cell: Cell) {
        let (offset, runner_offset) = (self.view().offset_of(place), self.view().runner);
        if cell == Cell::Runner {
            self.text.swap(offset, runner_offset);
            self.runner = place;
            return self.set_offset(runner_offset, Cell::Floor);
        }
        self.set_offset(offset, cell);
    }

    #[inline]
    fn set_offset(&mut self, offset: usize, cell: Cell) {
        if offset != self.view().runner {
            self.text[offset] = Format::Uva.symbol(cell) as u8;
        }
    }
}

impl<'g> From<&'g Grid> for GridView<'g> {
    fn from(grid: &'g Grid) -> Self {
        grid.view()
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(formatter)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.view(), formatter)
    }
}
