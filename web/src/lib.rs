//! The WebAssembly module behind `package/index.js`. A request and its answer are JSON, and pass through one buffer.
#![expect(unsafe_code, reason = "an export needs `no_mangle`")]

mod request;

use std::cell::RefCell;

use verlan::Compiler;

thread_local! {
    /// It keeps what it has parsed from one keystroke to the next.
    static COMPILER: Compiler<request::Files> = Compiler::default();
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn resize_buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its answer, and gives the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn compile() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = COMPILER.with(|compiler| request::answer(compiler, buffer)).to_string().into_bytes();
        buffer.len()
    })
}
