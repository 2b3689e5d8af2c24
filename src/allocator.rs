//! The system's allocator, which also asks Linux for huge pages under large blocks.
//!
//! Many distributions give them only when asked. Without them, a mesh or a picture takes up to
//! twice as long to load, most of it in page faults.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

/// Two huge pages, so that a block holds at least one whole.
const LARGE: usize = 4 << 20;

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !block.is_null() {
        // SAFETY: the advice changes no content, and only covers pages that the block touches. It may be refused.
        unsafe {
            let lead = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(lead).cast(), lead + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: each call, with its caller's promises, is passed on to the system's allocator.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
