//! Expands loads and stores of byte address buffers.
