//! Internal to verlan, with no stable interface: from the typed tree to the IR.
