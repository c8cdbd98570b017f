//! Grids for the tests, as rows of characters.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

pub type Rows = Vec<Vec<u8>>;

pub fn drawn(height: usize, width: usize, mut is_wall: impl FnMut(usize, usize) -> bool) -> Rows {
    let mut cell = |row, col| if is_wall(row, col) { b'#' } else { b'.' };
    (0..height).map(|row| (0..width).map(|col| cell(row, col)).collect()).collect()
}

pub fn with(mut rows: Rows, cells: &[(usize, usize, u8)]) -> Rows {
    for &(row, col, cell) in cells {
        rows[row][col] = cell;
    }
    rows
}

pub fn transposed(rows: &Rows) -> Rows {
    (0..rows[0].len()).map(|col| rows.iter().map(|row| row[col]).collect()).collect()
}

/// A corridor that winds left and right from the top left corner, and leads out after its last
/// turn.
pub fn winding(breadth: usize, turns: usize, width: usize) -> Rows {
    let pitch = breadth + 1;
    drawn((turns + 1) * pitch + 1, width, |row, col| {
        let to_turn = if (row / pitch).is_multiple_of(2) { col } else { width - 1 - col };
        row == 0 || col % (width - 1) == 0 || row % pitch == 0 && to_turn > breadth
    })
}

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Random walls and fires, with no runner. The border is often mostly wall, so that the search
    /// runs long.
    pub fn rubble(&mut self, height: usize, width: usize) -> Rows {
        let (walls, border_walls) = (self.one_of(&[0, 10, 25, 38]), self.one_of(&[0, 90, 99]));
        let mut rows = drawn(height, width, |row, col| {
            let is_border = row == 0 || col == 0 || row == height - 1 || col == width - 1;
            self.below(100) < if is_border { border_walls } else { walls }
        });
        for _ in 0..self.one_of(&[0, 1, 1, 2, 3, 6, 40]) {
            rows[self.below(height)][self.below(width)] = b'F';
        }
        rows
    }

    pub fn grid(&mut self, height: usize, width: usize) -> Rows {
        with(self.rubble(height, width), &[(self.below(height), self.below(width), b'J')])
    }

    pub fn line_end(&mut self) -> &'static str {
        self.one_of(&["\n", "\n", "\r\n", " \n"])
    }
}
