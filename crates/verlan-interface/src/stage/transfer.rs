//! Moves values between the types that the source declares and the variables that hold them.

use verlan_base::{BinaryOp, Number, Options, Scalar, Stage, UnaryOp};
use verlan_ir::{Builder, Module, Op, Type, TypeKind, Value};

use super::signature::{Leaf, Leaves, Parts, Side, Varying, scalar_count};
use super::uint;

/// How a pointer passes between stages.
pub const ADDRESS: Type = Type::scalar(Scalar::U64);

/// In each method, `at` is the vertex or primitive, if the variable is an array over them.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub leaves: &'a Leaves,
    pub stage: Stage,
    pub options: &'a Options,
}

impl Transfer<'_> {
    pub fn read(self, module: &mut Module, builder: &mut Builder, varying: &Varying, at: Option<Value>) -> Value {
        match &varying.parts {
            Parts::Absent => module.zero(varying.ty).into(),
            Parts::Leaf(leaf) => self.read_leaf(module, builder, &self.leaves[*leaf], at),
            Parts::Many(parts) => {
                let parts: Vec<Value> = parts.iter().map(|part| self.read(module, builder, part, at)).collect();
                builder.emit(module, Op::Construct, varying.ty, &parts)
            }
        }
    }

    /// The array of type `ty` that has the value at each vertex.
    pub fn read_all(self, module: &mut Module, builder: &mut Builder, varying: &Varying, ty: Type) -> Value {
        let count = module.types.part_count(ty).unwrap_or(0);
        let read = |index| {
            let index = uint(module, index);
            self.read(module, builder, varying, Some(index))
        };
        let elements: Vec<Value> = (0..count).map(read).collect();
        builder.emit(module, Op::Construct, ty, &elements)
    }

    pub fn write(self, module: &mut Module, builder: &mut Builder, varying: &Varying, at: Option<Value>, value: Value) {
        match &varying.parts {
            Parts::Absent => {}
            Parts::Leaf(leaf) => self.write_leaf(module, builder, &self.leaves[*leaf], at, value),
            Parts::Many(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let value = builder.extract(module, value, index as u32);
                    self.write(module, builder, part, at, value);
                }
            }
        }
    }

    /// Writes one scalar of a vector or an array without reading the rest, which a mesh shader may not do.
    /// Says whether it could.
    pub fn write_part(
        self,
        module: &mut Module,
        builder: &mut Builder,
        leaf: &Leaf,
        at: Option<Value>,
        index: Value,
        value: Value,
    ) -> bool {
        let is_scalar = |module: &Module, ty| matches!(module.types[ty], TypeKind::Scalar(_));
        if !is_scalar(module, builder.type_of(module, value)) || is_scalar(module, leaf.stored) {
            return false;
        }
        let part = module.types.part(leaf.stored, 0);
        let mut value = reshape(module, builder, value, part, false);
        let index = builder.convert(module, index, Scalar::U32);
        if self.inverts_y(leaf) {
            let y = uint(module, 1);
            let is_y = builder.binary(module, BinaryOp::Eq, index, y);
            let negated = builder.emit(module, Op::Unary(UnaryOp::Negate), part, &[value]);
            value = builder.emit(module, Op::Select, part, &[is_y, negated, value]);
        }
        let start = uint(module, if leaf.is_distance() { leaf.component } else { 0 });
        let index = builder.binary(module, BinaryOp::Add, index, start);
        let address = self.address(module, builder, leaf, at);
        let address = builder.element(module, address, index);
        builder.store(address, value);
        true
    }

    /// Whether a value is stored exactly as the source has it.
    pub fn is_direct(self, leaf: &Leaf) -> bool {
        leaf.stored == leaf.source.ty && !self.inverts_y(leaf)
    }

    pub fn address(self, module: &mut Module, builder: &mut Builder, leaf: &Leaf, at: Option<Value>) -> Value {
        let variable = module.address_of(leaf.variable.expect("variables are declared before they are used"));
        at.map_or(variable, |at| builder.element(module, variable, at))
    }

    fn inverts_y(self, leaf: &Leaf) -> bool {
        self.options.stages.invert_y && self.stage != Stage::Hull && leaf.builtin() == Some("Position")
    }

    fn read_leaf(self, module: &mut Module, builder: &mut Builder, leaf: &Leaf, at: Option<Value>) -> Value {
        let address = self.address(module, builder, leaf, at);
        if leaf.is_distance() {
            let count = scalar_count(module, leaf.source.ty);
            let read = |index| {
                let element = builder.part_address(module, address, leaf.component + index);
                builder.load(module, element)
            };
            let scalars: Vec<Value> = (0..count).map(read).collect();
            return assemble(module, builder, leaf.source.ty, false, &mut scalars.into_iter());
        }
        let mut value = builder.load(module, address);
        if let Some(base) = leaf.base {
            let base = module.address_of(base);
            let base = builder.load(module, base);
            value = builder.binary(module, BinaryOp::Sub, value, base);
        }
        if leaf.builtin() == Some("FragCoord") && self.options.stages.dx_position_w {
            let one = module.constants.number(Number::from_float(Scalar::F32, 1.0)).into();
            let w = builder.extract(module, value, 3);
            let w = builder.binary(module, BinaryOp::Div, one, w);
            value = builder.emit(module, Op::Insert(3), leaf.stored, &[value, w]);
        }
        if leaf.side == Side::Output {
            value = self.with_y_inverted(module, builder, leaf, value);
        }
        reshape(module, builder, value, leaf.source.ty, leaf.is_transposed)
    }

    fn write_leaf(self, module: &mut Module, builder: &mut Builder, leaf: &Leaf, at: Option<Value>, value: Value) {
        let address = self.address(module, builder, leaf, at);
        if leaf.is_distance() {
            let mut scalars = Vec::new();
            take_apart(module, builder, value, false, &mut scalars);
            for (index, scalar) in (leaf.component..).zip(scalars) {
                let element = builder.part_address(module, address, index);
                let scalar = builder.convert(module, scalar, Scalar::F32);
                builder.store(element, scalar);
            }
            return;
        }
        let value = reshape(module, builder, value, leaf.stored, leaf.is_transposed);
        let value = self.with_y_inverted(module, builder, leaf, value);
        builder.store(address, value);
    }

    fn with_y_inverted(self, module: &mut Module, builder: &mut Builder, leaf: &Leaf, position: Value) -> Value {
        if !self.inverts_y(leaf) {
            return position;
        }
        let y = builder.extract(module, position, 1);
        let y = builder.emit(module, Op::Unary(UnaryOp::Negate), Type::F32, &[y]);
        builder.emit(module, Op::Insert(1), leaf.stored, &[position, y])
    }
}

/// The same scalars in another type, less those that do not fit, and with zeros for those that are missing.
fn reshape(module: &mut Module, builder: &mut Builder, value: Value, to: Type, by_columns: bool) -> Value {
    let from = builder.type_of(module, value);
    match (module.types[from], module.types[to]) {
        _ if from == to => value,
        (TypeKind::Vector(_, before), TypeKind::Vector(scalar, after)) if before == after => {
            builder.convert(module, value, scalar)
        }
        _ => {
            let mut scalars = Vec::new();
            take_apart(module, builder, value, by_columns, &mut scalars);
            assemble(module, builder, to, by_columns, &mut scalars.into_iter())
        }
    }
}

fn take_apart(module: &mut Module, builder: &mut Builder, value: Value, by_columns: bool, scalars: &mut Vec<Value>) {
    let ty = builder.type_of(module, value);
    if module.types.as_pointer(ty).is_some() {
        return scalars.push(builder.emit(module, Op::Bitcast, ADDRESS, &[value]));
    }
    let Some(count) = module.types.part_count(ty) else { return scalars.push(value) };
    let start = scalars.len();
    for index in 0..count {
        let part = builder.extract(module, value, index);
        take_apart(module, builder, part, by_columns, scalars);
    }
    if let (true, TypeKind::Matrix { columns, .. }) = (by_columns, module.types[ty]) {
        let by_rows = scalars.split_off(start);
        scalars.extend(transposed(&by_rows, columns.into()));
    }
}

fn assemble(
    module: &mut Module,
    builder: &mut Builder,
    ty: Type,
    by_columns: bool,
    scalars: &mut dyn Iterator<Item = Value>,
) -> Value {
    match module.types[ty] {
        TypeKind::Scalar(scalar) => match scalars.next() {
            Some(value) => builder.convert(module, value, scalar),
            None => module.zero(ty).into(),
        },
        TypeKind::Pointer(_) => {
            let address = assemble(module, builder, ADDRESS, false, scalars);
            builder.emit(module, Op::Bitcast, ty, &[address])
        }
        TypeKind::Matrix { rows, columns, .. } if by_columns => {
            let scalars: Vec<Value> = scalars.take(usize::from(rows * columns)).collect();
            assemble(module, builder, ty, false, &mut transposed(&scalars, rows.into()))
        }
        _ => {
            let (count, part) = (module.types.part_count(ty).unwrap_or(0), module.types.part(ty, 0));
            let parts: Vec<Value> = (0..count).map(|_| assemble(module, builder, part, by_columns, scalars)).collect();
            builder.emit(module, Op::Construct, ty, &parts)
        }
    }
}

/// The first of each run of `length`, then the second of each, and so on.
fn transposed(scalars: &[Value], length: usize) -> impl Iterator<Item = Value> {
    (0..length).flat_map(move |first| scalars[first..].iter().copied().step_by(length))
}
