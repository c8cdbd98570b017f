//! Records which exits the runner had reached in each minute of a period. The fire's BFS runs after
//! his, and is compared with this record.

use fearless_simd::prelude::*;

use super::{
    PERIOD,
    block::{self, Block, COLS, Half, ROWS},
    map::Map,
    reached::Reached,
};
use crate::{GridView, Position};

#[derive(Debug, Default)]
pub(super) struct Exits {
    /// The slots of the runner's active blocks, each with its exits that had not burnt when his
    /// latest period began. Blocks with no such exit are left out.
    pub open: Vec<(usize, Block)>,
    /// For each entry of `open`, the cells that the runner had reached in each minute of that
    /// period.
    visits: Vec<[Half; PERIOD as usize]>,
}

impl Exits {
    /// Adds to `open` the exits that the runner may reach in the coming period.
    #[inline(always)]
    pub fn watch<S: Simd>(
        &mut self,
        simd: S,
        grid: &GridView,
        map: &Map,
        fire: &Reached,
        runner: &Reached,
    ) {
        for slot in runner.active() {
            let corner = map.locations[slot].corner;
            let is_inner = (corner.row > 0)
                & (corner.row + ROWS < grid.rows)
                & (corner.col > 0)
                & (corner.col + COLS < grid.cols);
            if is_inner {
                continue;
            }
            let own = block::in_rows(simd, corner, &map.own_rows);
            let mut exits = block::border(simd, grid, corner);
            for (colour, exits) in exits.iter_mut().enumerate() {
                let floor = map.floors[slot][colour].get(simd);
                *exits = exits.and(own).and(floor).without(fire.at(slot)[colour].get(simd));
            }
            if !exits[0].or(exits[1]).is_empty() {
                self.open.push((slot, [exits[0].put(), exits[1].put()]));
            }
        }
        self.visits.resize_with(self.open.len().max(self.visits.len()), Default::default);
    }

    /// Records the cells that the runner has reached at `minute`. `colour` is that minute's colour.
    #[inline(always)]
    pub fn record(&mut self, runner: &Reached, minute: u32, colour: usize) {
        for (&(slot, _), visits) in self.open.iter().zip(&mut self.visits) {
            visits[(minute % PERIOD) as usize] = runner.at(slot)[colour];
        }
    }

    /// An exit that the runner had reached at `minute` and that `fire` has not reached. `colour` is
    /// that minute's colour.
    #[inline(always)]
    pub fn safe_exit<S: Simd>(
        &self,
        simd: S,
        map: &Map,
        fire: &Reached,
        minute: u32,
        colour: usize,
    ) -> Option<Position> {
        for (&(slot, ref exits), visits) in self.open.iter().zip(&self.visits) {
            let met = visits[(minute % PERIOD) as usize].get(simd).and(exits[colour].get(simd));
            let safe = met.without(fire.at(slot)[colour].get(simd));
            if !safe.is_empty() {
                return safe.put().any_cell(colour, map.locations[slot].corner);
            }
        }
        None
    }
}
