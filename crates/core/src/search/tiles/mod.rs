//! On a large grid, only the tiles that a front is crossing are worked on, eight minutes at a time.
//!
//! A tile's [board](super::checkerboard) has a margin of eight cells around the part it owns. In
//! eight minutes nothing from beyond the margin gets that far in, so a pass over a tile needs no
//! other data and stays in registers. Between passes, tiles trade only their fronts:
//!
//! ```text
//! +-------+-------+-------+
//! |       |   f   |       |     A front wakes its own tile, and each neighbour
//! |       | f   f |       |     whose margin it is in.
//! +-------f---F---f-------+
//! | awake | f   f | awake |
//! ```
//!
//! Nothing is tidied up during a race. A margin may show a cell as free that is not, and a sleeping
//! tile may show an old front, but what comes of either arrives after the true fronts did, and
//! finds the owned cells taken.
//!
//! A narrow front wastes most of each pass. The race then runs out of credit and gives up.

mod fronts;
mod layout;
mod pass;

use fronts::MINUTES;
use layout::{Layout, TILE_WORDS};
use pass::{Pass, Strips, Visit};

use super::Outcome;
use crate::{GridView, Join, SimdLevel, bits::ones, memory::zeros};

/// On a thinner grid, tiles would be mostly margin.
pub(super) const MIN_SIDE: usize = 32;

/// What a visit to a tile costs, in cells that the flat search would take in the same time.
const VISIT_COST: i64 = 24;

const FIRE: usize = 0;
const RUNNER: usize = 1;

/// The work that may be risked on tiles: a fraction of what the flat search needs just to start.
pub(super) fn starting_credit(grid: &GridView) -> i64 {
    (grid.len() / 1024) as i64 + 32 * VISIT_COST
}

#[derive(Debug, Default)]
pub(super) struct Tiles {
    /// Each tile's free cells, margin included.
    free: Vec<u64>,
    /// The fronts before and after a pass.
    fronts: [Vec<u64>; 2],
    /// One bit per tile each.
    awake: [Vec<u64>; 2],
    /// Woken from the strip to the right, and from that to the left.
    sideways: [Vec<u64>; 2],
    in_grid: Vec<u64>,
    /// By fire and by runner.
    visited: [Vec<u64>; 2],
    last_layout: Option<Layout>,
    visits: Vec<Visit>,
}

impl Tiles {
    pub fn race(&mut self, grid: &GridView, simd: SimdLevel, join: Join, credit: i64) -> Outcome {
        let layout = Layout::new(grid);
        self.prepare(&layout);
        for fire in grid.fires() {
            self.wake(FIRE, &layout, layout.tiles_that_see(fire));
        }
        self.wake(RUNNER, &layout, layout.tiles_that_see(grid.runner()));
        self.run(grid, &layout, simd, join, credit)
    }

    /// Whether a race that was given up ended with the fire out, and the runner in one place.
    pub fn has_lone_runner(&self) -> bool {
        let front_cells: usize =
            self.visits.iter().map(|visit| usize::from(visit.front_cells)).sum();
        let tiles = self.visits.iter().filter(|visit| visit.front_cells > 0).count();
        self.awake[FIRE].iter().all(|&tiles| tiles == 0) && tiles <= 2 && front_cells <= 8
    }

    fn prepare(&mut self, layout: &Layout) {
        if let Some(last) = self.last_layout.replace(*layout) {
            self.clear_fronts(&last);
        }
        let reserve = |buffer: &mut Vec<u64>, words: usize| {
            if buffer.len() < words + CACHE_LINE_WORDS {
                *buffer = zeros(words + CACHE_LINE_WORDS);
            }
        };
        reserve(&mut self.free, layout.tiles() * TILE_WORDS);
        for fronts in &mut self.fronts {
            reserve(fronts, layout.strips * layout.strip_words());
        }
        for set in self
            .awake
            .iter_mut()
            .chain(&mut self.visited)
            .chain(&mut self.sideways)
            .chain([&mut self.in_grid])
        {
            set.clear();
            set.resize(layout.tiles() / 64 + 2, 0);
        }
        for tile in layout.tiles_in_grid() {
            self.in_grid[tile / 64] |= 1 << (tile % 64);
        }
    }

    fn run(
        &mut self,
        grid: &GridView,
        layout: &Layout,
        simd: SimdLevel,
        join: Join,
        mut credit: i64,
    ) -> Outcome {
        let mut minute = 0;
        // A wide hall must not pay for a long corridor after it.
        let most_credit = credit.saturating_mul(8);
        while credit > 0 {
            if !self.plan_visits() {
                return Outcome::Trapped;
            }
            let [before, after] = &mut self.fronts;
            let pass = Pass { grid, layout, fronts: before, is_first: minute == 0, simd, join };
            let strips = Strips { first: 0, free: aligned(&mut self.free), fronts: after };
            pass.visit_all(&mut self.visits, strips);
            self.fronts.swap(0, 1);

            if let Some(exit) = self.visits.iter().filter_map(|visit| visit.exit_minute).min() {
                return Outcome::Escapes(minute + u32::from(exit) + 1);
            }
            credit -= self.in_grid.len() as i64;
            for index in 0..self.visits.len() {
                let Visit { tile, wakes, front_cells, .. } = self.visits[index];
                for kind in [FIRE, RUNNER] {
                    self.wake(kind, layout, (tile as usize, wakes[kind]));
                }
                credit += i64::from(front_cells) * i64::from(MINUTES) - VISIT_COST;
            }
            credit = credit.min(most_credit);
            minute += MINUTES;
        }
        Outcome::Undecided
    }

    /// Turns the awake tiles into visits. Returns whether the runner is still in the race.
    fn plan_visits(&mut self) -> bool {
        self.visits.clear();
        let mut has_runner = false;
        for word in 0..self.in_grid.len() {
            let awake = [FIRE, RUNNER]
                .map(|kind| std::mem::take(&mut self.awake[kind][word]) & self.in_grid[word]);
            let sideways = [0, 1].map(|side| std::mem::take(&mut self.sideways[side][word]));
            let is_set = |set: u64, bit: usize| set >> bit & 1 == 1;
            self.visits.extend(ones(awake[FIRE] | awake[RUNNER]).map(|bit| Visit {
                tile: (word * 64 + bit) as u32,
                has: awake.map(|set| is_set(set, bit)),
                is_woken_sideways: sideways.map(|set| is_set(set, bit)),
                is_new: !is_set(self.visited[FIRE][word] | self.visited[RUNNER][word], bit),
                ..Visit::default()
            }));
            self.visited[FIRE][word] |= awake[FIRE];
            self.visited[RUNNER][word] |= awake[RUNNER];
            has_runner |= awake[RUNNER] != 0;
        }
        has_runner
    }

    /// Wakes some of the 3 x 3 tiles around `tile`: three bits for each strip, left to right.
    fn wake(&mut self, kind: usize, layout: &Layout, (tile, around): (usize, u16)) {
        if around == 0 {
            return;
        }
        for strip in 0..3 {
            if strip != 1 && around & (0b111 << (3 * strip)) == 0 {
                continue;
            }
            let top = tile + strip * layout.bands - layout.bands - 1;
            let bits = u128::from(around >> (3 * strip) & 0b111) << (top % 64);
            let sideways = (strip != 1).then(|| &mut self.sideways[strip / 2]);
            for set in [&mut self.awake[kind]].into_iter().chain(sideways) {
                set[top / 64] |= bits as u64;
                set[top / 64 + 1] |= (bits >> 64) as u64;
            }
        }
    }

    fn clear_fronts(&mut self, layout: &Layout) {
        for (kind, visited) in self.visited.iter().enumerate() {
            let tiles = visited
                .iter()
                .enumerate()
                .flat_map(|(word, &bits)| ones(bits).map(move |bit| word * 64 + bit));
            for tile in tiles {
                for fronts in &mut self.fronts {
                    pass::clear_front(layout, tile, kind, fronts);
                }
            }
        }
    }
}

const CACHE_LINE_WORDS: usize = 8;

fn aligned(words: &mut [u64]) -> &mut [u64] {
    let skipped = words.as_ptr().align_offset(8 * CACHE_LINE_WORDS).min(CACHE_LINE_WORDS);
    &mut words[skipped..]
}
