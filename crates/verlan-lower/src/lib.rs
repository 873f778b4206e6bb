//! Internal to verlan, with no stable interface: from the typed tree to the IR.
//!
//! Lowering starts at the entry points and makes one IR function for each instance that it reaches: a declaration, its
//! generic arguments, and how its arguments are passed. Instances wait in a worklist, so a long chain of calls takes no
//! stack. An error abandons the function that it is in, and lowering goes on with the others.

mod annotation;
mod arithmetic;
mod asm;
mod autodiff;
mod call;
mod call_graph;
pub mod codes;
mod convert;
mod dispatch;
mod entry;
mod existential;
mod expr;
mod frame;
mod global;
mod instance;
mod intrinsic;
mod intrinsic_type;
mod math;
mod packing;
mod packs;
mod place;
mod precise;
mod report;
mod stmt;
mod switch;
mod template;
mod throw;
mod types;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{Diagnostics, Options};
use verlan_ir::layout::Layouts;
use verlan_ir::{Module, Type};
use verlan_sema::Checker;
use verlan_sema::ty::Ty;

use crate::autodiff::Differentiation;
use crate::existential::Existentials;
use crate::frame::Frame;
use crate::global::Globals;
use crate::instance::Instances;

/// Lowers the checked program's parameters, entry points and exports. If it reports an error, the module is unusable.
pub fn lower(checker: &mut Checker<'_>) -> Module {
    let options = checker.options();
    let mut lowering = Lowering {
        options,
        diagnostics: checker.diagnostics(),
        checker,
        module: Module::default(),
        frame: Frame::outside(),
        nesting: 0,
        types: FxHashMap::default(),
        plain_structs: RefCell::default(),
        enclosing_structs: Vec::new(),
        layouts: Layouts::new(options.convention),
        has_precise_fields: false,
        instances: Instances::default(),
        globals: Globals::default(),
        existentials: Existentials::default(),
        differentiation: Differentiation::default(),
    };
    lowering.lower_program();
    lowering.module
}

struct Lowering<'a, 'c> {
    checker: &'c mut Checker<'a>,
    options: &'a Options,
    diagnostics: &'a Diagnostics,
    module: Module,
    /// The function that is being built.
    frame: Frame<'a>,
    /// How many types, initialisers and functions are being lowered inside one another.
    nesting: u32,
    types: FxHashMap<Ty, Type>,
    /// Structs known to be plain data. Without this, nested structs would be walked once for each path to them.
    plain_structs: RefCell<FxHashSet<Type>>,
    /// The structs whose fields are being lowered, back to the nearest pointer.
    enclosing_structs: Vec<Ty>,
    layouts: Layouts,
    has_precise_fields: bool,
    instances: Instances<'a>,
    globals: Globals<'a>,
    existentials: Existentials<'a>,
    differentiation: Differentiation<'a>,
}

impl Lowering<'_, '_> {
    fn lower_program(&mut self) {
        self.declare_globals();
        self.declare_entry_points();
        self.lower_pending();
        while self.extend_dispatch() || self.extend_derivatives() {
            self.lower_pending();
        }
        if self.diagnostics.has_errors() || self.define_interface_values().is_err() {
            return;
        }
        self.check_for_recursion();
        let (Ok(()) | Err(report::Reported)) = self.differentiate();
        self.add_prologues();
    }
}
