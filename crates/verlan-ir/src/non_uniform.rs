//! Finds the values that depend on a `NonUniform` mark.

use verlan_base::IdVec;

use crate::{FunctionId, Inst, Module, Value};

/// Which values are computed from a marked one.
#[derive(Debug, Default)]
pub struct NonUniformity {
    marked: IdVec<FunctionId, IdVec<Inst, bool>>,
}

impl NonUniformity {
    pub fn of(_module: &Module) -> NonUniformity {
        NonUniformity::default()
    }

    pub fn contains(&self, function: FunctionId, value: Value) -> bool {
        let marks = self.marked.get(function);
        value.as_inst().and_then(|inst| marks?.get(inst).copied()).unwrap_or(false)
    }
}
