//! The bitset BFS for a small grid, of up to 5 x 2 blocks. Every block advances in every minute.
//!
//! With so few blocks, choosing the active ones would cost more than advancing them all. The fire
//! starts at minute 0, so only the frontiers and the unvisited floor are stored. Whoever reaches a
//! cell first removes it from the floor:
//!
//! ```text
//! F . # . .       . F # J .
//! . . . J .       F . J . J
//! ```

use fearless_simd::{prelude::*, u32x16};

use super::{
    PERIOD,
    block::{self, Block, COLS, Cells, EMPTY, ROWS},
};
use crate::{
    GridView, Position, SimdLevel,
    format::FLOOR,
    search::{Outcome, handover::Budget},
    simd::with_simd,
};

/// Heights and widths in this file count blocks.
const MAX_HEIGHT: usize = 5;
const FIRE: usize = 0;
const RUNNER: usize = 1;

/// Two blocks in each row, with an empty row above and below as padding.
#[derive(Debug, Default)]
pub(in crate::search) struct Small([[Tile; 2]; MAX_HEIGHT + 2]);

/// The state of one block.
#[derive(Clone, Copy, Debug, Default)]
struct Tile {
    free: Block,
    exits: Block,
    frontiers: [Block; 2],
}

impl Small {
    pub fn fits(grid: &GridView) -> bool {
        grid.rows <= MAX_HEIGHT * ROWS && grid.cols <= 2 * COLS
    }

    pub fn search(&mut self, grid: &GridView, level: SimdLevel, budget: &mut Budget) -> Outcome {
        let (height, width) = (grid.rows.div_ceil(ROWS).min(MAX_HEIGHT), grid.cols.div_ceil(COLS));
        with_simd!(level, simd => {
            let colour = self.set_up(simd, grid, height, width);
            match (height, width) {
                // A local copy stays in registers. There a single block is as fast as the queue BFS
                // on any maze, so it needs no budget.
                (1, 1) => {
                    let none = [Tile::default(); 2];
                    run::<_, 1>(simd, &mut [none, self.0[1], none], colour, None)
                }
                (_, 1) => run::<_, 1>(simd, &mut self.0[..height + 2], colour, Some(budget)),
                (_, _) => run::<_, 2>(simd, &mut self.0[..height + 2], colour, Some(budget)),
            }
        })
    }

    /// Reads the grid into the blocks. Returns the colour of the runner's start.
    #[inline(always)]
    fn set_up<S: Simd>(&mut self, simd: S, grid: &GridView, height: usize, width: usize) -> usize {
        for col in 0..width {
            for row in 0..height {
                let Tile { free, exits, frontiers: [fire, runner] } = &mut self.0[row + 1][col];
                let corner = Position::new(row * ROWS, col * COLS);
                block::read(simd, grid, corner, [(FLOOR, free), (grid.symbols.fire, fire)]);
                let [even, odd] = block::border(simd, grid, corner);
                (*exits, *runner) = ([even.put(), odd.put()], EMPTY);
            }
            self.0[height + 1][col].frontiers = [EMPTY; 2];
        }
        let runner = grid.runner();
        let tile = &mut self.0[runner.row / ROWS + 1][runner.col / COLS];
        block::insert(&mut tile.frontiers[RUNNER], runner);
        block::colour(runner)
    }
}

#[inline(always)]
fn run<S: Simd, const WIDTH: usize>(
    simd: S,
    tiles: &mut [[Tile; 2]],
    colour: usize,
    mut budget: Option<&mut Budget>,
) -> Outcome {
    let mut has_fire = true;
    for minute in 1.. {
        let is_out = match (colour + minute as usize) % 2 {
            0 => step::<S, 0, WIDTH>(simd, tiles, minute, has_fire),
            _ => step::<S, 1, WIDTH>(simd, tiles, minute, has_fire),
        };
        if is_out {
            return Outcome::Escapes(minute + 1);
        } else if minute == 2 || minute % (PERIOD / 2) == 0 {
            let [fire, runner] = patches::<S, WIDTH>(simd, tiles);
            has_fire = fire > 0;
            if runner == 0 {
                return Outcome::Trapped;
            } else if let Some(budget) = budget.as_mut().filter(|_| minute % PERIOD == 0) {
                budget.charge((tiles.len() - 2) * WIDTH, fire, runner);
                if budget.is_used_up() {
                    break;
                }
            }
        }
    }
    Outcome::HandOver
}

/// Computes the next frontiers, which have colour `TO`. Tells whether the runner is on an exit.
#[inline(always)]
fn step<S: Simd, const TO: usize, const WIDTH: usize>(
    simd: S,
    tiles: &mut [[Tile; 2]],
    minute: u32,
    has_fire: bool,
) -> bool {
    let mut at_exit = u32x16::splat(simd, 0);
    for row in 1..tiles.len() - 1 {
        for col in 0..WIDTH {
            let mut free = tiles[row][col].free[TO].get(simd);
            if has_fire {
                let mut fire = beside::<S, TO, WIDTH>(simd, tiles, row, col, FIRE).and(free);
                free = free.without(fire);
                let own = &mut tiles[row][col].frontiers[FIRE][TO];
                if minute == 1 {
                    // A fire that starts on the other colour than the runner joins a minute late.
                    // By parity it could never tie with him, so the answer is the same.
                    fire = fire.or(own.get(simd));
                }
                *own = fire.put();
            }
            let runner = beside::<S, TO, WIDTH>(simd, tiles, row, col, RUNNER).and(free);
            let tile = &mut tiles[row][col];
            (tile.frontiers[RUNNER][TO], tile.free[TO]) =
                (runner.put(), free.without(runner).put());
            at_exit |= runner.and(tile.exits[TO].get(simd)).folded();
        }
    }
    !at_exit.simd_eq(0).all_true()
}

/// The cells of colour `TO` in a block that are next to the frontier of `who`.
#[inline(always)]
fn beside<S: Simd, const TO: usize, const WIDTH: usize>(
    simd: S,
    tiles: &[[Tile; 2]],
    row: usize,
    col: usize,
    who: usize,
) -> Cells<S> {
    let at = |row: usize, col: usize| {
        if col < WIDTH { &tiles[row][col].frontiers[who] } else { &EMPTY }
    };
    let (left, right) = (at(row, col.wrapping_sub(1)), at(row, col + 1));
    let around = [at(row, col), at(row - 1, col), at(row + 1, col), left, right];
    block::neighbours::<S, TO>(simd, around)
}

/// How many patches hold the last two frontiers of the fire, and of the runner.
#[inline(always)]
fn patches<S: Simd, const WIDTH: usize>(simd: S, tiles: &[[Tile; 2]]) -> [usize; 2] {
    let mut patches = [0; 2];
    for row in &tiles[1..tiles.len() - 1] {
        for tile in &row[..WIDTH] {
            for (patches, frontier) in patches.iter_mut().zip(&tile.frontiers) {
                *patches += block::both(simd, frontier).patches().count_ones() as usize;
            }
        }
    }
    patches
}
