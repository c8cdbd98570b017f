//! Colour the grid like a checkerboard, and each minute touches only half of it.
//!
//! Every step changes colour, so a front that starts on one colour is always on one colour. Give
//! the runner's cell colour 0. A fire on colour 1 can never tie with the runner, so lighting it a
//! minute late changes no race, and then all fronts move in step:
//!
//! ```text
//!  minute 0     minute 1     minute 2
//!  . . . . .    . j . f .    j . f . f      the fire on colour 1 joins at minute 1
//!  . j . . .    j . j . .    . . . f .
//! ```
//!
//! One word thus covers 128 columns: bit `b` of row `r` and colour `c` is column
//! `2b + (r + c) % 2`. Row `r` is lane `r / K` of vector `r % K`, so the rows above and below are
//! simply the neighbouring vectors, and only the first and the last vector move between lanes.

use fearless_simd::{prelude::*, u64x8};

use crate::{
    GridView,
    bits::{BLOCK, first_bits, load},
    format::FLOOR,
    memory::prefetch,
};

pub(super) const COLS: usize = 128;
pub(super) const LANES: usize = 8;

/// A loop of up to 16 turns, written out so that a plane can live in registers.
macro_rules! unrolled {
    (for $i:ident in 0..$len:ident $body:block) => {
        unrolled!($i $len $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($i:ident $len:ident $body:block $($turn:literal)*) => {$(
        if const { $turn < $len } {
            let $i: usize = $turn % $len;
            $body
        }
    )*};
}

/// The cells of one colour in a board of `LANES * K` rows. `K` is even.
pub(super) type Plane<S, const K: usize> = [u64x8<S>; K];

/// A [`Plane`] at rest.
pub(super) type Words<const K: usize> = [[u64; LANES]; K];

/// The grid position of a board's top left cell, which has colour 0. It may be outside the grid.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub row: isize,
    /// Even.
    pub col: isize,
}

#[inline(always)]
pub(super) fn plane<S: Simd, const K: usize>(simd: S, words: &Words<K>) -> Plane<S, K> {
    let mut plane = [u64x8::splat(simd, 0); K];
    for i in 0..K {
        plane[i] = u64x8::from_slice(simd, &words[i]);
    }
    plane
}

/// Writes each colour's floor cells to `free`, and its fires to `fires` if they are wanted.
/// Both must be clear.
#[inline(always)]
pub(super) fn read_cells<S: Simd, const K: usize>(
    simd: S,
    grid: &GridView,
    origin: Origin,
    free: &mut [Words<K>; 2],
    mut fires: Option<&mut [Words<K>; 2]>,
) {
    let (first_col, margin) = (origin.col.max(0) as usize, (-origin.col).max(0) as usize / 2);
    let width = grid.cols - first_col;
    let inside = [first_bits(width.div_ceil(2)), first_bits(width / 2)];
    let rows =
        (-origin.row).max(0) as usize..(LANES * K).min((grid.rows as isize - origin.row) as usize);
    let mut offset = origin.row.max(0) as usize * grid.stride + first_col;
    for row in rows {
        let (even, odd) =
            load(simd, grid.text, offset).deinterleave(load(simd, grid.text, offset + BLOCK));
        let (lane, i, colour) = (row / K, row % K, row % 2);
        free[colour][i][lane] = (even.simd_eq(FLOOR).to_bitmask() & inside[0]) << margin;
        free[1 - colour][i][lane] = (odd.simd_eq(FLOOR).to_bitmask() & inside[1]) << margin;
        if let Some(fires) = &mut fires {
            let fire = grid.symbols.fire;
            fires[colour][i][lane] = (even.simd_eq(fire).to_bitmask() & inside[0]) << margin;
            fires[1 - colour][i][lane] = (odd.simd_eq(fire).to_bitmask() & inside[1]) << margin;
        }
        offset += grid.stride;
    }
}

/// Asks for the text that [`read_cells`] will read.
#[inline(always)]
pub(super) fn prefetch_cells<const K: usize>(grid: &GridView, origin: Origin) {
    let first = origin.row.max(0) as usize * grid.stride + origin.col.max(0) as usize;
    for row in 0..LANES * K {
        for col in [0, BLOCK, COLS - 1] {
            prefetch(grid.text, first + row * grid.stride + col);
        }
    }
}

/// A grid's row or column as the board counts it. One before the board wraps to far beyond it.
#[inline(always)]
fn on_board(line: usize, origin: isize) -> usize {
    line.wrapping_add_signed(-origin)
}

/// The runner's cell, if it is on the board. It has colour 0.
#[inline(always)]
pub(super) fn runner<S: Simd, const K: usize>(
    simd: S,
    grid: &GridView,
    origin: Origin,
) -> Plane<S, K> {
    let row = on_board(grid.runner().row, origin.row);
    let col = on_board(grid.runner().col, origin.col);
    let mut words = [[0; LANES]; K];
    if row < LANES * K && col < COLS {
        words[row % K][row / K] = 1 << (col / 2);
    }
    plane(simd, &words)
}

/// The grid's border, by colour. Cells outside the grid may be marked too.
#[inline(always)]
pub(super) fn exits<S: Simd, const K: usize>(
    simd: S,
    grid: &GridView,
    origin: Origin,
) -> [Plane<S, K>; 2] {
    let mut sides = [0_u64; 2];
    for col in [0, grid.cols - 1].map(|col| on_board(col, origin.col)) {
        sides[col % 2] |= if col < COLS { 1 << (col / 2) } else { 0 };
    }
    let mut words = [[[0; LANES]; K]; 2];
    for i in 0..K {
        (words[0][i], words[1][i]) = ([sides[i % 2]; LANES], [sides[1 - i % 2]; LANES]);
    }
    for row in [0, grid.rows - 1].map(|row| on_board(row, origin.row)) {
        if row < LANES * K {
            (words[0][row % K][row / K], words[1][row % K][row / K]) = (u64::MAX, u64::MAX);
        }
    }
    [plane(simd, &words[0]), plane(simd, &words[1])]
}

/// Moves a front of colour `FROM` on by a minute, and takes its new cells out of `free`, which has
/// the other colour.
#[inline(always)]
pub(super) fn advance<S: Simd, const K: usize, const FROM: usize>(
    front: &mut Plane<S, K>,
    free: &mut Plane<S, K>,
) {
    grow::<S, K, FROM>(front, free);
    unrolled!(for i in 0..K {
        free[i] ^= front[i];
    });
}

/// As [`advance`], but `free` is left alone. So if it holds the front of two minutes ago, the new
/// front holds all that was ever reached on its colour, for less work.
#[inline(always)]
#[allow(unused_assignments)]
pub(super) fn grow<S: Simd, const K: usize, const FROM: usize>(
    front: &mut Plane<S, K>,
    free: &Plane<S, K>,
) {
    let mut above = front[K - 1].shift_elements_right::<1>(0);
    let below_last = front[0].shift_elements_left::<1>(0);
    unrolled!(for i in 0..K {
        let here = front[i];
        let below = if i + 1 < K { front[i + 1] } else { below_last };
        let beside = if (i + FROM).is_multiple_of(2) { here >> 1 } else { here + here };
        front[i] = (above | below | here | beside) & free[i];
        above = here;
    });
}

#[inline(always)]
pub(super) fn add<S: Simd, const K: usize>(front: &mut Plane<S, K>, more: &Plane<S, K>) {
    for i in 0..K {
        front[i] |= more[i];
    }
}

/// The union of a plane's vectors.
#[inline(always)]
pub(super) fn fold<S: Simd, const K: usize>(plane: &Plane<S, K>) -> u64x8<S> {
    let mut union = plane[0];
    for &vector in &plane[1..] {
        union |= vector;
    }
    union
}

/// The union of the vectors of two planes' intersection.
#[inline(always)]
pub(super) fn overlap<S: Simd, const K: usize>(a: &Plane<S, K>, b: &Plane<S, K>) -> u64x8<S> {
    let mut union = a[0] & b[0];
    for i in 1..K {
        union |= a[i] & b[i];
    }
    union
}

#[inline(always)]
pub(super) fn any<S: Simd>(vector: u64x8<S>) -> bool {
    !vector.simd_eq(0).all_true()
}

#[inline(always)]
pub(super) fn count<S: Simd>(vector: u64x8<S>) -> u32 {
    vector.to_array().iter().map(|word| word.count_ones()).sum()
}
