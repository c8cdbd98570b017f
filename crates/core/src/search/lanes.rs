//! Solves eight tiny cases at once, one in each lane of a SIMD vector.
//!
//! A case is a bitset of one to three words, with one bit for each byte of its text. Cases with the
//! same number of words share a vector. One BFS layer shifts each lane by 1 and by its own stride,
//! which is the number of bytes in a row:
//!
//! ```text
//! lane 0    # . # / . J . / # # # /           stride 4
//! lane 1    . J / F . /                       stride 3
//! ...
//! ```
//!
//! Every byte is checked as it is loaded. A run of cases ends before the first messy or invalid
//! one, which is left to [`Reader::next_case`].

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u8x64, u64x8};

use crate::{
    Reader,
    bits::{BLOCK, FIRST_BITS, LINE_ENDS, RETURNS_AND_LINE_ENDS, TINY_BYTES},
    format::{FLOOR, Symbols, WALL},
    read::TinyCase,
};

const LANES: usize = 8;
const LONGEST_RUN: usize = 128;

#[derive(Debug)]
pub(super) struct Lanes {
    cases: [TinyCase; LONGEST_RUN],
    times: [Option<u32>; LONGEST_RUN],
    /// The indices of the cases of one, two and three words.
    by_words: [[u8; LONGEST_RUN]; 3],
    /// How many cases to try in the next run. All work after a messy case is wasted, so after one
    /// the runs start short again.
    run_len: usize,
}

impl Default for Lanes {
    fn default() -> Self {
        Self {
            cases: [TinyCase::default(); LONGEST_RUN],
            times: [None; LONGEST_RUN],
            by_words: [[0; LONGEST_RUN]; 3],
            run_len: LONGEST_RUN,
        }
    }
}

impl Lanes {
    #[inline(always)]
    pub fn answer_run<S: Simd>(&mut self, simd: S, reader: &mut Reader) -> &[Option<u32>] {
        let found = reader.peek_run(&mut self.cases[..self.run_len]);
        let (text, symbols) = reader.text_and_symbols();
        // The three counters share one register. In memory, each increment would wait for the
        // previous one.
        let mut counts = 0_u64;
        for (index, case) in self.cases[..found].iter().enumerate() {
            let class = usize::from(case.len - 1) / BLOCK % 3;
            self.by_words[class][(counts >> (16 * class)) as usize % LONGEST_RUN] = index as u8;
            counts += 1 << (16 * class);
        }
        let count = |class: usize| usize::from((counts >> (16 * class)) as u16);
        let clean = found
            .min(self.answer_all::<S, 1>(simd, text, symbols, count(0)))
            .min(self.answer_all::<S, 2>(simd, text, symbols, count(1)))
            .min(self.answer_all::<S, 3>(simd, text, symbols, count(2)));
        self.run_len =
            if clean < found { clean + 1 } else { LONGEST_RUN.min(self.run_len + found) };
        reader.skip_run(&self.cases[..clean]);
        &self.times[..clean]
    }

    /// Answers the `count` cases of `W` words. Returns the index of the first that is not clean, or
    /// `usize::MAX`.
    #[inline(always)]
    fn answer_all<S: Simd, const W: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        symbols: Symbols,
        count: usize,
    ) -> usize {
        let (mut first_messy, mut group) = (usize::MAX, Group::<W>::EMPTY);
        for indices in self.by_words[W - 1][..count].chunks(LANES) {
            for (lane, &index) in (0..LANES).zip(indices) {
                let case = &self.cases[usize::from(index) % LONGEST_RUN];
                group.load(simd, lane, text, case, symbols);
            }
            let (messy, times) = group.solve(simd);
            if let Some(&index) = indices.get(messy.trailing_zeros() as usize) {
                first_messy = first_messy.min(index.into());
            }
            for (&index, time) in indices.iter().zip(times) {
                let index = usize::from(index) % LONGEST_RUN;
                let is_in_time = (time as u32).wrapping_sub(1) < self.cases[index].deadline;
                self.times[index] = select_unpredictable(is_in_time, Some(time as u32), None);
            }
        }
        first_messy
    }
}

type Bits<S, const W: usize> = [u64x8<S>; W];

/// Eight cases of `W` words each.
struct Group<const W: usize> {
    /// Indexed by word, then by the kind of mask (see [`Self::load`]), then by lane.
    masks: [[[u64; LANES]; 7]; W],
    strides: [u64; LANES],
}

impl<const W: usize> Group<W> {
    const EMPTY: Self = Self { masks: [[[0; LANES]; 7]; W], strides: [1; LANES] };

    /// Puts `case` in `lane`. In a CRLF case, any two line-end bytes after a row read the same as
    /// CRLF.
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        simd: S,
        lane: usize,
        text: &[u8],
        case: &TinyCase,
        symbols: Symbols,
    ) {
        let (blocks, _) = text[case.start..][..TINY_BYTES].as_chunks();
        let expected_ends = if case.has_returns { &RETURNS_AND_LINE_ENDS } else { &LINE_ENDS };
        for (word, masks) in self.masks.iter_mut().enumerate() {
            let [inside, expected_end, line_end, wall, floor, fire, runner] = masks;
            let block = u8x64::load_array_ref(simd, &blocks[word]);
            inside[lane] = FIRST_BITS[usize::from(case.len)][word];
            expected_end[lane] = expected_ends[usize::from(case.stride) % 64][word];
            line_end[lane] = (block.simd_eq(b'\n') | block.simd_eq(b'\r')).to_bitmask();
            wall[lane] = block.simd_eq(WALL).to_bitmask();
            floor[lane] = block.simd_eq(FLOOR).to_bitmask();
            fire[lane] = block.simd_eq(symbols.fire).to_bitmask();
            runner[lane] = block.simd_eq(symbols.runner).to_bitmask();
        }
        self.strides[lane] = case.stride.into();
    }

    /// Returns a bit for each lane that is not clean, and the escape times, with 0 for no escape.
    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S) -> (u64, [u64; LANES]) {
        let (zero, stride) = (u64x8::splat(simd, 0), u64x8::from_slice(simd, &self.strides));
        let [mut cells, mut free, mut fire, mut runner, mut exits] = [[zero; W]; 5];
        let (mut bad_bytes, mut runners) = (zero, zero);
        for (word, masks) in self.masks.iter().enumerate() {
            let [inside, expected_end, line_end, wall, floor, fires, start] =
                masks.map(|mask| u64x8::load_array(simd, mask));
            (cells[word], free[word]) = (inside & !expected_end, inside & floor);
            (fire[word], runner[word]) = (inside & fires, inside & start);
            bad_bytes |= inside
                & !(expected_end & line_end | !expected_end & (wall | floor | fires | start));
            // Every runner after the first is a bad byte.
            bad_bytes |= runner[word] & runners.simd_eq(0).select(runner[word] - 1, !zero);
            runners |= runner[word];
        }
        let messy = (!bad_bytes.simd_eq(0) | runners.simd_eq(0)).to_bitmask();
        for (word, exits) in exits.iter_mut().enumerate() {
            let [left, right, above, below] = neighbours(&cells, word, stride, zero);
            *exits = !(left & right & above & below);
        }
        let (mut times, mut minute) = (zero, 1);
        loop {
            let mut at_exit = zero;
            for word in 0..W {
                at_exit |= runner[word] & exits[word];
            }
            let is_inside = at_exit.simd_eq(0);
            times = is_inside.select(times, u64x8::splat(simd, minute));
            advance(&mut fire, &mut free, stride, zero);
            for free in &mut free {
                *free = is_inside.select(*free, zero);
            }
            if advance(&mut runner, &mut free, stride, zero).simd_eq(0).all_true() {
                return (messy, times.to_array());
            }
            minute += 1;
        }
    }
}

/// For each cell of a word, the bits of its four neighbours.
#[inline(always)]
fn neighbours<S: Simd, const W: usize>(
    bits: &Bits<S, W>,
    word: usize,
    stride: u64x8<S>,
    zero: u64x8<S>,
) -> [u64x8<S>; 4] {
    let (here, rest) = (bits[word], zero + 64 - stride);
    let [mut left, mut right, mut above, mut below] =
        [here << 1, here >> 1, here << stride, here >> stride];
    if word > 0 {
        (left, above) = (left | bits[word - 1] >> 63, above | bits[word - 1] >> rest);
    }
    if word + 1 < W {
        (right, below) = (right | bits[word + 1] << 63, below | bits[word + 1] << rest);
    }
    [left, right, above, below]
}

/// Advances a frontier by one minute. Returns the OR of its words, which is 0 once it is empty.
#[inline(always)]
fn advance<S: Simd, const W: usize>(
    frontier: &mut Bits<S, W>,
    free: &mut Bits<S, W>,
    stride: u64x8<S>,
    zero: u64x8<S>,
) -> u64x8<S> {
    let (old, mut union) = (*frontier, zero);
    for word in 0..W {
        let [left, right, above, below] = neighbours(&old, word, stride, zero);
        frontier[word] = (left | right | above | below) & free[word];
        free[word] ^= frontier[word];
        union |= frontier[word];
    }
    union
}
