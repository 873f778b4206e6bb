//! Checks the rules of the IR: scopes, terminators and types.

use verlan_base::{Code, Diagnostics, IdVec, Span};

use crate::{ControlId, ControlKind, Function, FunctionId, Inst, Module, Op, RegionId, Type, TypeKind, Value};

/// Describes the first broken rule in the reachable functions.
pub fn validate(module: &Module) -> Result<(), String> {
    module
        .reachable()
        .into_iter()
        .try_for_each(|id| validate_function(module, &module.functions, &module.functions[id]))
}

/// In a debug build, reports a broken rule as an internal fault of `pass`. Tells whether the module may be used.
pub fn validate_after(pass: &str, module: &Module, diagnostics: &Diagnostics) -> bool {
    if cfg!(debug_assertions)
        && !diagnostics.has_errors()
        && let Err(fault) = validate(module)
    {
        diagnostics.error(Code::INTERNAL, Span::NONE, format!("invalid IR after {pass}: {fault}"));
    }
    !diagnostics.has_errors()
}

fn validate_function(
    module: &Module,
    functions: &IdVec<FunctionId, Function>,
    function: &Function,
) -> Result<(), String> {
    let in_scope = IdVec::filled(false, function.insts.len());
    let mut validator = Validator { module, functions, function, in_scope, enclosing: Vec::new() };
    validator.region(function.body).map_err(|fault| format!("{fault}\n{}", module.function_text(function)))
}

struct Validator<'a> {
    module: &'a Module,
    functions: &'a IdVec<FunctionId, Function>,
    function: &'a Function,
    in_scope: IdVec<Inst, bool>,
    enclosing: Vec<ControlId>,
}

impl Validator<'_> {
    fn region(&mut self, id: RegionId) -> Result<(), String> {
        let function = self.function;
        let region = &function.regions[id];
        let mut defined = region.params.clone();
        defined.iter().for_each(|&param| self.in_scope[param] = true);
        if region.insts.is_empty() {
            return Err("a region is empty".into());
        }
        for (position, &inst) in region.insts.iter().enumerate() {
            let op = function.insts[inst].op;
            let fault = |what: &str| Err(format!("%{} ({op:?}) {what}", inst.0));
            if op.is_terminator() != (position + 1 == region.insts.len()) {
                return fault("breaks the rule that a region ends with its only terminator");
            }
            let is_visible = |inst| self.in_scope.get(inst) == Some(&true);
            if !function.operands(inst).iter().filter_map(|operand| operand.as_inst()).all(is_visible) {
                return fault("uses a value that is out of scope");
            }
            if !self.is_well_typed(inst) {
                return fault("has the wrong operands, type or target");
            }
            let start = defined.len();
            defined.push(inst);
            if let Op::Control(control) = op {
                self.enclosing.push(control);
                function.controls[control].regions.iter().try_for_each(|&inner| self.region(inner))?;
                self.enclosing.pop();
                defined.extend(&function.controls[control].results);
            }
            defined[start..].iter().for_each(|&value| self.in_scope[value] = true);
        }
        defined.iter().for_each(|&value| self.in_scope[value] = false);
        Ok(())
    }

    fn is_well_typed(&self, inst: Inst) -> bool {
        let (function, types) = (self.function, &self.module.types);
        let ty = function.insts[inst].ty;
        let type_of = |&value: &Value| self.module.type_of(function, value);
        let operands: Vec<Type> = function.operands(inst).iter().map(type_of).collect();
        let fit = |owner: &Function, insts: &[Inst]| {
            insts.iter().map(|&inst| owner.insts[inst].ty).eq(operands.iter().copied())
        };
        let pointee = |ty| types.as_pointer(ty).map(|pointer| pointer.pointee);
        let is_part = |whole, index, part| self.is_part(whole, index, part);
        let points_to_part = |whole, index| pointee(whole).zip(pointee(ty)).is_some_and(|(a, b)| is_part(a, index, b));
        let is_integer = |ty| matches!(types[ty], TypeKind::Scalar(scalar) if scalar.is_integer());
        let width = |ty| match types[ty] {
            TypeKind::Scalar(_) => Some(1),
            TypeKind::Vector(_, count) => Some(count),
            _ => None,
        };
        let same_shape = |a, b| width(a).is_some() && width(a) == width(b);
        match (function.insts[inst].op, &operands[..]) {
            (Op::Unary(_), &[a]) => a == ty && width(a).is_some(),
            (Op::Binary(op), &[a, b]) if op.is_shift() => a == ty && same_shape(a, b),
            (Op::Binary(op), &[a, b]) if op.is_comparison() => a == b && (same_shape(a, ty) || pointee(a).is_some()),
            (Op::Binary(_), &[a, b]) => a == b && a == ty && width(a).is_some(),
            (Op::Convert, &[a]) => same_shape(a, ty),
            (Op::Select, &[test, a, b]) => a == ty && b == ty && (test == Type::BOOL || same_shape(test, ty)),
            (Op::Construct, parts) => {
                types.part_count(ty) == Some(parts.len() as u32)
                    && (0..).zip(parts).all(|(at, &part)| is_part(ty, at, part))
            }
            (Op::Extract(index), &[whole]) => is_part(whole, index, ty),
            (Op::Insert(index), &[whole, part]) => whole == ty && is_part(whole, index, part),
            (Op::ExtractDynamic, &[whole, index]) => is_part(whole, 0, ty) && is_integer(index),
            (Op::Shuffle(_), &[a, b]) => [a, b, ty].iter().all(|&ty| width(ty) > Some(1)),
            (Op::Local, []) => pointee(ty).is_some(),
            (Op::Load, &[pointer]) => pointee(pointer) == Some(ty),
            (Op::Store, &[pointer, value]) => pointee(pointer) == Some(value),
            (Op::Field(index), &[pointer]) => points_to_part(pointer, index),
            (Op::Element, &[pointer, index]) => points_to_part(pointer, 0) && is_integer(index),
            (Op::Call(callee), _) => {
                let callee = &self.functions[callee];
                callee.result == ty && fit(callee, callee.params())
            }
            (Op::Control(control), _) => {
                let control = &function.controls[control];
                match control.kind {
                    ControlKind::Block => operands.is_empty(),
                    ControlKind::If => operands == [Type::BOOL],
                    ControlKind::Loop { .. } => fit(function, &function.regions[control.regions[0]].params),
                    ControlKind::Switch { .. } => operands.len() == 1 && is_integer(operands[0]),
                }
            }
            (Op::Exit(control), _) => {
                self.enclosing.contains(&control) && fit(function, &function.controls[control].results)
            }
            (Op::Repeat(control), _) => {
                let body = function.controls[control].regions[0];
                self.enclosing.last() == Some(&control) && fit(function, &function.regions[body].params)
            }
            (Op::Return, []) => function.result == Type::VOID,
            (Op::Return, &[value]) => function.result == value,
            (Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select | Op::Extract(_) | Op::Insert(_), _) => false,
            (Op::ExtractDynamic | Op::Shuffle(_) | Op::Local | Op::Load | Op::Store | Op::Field(_), _) => false,
            (Op::Element | Op::Return | Op::Placeholder, _) => false,
            _ => true,
        }
    }

    fn is_part(&self, whole: Type, index: u32, part: Type) -> bool {
        let types = &self.module.types;
        match types[whole] {
            TypeKind::Vector(scalar, count) => index < count.into() && part == Type::scalar(scalar),
            TypeKind::Matrix { scalar, rows, columns } => {
                index < rows.into() && types[part] == TypeKind::Vector(scalar, columns)
            }
            TypeKind::Array(element, _) => element == part,
            TypeKind::Struct(id) => types.structs[id].fields.get(index as usize).is_some_and(|field| field.ty == part),
            _ => false,
        }
    }
}
