//! A fast shader compiler for Slang and HLSL.
