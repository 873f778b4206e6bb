//! Internal to verlan, with no stable interface: the core library and its index.
