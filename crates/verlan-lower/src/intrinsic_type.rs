//! The types that `__intrinsic_type` declares.

use verlan_base::{Attr, Number, Scalar};
use verlan_ir::types::{
    Access, Buffer, BufferKind, LayoutRules, Length, SpirvType, SpirvTypeOperand, Texture, TextureShape,
};
use verlan_ir::{Type, TypeKind};
use verlan_sema::tree::{Attribute, AttributeArg};
use verlan_sema::ty::{Args, DeclRef, Flavor, Ty, TyKind};

use crate::annotation::text_argument;
use crate::report::Lowered;
use crate::{Lowering, codes};

const SHAPES: [TextureShape; 6] = {
    use TextureShape::*;
    [D1, D2, D3, Cube, Buffer, Subpass]
};
const ACCESSES: [Access; 5] = {
    use Access::*;
    [Read, ReadWrite, Write, RasterizerOrdered, Feedback]
};
const BUFFER_KINDS: [BufferKind; 7] = {
    use BufferKind::*;
    [Constant, Texture, ParameterBlock, Structured, Append, Consume, ByteAddress]
};
/// Any other number stands for the default rules.
const LAYOUTS: [LayoutRules; 8] = {
    use LayoutRules::*;
    [Std140, Std430, RelaxedStd140, RelaxedStd430, DxConstantBuffer, DxStructuredBuffer, Scalar, C]
};

/// SPIR-V image formats for one to four elements; none has three.
const FLOAT16_FORMATS: [u8; 4] = [9, 7, 0, 2];
const INT16_FORMATS: [u8; 4] = [28, 26, 0, 22];
const UINT16_FORMATS: [u8; 4] = [38, 36, 0, 31];

/// What `__intrinsic_type` says of a struct, and the struct's generic arguments.
#[derive(Clone, Copy)]
pub(crate) struct Marker<'a> {
    pub name: &'a str,
    numbers: &'a [AttributeArg<'a>],
    args: Args<'a>,
}

impl<'a> Marker<'a> {
    fn new(attribute: &'a Attribute<'a>, args: Args<'a>) -> Self {
        let numbers = attribute.args.get(1..).unwrap_or_default();
        Marker { name: text_argument(attribute, 0).unwrap_or_default(), numbers, args }
    }
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn marker_of(&mut self, ty: Ty) -> Option<Marker<'a>> {
        let TyKind::Struct(declaration) = self.checker.kind(ty) else { return None };
        Some(Marker::new(self.find_attribute(declaration.decl, Attr::IntrinsicType)?, declaration.args))
    }

    pub(crate) fn intrinsic_type(&mut self, attribute: &'a Attribute<'a>, declaration: DeclRef<'a>) -> Lowered<Type> {
        let marker = Marker::new(attribute, declaration.args);
        let kind = match (marker.name, marker.args) {
            (
                "texture",
                &[texel, shape, is_array, is_multisampled, samples, access, is_shadow, is_combined, format],
            ) => {
                let Some(shape) = self.marker_of(shape) else { return self.malformed(marker) };
                TypeKind::Texture(Texture {
                    texel: self.lower_type(texel)?,
                    shape: self.marked_choice(shape, 0, &SHAPES)?,
                    is_array: self.known_int(is_array)? != 0,
                    is_multisampled: self.known_int(is_multisampled)? != 0,
                    sample_count: self.known_int(samples)? as u8,
                    access: self.choice(marker, self.known_int(access)?, &ACCESSES)?,
                    is_shadow: self.known_int(is_shadow)? != 0,
                    is_combined: self.known_int(is_combined)? != 0,
                    format: match self.known_int(format)? {
                        0 if self.known_int(access)? != 0 => self.narrow_format(texel),
                        format => format as u8,
                    },
                })
            }
            ("sampler", _) => TypeKind::Sampler { is_comparison: self.marked_number(marker, 0)? != 0 },
            ("buffer", args) => {
                let kind = self.marked_choice(marker, 0, &BUFFER_KINDS)?;
                let element = args.first().copied().filter(|_| kind != BufferKind::ByteAddress).unwrap_or(Ty::UINT);
                TypeKind::Buffer(Buffer {
                    kind,
                    access: self.marked_choice(marker, 1, &ACCESSES)?,
                    element: self.lower_type(element)?,
                    rules: self.named_layout(args)?,
                    order: self.matrix_order(element, None),
                })
            }
            ("accelerationStructure", _) => TypeKind::AccelerationStructure,
            ("rayQuery", _) => TypeKind::RayQuery,
            ("stream", &[vertex, ..]) => {
                TypeKind::Stream { vertex: self.lower_type(vertex)?, corners: self.marked_number(marker, 0)? as u8 }
            }
            ("inputPatch" | "outputPatch" | "meshVertices" | "meshIndices" | "meshPrimitives", &[element, count]) => {
                TypeKind::Array(self.lower_type(element)?, Length::Fixed(self.known_int(count)? as u32))
            }
            ("transparent", &[inner, ..]) => return self.lower_type(inner),
            ("pointer", &[pointee, ..]) => {
                let rules = self.named_layout(marker.args)?;
                return self.device_pointer(pointee, rules);
            }
            ("spirv", _) => self.spirv_type(marker)?,
            ("numbered", &[number]) => {
                let operands = vec![SpirvTypeOperand::Literal(self.known_int(number)? as u32)];
                self.intern_spirv_type(SpirvType { opcode: SpirvType::NUMBERED, operands, layout: None })
            }
            ("handle", _) if self.options.capabilities.iter().any(|name| name == "spvBindlessTextureNV") => {
                TypeKind::Scalar(Scalar::U64)
            }
            ("handle", _) => TypeKind::Vector(Scalar::U32, 2),
            ("shape" | "layout" | "integralConstant" | "literal", _) => {
                return Ok(self.module.types.add_struct(Default::default()));
            }
            _ => return self.malformed(marker),
        };
        Ok(self.module.types.intern(kind))
    }

    /// The 16-bit format that DXC gives to a storage image of `half` or `min16` texels, though they are held in 32 bits.
    fn narrow_format(&self, texel: Ty) -> u8 {
        let (element, count) = match self.checker.kind(texel) {
            TyKind::Vector(element, count) => (element, self.checker.kind(count)),
            _ => (texel, TyKind::Int(1)),
        };
        let formats = match self.checker.kind(element) {
            _ if self.options.bindings.unknown_image_format => return 0,
            TyKind::Scalar(Scalar::F32, Flavor::Half | Flavor::Minimum) => FLOAT16_FORMATS,
            TyKind::Scalar(Scalar::I32, Flavor::Minimum) => INT16_FORMATS,
            TyKind::Scalar(Scalar::U32, Flavor::Minimum) => UINT16_FORMATS,
            _ => return 0,
        };
        if let TyKind::Int(count @ 1..=4) = count { formats[count as usize - 1] } else { 0 }
    }

    /// The rules that one of the generic arguments names.
    pub(crate) fn named_layout(&mut self, args: &[Ty]) -> Lowered<Option<LayoutRules>> {
        let Some(layout) = args.iter().filter_map(|&arg| self.marker_of(arg)).find(|marker| marker.name == "layout")
        else {
            return Ok(None);
        };
        Ok(LAYOUTS.get(self.marked_number(layout, 0)? as usize).copied())
    }

    fn spirv_type(&mut self, marker: Marker<'a>) -> Lowered<TypeKind> {
        let mut numbers = Vec::new();
        // Where the marker gives the opcode, every generic argument is an operand.
        if !marker.numbers.is_empty() {
            numbers.push(self.marked_number(marker, 0)? as u32);
        }
        let mut operands = Vec::new();
        for arg in marker.args {
            match self.checker.kind(*arg) {
                TyKind::Int(number) if marker.numbers.is_empty() => numbers.push(number as u32),
                TyKind::Pack(pack) => operands.extend(pack),
                _ => operands.push(*arg),
            }
        }
        let (opcode, layout) = match numbers[..] {
            [opcode] => (opcode, None),
            [opcode, size, alignment] => (opcode, Some((size, alignment))),
            _ => return self.malformed(marker),
        };
        let mut definition = SpirvType { opcode, operands: Vec::new(), layout };
        for operand in operands {
            self.add_spirv_type_operand(operand, &mut definition.operands)?;
        }
        Ok(self.intern_spirv_type(definition))
    }

    fn intern_spirv_type(&mut self, definition: SpirvType) -> TypeKind {
        let known = self.module.types.spirv.iter().find(|(_, known)| **known == definition).map(|(id, _)| id);
        TypeKind::Spirv(known.unwrap_or_else(|| self.module.types.spirv.push(definition)))
    }

    fn add_spirv_type_operand(&mut self, operand: Ty, operands: &mut Vec<SpirvTypeOperand>) -> Lowered<()> {
        if let Some(Marker { name: "literal", args: &[constant], .. }) = self.marker_of(operand) {
            let Some(number) = self.integral_constant(constant)? else {
                return self.fail(codes::BAD_TYPE, "the argument of `vk::Literal` must be a `vk::integral_constant`");
            };
            operands.push(SpirvTypeOperand::Literal(number.bits as u32));
            if number.scalar.bits() == 64 {
                operands.push(SpirvTypeOperand::Literal((number.bits >> 32) as u32));
            }
        } else if let Some(number) = self.integral_constant(operand)? {
            operands.push(SpirvTypeOperand::Constant(self.module.constants.number(number)));
        } else if operand != Ty::VOID {
            operands.push(SpirvTypeOperand::Type(self.lower_type(operand)?));
        }
        Ok(())
    }

    fn integral_constant(&mut self, ty: Ty) -> Lowered<Option<Number>> {
        if let TyKind::Int(value) = self.checker.kind(ty) {
            return Ok(Some(Number::from_int(Scalar::U32, value.into())));
        }
        let Some(Marker { name: "integralConstant", args: &[ty, value], .. }) = self.marker_of(ty) else {
            return Ok(None);
        };
        Ok(Some(Number::from_int(self.numeric_shape(ty)?.scalar, self.known_int(value)?.into())))
    }

    fn marked_number(&mut self, marker: Marker<'a>, index: usize) -> Lowered<i64> {
        let Some(&AttributeArg::Int(term)) = marker.numbers.get(index) else { return self.malformed(marker) };
        let term = self.checker.substitute(term, marker.args);
        self.known_int(term)
    }

    fn marked_choice<T: Copy>(&mut self, marker: Marker<'a>, index: usize, choices: &[T]) -> Lowered<T> {
        let number = self.marked_number(marker, index)?;
        self.choice(marker, number, choices)
    }

    fn choice<T: Copy>(&self, marker: Marker<'a>, number: i64, choices: &[T]) -> Lowered<T> {
        choices.get(number as usize).map_or_else(|| self.malformed(marker), |&choice| Ok(choice))
    }

    fn malformed<T>(&self, marker: Marker<'a>) -> Lowered<T> {
        self.fail(
            codes::BAD_INTRINSIC,
            format!("`__intrinsic_type({})` is unknown or has wrong arguments", marker.name),
        )
    }
}
