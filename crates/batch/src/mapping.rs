//! A file in memory. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::{fs::File, ops::Range};

use memmap2::Mmap;

/// What Linux maps on one page fault, by default.
const MAPPED_AT_ONCE: usize = 64 << 10;

pub(crate) struct Mapping(Mmap);

impl Mapping {
    /// `None` for whatever cannot be mapped: pipes, devices, empty files, odd file systems.
    pub fn new(file: &File) -> Option<Self> {
        file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
        // SAFETY: sound only while nobody changes the file, which `Input::open` asks of its caller
        // and nothing can enforce. A change under a `&[u8]` is undefined behaviour.
        unsafe { Mmap::map(file) }.ok().map(Self)
    }

    pub fn text(&self) -> &[u8] {
        &self.0
    }

    /// Brings `bytes` into this process's resident memory. This is cheaper than page faults during
    /// a scan, because the scan cannot prefetch from a page that is not mapped yet.
    pub fn fetch(&self, bytes: Range<usize>) {
        for &byte in self.0[bytes].iter().step_by(MAPPED_AT_ONCE) {
            std::hint::black_box(byte);
        }
    }

    /// Takes `bytes` out of this process's resident memory. They can still be read.
    #[cfg_attr(not(unix), allow(unused_variables, clippy::unused_self))]
    pub fn release(&self, bytes: Range<usize>) {
        #[cfg(unix)]
        if bytes.start < bytes.end && bytes.end <= self.0.len() {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the mapping is read-only and backed by the file, so the pages come back with
            // the same contents. If the call fails, we only use more memory.
            let _ = unsafe { self.0.unchecked_advise_range(advice, bytes.start, bytes.len()) };
        }
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
