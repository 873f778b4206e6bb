//! `throw` and `catch`. A function that throws takes two more addresses, of a flag and of the error, and each caller
//! tests the flag.

use verlan_base::Id;
use verlan_ir::function::Hint;
use verlan_ir::{ControlId, ControlKind, Space, Type, Value};
use verlan_sema::tree::{LocalId, Stmt};
use verlan_sema::ty::{DeclRef, Ty};

use crate::report::Lowered;
use crate::{Lowering, codes};

/// Where a call leaves its error.
#[derive(Clone, Copy)]
pub(crate) struct ErrorSlot {
    has_failed: Value,
    error: Value,
    ty: Ty,
}

#[derive(Clone, Copy)]
pub(crate) struct Handler {
    /// The type that it catches and the address of its variable; with neither, it catches everything.
    caught: Option<(Ty, Value)>,
    /// The block that it follows.
    guarded: ControlId,
    /// How many `defer` statements were waiting outside it.
    deferred: usize,
}

impl ErrorSlot {
    pub fn addresses(self) -> [Value; 2] {
        [self.has_failed, self.error]
    }
}

impl<'a> Lowering<'a, '_> {
    fn error_slot(
        &mut self,
        function: DeclRef<'a>,
        mut address: impl FnMut(&mut Self, Type) -> Value,
    ) -> Lowered<Option<ErrorSlot>> {
        let Some(ty) = self.checker.signature(function.decl).throws else { return Ok(None) };
        let ty = self.checker.substitute(ty, function.args);
        let lowered = self.lower_type(ty)?;
        Ok(Some(ErrorSlot { has_failed: address(self, Type::BOOL), error: address(self, lowered), ty }))
    }

    /// Lets the current function throw what `function` does.
    pub(crate) fn add_error_params(&mut self, function: DeclRef<'a>) -> Lowered<()> {
        self.frame.error_slot = self.error_slot(function, |this, ty| {
            let pointer = this.module.types.pointer(ty, Space::Function);
            this.frame.builder.add_param(pointer)
        })?;
        Ok(())
    }

    pub(crate) fn new_error_slot(&mut self, callee: DeclRef<'a>) -> Lowered<Option<ErrorSlot>> {
        let slot = self.error_slot(callee, Self::local)?;
        if let Some(slot) = slot {
            let no = self.bool(false);
            self.frame.builder.store(slot.has_failed, no);
        }
        Ok(slot)
    }

    pub(crate) fn rethrow_from(&mut self, slot: ErrorSlot) -> Lowered<()> {
        let has_failed = self.load(slot.has_failed);
        let side = |this: &mut Self, has_failed| {
            if has_failed {
                let error = this.load(slot.error);
                this.throw(error, slot.ty)?;
            }
            Ok(None)
        };
        self.branch(has_failed, Hint::None, side).map(drop)
    }

    pub(crate) fn throw(&mut self, error: Value, ty: Ty) -> Lowered<()> {
        let catches = |handler: &&Handler| handler.caught.is_none_or(|(caught, _)| caught == ty);
        if let Some(&handler) = self.frame.handlers.iter().rfind(catches) {
            if let Some((_, address)) = handler.caught {
                self.store(address, error)?;
            }
            self.run_deferred(handler.deferred)?;
            self.exit(handler.guarded, &[]);
            return Ok(());
        }
        let Some(slot) = self.frame.error_slot else {
            return self.fail(codes::UNCAUGHT_ERROR, format!("nothing catches this `{}`", self.checker.type_name(ty)));
        };
        let (error, yes) = (self.convert(error, ty, slot.ty)?, self.bool(true));
        self.store(slot.error, error)?;
        self.store(slot.has_failed, yes)?;
        self.run_deferred(0)?;
        self.return_undefined();
        Ok(())
    }

    pub(crate) fn catch(
        &mut self,
        body: &'a [Stmt<'a>],
        error: Option<LocalId>,
        handler: &'a [Stmt<'a>],
    ) -> Lowered<()> {
        let caught = match error {
            Some(local) => Some((self.concrete(self.frame.scope.locals[local.index()].ty), self.allocate(local)?)),
            None => None,
        };
        let fill = |this: &mut Self, whole, _| {
            this.construct(ControlKind::Block, &[], Hint::None, |this, guarded, _| {
                this.frame.handlers.push(Handler { caught, guarded, deferred: this.frame.deferred.len() });
                this.statements(body)?;
                this.frame.handlers.pop();
                this.exit(whole, &[]);
                Ok(None)
            })?;
            this.statements(handler).map(|()| None)
        };
        self.construct(ControlKind::Block, &[], Hint::None, fill).map(drop)
    }
}
