//! Where the runner was among the exits in each minute, kept until the fire has come as far.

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
    /// The runner's awake slots with exits that were not burning when his latest period began.
    pub open: Vec<(usize, Block)>,
    /// For each of those, what he had reached in each minute of that period.
    visits: Vec<[Half; PERIOD as usize]>,
}

impl Exits {
    /// Adds the exits that the `runner` may reach in the period that begins.
    #[inline(always)]
    pub fn watch<S: Simd>(
        &mut self,
        simd: S,
        grid: &GridView,
        map: &Map,
        fire: &Reached,
        runner: &Reached,
    ) {
        for slot in runner.awake() {
            let corner = map.homes[slot].corner;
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

    /// Notes what the `runner` has reached at `minute`, which made `colour`.
    #[inline(always)]
    pub fn note(&mut self, runner: &Reached, minute: u32, colour: usize) {
        for (&(slot, _), visits) in self.open.iter().zip(&mut self.visits) {
            visits[(minute % PERIOD) as usize] = runner.at(slot)[colour];
        }
    }

    /// An exit that the runner had reached at `minute`, which made `colour`, and `fire` has not.
    #[inline(always)]
    pub fn safe_one<S: Simd>(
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
                return safe.put().any_cell(colour, map.homes[slot].corner);
            }
        }
        None
    }
}
