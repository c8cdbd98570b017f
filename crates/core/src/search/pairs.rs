//! A queue that takes two minutes at a time, and so only half of the cells.
//!
//! After an even number of minutes the runner is on his own colour of the checkerboard. One pass
//! gives each cell a byte of its *ways*: which of the eight cells two steps off it can get to.
//!
//! ```text
//! . . 2 . .
//! . 4 . 5 .     The bits of a byte. A cell that is taken has no ways left, and an entry
//! 0 . x . 1     carries the way that it came by, so a corridor costs one entry for two cells.
//! . 7 . 6 .
//! . . 3 . .
//! ```
//!
//! The cell in between needs no test: a fire that caught him there would be at the next cell in time.
//! A fire on the other colour starts from its neighbours a minute late, which changes no race. Cells
//! on or beside an exit are marked to be looked at closely.

use fearless_simd::{mask8x64, prelude::*, u8x64, u32x8};

use crate::{
    GridView, Position, Step,
    bits::{BLOCK, ones},
    format::FLOOR,
    memory::zeros,
};

/// Down and to the right.
const WAYS: [(isize, isize); 8] =
    [(0, -2), (0, 2), (-2, 0), (2, 0), (-1, -1), (-1, 1), (1, 1), (1, -1)];
/// The index of the way back.
const BACK: [u32; 8] = [1, 0, 3, 2, 6, 7, 4, 5];
/// An entry is a cell's offset, and below that the index of the way back.
const WAY_BITS: u32 = 3;
/// The mark of a cell that may be at an exit. Cells with all their ways open share it.
const LOOK_CLOSELY: u8 = 0xFF;

pub(super) fn fits(grid: &GridView) -> bool {
    grid.len() < 1 << (32 - WAY_BITS)
}

#[derive(Debug, Default)]
pub(super) struct Pairs {
    ways: Vec<u8>,
    /// For each byte of ways, what to add to an entry to go each of them, packed to the front.
    steps: Vec<[u32; 8]>,
    stride: usize,
    /// The entries of this turn and of the next: the fire's, then the runner's.
    queues: [Vec<u32>; 2],
    /// By their place round the border, the exits on the other colour that the fire has taken.
    burnt_exits: Vec<bool>,
}

impl Pairs {
    #[inline(always)]
    pub fn escape_time<S: Simd>(&mut self, simd: S, grid: &GridView) -> Option<u32> {
        self.find_ways(simd, grid);
        self.prepare(grid);
        let Self { ways, steps, queues: [front, next], burnt_exits, .. } = self;
        let steps: &[_; 256] = steps.first_chunk().expect("there are steps for each byte");
        let mut border = Border { grid, burnt_exits, minutes_out: None };
        front.clear();
        for fire in grid.fires() {
            start(fire, true, &mut border, front);
        }
        let mut fire_end = front.len();
        start(grid.runner(), false, &mut border, front);
        let (mut end, mut minute) = (front.len(), 0);
        while border.minutes_out.is_none() && fire_end < end {
            if next.len() < WAYS.len() * end {
                *next = zeros(2 * WAYS.len() * end);
            }
            let new_fire_end =
                spread::<S, true>(simd, &front[..fire_end], next, 0, ways, steps, &mut border);
            end = spread::<S, false>(
                simd,
                &front[fire_end..end],
                next,
                new_fire_end,
                ways,
                steps,
                &mut border,
            );
            std::mem::swap(front, next);
            (fire_end, minute) = (new_fire_end, minute + 2);
        }
        border.minutes_out.map(|more| minute + more)
    }

    #[inline(always)]
    fn find_ways<S: Simd>(&mut self, simd: S, grid: &GridView) {
        let (text, reach) = (&grid.text[..grid.len()], 2 * grid.stride);
        let len = text.len().next_multiple_of(BLOCK);
        if self.ways.len() < len {
            self.ways = zeros(len);
        }
        for (index, ways) in self.ways[..len].chunks_exact_mut(BLOCK).enumerate() {
            let at = index * BLOCK;
            match text.get(at.wrapping_sub(reach)..at + reach + BLOCK) {
                Some(around) => ways_of_block::<S, true>(simd, around, reach, grid.stride),
                None => ways_of_block::<S, false>(simd, text, at, grid.stride),
            }
            .store_slice(ways);
        }
    }

    fn prepare(&mut self, grid: &GridView) {
        if std::mem::replace(&mut self.stride, grid.stride) != grid.stride {
            self.steps.resize(256, [0; 8]);
            for (ways, steps) in self.steps.iter_mut().enumerate() {
                for (step, way) in steps.iter_mut().zip(ones(ways as u64)) {
                    *step = ((WAYS[way].0 * grid.stride as isize + WAYS[way].1) as u32) << WAY_BITS
                        | BACK[way];
                }
            }
        }
        self.burnt_exits.clear();
        self.burnt_exits.resize(2 * (grid.rows + grid.cols), false);
        let across = [0, grid.rows - 1]
            .into_iter()
            .flat_map(|row| (0..grid.cols).map(move |col| Position::new(row, col)));
        let down =
            (0..grid.rows).flat_map(|row| [0, grid.cols - 1].map(|col| Position::new(row, col)));
        for exit in across.chain(down).filter(|&it| is_floor(grid, it)) {
            // Marks on the other colour are never looked at.
            for place in beside(grid, exit).chain([exit]) {
                self.ways[grid.offset_of(place)] = LOOK_CLOSELY;
            }
        }
    }
}

/// Takes the cells of a front, and queues at `end` where their ways lead. Returns the new end.
#[inline(always)]
fn spread<S: Simd, const IS_FIRE: bool>(
    simd: S,
    front: &[u32],
    next: &mut [u32],
    mut end: usize,
    ways: &mut [u8],
    steps: &[[u32; 8]; 256],
    border: &mut Border,
) -> usize {
    for &entry in front {
        let (cell, back) = (entry >> WAY_BITS, entry % (1 << WAY_BITS));
        let mut open = std::mem::take(&mut ways[cell as usize]);
        if open == LOOK_CLOSELY {
            open = border.visit(border.grid.position_of(cell as usize), IS_FIRE);
        }
        let open = u32::from(open) & !(1 << back);
        (u32x8::from_slice(simd, &steps[open as usize]) + (entry - back))
            .store_slice(&mut next[end..end + 8]);
        end += open.count_ones() as usize;
    }
    end
}

/// Queues where a fire or the runner is after two minutes.
fn start(from: Position, is_fire: bool, border: &mut Border, front: &mut Vec<u32>) {
    let (grid, runner) = (border.grid, border.grid.runner());
    let entry = |place, way: usize| (grid.offset_of(place) as u32) << WAY_BITS | BACK[way];
    if (from.row + from.col + runner.row + runner.col).is_multiple_of(2) {
        let ways = ones(border.visit(from, is_fire).into());
        front.extend(ways.filter_map(|way| Some(entry(moved(grid, from, WAYS[way])?, way))));
    } else {
        // The way back leads through the fire itself, and so is shut anyway.
        let near = (0..4)
            .filter_map(|way| Some((moved(grid, from, (WAYS[way].0 / 2, WAYS[way].1 / 2))?, way)));
        front.extend(
            near.filter(|&(place, _)| is_floor(grid, place)).map(|(place, way)| entry(place, way)),
        );
    }
}

struct Border<'a> {
    grid: &'a GridView<'a>,
    burnt_exits: &'a mut [bool],
    /// The minutes that the runner still needs, once he is on or beside an exit.
    minutes_out: Option<u32>,
}

impl Border<'_> {
    /// Settles the exits on and beside a cell that is being taken, and returns its ways.
    #[cold]
    fn visit(&mut self, place: Position, is_fire: bool) -> u8 {
        let grid = self.grid;
        for exit in beside(grid, place).filter(|&it| grid.is_on_border(it) && is_floor(grid, it)) {
            let index = match exit {
                Position { row: 0, col } => col,
                Position { row, col } if row == grid.rows - 1 => grid.cols + col,
                Position { row, col } => 2 * grid.cols + 2 * row + usize::from(col > 0),
            };
            self.burnt_exits[index] |= is_fire;
            if !self.burnt_exits[index] {
                self.minutes_out.get_or_insert(2);
            }
        }
        if !is_fire && grid.is_on_border(place) {
            self.minutes_out = Some(1);
        }
        let is_open = |offset| moved(grid, place, offset).is_some_and(|it| is_floor(grid, it));
        let is_way = |(down, right): (isize, isize)| {
            let is_passable = if down * right == 0 {
                is_open((down / 2, right / 2))
            } else {
                is_open((down, 0)) || is_open((0, right))
            };
            is_passable && is_open((down, right))
        };
        (0..WAYS.len()).map(|way| u8::from(is_way(WAYS[way])) << way).sum()
    }
}

fn is_floor(grid: &GridView, place: Position) -> bool {
    grid.text[place.row * grid.stride + place.col] == FLOOR
}

fn beside(grid: &GridView, place: Position) -> impl Iterator<Item = Position> {
    Step::ALL.into_iter().filter_map(move |step| grid.neighbour(place, step))
}

fn moved(grid: &GridView, place: Position, (down, right): (isize, isize)) -> Option<Position> {
    let (row, col) = (place.row.wrapping_add_signed(down), place.col.wrapping_add_signed(right));
    (row < grid.rows && col < grid.cols).then_some(Position::new(row, col))
}

/// The ways of the cells from `at`. Unless it `IS_INSIDE`, they may reach beyond the text.
#[inline(always)]
fn ways_of_block<S: Simd, const IS_INSIDE: bool>(
    simd: S,
    text: &[u8],
    at: usize,
    stride: usize,
) -> u8x64<S> {
    let (above, below) = (at.wrapping_sub(stride), at + stride);
    let (left, right) =
        (floor::<S, IS_INSIDE>(simd, text, at, -1), floor::<S, IS_INSIDE>(simd, text, at, 1));
    let (up, down) =
        (floor::<S, IS_INSIDE>(simd, text, above, 0), floor::<S, IS_INSIDE>(simd, text, below, 0));
    let open = [
        left & floor::<S, IS_INSIDE>(simd, text, at, -2),
        right & floor::<S, IS_INSIDE>(simd, text, at, 2),
        up & floor::<S, IS_INSIDE>(simd, text, above.wrapping_sub(stride), 0),
        down & floor::<S, IS_INSIDE>(simd, text, below + stride, 0),
        (up | left) & floor::<S, IS_INSIDE>(simd, text, above, -1),
        (up | right) & floor::<S, IS_INSIDE>(simd, text, above, 1),
        (down | right) & floor::<S, IS_INSIDE>(simd, text, below, 1),
        (down | left) & floor::<S, IS_INSIDE>(simd, text, below, -1),
    ];
    let (none, mut ways) = (u8x64::splat(simd, 0), u8x64::splat(simd, 0));
    for (way, open) in open.into_iter().enumerate() {
        ways |= open.select(u8x64::splat(simd, 1 << way), none);
    }
    ways
}

#[inline(always)]
fn floor<S: Simd, const IS_INSIDE: bool>(
    simd: S,
    text: &[u8],
    at: usize,
    right: isize,
) -> mask8x64<S> {
    let at = at.wrapping_add_signed(right);
    if IS_INSIDE || at < text.len().saturating_sub(BLOCK) {
        return u8x64::from_slice(simd, &text[at..at + BLOCK]).simd_eq(FLOOR);
    }
    u8x64::from_slice(simd, &crate::bits::clipped(text, at)).simd_eq(FLOOR)
}
