//! Moves each access from a source type to the type that is stored.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use verlan_base::options::MatrixOrder;
use verlan_base::{BinaryOp, Scalar};
use verlan_ir::function::Hint;
use verlan_ir::types::{BufferKind, LayoutRules, Length, MemoryLayout, Pointer};
use verlan_ir::{Builder, ControlKind, GlobalId, Inst, MathOp, Module, Op, Space, Type, TypeKind, Value};

use super::shapes::{Form, Request, has_one_order};
use super::{Memory, Planner};

/// A longer array is converted by a loop.
const MAX_UNROLLED: u32 = 8;

/// What a pointer of the source, or a buffer, stands for.
#[derive(Clone)]
struct Place {
    address: Value,
    form: Form,
    /// Set for a row of a transposed matrix, which has no address. The other fields are then the matrix's.
    row: Option<Value>,
}

struct Access<'a> {
    module: &'a mut Module,
    builder: &'a mut Builder,
}

pub fn redirect(module: &mut Module, planner: &mut Planner) {
    let functions = module.reachable();
    let mut globals = FxHashMap::default();
    for global in module.globals.ids() {
        planner.span = module.globals[global].span;
        let (source, order) = (module.address_of(global), module.globals[global].order);
        if let Some((pointer, form)) =
            stored_pointer(module, planner, module.globals[global].pointer, Some((global, order)))
        {
            module.globals[global].pointer = pointer;
            globals.insert(source, Place { address: module.address_of(global), form, row: None });
        }
    }
    if planner.memory == Memory::Hlsl && globals.is_empty() {
        return;
    }
    for function in functions {
        let mut places = FxHashMap::default();
        module.rewrite(function, &mut |module, builder, inst, operands| {
            let mut access = Access { module, builder };
            let find = |value: &Value| places.get(value).or_else(|| globals.get(value)).cloned();
            let op = access.builder.function.insts[inst].op;
            let is_step = matches!(op, Op::Field(_) | Op::Element | Op::Offset | Op::BufferContent);
            let first = operands.first().filter(|_| is_step || matches!(op, Op::Load | Op::Store));
            let first = first.and_then(|first| find(first).or_else(|| access.device_place(planner, *first)));
            for operand in operands.iter_mut().skip(first.is_some().into()) {
                if let Some(place) = find(operand) {
                    *operand = access.escape(planner, &place, *operand);
                }
            }
            access.apply(inst, first?, operands).map_err(|next| places.insert(Value::from(inst), next)).ok()
        });
        verlan_ir::remove_dead_code(module, function);
    }
}

/// The type of a pointer to what is stored, if that differs.
fn stored_pointer(
    module: &mut Module,
    planner: &mut Planner,
    ty: Type,
    global: Option<(GlobalId, MatrixOrder)>,
) -> Option<(Type, Form)> {
    let pointer = module.types.as_pointer(ty)?;
    let is_parameter = planner.memory == Memory::Native && pointer.space == Space::Parameter;
    let order = pointer.layout.map(|layout| layout.order).or(global.filter(|_| is_parameter).map(|global| global.1));
    let atomic_root = global.map(|global| global.0).filter(|global| planner.atomic_uses.contains_key(global));
    let is_needed = match planner.memory {
        Memory::Glsl => order.is_some_and(|order| !has_one_order(module, pointer.pointee, order, &mut None)),
        Memory::Hlsl => pointer.layout.is_some_and(|layout| layout.rules == LayoutRules::DxConstantBuffer),
        _ => order.is_some() || atomic_root.is_some(),
    };
    if !is_needed {
        return None;
    }
    // An array of descriptors has no layout of its own.
    let (content, length) = match module.types[pointer.pointee] {
        TypeKind::Array(block, length) if module.types.as_struct(block).is_some_and(|it| it.is_block) => {
            (block, Some(length))
        }
        _ => (pointer.pointee, None),
    };
    let request = Request {
        ty: content,
        rules: pointer.layout.map(|layout| layout.rules).filter(|_| planner.memory == Memory::Wgsl),
        order,
        is_uniform: pointer.space == Space::Uniform,
        atomic_root,
        is_atomic: atomic_root.is_some_and(|root| planner.atomic_uses[&root].contains(&None)),
    };
    let stored = Some(planner.stored(module, request)).filter(|stored| !stored.form.is_same())?;
    let (pointee, form) = match length {
        Some(length) => (module.types.array(stored.ty, length), Form::Parts(stored.form.into())),
        None => (stored.ty, stored.form),
    };
    let layout = pointer.layout.map(|layout| MemoryLayout { order: MatrixOrder::RowMajor, ..layout });
    Some((module.types.intern(TypeKind::Pointer(Pointer { pointee, layout, ..pointer })), form))
}

impl Access<'_> {
    fn device_place(&mut self, planner: &mut Planner, pointer: Value) -> Option<Place> {
        let ty = self.builder.type_of(self.module, pointer);
        self.module.types.as_pointer(ty).filter(|pointer| pointer.space == Space::Device)?;
        planner.span = self.builder.span;
        let (stored, form) = stored_pointer(self.module, planner, ty, None)?;
        Some(Place { address: self.builder.push(Op::Bitcast, stored, &[pointer]).into(), form, row: None })
    }

    /// A place as the operand of what is not an access.
    fn escape(&mut self, planner: &mut Planner, place: &Place, source: Value) -> Value {
        let (ty, place) = (self.builder.type_of(self.module, source), self.open(place.clone()));
        if place.row.is_some() {
            planner.storage.faults.push((self.builder.span, "the address of a row of a column-major matrix"));
        }
        match self.module.types.as_pointer(ty) {
            Some(Pointer { space: Space::Device, .. }) => self.builder.push(Op::Bitcast, ty, &[place.address]).into(),
            _ => place.address,
        }
    }

    /// The value of a load or store, or as the error the place that a step reaches.
    fn apply(&mut self, inst: Inst, place: Place, operands: &[Value]) -> Result<Value, Place> {
        let data = self.builder.function.insts[inst];
        let place = self.open(place);
        let address_type = self.builder.type_of(self.module, place.address);
        match (data.op, &place.form) {
            (Op::Load, Form::Buffer(_)) => {
                Err(Place { address: self.builder.load(self.module, place.address), ..place })
            }
            (Op::Load, _) => Ok(self.load(place, data.ty)),
            (Op::Store, _) => {
                self.store(place, operands[1]);
                Ok(operands[1])
            }
            (Op::Field(index), _) => Err(self.field(place, index)),
            (Op::Element, _) => Err(self.element(place, operands[1])),
            (Op::Offset, _) => Err(Place {
                address: self.builder.push(Op::Offset, address_type, &[place.address, operands[1]]).into(),
                ..place
            }),
            (_, form) => {
                let (TypeKind::Buffer(buffer), Form::Buffer(content)) = (self.module.types[address_type], form) else {
                    unreachable!("only a buffer has content")
                };
                let (pointee, form) = match buffer.kind {
                    BufferKind::Constant | BufferKind::Texture | BufferKind::ParameterBlock => {
                        (buffer.element, Form::clone(content))
                    }
                    _ => (self.module.types.array(buffer.element, Length::Unbounded), Form::Parts(content.clone())),
                };
                let pointer = self.module.types.as_pointer(data.ty).expect("content is behind a pointer");
                let ty = self.module.types.intern(TypeKind::Pointer(Pointer { pointee, ..pointer }));
                Err(Place { address: self.builder.push(data.op, ty, &[place.address]).into(), form, row: None })
            }
        }
    }

    fn open(&mut self, mut place: Place) -> Place {
        while let Form::Wrapped(inner) = place.form {
            let address = self.builder.field(self.module, place.address, 0);
            place = Place { address, form: Rc::unwrap_or_clone(inner), row: None };
        }
        place
    }

    fn field(&mut self, place: Place, index: u32) -> Place {
        let (index, form) = match &place.form {
            Form::Struct(fields) => fields[index as usize].clone(),
            _ => (index, Form::Same),
        };
        let address = self.builder.field(self.module, place.address, index);
        self.open(Place { address, form, row: None })
    }

    fn element(&mut self, place: Place, index: Value) -> Place {
        let form = match (&place.form, place.row) {
            (Form::Transposed(_), None) => return Place { row: Some(index), ..place },
            (Form::Transposed(lines), Some(row)) => {
                let column = self.element(Place { form: Form::clone(lines), row: None, ..place }, index);
                return self.element(column, row);
            }
            (Form::Parts(part), _) => Form::clone(part),
            (other, _) => other.clone(),
        };
        let address = self.builder.element(self.module, place.address, index);
        self.open(Place { address, form, row: None })
    }

    fn part(&mut self, place: &Place, whole: Type, index: u32) -> Place {
        if self.module.types.as_struct(whole).is_some() {
            return self.field(place.clone(), index);
        }
        let index = self.module.int(Scalar::U32, index.into());
        self.element(place.clone(), index)
    }

    /// Whether one `transpose` turns a whole matrix to or from its stored form.
    fn transposes(&self, place: &Place, ty: Type) -> bool {
        matches!((&place.form, place.row), (Form::Transposed(lines), None) if lines.is_same())
            && self.module.types.scalar_of(ty).is_some_and(Scalar::is_float)
    }

    fn load(&mut self, place: Place, ty: Type) -> Value {
        if matches!(place.form, Form::Same | Form::Bool) || self.transposes(&place, ty) {
            let stored = self.builder.load(self.module, place.address);
            return match place.form {
                Form::Same => stored,
                Form::Bool => self.builder.convert(self.module, stored, Scalar::Bool),
                _ => self.builder.emit(self.module, Op::Math(MathOp::Transpose), ty, &[stored]),
            };
        }
        let count = self.module.types.part_count(ty).unwrap_or(0);
        if count > MAX_UNROLLED && self.module.types.as_struct(ty).is_none() {
            let (copy, element) = (self.builder.local(self.module, ty), self.module.types.part(ty, 0));
            self.count_to(count, |this, index| {
                let from = this.element(place, index);
                let (value, to) = (this.load(from, element), this.builder.element(this.module, copy, index));
                this.builder.store(to, value);
            });
            return self.builder.load(self.module, copy);
        }
        let load_part = |index| {
            let (part, part_type) = (self.part(&place, ty, index), self.module.types.part(ty, index));
            self.load(part, part_type)
        };
        let parts: Vec<Value> = (0..count).map(load_part).collect();
        self.builder.emit(self.module, Op::Construct, ty, &parts)
    }

    fn store(&mut self, place: Place, value: Value) {
        let ty = self.builder.type_of(self.module, value);
        let count = self.module.types.part_count(ty).unwrap_or(0);
        let stored = match place.form {
            Form::Same => value,
            Form::Bool => self.builder.convert(self.module, value, Scalar::U32),
            _ if self.transposes(&place, ty) => {
                let pointer = self.module.types.as_pointer(self.builder.type_of(self.module, place.address));
                self.builder.emit(
                    self.module,
                    Op::Math(MathOp::Transpose),
                    pointer.map_or(ty, |it| it.pointee),
                    &[value],
                )
            }
            Form::Parts(_) if count > MAX_UNROLLED => {
                let copy = self.builder.local(self.module, ty);
                self.builder.store(copy, value);
                return self.count_to(count, |this, index| {
                    let from = this.builder.element(this.module, copy, index);
                    let (value, to) = (this.builder.load(this.module, from), this.element(place, index));
                    this.store(to, value);
                });
            }
            _ => {
                for index in 0..count {
                    let (to, part) = (self.part(&place, ty, index), self.builder.extract(self.module, value, index));
                    self.store(to, part);
                }
                return;
            }
        };
        self.builder.store(place.address, stored);
    }

    fn count_to(&mut self, count: u32, body: impl FnOnce(&mut Self, Value)) {
        let [zero, one, count] = [0, 1, count].map(|number| self.module.int(Scalar::U32, number.into()));
        let outer = self.builder.region;
        let looping = self.builder.control(ControlKind::Loop { max_iterations: None }, &[zero], Hint::None);
        self.builder.enter(looping, 0);
        let index = self.builder.add_param(Type::U32);
        let goes_on = self.builder.binary(self.module, BinaryOp::Lt, index, count);
        let test = self.builder.control(ControlKind::If, &[goes_on], Hint::None);
        for (region, left) in [test, looping].into_iter().enumerate() {
            self.builder.enter(test, region);
            self.builder.terminate(Op::Exit(left), &[]);
        }
        self.builder.enter(looping, 0);
        body(self, index);
        let next = self.builder.binary(self.module, BinaryOp::Add, index, one);
        self.builder.terminate(Op::Repeat(looping), &[next]);
        self.builder.region = outer;
    }
}
