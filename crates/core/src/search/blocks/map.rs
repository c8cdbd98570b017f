//! The blocks of some bands of a grid. Each is read from the text when a front first comes near.
//!
//! A block has a *place*, counted in reading order with a frame of unused ones. Once read it also
//! has a *slot*, counted in the order of reading, so memory goes only where the fronts do:
//!
//! ```text
//!  0  1  2  3        0 0 0 0
//!  4 [5  6  7]       0 3 1 0     Three blocks have been read.
//!  8 [9 10 11]       0 0 2 0     Slot 0 is empty, and stands for all the others.
//! 12 13 14 15        0 0 0 0
//! ```

use std::ops::Range;

use super::block::{self, Block, COLS, ROWS};
use crate::{GridView, Position, SimdLevel, format::FLOOR, memory, pile::Pile, simd::with_simd};

const UNREAD: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Home {
    pub place: usize,
    /// The top left cell.
    pub corner: Position,
    /// From its place to that above, below, to the left and to the right, or 0 if there is none.
    pub steps: [u32; 4],
}

#[derive(Debug, Default)]
pub(super) struct Map {
    pub bands: Range<usize>,
    /// All but the far half of a band that is shared with another map, whose fronts it cannot see.
    pub own_rows: Range<usize>,
    /// From a place to the one below.
    pub width: usize,
    /// By place.
    slots: Vec<u32>,
    /// By slot.
    pub floors: Pile<Block>,
    pub homes: Vec<Home>,
    /// How many slots to have room for.
    pub room: usize,
}

impl Map {
    pub fn reset(&mut self, grid: &GridView, bands: Range<usize>) {
        for home in self.homes.drain(..) {
            self.slots[home.place] = UNREAD;
        }
        self.width = grid.cols.div_ceil(COLS) + 1;
        // The blocks of a thin grid are mostly empty, and few of them are ever read.
        self.room = bands.len() * grid.cols.div_ceil(COLS).min(grid.cols / 16) + 1;
        let margin = |is_shared: bool| usize::from(is_shared) * ROWS / 2;
        let (top, bottom) = (bands.start * ROWS, bands.end * ROWS);
        self.own_rows = top + margin(top > 0)..bottom - margin(bottom < grid.rows);
        self.bands = bands;
        if self.slots.len() < self.places() {
            self.slots = memory::zeros(self.places());
        }
        self.floors.clear_for(self.room);
        self.homes.push(Home { place: 0, corner: Position::new(0, 0), steps: [0; 4] });
    }

    pub fn places(&self) -> usize {
        (self.bands.len() + 2) * self.width
    }

    /// The place of `cell`, if it is in these bands.
    pub fn place_of(&self, cell: Position) -> Option<usize> {
        let (band, first) = (cell.row / ROWS, self.bands.start);
        self.bands.contains(&band).then(|| (band - first + 1) * self.width + cell.col / COLS + 1)
    }

    /// The slots of the block at `place`, and of those above, below, to the left and to the right.
    #[inline(always)]
    pub fn slots_around(&self, place: usize) -> [u32; 5] {
        [place, place - self.width, place + self.width, place - 1, place + 1]
            .map(|it| self.slots[it])
    }

    /// The slot of the block at `place`, which is read if it has not been.
    #[inline(always)]
    pub fn slot(&mut self, level: SimdLevel, grid: &GridView, place: usize) -> usize {
        if self.slots[place] == UNREAD {
            self.read(level, grid, place);
        }
        self.slots[place] as usize
    }

    /// Memory gives a long piece of a row much faster than its parts, so on a wide grid a few
    /// blocks are read together.
    #[inline(never)]
    fn read(&mut self, level: SimdLevel, grid: &GridView, place: usize) {
        let (width, strip) = (self.width, place % self.width - 1);
        let (band, len) = (self.bands.start + place / width - 1, (width / 16).clamp(1, 4));
        let strips = strip / len * len..(strip / len * len + len).min(width - 1);
        for row in (band * ROWS..(band + 1) * ROWS).take_while(|_| len > 1) {
            for strip in strips.start..=strips.end {
                memory::prefetch(grid.text, row * grid.stride + strip * COLS);
            }
        }
        for (strip, place) in strips.clone().zip(place - strip + strips.start..) {
            let (slot, corner) = (self.homes.len(), Position::new(band * ROWS, strip * COLS));
            let steps = [
                width as u32 * u32::from(band > self.bands.start),
                width as u32 * u32::from(band + 1 < self.bands.end),
                u32::from(strip > 0),
                u32::from(strip + 2 < width),
            ];
            self.slots[place] = slot as u32;
            self.homes.push(Home { place, corner, steps });
            let floor = self.floors.grown_to(slot);
            with_simd!(level, simd => block::read(simd, grid, corner, [(FLOOR, floor)]));
        }
    }
}
