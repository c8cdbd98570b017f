//! Buffer helpers, and hints about memory to the CPU and the OS. No hint changes a result.
#![allow(unsafe_code)]

/// How far ahead of a scan to [`prefetch`].
pub(crate) const PREFETCH_DISTANCE: usize = 4096;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Prefetches the cache line of `items[index]`. `index` may be out of bounds. This helps because
/// CPUs do not prefetch across pages by themselves.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither faults nor reads into the program.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
}

/// `len` zeros that cost nothing until they are touched, unlike those of `resize`.
pub(crate) fn zeros<T: Copy + Default>(len: usize) -> Vec<T> {
    vec![T::default(); len]
}

/// `len` zeros that will be read before they are written.
///
/// Reading an untouched page and then writing to it makes the OS interrupt every other thread. So a
/// large buffer gets huge pages, and a small one is written to now.
pub(crate) fn zeros_to_read(len: usize) -> Vec<u8> {
    let mut bytes = zeros(len);
    if len < 2 * HUGE_PAGE {
        bytes.fill(std::hint::black_box(0));
    } else {
        use_huge_pages(&bytes);
    }
    bytes
}

/// Replaces the contents of `items` with `len` copies of `value`.
pub(crate) fn refill<T: Copy>(items: &mut Vec<T>, len: usize, value: T) {
    items.clear();
    items.resize(len, value);
}

/// Asks for huge pages for a large buffer that has not been touched yet. The OS allocates and frees
/// them about three times as fast as the same memory in small pages.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(crate) fn use_huge_pages<T>(items: &[T]) {
    #[cfg(target_os = "linux")]
    {
        let start = items.as_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let bytes = size_of_val(items).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // SAFETY: the range lies within `items`, and this advice leaves its contents alone.
            unsafe {
                libc::madvise(start.add(skipped).cast_mut().cast(), bytes, libc::MADV_HUGEPAGE)
            };
        }
    }
}
