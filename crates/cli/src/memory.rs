//! Makes running out of memory an error like any other, in place of an abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use crate::cleanup;

const MESSAGE: &str = "out of memory; fewer threads (-j) need less";

#[global_allocator]
static ALLOCATOR: FailsCleanly = FailsCleanly;

struct FailsCleanly;

fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() { cleanup::fail(MESSAGE) } else { block }
}

// SAFETY: each call is passed on unchanged to the system's allocator, and a failure never unwinds.
unsafe impl GlobalAlloc for FailsCleanly {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller's promises are the ones that this asks for.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, len: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(block, layout, len) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Also catches the panic of a new thread that cannot map its signal stack, which does not go
/// through the allocator.
#[cfg(unix)]
pub fn watch() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::io::Error::last_os_error().kind() == std::io::ErrorKind::OutOfMemory {
            cleanup::fail(MESSAGE);
        }
        usual(panic);
    }));
}
