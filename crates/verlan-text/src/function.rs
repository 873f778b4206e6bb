//! Writes functions, each after those that it calls.

use std::fmt::Write;
use std::rc::Rc;

use verlan_ir::{ControlKind, Effects, FunctionId, GlobalId, Inst, Op, RegionId, Space, Type, Value};

use crate::body::Body;
use crate::dialect::Dialect;
use crate::expr::Expr;
use crate::writer::Writer;

/// What the callers of a written function need to know.
pub struct Callee {
    pub name: String,
    /// The globals that follow its own parameters.
    captures: Vec<GlobalId>,
    effects: Effects,
}

impl<D: Dialect> Writer<'_, D> {
    /// Writes all that `root` calls and that is not written yet.
    pub fn write_callees(&mut self, root: FunctionId) {
        for callee in self.module.reachable_from(&[root]).into_iter().filter(|&callee| callee != root) {
            self.write_function(callee);
        }
    }

    pub fn write_function(&mut self, id: FunctionId) {
        if self.callees.contains_key(&id) {
            return;
        }
        self.begin_function(id);
        let function = self.function();
        let name = self.global_name(&function.name);
        let mut parameters: Vec<String> = function.params().iter().map(|&param| self.parameter(param)).collect();
        let mut captures = self.globals_named_by(id);
        captures.retain(|&global| D::captured(self, global).map(|declared| parameters.push(declared)).is_some());
        let signature = D::signature(self, &name, &parameters, function.result);
        let effects = function.walk().fold(Effects::default(), |all, inst| {
            let own = self.effects_on_caller(inst);
            Effects {
                reads: all.reads | own.reads,
                writes: all.writes | own.writes,
                convergent: all.convergent | own.convergent,
            }
        });
        self.end_function(&signature);
        self.callees.insert(id, Rc::new(Callee { name, captures, effects }));
    }

    /// Lines may be written between this and [`Self::end_function`], ahead of the function's own.
    pub fn begin_function(&mut self, id: FunctionId) {
        self.body = Body::of::<D>(self.module, id);
        self.span = self.function().span.or(self.span);
        self.refuse_spirv_attributes(&self.function().annotations);
    }

    pub fn end_function(&mut self, signature: &str) {
        self.write_region(self.function().body);
        self.close_function(signature);
    }

    pub fn close_function(&mut self, signature: &str) {
        _ = write!(self.functions, "\n{signature}\n{{\n{}}}\n", self.body.text);
        self.names.end_function();
    }

    /// The globals that a function names or hands to those that it calls, in order.
    pub fn globals_named_by(&self, id: FunctionId) -> Vec<GlobalId> {
        let function = &self.module.functions[id];
        let mut named = Vec::new();
        for inst in function.walk() {
            named.extend(function.operands(inst).iter().filter_map(|&value| self.module.as_global(value)));
            named.extend(function.insts[inst].op.callee().iter().flat_map(|callee| &self.callees[callee].captures));
        }
        named.sort();
        named.dedup();
        named
    }

    fn parameter(&mut self, param: Inst) -> String {
        let (name, ty) = (self.name_for(param, "p"), self.function().insts[param].ty);
        let (declaration, value) = match self.referent(ty) {
            Some(referent) => D::reference(self, &name, referent, self.pointer_type(param.into()).space),
            None => (D::declaration(self, &name, ty), Expr::atom(name, ty)),
        };
        self.body.values[param] = Some(value);
        declaration
    }

    /// What a pointer points to, unless it is a device address.
    pub fn referent(&self, ty: Type) -> Option<Type> {
        self.module.types.as_pointer(ty).filter(|pointer| pointer.space != Space::Device).map(|it| it.pointee)
    }

    pub fn call(&mut self, callee: FunctionId, operands: &[Value], ty: Type) -> Expr {
        let callee = self.callees[&callee].clone();
        let pass = |&operand: &Value| match (self.value(operand), self.referent(self.type_of(operand))) {
            (place, Some(_)) => D::pass_reference(place),
            (value, None) => value,
        };
        let mut arguments: Vec<Expr> = operands.iter().map(pass).collect();
        arguments.extend(callee.captures.iter().map(|&global| self.global(global)));
        Expr::call(&callee.name, arguments, ty)
    }

    pub fn effects(&self, inst: Inst) -> Effects {
        match self.function().insts[inst].op {
            Op::Call(callee) => self.callees[&callee].effects,
            Op::Load if self.pointer_type(self.function().operands(inst)[0]).space == Space::Input => {
                Effects::default()
            }
            _ => self.module.effects(self.function(), inst),
        }
    }

    fn effects_on_caller(&self, inst: Inst) -> Effects {
        let function = self.function();
        let is_own = |pointer| matches!(function.definition(function.root_of(pointer)), Some((Op::Local, _)));
        match function.insts[inst].op {
            Op::Load | Op::Store if is_own(function.operands(inst)[0]) => Effects::default(),
            op if op.is_terminator() || matches!(op, Op::Control(_)) => Effects::default(),
            _ => self.effects(inst),
        }
    }

    /// A specialisation constant that is derived from others. The languages derive only integers and booleans, with
    /// operators, so that is declared as `declare` spells it; anything else is computed where it is used.
    pub fn derived_constant(&mut self, id: FunctionId, declare: fn(&str, &Expr) -> String) -> Expr {
        let function = &self.module.functions[id];
        let is_simple = |inst| {
            let data = &function.insts[inst];
            let is_plain = match data.op {
                Op::Control(id) | Op::Exit(id) => function.controls[id].kind == ControlKind::If,
                op => matches!(op, Op::Load | Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select | Op::Return),
            };
            is_plain && !self.module.types.scalar_of(data.ty).is_some_and(|scalar| scalar.is_float())
        };
        let leaves_own = |inst: Inst| match function.insts[inst].op {
            Op::Control(id) => function.controls[id]
                .regions
                .iter()
                .all(|&arm| function.insts[function.terminator(arm)].op == Op::Exit(id)),
            _ => true,
        };
        let is_simple = function.walk().all(|inst| is_simple(inst) && leaves_own(inst));
        let (outer, locals) = (std::mem::take(&mut self.body), self.names.suspend());
        let value = if is_simple {
            self.body = Body::of::<D>(self.module, id);
            self.body.declare_constant = Some(declare);
            let value = self.write_flat(function.body).remove(0);
            self.variable(function.name.to_string(), value.ty, Some(&value))
        } else {
            self.write_callees(id);
            self.write_function(id);
            Expr::postfix(format!("{}()", self.callees[&id].name), function.result)
        };
        self.body = outer;
        self.names.resume(locals);
        value
    }

    /// Computes both arms of each branch and selects between them. Gives the values that the region ends with.
    fn write_flat(&mut self, region: RegionId) -> Vec<Expr> {
        let function = self.function();
        let last = function.terminator(region);
        for &inst in function.regions[region].insts.iter().filter(|&&inst| inst != last) {
            let Op::Control(id) = function.insts[inst].op else {
                self.write_inst(inst, region);
                continue;
            };
            let (control, condition) = (&function.controls[id], self.value(function.operands(inst)[0]));
            let [then, otherwise] = [0, 1].map(|arm| self.write_flat(control.regions[arm]));
            for ((&result, then), otherwise) in control.results.iter().zip(then).zip(otherwise) {
                let value = D::select(self, condition.clone(), then, otherwise);
                self.keep(result, value, Effects::default(), region, None);
            }
        }
        self.values(function.operands(last))
    }
}
