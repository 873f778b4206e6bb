//! The preprocessor alone, through the public library.

#![no_main]

use verlan::Compiler;
use verlan_fuzz::{MAIN, check, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (files, options) = read(input);
    match Compiler::new(files).preprocess(&[MAIN], &options) {
        Ok(output) => check(&output.warnings),
        Err(error) => check(&error.diagnostics),
    }
});
