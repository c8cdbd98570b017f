//! Turns text into bit masks, one bit per byte.

use fearless_simd::{prelude::*, u8x64};

/// The number of text bytes that one `u64` mask covers.
pub(crate) const BLOCK: usize = 64;

/// The longest text of a tiny grid. Its mask fits three words.
pub(crate) const TINY_BYTES: usize = 3 * BLOCK;

/// A bitset of up to [`TINY_BYTES`] bits. The fourth word pads it to the size of a vector.
pub(crate) type TinyBits = [u64; 4];

/// `FIRST_BITS[n]` has its first `n` bits set.
pub(crate) static FIRST_BITS: [TinyBits; TINY_BYTES + 1] = {
    let mut table = [[0; 4]; TINY_BYTES + 1];
    let mut bit = 0;
    while bit < TINY_BYTES {
        table[bit + 1] = table[bit];
        table[bit + 1][bit / 64] |= 1 << (bit % 64);
        bit += 1;
    }
    table
};

/// `LINE_ENDS[stride]` marks the last byte of each line of `stride` bytes.
pub(crate) static LINE_ENDS: [TinyBits; TINY_BYTES + 1] = last_of_each_line(1);
/// As [`LINE_ENDS`], but marks the last two bytes, for CRLF.
pub(crate) static RETURNS_AND_LINE_ENDS: [TinyBits; TINY_BYTES + 1] = last_of_each_line(2);

const fn last_of_each_line(bytes: usize) -> [TinyBits; TINY_BYTES + 1] {
    let mut table = [[0; 4]; TINY_BYTES + 1];
    let mut stride = 1;
    while stride <= TINY_BYTES {
        let mut bit = 0;
        while bit < TINY_BYTES {
            table[stride][bit / 64] |= ((bit % stride + bytes >= stride) as u64) << (bit % 64);
            bit += 1;
        }
        stride += 1;
    }
    table
}

/// The 64 bytes of `text` from `offset`. Bytes outside `text` read as zeros. `offset` may be a
/// negative number that has wrapped around.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, text: &[u8], offset: usize) -> u8x64<S> {
    match text.get(offset..).and_then(<[u8]>::first_chunk) {
        Some(block) => u8x64::load_array_ref(simd, block),
        None => u8x64::load_array(simd, clipped(text, offset)),
    }
}

/// As [`load`], at one byte before `offset`, at `offset`, and at one byte after.
#[inline(always)]
pub(crate) fn window<S: Simd>(simd: S, text: &[u8], offset: usize) -> [u8x64<S>; 3] {
    let (start, spare) = (offset.wrapping_sub(1), &mut None);
    let bytes: &[u8; BLOCK + 2] = match text.get(start..).and_then(<[u8]>::first_chunk) {
        Some(bytes) => bytes,
        None => spare.insert(clipped(text, start)),
    };
    [
        u8x64::from_slice(simd, &bytes[..BLOCK]),
        u8x64::from_slice(simd, &bytes[1..=BLOCK]),
        u8x64::from_slice(simd, &bytes[2..]),
    ]
}

#[cold]
#[inline(never)]
fn clipped<const N: usize>(text: &[u8], offset: usize) -> [u8; N] {
    let missing = if offset.cast_signed() < 0 { offset.wrapping_neg().min(N) } else { 0 };
    let rest = text.get(offset.wrapping_add(missing)..).unwrap_or_default();
    let (mut block, len) = ([0; N], rest.len().min(N - missing));
    block[missing..missing + len].copy_from_slice(&rest[..len]);
    block
}

/// A word whose lowest `count` bits are set. A `count` of 64 or more sets them all.
#[inline(always)]
pub(crate) fn first_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        index
    })
}
