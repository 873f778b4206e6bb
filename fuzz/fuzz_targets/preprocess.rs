//! The preprocessor alone, through the public library.

#![no_main]

use verlan_fuzz::{MAIN, check, compiler_for, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (files, options) = read(input);
    match compiler_for(files).preprocess(&[MAIN], &options) {
        Ok(output) => check(&output.warnings),
        Err(error) => check(&error.diagnostics),
    }
});
