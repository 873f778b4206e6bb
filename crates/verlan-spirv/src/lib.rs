//! Internal to verlan, with no stable interface: the SPIR-V back end.
