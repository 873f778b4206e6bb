//! Internal to verlan, with no stable interface: bindings, stage inputs and outputs, and reflection.
