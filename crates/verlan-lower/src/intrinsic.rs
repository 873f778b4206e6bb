//! The operations that `__intrinsic_op` names.

use smallvec::SmallVec;
use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::types::{LayoutRules, Length, MemoryLayout, Pointer};
use verlan_ir::{MathOp, Op, Space, Type, TypeKind, Value};
use verlan_sema::ty::{DeclRef, Ty};

use crate::call::Argument;
use crate::existential::OfBytes;
use crate::place::{Place, Step};
use crate::report::Lowered;
use crate::{Lowering, codes};

impl<'a> Lowering<'a, '_> {
    pub(crate) fn intrinsic(&mut self, name: &str, callee: DeclRef<'a>, args: &[Argument<'a>]) -> Lowered<Place<'a>> {
        let signature = self.checker.signature(callee.decl);
        let result = self.checker.substitute(signature.result, callee.args);
        let ty = self.lower_type(result)?;
        if let Some(place) = self.intrinsic_on_places(name, args)? {
            return Ok(place);
        }
        let mut values = SmallVec::<[Value; 4]>::new();
        let mut types = SmallVec::<[Ty; 4]>::new();
        for (arg, param) in args.iter().zip(signature.params) {
            let value = self.read(&arg.place)?;
            if param.is_constexpr {
                self.at(arg.span, |this| this.require_constant(value));
            }
            values.push(value);
            types.push(self.checker.substitute(param.ty, callee.args));
        }
        if let Some(address) = self.intrinsic_address(name, &values, result, ty)? {
            return Ok(Place::Address(address));
        }
        if let Some(value) = self.derivative_intrinsic(name, callee, &values, ty)? {
            return Ok(Place::Value(value));
        }
        match MathOp::from_name(name) {
            Some(op) => self.with_precision_of(result, |this| this.math(op, &values, &types, result)),
            None => self.intrinsic_value(name, &values, result, ty),
        }
        .map(Place::Value)
    }

    fn intrinsic_on_places(&mut self, name: &str, args: &[Argument<'a>]) -> Lowered<Option<Place<'a>>> {
        Ok(Some(match (name, args) {
            ("identity", [only]) => only.place.clone(),

            ("element", [array, index, new @ ..]) => {
                let index = self.read(&index.place)?;
                let element = self.part(array.place.clone(), Step::Dynamic(index))?;
                let [new] = new else { return Ok(Some(element)) };
                self.read(&new.place).and_then(|new| self.write(&element, new))?;
                Place::Value(self.nothing())
            }

            _ => return Ok(None),
        }))
    }

    fn intrinsic_address(&mut self, name: &str, values: &[Value], result: Ty, ty: Type) -> Lowered<Option<Value>> {
        Ok(Some(match (name, values) {
            ("bufferElement", &[buffer, index]) => {
                let array = self.buffer_content(buffer, Some(ty))?;
                self.frame.builder.element(&mut self.module, array, index)
            }
            ("bufferCounter", &[buffer]) => {
                let layout = Some(MemoryLayout { rules: LayoutRules::Std430, order: Default::default() });
                let pointer = TypeKind::Pointer(Pointer { pointee: Type::I32, space: Space::Storage, layout });
                let pointer = self.module.types.intern(pointer);
                self.emit(Op::BufferCounter, pointer, &[buffer])
            }
            ("texelPointer", &[texture, coordinate, ref sample @ ..]) => {
                let sample = sample.first().copied().unwrap_or_else(|| self.uint(0));
                let pointer = self.module.types.pointer(ty, Space::Image);
                self.emit(Op::TexelPointer, pointer, &[texture, coordinate, sample])
            }
            ("deref", &[pointer]) if self.as_pointer(pointer).is_some() => pointer,
            ("deref", &[address]) => {
                let pointer = self.device_pointer(result, None)?;
                self.emit(Op::Bitcast, pointer, &[address])
            }
            _ => return Ok(None),
        }))
    }

    fn intrinsic_value(&mut self, name: &str, values: &[Value], result: Ty, ty: Type) -> Lowered<Value> {
        let op = match (name, values) {
            ("bitcast" | "reinterpret", &[value]) => {
                let (cast, from) =
                    (if name == "bitcast" { OfBytes::BitCast } else { OfBytes::Reinterpret }, self.type_of(value));
                return if from == ty { Ok(value) } else { self.of_bytes(cast(from), from, ty, values) };
            }
            ("select", &[condition, then, otherwise]) => return self.select(condition, then, otherwise),
            ("createDynamicObject", &[tag, data]) => return self.create_interface_value(result, tag, data),
            ("undefined", _) => return Ok(self.undefined(ty)),
            ("zero", _) => return Ok(self.zero(ty)),
            ("stringHash", &[text]) => return self.string_hash(text, ty),
            ("bufferLength", &[buffer]) => {
                return self.buffer_content(buffer, None).and_then(|array| self.length_of(&Place::Address(array), ty));
            }
            ("bufferStride", &[buffer]) => return self.buffer_stride(buffer),
            ("printf", &[format, ref args @ ..]) => return self.printf(format, args),
            ("loadBytes", [_, _]) => {
                self.existentials.from_bytes.push(ty);
                Op::LoadBytes
            }
            ("storeBytes", [_, _, _]) => Op::StoreBytes,
            ("heapResource", [_]) => Op::HeapResource,
            ("heapResource", &[is_typed, index]) => return Ok(self.emit(Op::HeapResource, ty, &[index, is_typed])),
            ("abort", &[format, ref args @ ..]) => return Ok(self.abort(format, args)),
            ("requirePrelude" | "requireExtension", &[text]) => {
                return self.require_text(name == "requirePrelude", text);
            }
            ("bitNot", &[operand]) => return self.unary(UnaryOp::BitNot, operand),
            ("neg", &[operand]) => return self.unary(UnaryOp::Negate, operand),
            (_, &[left, right]) if let Some(op) = operator_named(name) => return self.binary(op, left, right),
            ("nonUniform", [_]) => Op::NonUniform,
            ("emitVertex", [_, _]) => Op::EmitVertex,
            ("endPrimitive", [_]) => Op::EndPrimitive,
            ("inputAtVertex", [_, _]) => Op::InputAtVertex,
            ("workgroupSize", []) => Op::WorkgroupSize,
            ("discard", []) => Op::Discard,
            _ => return self.malformed_intrinsic(name),
        };
        Ok(self.emit(op, ty, values))
    }

    /// How many elements an array has, as an integer of type `ty`.
    pub(crate) fn length_of(&mut self, array: &Place<'a>, ty: Type) -> Lowered<Value> {
        let (whole, pointer) = match *array {
            Place::Address(address) => (address, self.as_pointer(address)),
            _ => (self.read(array)?, None),
        };
        let length = match self.module.types[pointer.map_or(self.type_of(whole), |pointer| pointer.pointee)] {
            TypeKind::Array(_, Length::Fixed(length)) => self.uint(length),
            TypeKind::Array(_, Length::Specialized(global)) => {
                let address = self.module.address_of(global);
                self.load(address)
            }
            _ if pointer.is_some_and(|pointer| pointer.space == Space::Storage) => {
                self.emit(Op::ArrayLength, Type::U32, &[whole])
            }
            _ => return self.fail(codes::NOT_CONSTANT, "the length of this array is not known"),
        };
        Ok(self.with_scalar(length, self.module.types.scalar_of(ty).unwrap_or(Scalar::U32)))
    }

    fn buffer_stride(&mut self, buffer: Value) -> Lowered<Value> {
        let array = self.buffer_content(buffer, None)?;
        let Some(Pointer { pointee, layout: Some(layout), .. }) = self.as_pointer(array) else {
            return self.fail_again();
        };
        let stride = self.layouts.extent(&self.module, pointee, layout).stride;
        Ok(self.uint(stride))
    }

    /// The hash that Slang's reflection gives for a string.
    fn string_hash(&mut self, text: Value, ty: Type) -> Lowered<Value> {
        let Some(text) = self.as_string(text) else {
            return self.fail(codes::NOT_CONSTANT, "only a string literal has a hash");
        };
        let hash = text.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(65599).wrapping_add(byte as i8 as u32));
        Ok(self.int(self.module.types.scalar_of(ty).unwrap_or(Scalar::U32), hash.into()))
    }

    pub(crate) fn malformed_intrinsic<T>(&self, name: &str) -> Lowered<T> {
        self.fail(codes::BAD_INTRINSIC, format!("`__intrinsic_op({name})` is unknown or has wrong operands"))
    }
}

/// The names that slangc gives operators, which some shader libraries use.
fn operator_named(name: &str) -> Option<BinaryOp> {
    Some(match name {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Sub,
        "div" => BinaryOp::Div,
        "bitAnd" => BinaryOp::BitAnd,
        "bitOr" => BinaryOp::BitOr,
        "bitXor" => BinaryOp::BitXor,
        "shl" => BinaryOp::Shl,
        "shr" => BinaryOp::Shr,
        "irem" | "frem" => BinaryOp::Rem,
        "cmpEQ" => BinaryOp::Eq,
        "cmpNE" => BinaryOp::Ne,
        "cmpLT" => BinaryOp::Lt,
        "cmpLE" => BinaryOp::Le,
        "cmpGT" => BinaryOp::Gt,
        "cmpGE" => BinaryOp::Ge,
        _ => return None,
    })
}
