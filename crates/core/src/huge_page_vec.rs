//! A growable array that starts at a huge page boundary if it is large.
//!
//! A `Vec` cannot start on a huge page. The allocator writes its own header just before the items,
//! so the OS has already made that page a small one.
#![allow(unsafe_code)]

use std::{
    mem::MaybeUninit,
    ops::{Deref, DerefMut},
    slice,
};

use crate::memory::{HUGE_PAGE, use_huge_pages};

#[derive(Debug, Default)]
pub(crate) struct HugePageVec<T> {
    /// Always has length 0. The items are in its spare capacity, from index `start` on.
    store: Vec<T>,
    start: usize,
    len: usize,
}

impl<T: Copy + Default> HugePageVec<T> {
    /// Removes all items, and reserves space for `len`. If those would fill most of a huge page,
    /// then writing the first item makes the whole page resident.
    pub fn clear_for(&mut self, len: usize) {
        self.len = 0;
        if self.start + len <= self.store.capacity() {
            return;
        }
        // The last huge page is only worth using if three quarters of it are needed.
        let huge_pages = (len * size_of::<T>() + HUGE_PAGE / 4) / HUGE_PAGE;
        let page_len = if huge_pages > 0 { HUGE_PAGE / size_of::<T>() } else { 0 };
        self.store = Vec::with_capacity(len + 2 * page_len);
        let to_page = self.store.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        self.start = to_page.div_ceil(size_of::<T>()).min(page_len);
        use_huge_pages(&self.store.spare_capacity_mut()[..self.start + huge_pages * page_len]);
    }

    /// The item at `index`. If the array is too short, it first grows with default items.
    #[inline(always)]
    pub fn grown_to(&mut self, index: usize) -> &mut T {
        if self.len <= index {
            self.grow(index + 1);
        }
        &mut self[index]
    }

    fn grow(&mut self, len: usize) {
        if self.start + len > self.store.capacity() {
            let old = std::mem::take(self);
            self.clear_for(2 * len);
            self.grow(old.len);
            self.copy_from_slice(&old);
        }
        let spare = &mut self.store.spare_capacity_mut()[self.start..];
        spare[self.len..len].fill(MaybeUninit::new(T::default()));
        self.len = len;
    }
}

impl<T> Deref for HugePageVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `grow` has written these items, within the store's capacity.
        unsafe { slice::from_raw_parts(self.store.as_ptr().add(self.start), self.len) }
    }
}

impl<T> DerefMut for HugePageVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts_mut(self.store.as_mut_ptr().add(self.start), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_survive_growth_and_come_back_as_the_default_after_a_clear() {
        let mut items = HugePageVec::<[u64; 32]>::default();
        for (capacity, len) in [(0, 100), (50, 7000), (20_000, 50_000), (10, 10)] {
            items.clear_for(capacity);
            for index in (0..len).step_by(3) {
                items.grown_to(index)[31] += index as u64;
            }
            let expected = (0..len as u64).map(|index| if index % 3 == 0 { index } else { 0 });
            items.grown_to(len - 1);
            assert!(items.iter().map(|item| item[31]).eq(expected), "{len} items");
            let is_aligned = items.as_ptr().addr() % HUGE_PAGE < size_of_val(&items[0]);
            assert!(is_aligned || len == 100, "{len} items");
        }
    }
}
