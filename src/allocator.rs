//! The program's allocator. A key makes many small allocations on several threads, where mimalloc
//! is faster. A build makes a few large ones, which the system's gives back sooner.

use std::alloc::{GlobalAlloc, Layout, System};

use libmimalloc_sys::{mi_option_destroy_on_exit, mi_option_set};
use mimalloc::MiMalloc;

use crate::syntax::parse_with_mimalloc;
use crate::system::{allow_huge_pages, return_freed_memory};

const LARGE_BYTES: usize = 1 << 20;

/// For `#[global_allocator]`.
pub struct Allocator;

fn is_large(size: usize) -> bool {
    size >= LARGE_BYTES
}

fn owner(layout: Layout) -> &'static dyn GlobalAlloc {
    if is_large(layout.size()) {
        &System
    } else {
        &MiMalloc
    }
}

// SAFETY: a block's size decides its owner, and a block whose size crosses over is moved.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        unsafe { owner(layout).alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        unsafe { owner(layout).alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: this is the layout that chose the block's owner.
        unsafe { owner(layout).dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises a live block of this layout, and a size that is valid with its alignment.
        unsafe {
            if is_large(size) == is_large(layout.size()) {
                return owner(layout).realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

/// Sets up what `#[global_allocator]` does not reach.
///
/// # Safety
///
/// No other thread may be running, and nothing may have been parsed.
pub unsafe fn set_up() {
    return_freed_memory();
    allow_huge_pages();
    /// mimalloc then leaves its pages to the system at exit, instead of returning them one by one.
    const DO_NOTHING: std::ffi::c_long = 2;
    // SAFETY: it takes no pointers, and no other thread is running.
    unsafe { mi_option_set(mi_option_destroy_on_exit, DO_NOTHING) };
    // SAFETY: the caller's promise is passed on.
    unsafe { parse_with_mimalloc() };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_when_it_changes_owner() {
        let layout = |size| Layout::from_size_align(size, 64).unwrap();
        let sizes = [100, LARGE_BYTES, 2 * LARGE_BYTES, LARGE_BYTES - 1, 100];
        // SAFETY: each call is given the block and the layout that the last one left.
        unsafe {
            let mut block = Allocator.alloc(layout(100));
            block.write_bytes(7, 100);
            for &[from, to] in sizes.array_windows() {
                block = Allocator.realloc(block, layout(from), to);
                assert_eq!(std::slice::from_raw_parts(block, 100), [7; 100]);
                assert_eq!(block.align_offset(64), 0);
            }
            Allocator.dealloc(block, layout(100));
        }
    }
}
