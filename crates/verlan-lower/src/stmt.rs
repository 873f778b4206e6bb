//! Statements. Variables that change are in memory, so no construct here has results.

use verlan_base::options::Target;
use verlan_base::{Attr, BinaryOp, Id, Stage};
use verlan_ir::function::Hint;
use verlan_ir::{Annotation, ControlId, ControlKind, Global, Op, Space, Type, Value};
use verlan_sema::tree::{Attribute, AttributeArg, Expr, LabelId, LocalId, Loop, Stmt, StmtKind};

use crate::annotation::find;
use crate::global::named_space;
use crate::place::{Access, Place};
use crate::report::Lowered;
use crate::{Lowering, codes};

/// A construct that `break` or `continue` leaves.
#[derive(Clone, Copy)]
pub(crate) struct JumpTarget {
    jump: Jump,
    control: ControlId,
    /// How many `defer` statements were waiting outside it.
    deferred: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Jump {
    Break(LabelId),
    Continue(LabelId),
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn statements(&mut self, stmts: &'a [Stmt<'a>]) -> Lowered<()> {
        let outer = self.frame.deferred.len();
        for stmt in stmts {
            if self.frame.builder.is_terminated() {
                break;
            }
            self.at(stmt.span, |this| this.statement(stmt))?;
        }
        self.run_deferred(outer)?;
        self.frame.deferred.truncate(outer);
        Ok(())
    }

    fn statement(&mut self, stmt: &'a Stmt<'a>) -> Lowered<()> {
        match stmt.kind {
            StmtKind::Expr(expr) => self.effect(expr)?,
            StmtKind::Let(local, value) => self.declaration(local, value)?,
            StmtKind::Block(None, stmts) => self.statements(stmts)?,
            StmtKind::Block(Some(label), stmts) => self.leavable_block(Jump::Break(label), stmts)?,
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                self.branch(condition, hint(stmt.attributes), |this, holds| {
                    this.statements(if holds { then } else { otherwise }).map(|()| None)
                })?;
            }
            StmtKind::Loop(source) => self.loop_statement(source, stmt.attributes)?,
            StmtKind::Switch { label, selector, cases } => {
                self.switch(label, selector, cases, hint(stmt.attributes))?
            }
            StmtKind::Break(label) => self.jump(Jump::Break(label))?,
            StmtKind::Continue(label) => self.jump(Jump::Continue(label))?,
            StmtKind::Return(value) => self.return_statement(value)?,
            StmtKind::Discard => _ = self.emit(Op::Discard, Type::VOID, &[]),
            StmtKind::Defer(stmts) => self.frame.deferred.push(stmts),
            StmtKind::Throw(error) => {
                let (value, ty) = (self.value(error)?, self.concrete(error.ty));
                self.throw(value, ty)?;
            }
            StmtKind::Catch { body, error, handler } => self.catch(body, error, handler)?,
            StmtKind::StaticAssert { condition, message } => {
                let condition = self.condition(condition)?;
                if !self.module.as_number(condition).is_some_and(|known| known.is_true()) {
                    let message = self.string(message);
                    self.emit(Op::StaticAssert, Type::VOID, &[condition, message]);
                }
            }
            StmtKind::IntrinsicAsm { text, args } => self.template(text, args)?,
            StmtKind::NoTargetCase => {
                let (name, target) = (&self.frame.builder.function.name, self.options.target.name());
                return self.fail(codes::NO_TARGET_CASE, format!("`{name}` is not available for {target}"));
            }
            StmtKind::StageSwitch(arms) => {
                let default = arms.iter().find(|(stages, _)| stages.is_empty()).map_or(&[][..], |(_, body)| body);
                self.stage_switch(arms, default)?;
            }
        }
        Ok(())
    }

    fn declaration(&mut self, local: LocalId, value: Option<&'a Expr<'a>>) -> Lowered<()> {
        let Some(value) = value else { return self.allocate(local).map(drop) };
        let value = self.operand(value)?;
        self.bind(local, value)
    }

    /// Gives a local its first value, or makes it another name for an address.
    pub(crate) fn bind(&mut self, local: LocalId, first: Place<'a>) -> Lowered<()> {
        let declared = &self.frame.scope.locals[local.index()];
        let has_address = self.frame.hoisted.contains(&local);
        if let Place::Address(_) = first {
            self.bind_in_place(local, first);
        } else if declared.is_written || has_address || declared.attributes.iter().any(needs_variable) {
            let value = self.read(&first)?;
            let address = self.allocate_as(local, self.type_of(value))?;
            self.store(address, value)?;
        } else {
            if let Place::Value(value) = first
                && self.options.target != Target::Spirv
                && !declared.name.is_empty()
            {
                self.name_value(value, declared.name);
            }
            self.bind_in_place(local, first);
        }
        Ok(())
    }

    pub(crate) fn bind_in_place(&mut self, local: LocalId, place: Place<'a>) {
        for attribute in self.frame.scope.locals[local.index()].attributes {
            match (attribute.attr, &place) {
                (Attr::Precise, &(Place::Value(value) | Place::Address(value))) => self.frame.precise.push(value),
                // It speaks of the resources that the function takes from a heap.
                (attr @ Attr::GloballyCoherent, _) => {
                    self.frame.builder.function.annotations.0.push(Annotation {
                        attr,
                        args: Vec::new(),
                        span: attribute.span,
                    });
                }
                _ => {}
            }
        }
        self.frame.scope.places[local.index()] = Some(place);
    }

    /// Gives a local its memory.
    pub(crate) fn allocate(&mut self, local: LocalId) -> Lowered<Value> {
        let ty = self.concrete(self.frame.scope.locals[local.index()].ty);
        let ty = self.lower_type(ty)?;
        self.allocate_as(local, ty)
    }

    fn allocate_as(&mut self, local: LocalId, ty: Type) -> Lowered<Value> {
        if self.frame.hoisted.contains(&local)
            && let Some(Place::Address(address)) = self.frame.scope.places[local.index()]
        {
            return Ok(address);
        }
        let declared = &self.frame.scope.locals[local.index()];
        let annotations = self.annotations(declared.attributes, self.frame.scope.args)?;
        let address = match named_space(&annotations) {
            None | Some(Space::Function) => {
                let address = self.local(ty);
                self.decorate_local(address, &annotations);
                address
            }
            Some(space) => {
                let global = Global::new(declared.name, self.module.types.pointer(ty, space), declared.span);
                let global = self.module.globals.push(Global { annotations, ..global });
                self.module.address_of(global)
            }
        };
        self.name_value(address, declared.name);
        self.bind_in_place(local, Place::Address(address));
        Ok(address)
    }

    fn return_statement(&mut self, value: Option<&'a Expr<'a>>) -> Lowered<()> {
        let value = match value {
            Some(place) if self.frame.returns_ref => self.returned_address(place)?,
            Some(value) => self.value(value)?,
            None => self.undefined(self.frame.builder.function.result),
        };
        let result = self.frame.builder.function.result;
        let value = if result == Type::VOID { value } else { self.as_type(value, result)? };
        self.run_deferred(0)?;
        self.return_value(value);
        Ok(())
    }

    fn returned_address(&mut self, place: &'a Expr<'a>) -> Lowered<Value> {
        let place = self.place(place, Access::Address)?;
        let address = self.address(&place)?;
        if self.frame.builder.function.result == Type::VOID {
            self.frame.builder.function.result = self.type_of(address);
        }
        Ok(address)
    }

    /// Runs the waiting `defer` statements but the first `kept`, which all go on waiting on other paths.
    pub(crate) fn run_deferred(&mut self, kept: usize) -> Lowered<()> {
        let waiting = self.frame.deferred.split_off(kept);
        for stmts in waiting.iter().rev() {
            self.statements(stmts)?;
        }
        self.frame.deferred.extend(waiting);
        Ok(())
    }

    fn jump(&mut self, jump: Jump) -> Lowered<()> {
        let Some(&target) = self.frame.targets.iter().rfind(|target| target.jump == jump) else {
            return self.fail_again();
        };
        self.run_deferred(target.deferred)?;
        self.exit(target.control, &[]);
        Ok(())
    }

    /// Runs `work` with `jump` leading out of `control`.
    pub(crate) fn with_target(
        &mut self,
        jump: Jump,
        control: ControlId,
        work: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<Option<Value>> {
        self.frame.targets.push(JumpTarget { jump, control, deferred: self.frame.deferred.len() });
        work(self)?;
        self.frame.targets.pop();
        Ok(None)
    }

    fn leavable_block(&mut self, jump: Jump, stmts: &'a [Stmt<'a>]) -> Lowered<()> {
        let fill = |this: &mut Self, control, _| this.with_target(jump, control, |this| this.statements(stmts));
        self.construct(ControlKind::Block, &[], Hint::None, fill).map(drop)
    }

    fn loop_statement(&mut self, source: &'a Loop<'a>, attributes: &'a [Attribute<'a>]) -> Lowered<()> {
        let max_iterations = match find(attributes, Attr::MaxIters).and_then(|limit| limit.args.first()) {
            Some(&AttributeArg::Int(limit)) => {
                let limit = self.concrete(limit);
                u32::try_from(self.known_int(limit)?).ok()
            }
            _ => None,
        };
        let fill = |this: &mut Self, control, _| {
            this.with_target(Jump::Break(source.label), control, |this| this.iteration(source, control))
        };
        self.construct(ControlKind::Loop { max_iterations }, &[], hint(attributes), fill).map(drop)
    }

    fn iteration(&mut self, source: &'a Loop<'a>, control: ControlId) -> Lowered<()> {
        self.leave_unless(source.condition.filter(|_| source.tests_first), control)?;
        if source.has_continue && !self.frame.builder.is_terminated() {
            self.leavable_block(Jump::Continue(source.label), source.body)?;
        } else {
            self.statements(source.body)?;
        }
        if let Some(step) = source.step.filter(|_| !self.frame.builder.is_terminated()) {
            self.effect(step)?;
        }
        self.leave_unless(source.condition.filter(|_| !source.tests_first), control)?;
        self.frame.builder.terminate(Op::Repeat(control), &[]);
        Ok(())
    }

    fn leave_unless(&mut self, condition: Option<&'a Expr<'a>>, control: ControlId) -> Lowered<()> {
        if let Some(condition) = condition.filter(|_| !self.frame.builder.is_terminated()) {
            let condition = self.condition(condition)?;
            self.branch(condition, Hint::None, |this, holds| {
                if !holds {
                    this.exit(control, &[]);
                }
                Ok(None)
            })?;
        }
        Ok(())
    }

    fn stage_switch(&mut self, arms: &'a [(&'a [Stage], &'a [Stmt<'a>])], default: &'a [Stmt<'a>]) -> Lowered<()> {
        let Some(((stages, body), rest)) = arms.split_first() else { return self.statements(default) };
        let mut matches = self.bool(false);
        for &stage in *stages {
            // An arm for a stage that no entry point has may not even be available for the target.
            if self.module.entry_points.iter().any(|entry| entry.stage == stage) {
                let in_stage = self.emit(Op::InStage(stage), Type::BOOL, &[]);
                matches = self.emit_binary(BinaryOp::BitOr, matches, in_stage);
            }
        }
        let side =
            |this: &mut Self, holds| if holds { this.statements(body) } else { this.stage_switch(rest, default) };
        self.branch(matches, Hint::None, |this, holds| side(this, holds).map(|()| None)).map(drop)
    }
}

fn needs_variable(attribute: &Attribute<'_>) -> bool {
    matches!(
        attribute.attr,
        Attr::VkExtStorageClass | Attr::VkExtDecorate | Attr::VkExtDecorateId | Attr::VkExtDecorateString
    )
}

fn hint(attributes: &[Attribute<'_>]) -> Hint {
    let hint = attributes.iter().find_map(|attribute| match attribute.attr {
        Attr::Unroll => Some(Hint::Unroll),
        Attr::ForceUnroll => Some(Hint::ForceUnroll),
        Attr::Loop | Attr::FastOpt => Some(Hint::DontUnroll),
        Attr::Flatten => Some(Hint::Flatten),
        Attr::Branch => Some(Hint::DontFlatten),
        _ => None,
    });
    hint.unwrap_or_default()
}
