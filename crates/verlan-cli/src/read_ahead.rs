//! Reads the code that most compiles run from end to end, before running it.
//!
//! A small compile runs most of that code once, and would wait for each cache line in turn. Read in order, the lines
//! arrive many at a time.
#![expect(unsafe_code)]

const CACHE_LINE: usize = 64;

// The linker script of `build.rs` puts these around the functions of `hot-functions.txt`.
unsafe extern "C" {
    static verlan_hot_start: u8;
    static verlan_hot_end: u8;
}

pub fn hot_code() {
    let (start, end) = (&raw const verlan_hot_start, &raw const verlan_hot_end);
    for address in (start.expose_provenance()..end.addr()).step_by(CACHE_LINE) {
        // SAFETY: it is in a section of this program that is mapped for reading, and is never written.
        unsafe { std::ptr::with_exposed_provenance::<u8>(address).read_volatile() };
    }
}
