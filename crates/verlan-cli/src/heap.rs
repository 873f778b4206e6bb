//! The program's allocator on Linux: lists of free blocks by size, cut from huge pages.
//!
//! A compile makes many small allocations and touches its memory once, so the system's allocator and its page faults,
//! one for each 4 KiB, would take a large share of the time. Memory here is reused but never given back. What does not
//! fit, and all that comes before [`start`] or after [`stop`], is the system's.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};

const HUGE_PAGE: usize = 2 << 20;
/// Of address space. It also bounds what free blocks of the wrong size can waste.
const REGION_BYTES: usize = 256 << 20;
/// The part that comes first, on small pages. A small compile touches only some of it, which costs less than clearing a huge page.
const SMALL_START: usize = 384 << 10;
/// Of that, by any compile.
const ALWAYS_USED: usize = 192 << 10;
const LARGEST_BLOCK: usize = 16 << 20;
/// The smallest block, and the alignment of all.
const GRAIN: usize = 16;
const CLASSES: usize = class_of(LARGEST_BLOCK) + 1;

/// The start of the region, or null.
static REGION: AtomicPtr<u8> = AtomicPtr::new(null_mut());
/// How much of the region threads have taken. The first huge page's worth is for the thread that starts the heap.
static TAKEN: AtomicUsize = AtomicUsize::new(HUGE_PAGE);

thread_local! {
    static BLOCKS: Blocks = const {
        Blocks { free: [const { Cell::new(null_mut()) }; CLASSES], next: Cell::new(0), end: Cell::new(0) }
    };
}

#[global_allocator]
static HEAP: Heap = Heap;

struct Heap;

/// What one thread can hand out with no lock.
struct Blocks {
    /// By class: a free block, whose first bytes point to the next.
    free: [Cell<*mut u8>; CLASSES],
    /// Offsets in the region, between which nothing has been handed out yet.
    next: Cell<usize>,
    end: Cell<usize>,
}

/// Reserves the region, if there is room. It is for a process that will end soon: a thread's blocks are lost with it.
pub fn start() {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the mapping is new, and the advice is about a part of it and changes no content.
    unsafe {
        let mapping = libc::mmap(null_mut(), REGION_BYTES + HUGE_PAGE, access, flags, -1, 0);
        if mapping == libc::MAP_FAILED {
            return;
        }
        let region = mapping.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
        // A kernel that has no huge pages gives small ones.
        libc::madvise(region.add(HUGE_PAGE), REGION_BYTES - HUGE_PAGE, libc::MADV_HUGEPAGE);
        // One call costs less than a fault for each page. A kernel that lacks it does nothing.
        libc::madvise(region.add(HUGE_PAGE - SMALL_START), ALWAYS_USED, libc::MADV_POPULATE_WRITE);
        if REGION.compare_exchange(null_mut(), region.cast(), Relaxed, Relaxed).is_ok() {
            BLOCKS.with(|blocks| (blocks.next.set(HUGE_PAGE - SMALL_START), blocks.end.set(HUGE_PAGE)));
        }
    }
}

/// Leaves what no thread has taken yet to the system's allocator, for a process that will go on.
pub fn stop() {
    TAKEN.store(REGION_BYTES, Relaxed);
}

/// Blocks have 16, 32, 48 and 64 bytes, and from there four sizes in each doubling.
#[inline]
const fn class_of(size: usize) -> usize {
    let grains = (size - 1) / GRAIN;
    let shift = (grains | 4).ilog2() as usize - 2;
    4 * shift + (grains >> shift)
}

const fn size_of_class(class: usize) -> usize {
    GRAIN * if class < 4 { class + 1 } else { (class % 4 + 5) << (class / 4 - 1) }
}

#[inline]
fn is_ours(block: *mut u8) -> bool {
    let region = REGION.load(Relaxed);
    block.addr().wrapping_sub(region.addr()) < REGION_BYTES && !region.is_null()
}

impl Blocks {
    /// A block that has never been used; null if the region has no room.
    #[inline(never)]
    fn cut(&self, class: usize) -> *mut u8 {
        let (region, size) = (REGION.load(Relaxed), size_of_class(class));
        if self.end.get() - self.next.get() < size {
            let wanted = size.next_multiple_of(HUGE_PAGE);
            let take = |taken| Some(taken + wanted).filter(|&end| end <= REGION_BYTES && !region.is_null());
            let Ok(start) = TAKEN.fetch_update(Relaxed, Relaxed, take) else { return null_mut() };
            if self.end.replace(start + wanted) != start {
                self.next.set(start);
            }
        }
        region.wrapping_add(self.next.replace(self.next.get() + size))
    }
}

// SAFETY: a block is cut once from a part of the region that only one thread took, is at least as large as its class
// says and aligned to `GRAIN`, and is then either in use or in one list. Every other block is `System`'s throughout.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() <= LARGEST_BLOCK && layout.align() <= GRAIN {
            let class = class_of(layout.size());
            let block = BLOCKS.with(|blocks| match blocks.free[class].get() {
                first if first.is_null() => blocks.cut(class),
                // SAFETY: `dealloc` wrote the link.
                first => blocks.free[class].replace(unsafe { first.cast::<*mut u8>().read() }),
            });
            if !block.is_null() {
                return block;
            }
        }
        // SAFETY: the contract is the caller's.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is no longer in use, and one of ours has room for a link.
        unsafe {
            if is_ours(block) {
                let next = BLOCKS.with(|blocks| blocks.free[class_of(layout.size())].replace(block));
                block.cast::<*mut u8>().write(next);
            } else {
                System.dealloc(block, layout);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block and the new size, and a new block overlaps no other.
        unsafe {
            if !is_ours(block) {
                return System.realloc(block, layout, size);
            }
            if class_of(size) == class_of(layout.size()) {
                return block;
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_has_the_smallest_class_that_holds_it() {
        assert_eq!((class_of(1), size_of_class(CLASSES - 1)), (0, LARGEST_BLOCK));
        for class in 0..CLASSES {
            let size = size_of_class(class);
            assert_eq!((class_of(size), class_of(size + 1), size % GRAIN), (class, class + 1, 0));
        }
    }

    #[test]
    fn content_survives_growing_shrinking_and_moving_between_threads() {
        start();
        let fill = |byte: u8| {
            let mut lists = vec![Vec::new(); 24];
            for round in 0..lists.len() {
                lists[round..].iter_mut().for_each(|list| list.resize(1 << round, byte));
            }
            lists.iter_mut().for_each(|list| list.truncate(list.len().div_ceil(3)));
            lists.iter_mut().for_each(Vec::shrink_to_fit);
            lists
        };
        let threads = [1, 2, 3].map(|byte| (byte, std::thread::spawn(move || fill(byte))));
        for (byte, thread) in threads {
            let mut lists = thread.join().unwrap();
            assert!(is_ours(lists[0].as_mut_ptr()));
            assert!(lists.iter().all(|list| *list == vec![byte; list.len()]));
        }
    }
}
