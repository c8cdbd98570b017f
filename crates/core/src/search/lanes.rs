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
        let (mut first_unclean, mut group) = (usize::MAX, Group::<W>::EMPTY);
        for indices in self.by_words[W - 1][..count].chunks(LANES) {
            for (lane, &index) in (0..LANES).zip(indices) {
                let case = &self.cases[usize::from(index) % LONGEST_RUN];
                group.load(simd, lane, text, case, symbols);
            }
            let (unclean, times) = group.race(simd);
            if let Some(&index) = indices.get(unclean.trailing_zeros() as usize) {
                first_unclean = first_unclean.min(index.into());
            }
            for (&index, time) in indices.iter().zip(times) {
                let index = usize::from(index) % LONGEST_RUN;
                let is_in_time = (time as u32).wrapping_sub(1) < self.cases[index].deadline;
                self.times[index] = select_unpredictable(is_in_time, Some(time as u32), None);
            }
        }
        first_unclean
    }
}

type Bits<S, const W: usize> = [u64x8<S>; W];

struct Group<const W: usize> {
    /// By word, then by the kinds in [`Self::load`], then by lane.
    masks: [[[u64; LANES]; 7]; W],
    strides: [u64; LANES],
}

impl<const W: usize> Group<W> {
    const EMPTY: Self = Self { masks: [[[0; LANES]; 7]; W], strides: [1; LANES] };

    /// Two line ends of any kind read as a CRLF does.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, lane: usize, text: &[u8], case: &TinyCase, of: Symbols) {
        let (blocks, _) = text[case.start..][..TINY_BYTES].as_chunks();
        let fences = if case.has_returns { &RETURNS_AND_LINE_ENDS } else { &LINE_ENDS };
        for (word, masks) in self.masks.iter_mut().enumerate() {
            let [inside, fence, line_end, wall, floor, fire, runner] = masks;
            let block = u8x64::load_array_ref(simd, &blocks[word]);
            inside[lane] = FIRST_BITS[usize::from(case.len)][word];
            fence[lane] = fences[usize::from(case.stride) % 64][word];
            line_end[lane] = (block.simd_eq(b'\n') | block.simd_eq(b'\r')).to_bitmask();
            wall[lane] = block.simd_eq(WALL).to_bitmask();
            floor[lane] = block.simd_eq(FLOOR).to_bitmask();
            fire[lane] = block.simd_eq(of.fire).to_bitmask();
            runner[lane] = block.simd_eq(of.runner).to_bitmask();
        }
        self.strides[lane] = case.stride.into();
    }

    /// A bit for each lane that is not clean, and the escape times, with 0 for none.
    #[inline(always)]
    fn race<S: Simd>(&self, simd: S) -> (u64, [u64; LANES]) {
        let (zero, stride) = (u64x8::splat(simd, 0), u64x8::from_slice(simd, &self.strides));
        let [mut cells, mut free, mut fire, mut runner, mut exits] = [[zero; W]; 5];
        let (mut strays, mut runners) = (zero, zero);
        for (word, masks) in self.masks.iter().enumerate() {
            let [inside, fence, line_end, wall, floor, fires, start] =
                masks.map(|mask| u64x8::load_array(simd, mask));
            (cells[word], free[word]) = (inside & !fence, inside & floor);
            (fire[word], runner[word]) = (inside & fires, inside & start);
            strays |= inside & !(fence & line_end | !fence & (wall | floor | fires | start));
            // All but the first runner are strays.
            strays |= runner[word] & runners.simd_eq(0).select(runner[word] - 1, !zero);
            runners |= runner[word];
        }
        let unclean = (!strays.simd_eq(0) | runners.simd_eq(0)).to_bitmask();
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
                return (unclean, times.to_array());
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
