//! Room for the derivatives that a value's own type cannot hold.
//!
//! A `Differential` may have parts that belong to no field, and a packed interface value keeps its floats in integers.
//! Within derivatives such a struct, and each that contains one, is a *wide* struct with more fields at its end. This
//! is done before simplifying, which would take the struct apart and put it together again without them.

use rustc_hash::FxHashMap;
use verlan_base::{BinaryOp, Id, Scalar, Span};

use super::Derivatives;
use super::differential::Emitter;
use crate::types::{Field, Length, Struct};
use crate::{FunctionId, Module, Op, Space, Type, TypeKind, Types, Value};

#[derive(Debug, Default)]
pub(super) struct WideTypes {
    wide: FxHashMap<Type, Type>,
    narrow: FxHashMap<Type, Type>,
    /// The narrow struct that each *carrier* is for. A carrier is the last field of its wide struct. It holds the whole
    /// `Differential`, and then a float that only makes it count as having a derivative.
    pub carriers: FxHashMap<Type, Type>,
    /// For the functions that pack and unpack a member of an interface: its field in the wide struct.
    pub packers: FxHashMap<FunctionId, Packer>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Packer {
    Wrap(u32),
    Unwrap(u32),
}

impl WideTypes {
    pub fn of(module: &mut Module, derivatives: &Derivatives) -> WideTypes {
        let mut table = WideTypes::default();
        if !derivatives.whole_differentials.is_empty()
            || derivatives.interfaces.values().any(|it| !it.packed.is_empty())
        {
            (0..module.types.count()).for_each(|index| table.add(&mut module.types, derivatives, Type::new(index)));
            table.wide.retain(|narrow, wide| narrow != wide);
            table.narrow = table.wide.iter().map(|(&narrow, &wide)| (wide, narrow)).collect();
        }
        table
    }

    fn add(&mut self, types: &mut Types, derivatives: &Derivatives, ty: Type) {
        let mut definition = match types[ty] {
            TypeKind::Array(element, _) => return self.add(types, derivatives, element),
            TypeKind::Struct(id) if !self.wide.contains_key(&ty) => types.structs[id].clone(),
            _ => return,
        };
        for (index, member) in derivatives.interfaces.get(&ty).iter().flat_map(|it| &it.packed).enumerate() {
            let position = definition.fields.len() as u32;
            self.packers.extend([(member.wrap, Packer::Wrap(position)), (member.unwrap, Packer::Unwrap(position))]);
            definition.fields.push(field(&format!("member{index}"), member.ty));
        }
        for field in &mut definition.fields {
            self.add(types, derivatives, field.ty);
            field.ty = self.wide(types, field.ty);
        }
        if let Some(&differential) = derivatives.whole_differentials.get(&ty) {
            let fields = vec![field("whole", differential), field("unused", Type::F32)];
            let carrier = declare(types, Struct { name: "Carrier".into(), fields, ..Struct::default() });
            self.carriers.insert(carrier, ty);
            definition.fields.push(field("carrier", carrier));
        }
        let is_same = types
            .as_struct(ty)
            .is_some_and(|own| own.fields.iter().map(|it| it.ty).eq(definition.fields.iter().map(|it| it.ty)));
        self.wide.insert(ty, if is_same { ty } else { declare(types, definition) });
    }

    pub fn is_empty(&self) -> bool {
        self.wide.is_empty()
    }

    pub fn wide(&self, types: &mut Types, ty: Type) -> Type {
        replace_structs(types, &self.wide, ty)
    }

    pub fn narrow(&self, types: &mut Types, ty: Type) -> Type {
        replace_structs(types, &self.narrow, ty)
    }
}

fn field(name: &str, ty: Type) -> Field {
    let (order, annotations) = (verlan_base::options::MatrixOrder::RowMajor, crate::Annotations::default());
    Field { name: name.into(), ty, order, is_base: false, annotations, span: Span::NONE }
}

fn declare(types: &mut Types, definition: Struct) -> Type {
    let id = types.structs.push(definition);
    types.intern(TypeKind::Struct(id))
}

fn replace_structs(types: &mut Types, structs: &FxHashMap<Type, Type>, ty: Type) -> Type {
    match types[ty] {
        _ if structs.is_empty() => ty,
        TypeKind::Array(element, length @ Length::Fixed(_)) => {
            let element = replace_structs(types, structs, element);
            types.array(element, length)
        }
        TypeKind::Pointer(mut pointer) if pointer.space == Space::Function => {
            pointer.pointee = replace_structs(types, structs, pointer.pointee);
            types.intern(TypeKind::Pointer(pointer))
        }
        _ => structs.get(&ty).copied().unwrap_or(ty),
    }
}

/// Gives a function's values and variables their wide types. Its calls may not fit until [`fit_calls`] has run.
pub(super) fn widen(module: &mut Module, derivatives: &Derivatives, id: FunctionId) {
    let table = &derivatives.wide_types;
    if table.is_empty() {
        return;
    }
    let function = &mut module.functions[id];
    function.result = table.wide(&mut module.types, function.result);
    for data in function.insts.items_mut().iter_mut().filter(|data| data.op == Op::Placeholder) {
        data.ty = table.wide(&mut module.types, data.ty);
    }
    module.rewrite(id, &mut |module, out, inst, operands| {
        let data = out.function.insts[inst];
        Emitter { module, out, derivatives }.widened(data.op, data.ty, operands)
    });
}

/// Converts the arguments and results of all calls between functions of which only one is wide.
pub(super) fn fit_calls(module: &mut Module, derivatives: &Derivatives) {
    for id in module.functions.ids().filter(|_| !derivatives.wide_types.is_empty()) {
        module.rewrite(id, &mut |module, out, inst, operands| {
            let data = out.function.insts[inst];
            let callee = &module.functions[data.op.callee()?];
            let (result, params) =
                (callee.result, callee.params().iter().map(|&param| callee.insts[param].ty).collect());
            Emitter { module, out, derivatives }.fitted(data.op, operands, params, result, data.ty)
        });
    }
}

impl Emitter<'_> {
    pub fn wide(&mut self, ty: Type) -> Type {
        self.derivatives.wide_types.wide(&mut self.module.types, ty)
    }

    pub fn narrow(&mut self, ty: Type) -> Type {
        self.derivatives.wide_types.narrow(&mut self.module.types, ty)
    }

    /// What replaces an instruction, if anything must.
    fn widened(&mut self, op: Op, narrow: Type, operands: &mut [Value]) -> Option<Value> {
        use Op::*;
        let ty = self.wide(narrow);
        for operand in operands.iter_mut().filter(|operand| operand.as_constant().is_some()) {
            let wide = self.wide(self.type_of(*operand));
            *operand = self.resize(*operand, wide);
        }
        match (op, op.callee().and_then(|callee| self.derivatives.wide_types.packers.get(&callee))) {
            (_, Some(&Packer::Unwrap(position))) => Some(self.extract(operands[0], position)),
            (_, Some(&Packer::Wrap(position))) => {
                let interface = &self.derivatives.interfaces[&narrow];
                let tag = interface.packed.iter().find(|member| op == Call(member.wrap))?.tag;
                let (empty, tag) = (self.module.zero(ty).into(), self.module.int(Scalar::U32, tag.into()));
                let header = self.extract(empty, interface.tag_field);
                let header = self.emit(Insert(0), self.type_of(header), &[header, tag]);
                let tagged = self.emit(Insert(interface.tag_field), ty, &[empty, header]);
                Some(self.emit(Insert(position), ty, &[tagged, operands[0]]))
            }
            (Store, _) => {
                let pointee = self.module.types.as_pointer(self.type_of(operands[0]))?.pointee;
                operands[1] = self.resize(operands[1], pointee);
                None
            }
            (Control(_) | Exit(_) | Repeat(_) | Return | Field(_) | Element, _) => None,
            (Load, _) => (ty != narrow).then(|| self.load(operands[0])),
            (Construct, _) if self.derivatives.interfaces.get(&narrow).is_some_and(|it| !it.packed.is_empty()) => {
                // It is made of words, which are constants, or of a member that is not packed.
                let parts: Vec<Value> = operands
                    .iter()
                    .map(|&part| {
                        let ty = self.narrow(self.type_of(part));
                        self.resize(part, ty)
                    })
                    .collect();
                let value = self.emit(op, narrow, &parts);
                let value = self.resize(value, ty);
                Some(
                    (0..)
                        .zip(&*operands)
                        .fold(value, |whole, (index, &part)| self.emit(Insert(index), ty, &[whole, part])),
                )
            }
            (Construct, _) if ty != narrow => {
                let mut parts = operands.to_vec();
                for index in operands.len() as u32..self.module.types.part_count(ty)? {
                    let part = self.module.types.part(ty, index);
                    parts.push(self.module.zero(part).into());
                }
                Some(self.emit(op, ty, &parts))
            }
            (
                Construct | Local | Extract(_) | Insert(_) | ExtractDynamic | Select | NonUniform | Derivative(_)
                | Call(_),
                _,
            ) => (ty != narrow).then(|| self.emit(op, ty, operands)),
            _ => {
                let expected = operands.iter().map(|&operand| self.narrow(self.type_of(operand))).collect();
                self.fitted(op, operands, expected, narrow, ty)
            }
        }
    }

    /// An operation that takes and gives other widths than those at hand, unless it takes and gives just those.
    fn fitted(&mut self, op: Op, operands: &[Value], expected: Vec<Type>, result: Type, wanted: Type) -> Option<Value> {
        if result == wanted && operands.iter().map(|&operand| self.type_of(operand)).eq(expected.iter().copied()) {
            return None;
        }
        let (mut arguments, mut copies) = (Vec::new(), Vec::new());
        for (&operand, ty) in operands.iter().zip(expected) {
            arguments.push(match self.module.types.as_pointer(ty).filter(|_| self.type_of(operand) != ty) {
                Some(pointer) => {
                    let (copy, content) =
                        (self.out.local(self.module, pointer.pointee), self.out.load(self.module, operand));
                    self.store(copy, content);
                    copies.push((operand, copy));
                    copy
                }
                None => self.resize(operand, ty),
            });
        }
        let value = self.emit(op, result, &arguments);
        for (variable, copy) in copies {
            let content = self.out.load(self.module, copy);
            self.store(variable, content);
        }
        Some(self.resize(value, wanted))
    }

    /// A narrow value as a wide one, or the other way round.
    pub fn resize(&mut self, value: Value, to: Type) -> Value {
        let from = self.type_of(value);
        let counts = self.module.types.part_count(from).zip(self.module.types.part_count(to));
        let Some((available, count)) = counts.filter(|_| from != to) else { return value };
        if self.module.is_undefined(value) {
            return self.module.undefined(to).into();
        }
        let mut parts = Vec::new();
        for index in 0..count {
            let ty = self.module.types.part(to, index);
            let member = index
                .checked_sub(available)
                .and_then(|added| self.derivatives.interfaces.get(&from)?.packed.get(added as usize));
            let part = match member {
                Some(member) => self.emit(Op::Call(member.unwrap), member.ty, &[value]),
                None if index < available => self.extract(value, index),
                None => self.module.zero(ty).into(),
            };
            parts.push(self.resize(part, ty));
        }
        self.repack(value, to, &mut parts);
        self.emit(Op::Construct, to, &parts)
    }

    /// If `parts` are of a narrow interface value, sets its words from the member that the wide one holds.
    fn repack(&mut self, wide: Value, narrow: Type, parts: &mut [Value]) {
        let Some(interface) = self.derivatives.interfaces.get(&narrow) else { return };
        for (position, member) in (parts.len() as u32..).zip(&interface.packed) {
            let (tag, own) =
                (self.extract(parts[interface.tag_field as usize], 0), self.module.int(Scalar::U32, member.tag.into()));
            let (is_held, content) = (self.binary(BinaryOp::Eq, tag, own), self.extract(wide, position));
            let content = self.resize(content, member.ty);
            let packed = self.emit(Op::Call(member.wrap), narrow, &[content]);
            for (index, part) in (0..).zip(&mut *parts) {
                if self.type_of(*part) == Type::U32 {
                    let word = self.extract(packed, index);
                    *part = self.emit(Op::Select, Type::U32, &[is_held, word, *part]);
                }
            }
        }
    }
}
