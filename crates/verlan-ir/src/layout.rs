//! Sizes, alignments and offsets of types in memory that the host can see.
