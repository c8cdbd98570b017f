//! Eight tiny cases race at once, one in each lane of a vector.
//!
//! A case is a string of one to three words, with a bit for each byte of its text. Cases of as many
//! words are put side by side, and a minute shifts each lane by 1 and by its own stride:
//!
//! ```text
//! lane 0    # . # / . J . / # # # /           stride 4
//! lane 1    . J / F . /                       stride 3
//! ...
//! ```
//!
//! Every byte is checked on the way in. A run ends before its first case that is not clean, which
//! is left to the reader.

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
    /// What lies beyond an unclean case is work lost, so after one the runs start short again.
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
        // Three counts in one register: in memory, each would wait for the last.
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

    /// Answers the `count` cases of `W` words. Returns the index of the first that is not clean.
    #[inline(always)]
    fn answer_all<S: Simd, const W: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        symbols: Symbols,
        count: usize,
    ) -> usize {
        let mut first_unclean = usize::MAX;
        for indices in self.by_words[W - 1][..count].chunks(LANES) {
            let mut group = Group::<W>::EMPTY;
            for (lane, &index) in (0..LANES).zip(indices) {
                let case = &self.cases[usize::from(index) % LONGEST_RUN];
                if !group.load(simd, lane, text, case, symbols) {
                    first_unclean = first_unclean.min(index.into());
                }
            }
            for (&index, time) in indices.iter().zip(group.race(simd)) {
                let is_in_time = (time as u32).wrapping_sub(1)
                    < self.cases[usize::from(index) % LONGEST_RUN].deadline;
                self.times[usize::from(index) % LONGEST_RUN] =
                    std::hint::select_unpredictable(is_in_time, Some(time as u32), None);
            }
        }
        first_unclean
    }
}

/// By word, and then by lane.
type Words<const W: usize> = [[u64; LANES]; W];
type Bits<S, const W: usize> = [u64x8<S>; W];

struct Group<const W: usize> {
    cells: Words<W>,
    free: Words<W>,
    fire: Words<W>,
    runner: Words<W>,
    strides: [u64; LANES],
}

impl<const W: usize> Group<W> {
    const NONE: Words<W> = [[0; LANES]; W];
    const EMPTY: Self = Self {
        cells: Self::NONE,
        free: Self::NONE,
        fire: Self::NONE,
        runner: Self::NONE,
        strides: [1; LANES],
    };

    /// Returns whether the case is clean. Two line ends of any kind read as a CRLF does.
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        simd: S,
        lane: usize,
        text: &[u8],
        case: &TinyCase,
        symbols: Symbols,
    ) -> bool {
        let Some(bytes) = text[case.start..].first_chunk::<TINY_BYTES>() else { return false };
        let fences = if case.has_returns { &RETURNS_AND_LINE_ENDS } else { &LINE_ENDS };
        let (inside, fences) =
            (&FIRST_BITS[usize::from(case.len)], &fences[usize::from(case.stride) % 64]);
        let (mut strays, mut runners) = (0, 0);
        for word in 0..W {
            let block = u8x64::from_slice(simd, &bytes[word * BLOCK..][..BLOCK]);
            let (floor, fire, runner) =
                (block.simd_eq(FLOOR), block.simd_eq(symbols.fire), block.simd_eq(symbols.runner));
            let cells = (floor | fire | runner | block.simd_eq(WALL)).to_bitmask() & inside[word];
            let line_ends = (block.simd_eq(b'\n') | block.simd_eq(b'\r')).to_bitmask();
            strays |= inside[word] & !(line_ends & fences[word] | cells & !fences[word]);
            self.cells[word][lane] = cells;
            self.free[word][lane] = floor.to_bitmask() & cells;
            self.fire[word][lane] = fire.to_bitmask() & cells;
            self.runner[word][lane] = runner.to_bitmask() & cells;
            runners += self.runner[word][lane].count_ones();
        }
        self.strides[lane] = case.stride.into();
        (strays == 0) & (runners == 1)
    }

    /// The escape times, with 0 for none.
    #[inline(always)]
    fn race<S: Simd>(&self, simd: S) -> [u64; LANES] {
        let (zero, stride) = (u64x8::splat(simd, 0), u64x8::from_slice(simd, &self.strides));
        let (cells, mut free) = (vectors(simd, &self.cells), vectors(simd, &self.free));
        let (mut fire, mut runner) = (vectors(simd, &self.fire), vectors(simd, &self.runner));
        let mut exits = cells;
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
                return times.to_array();
            }
            minute += 1;
        }
    }
}

#[inline(always)]
fn vectors<S: Simd, const W: usize>(simd: S, words: &Words<W>) -> Bits<S, W> {
    let mut bits = [u64x8::splat(simd, 0); W];
    for word in 0..W {
        bits[word] = u64x8::from_slice(simd, &words[word]);
    }
    bits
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

/// Moves a front on by a minute, and returns the union of its words.
#[inline(always)]
fn advance<S: Simd, const W: usize>(
    front: &mut Bits<S, W>,
    free: &mut Bits<S, W>,
    stride: u64x8<S>,
    zero: u64x8<S>,
) -> u64x8<S> {
    let (old, mut union) = (*front, zero);
    for word in 0..W {
        let [left, right, above, below] = neighbours(&old, word, stride, zero);
        front[word] = (left | right | above | below) & free[word];
        free[word] ^= front[word];
        union |= front[word];
    }
    union
}
