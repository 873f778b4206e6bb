//! Expands loads and stores of byte address buffers into accesses of single words.
//!
//! A narrow value is stored through a view of its own width, since rewriting its word would race with its neighbours.

use verlan_base::options::{BufferLayout, Convention, MatrixOrder, Target};
use verlan_base::{BinaryOp, Code, Diagnostics, Options, Scalar};

use crate::layout::Layouts;
use crate::types::{LayoutRules, Length, MemoryLayout, Pointer};
use crate::{Builder, Module, Op, Space, Type, TypeKind, Value};

/// The largest value that one access may move, since each of its scalars becomes an access of its own.
const MAX_BYTES: u32 = 1 << 18;

/// Replaces every [`Op::LoadBytes`] and [`Op::StoreBytes`].
pub fn expand_byte_addressing(module: &mut Module, options: &Options, diagnostics: &Diagnostics) {
    let mut layouts = Layouts::new(options.convention);
    let is_dxc = options.convention == Convention::Dxc;
    let rules = match options.layout.buffers {
        // For Vulkan, DXC places the fields of a struct as in a structured buffer, whatever `sizeof` says.
        _ if is_dxc && !matches!(options.target, Target::Spirv | Target::Glsl | Target::Wgsl) => {
            LayoutRules::DxStructuredBuffer
        }
        BufferLayout::Default if is_dxc => LayoutRules::RelaxedStd430,
        BufferLayout::Gl => LayoutRules::Std430,
        _ => LayoutRules::Scalar,
    };
    // DXC pays no heed to what the source says about the order of these matrices.
    let fixed_order = is_dxc.then_some(match options.layout.legacy_buffer_matrix_order {
        true => MatrixOrder::RowMajor,
        false => MatrixOrder::ColumnMajor,
    });

    for id in module.functions.ids() {
        let is_access = |inst: &crate::InstData| matches!(inst.op, Op::LoadBytes | Op::StoreBytes);
        if !module.functions[id].insts.items().iter().any(is_access) {
            continue;
        }
        module.rewrite(id, &mut |module, builder, inst, operands| {
            let data = Some(builder.function.insts[inst]).filter(is_access)?;
            let ty = operands.get(2).map_or(data.ty, |&value| builder.type_of(module, value));
            // slangc stores a matrix that is not of floats by rows.
            let is_float = module.types.scalar_of(ty).is_none_or(Scalar::is_float);
            let order =
                fixed_order.unwrap_or(if is_float { options.layout.matrix_order } else { MatrixOrder::RowMajor });
            let layout = MemoryLayout { rules, order };
            let nothing = module.undefined(data.ty).into();
            if layouts.extent(module, ty, layout).size > MAX_BYTES {
                let message = format!("one access to a byte address buffer can move at most {MAX_BYTES} bytes");
                diagnostics.error(Code::LIMIT, data.span, message);
                return Some(nothing);
            }
            let start = builder.convert(module, operands[1], Scalar::U32);
            let mut access = Access {
                module,
                builder,
                layouts: &mut layouts,
                fixed_order,
                is_dxc,
                buffer: operands[0],
                start,
                views: [None; 3],
            };
            Some(match operands.get(2) {
                Some(&value) => {
                    access.store(value, ty, 0, layout);
                    nothing
                }
                None => access.load(ty, 0, layout),
            })
        });
    }
}

/// One load or store, whose parts are at fixed offsets from `start`.
struct Access<'a> {
    module: &'a mut Module,
    builder: &'a mut Builder,
    layouts: &'a mut Layouts,
    fixed_order: Option<MatrixOrder>,
    is_dxc: bool,
    buffer: Value,
    start: Value,
    /// The buffer as an array of 8-, 16- and 32-bit units, each with the index of `start` in it.
    views: [Option<(Value, Value)>; 3],
}

impl Access<'_> {
    fn load(&mut self, ty: Type, offset: u32, layout: MemoryLayout) -> Value {
        match self.module.types[ty] {
            TypeKind::Scalar(scalar) if scalar.bits() < 32 => {
                let byte = self.with_number(BinaryOp::Add, self.start, offset);
                let index = self.with_number(BinaryOp::Shr, byte, 2);
                let (words, _) = self.view(Scalar::U32);
                let address = self.builder.element(self.module, words, index);
                let word = self.builder.load(self.module, address);
                let within = self.with_number(BinaryOp::BitAnd, byte, 3);
                let shift = self.with_number(BinaryOp::Shl, within, 3);
                let low = self.builder.binary(self.module, BinaryOp::Shr, word, shift);
                let bits = self.builder.convert(self.module, low, Scalar::integer(scalar.bits(), false));
                self.reinterpret(bits, ty)
            }
            TypeKind::Scalar(scalar) if scalar.bits() == 32 => {
                let address = self.unit_address(Scalar::U32, offset);
                let word = self.builder.load(self.module, address);
                self.reinterpret(word, ty)
            }
            TypeKind::Scalar(_) | TypeKind::Pointer(_) => {
                let pair = self.module.types.vector(Scalar::U32, 2);
                let words = self.load(pair, offset, layout);
                self.reinterpret(words, ty)
            }
            _ => {
                let Some(count) = self.module.types.part_count(ty) else { return self.module.undefined(ty).into() };
                let parts: Vec<Value> = (0..count).map(|index| self.load_part(ty, index, offset, layout)).collect();
                self.builder.emit(self.module, Op::Construct, ty, &parts)
            }
        }
    }

    fn load_part(&mut self, whole: Type, index: u32, offset: u32, layout: MemoryLayout) -> Value {
        let (ty, offsets, layout) = self.locate(whole, index, offset, layout);
        if let [offset] = offsets[..] {
            return self.load(ty, offset, layout);
        }
        let element = self.module.types.part(ty, 0);
        let elements: Vec<Value> = offsets.iter().map(|&offset| self.load(element, offset, layout)).collect();
        self.builder.emit(self.module, Op::Construct, ty, &elements)
    }

    fn store(&mut self, value: Value, ty: Type, offset: u32, layout: MemoryLayout) {
        match self.module.types[ty] {
            TypeKind::Scalar(scalar) if scalar.bits() <= 32 => {
                let unit = Scalar::integer(scalar.bits(), false);
                let (address, bits) = (self.unit_address(unit, offset), self.reinterpret(value, Type::scalar(unit)));
                self.builder.store(address, bits);
            }
            TypeKind::Scalar(_) | TypeKind::Pointer(_) => {
                let pair = self.module.types.vector(Scalar::U32, 2);
                let words = self.reinterpret(value, pair);
                self.store(words, pair, offset, layout);
            }
            _ => {
                for index in 0..self.module.types.part_count(ty).unwrap_or(0) {
                    let part = self.builder.extract(self.module, value, index);
                    let (part_type, offsets, layout) = self.locate(ty, index, offset, layout);
                    if let [offset] = offsets[..] {
                        self.store(part, part_type, offset, layout);
                        continue;
                    }
                    for (offset, column) in offsets.into_iter().zip(0..) {
                        let element = self.builder.extract(self.module, part, column);
                        self.store(element, self.builder.type_of(self.module, element), offset, layout);
                    }
                }
            }
        }
    }

    /// The type, offset and layout of a part. A row of a column-major matrix has an offset for each element.
    fn locate(
        &mut self,
        whole: Type,
        index: u32,
        offset: u32,
        mut layout: MemoryLayout,
    ) -> (Type, Vec<u32>, MemoryLayout) {
        let stride = self.stride(whole, layout);
        let offsets = match self.module.types[whole] {
            TypeKind::Struct(id) => {
                layout.order = self.fixed_order.unwrap_or(self.module.types.structs[id].fields[index as usize].order);
                vec![offset + self.layouts.of_struct(self.module, id, layout.rules).offsets[index as usize]]
            }
            TypeKind::Matrix { scalar, columns, .. } if layout.order == MatrixOrder::ColumnMajor => {
                (0..columns).map(|column| offset + u32::from(column) * stride + index * scalar.bits() / 8).collect()
            }
            _ => vec![offset + index * stride],
        };
        (self.module.types.part(whole, index), offsets, layout)
    }

    /// DXC leaves no room between the parts of an array or a matrix, other than a struct's own padding.
    fn stride(&mut self, whole: Type, mut layout: MemoryLayout) -> u32 {
        let types = &self.module.types;
        if self.is_dxc && types.as_struct(types.innermost(whole)).is_none() {
            layout.rules = LayoutRules::DxStructuredBuffer;
        }
        self.layouts.extent(self.module, whole, layout).stride
    }

    fn view(&mut self, unit: Scalar) -> (Value, Value) {
        let shift = (unit.bits() / 8).ilog2();
        if let Some(known) = self.views[shift as usize] {
            return known;
        }
        let pointee = self.module.types.array(Type::scalar(unit), Length::Unbounded);
        let layout = Some(MemoryLayout { rules: LayoutRules::Std430, order: MatrixOrder::default() });
        let ty = self.module.types.intern(TypeKind::Pointer(Pointer { pointee, space: Space::Storage, layout }));
        let array = self.builder.emit(self.module, Op::BufferContent, ty, &[self.buffer]);
        let view = (array, self.with_number(BinaryOp::Shr, self.start, shift));
        *self.views[shift as usize].insert(view)
    }

    fn unit_address(&mut self, unit: Scalar, offset: u32) -> Value {
        let (array, first) = self.view(unit);
        let index = self.with_number(BinaryOp::Add, first, offset / (unit.bits() / 8));
        self.builder.element(self.module, array, index)
    }

    fn with_number(&mut self, op: BinaryOp, value: Value, number: u32) -> Value {
        let number = self.module.int(Scalar::U32, number.into());
        self.builder.binary(self.module, op, value, number)
    }

    fn reinterpret(&mut self, value: Value, to: Type) -> Value {
        match self.builder.type_of(self.module, value) {
            from if from == to => value,
            from if from == Type::BOOL || to == Type::BOOL => self.builder.emit(self.module, Op::Convert, to, &[value]),
            _ => self.builder.emit(self.module, Op::Bitcast, to, &[value]),
        }
    }
}
