//! Reads resolved inline SPIR-V, and hands the dialect one instruction at a time.

use rustc_hash::FxHashMap;
use spirv::{GlslStd450Op, ImageOperands, Op as Spv};
use verlan_base::{Number, Scalar};
use verlan_ir::asm::{AsmId, AsmInst, AsmOperand, AsmOperandKind as Operand};
use verlan_ir::types::Texture;
use verlan_ir::{GlobalId, Type, TypeKind, Value};

use crate::dialect::Dialect;
use crate::expr::{Expr, Level, quoted};
use crate::writer::Writer;

pub struct Instruction<'a> {
    pub op: Spv,
    /// Of its result.
    pub ty: Type,
    /// Those after the result.
    pub arguments: Vec<Argument<'a>>,
    /// Set for the sparse form of an image instruction: the variable that says whether the texels were resident.
    pub status: Option<Expr>,
}

impl Instruction<'_> {
    /// In the words of someone who called the core library.
    fn describe(&self) -> String {
        const FAMILIES: [(&str, &str); 8] = [
            ("Image", "texture operation"),
            ("GroupNonUniform", "wave operation"),
            ("Atomic", "atomic operation"),
            ("Barrier", "barrier"),
            ("Cooperative", "operation on cooperative matrices"),
            ("DPd", "derivative"),
            ("Fwidth", "derivative"),
            ("Ray", "ray tracing operation"),
        ];
        let name = format!("Op{:?}", self.op);
        let family = FAMILIES.iter().find(|family| name.contains(family.0)).map_or("operation", |family| family.1);
        match self.arguments[..] {
            _ if self.status.is_some() => "a texture operation that gives a residency status".into(),
            [Argument::Text("NonSemantic.DebugPrintf"), ..] => "this `printf`".into(),
            [Argument::Text("GLSL.std.450"), Argument::Literal(number), ..] => match GlslStd450Op::from_u32(number) {
                Some(function) => format!("this use of `{function:?}`"),
                None => format!("the extended instruction {number}"),
            },
            _ => format!("this {family} (`{name}`)"),
        }
    }
}

#[derive(Clone)]
pub enum Argument<'a> {
    Value(Value),
    Computed(Expr),
    /// What a pointer that the block has computed points to.
    Place(Expr),
    Literal(u32),
    /// A string, or the name of an instruction set.
    Text(&'a str),
    Builtin(&'a str),
    Type(Type),
    /// A texture with its sampler.
    Sampled(Value, Value),
    /// The members of a struct that the block has declared.
    Members(Vec<Argument<'a>>),
    Unknown,
}

/// An instruction that reads an image, with its operands sorted out.
pub struct ImageAccess {
    pub texture: Texture,
    pub global: Option<GlobalId>,
    /// Whether there are several offsets, or one that is not constant.
    pub has_variable_offset: bool,
    pub image: Expr,
    /// For a texture that is not combined with one.
    pub sampler: Option<Expr>,
    pub coordinate: Expr,
    /// The depth to compare with, the channel to gather or the texel to write.
    pub extra: Option<Expr>,
    operands: Vec<(ImageOperands, Expr)>,
}

impl ImageAccess {
    pub fn offset(&self) -> Option<Expr> {
        self.operand(ImageOperands::OFFSET | ImageOperands::CONST_OFFSET)
    }

    /// The first operand of any of these kinds.
    pub fn operand(&self, kinds: ImageOperands) -> Option<Expr> {
        self.operands(kinds).next()
    }

    pub fn operands(&self, kinds: ImageOperands) -> impl Iterator<Item = Expr> {
        self.operands.iter().filter(move |operand| kinds.contains(operand.0)).map(|operand| operand.1.clone())
    }
}

impl<'a, D: Dialect> Writer<'a, D> {
    pub fn translate_asm(&mut self, block: AsmId, values: &[Value]) -> Option<Expr> {
        let mut ids: FxHashMap<&str, Argument> = FxHashMap::default();
        let writes = self.module.asm_blocks[block].effects.writes;
        for inst in &self.module.asm_blocks[block].insts {
            let operands: Vec<&AsmOperand> =
                inst.result_type.iter().chain(&inst.result).chain(&inst.operands).collect();
            let defines = |position: usize| id_name(operands.get(position)?).filter(|name| !ids.contains_key(name));
            let result = defines(0).map(|name| (name, 1)).or_else(|| Some((defines(1)?, 2)));
            let mut arguments: Vec<Argument> =
                operands.iter().map(|operand| self.read_operand(operand, values, &ids)).collect();
            let head: Vec<Argument> = arguments.drain(..result.map_or(0, |result| result.1)).collect();
            let value = self.translate_inst(inst, head.first().filter(|_| head.len() == 2), arguments);
            let is_instruction = matches!(inst.opcode.kind, Operand::Literal(_));
            match (result, value) {
                (_, Argument::Computed(Expr { ty: Type::VOID, level: Level::Atom, .. })) => {}
                (_, Argument::Computed(statement)) if statement.ty == Type::VOID => {
                    self.effect(format!("{statement};"))
                }
                // It must happen once, however often the block uses it.
                (Some((name, _)), Argument::Computed(value)) if writes && is_instruction && !name.is_empty() => {
                    self.settle_reads();
                    ids.insert(name, Argument::Computed(self.bind(value)));
                }
                (Some((name, _)), value) => _ = ids.insert(name, value),
                _ => {}
            }
        }
        self.argument(ids.get("")?)
    }

    fn read_operand(
        &mut self,
        operand: &'a AsmOperand,
        values: &[Value],
        ids: &FxHashMap<&str, Argument<'a>>,
    ) -> Argument<'a> {
        match operand.kind {
            Operand::Literal(number) => Argument::Literal(number),
            Operand::String(ref text) | Operand::InstructionSet(ref text) => Argument::Text(text),
            Operand::Value(index) | Operand::ValueAsLiteral(index) => Argument::Value(values[index as usize]),
            Operand::Type(ty) => Argument::Type(ty),
            Operand::SampledType(texel) if !D::has_wide_texels(self.options.target) => Argument::Type(texel),
            Operand::SampledType(texel) => Argument::Type(self.vector(self.sampled_scalar(texel), 4)),
            Operand::Builtin(ref name, _) => Argument::Builtin(name),
            _ => id_name(operand).and_then(|name| ids.get(name)).cloned().unwrap_or(Argument::Unknown),
        }
    }

    /// The element of what image operations give and take.
    pub fn sampled_scalar(&self, texel: Type) -> Scalar {
        match self.module.types.scalar_of(texel) {
            Some(scalar) if !scalar.is_float() => Scalar::integer(scalar.bits().max(32), scalar.is_signed_integer()),
            _ => Scalar::F32,
        }
    }

    fn translate_inst(
        &mut self,
        inst: &AsmInst,
        result_type: Option<&Argument<'a>>,
        arguments: Vec<Argument<'a>>,
    ) -> Argument<'a> {
        let ty = if let Some(&Argument::Type(ty)) = result_type { ty } else { Type::VOID };
        let Operand::Literal(opcode) = inst.opcode.kind else { return self.truncate(&arguments, ty) };
        let Some(op) = Spv::from_u32(opcode) else {
            return Argument::Computed(self.inexpressible(format!("the SPIR-V instruction {opcode}"), ty));
        };
        match (op, &arguments[..], result_type) {
            (Spv::Capability | Spv::Extension | Spv::Name | Spv::Nop, ..) => Argument::Unknown,
            (Spv::String | Spv::ExtInstImport | Spv::Image | Spv::CopyObject, [same], _) => same.clone(),
            (Spv::TypePointer, [_, pointee], _) => pointee.clone(),
            (Spv::AccessChain, &[Argument::Value(whole), Argument::Value(index)], _) if self.is_indexable(whole) => {
                self.place(whole).map_or(Argument::Unknown, |whole| Argument::Place(whole.index(self.index(index), ty)))
            }
            (Spv::Load, [Argument::Place(place)], _) => Argument::Computed(place.clone()),
            (Spv::Store, [Argument::Place(place), value], _) if matches!(value, Argument::Value(_)) => {
                let statement = self.argument(value).map(|value| Expr::postfix(place.assignment(&value), Type::VOID));
                statement.map_or(Argument::Unknown, Argument::Computed)
            }
            (Spv::TypeStruct, ..) => Argument::Members(arguments),
            (Spv::SampledImage, &[Argument::Value(image), Argument::Value(sampler)], _) => {
                Argument::Sampled(image, sampler)
            }
            (Spv::CompositeExtract, &[Argument::Members(ref members), Argument::Literal(index)], _) => {
                members.get(index as usize).cloned().unwrap_or(Argument::Unknown)
            }
            (Spv::CompositeExtract, &[ref whole, Argument::Literal(index)], _) => self
                .argument(whole)
                .and_then(|whole| self.part(&whole, index))
                .map_or(Argument::Unknown, Argument::Computed),
            (Spv::ExtInst, _, Some(Argument::Members(members))) => self.split_number(arguments, members),
            (_, _, Some(Argument::Members(members))) if dense_form(op).is_some() => {
                let (Some(op), &[_, Argument::Type(ty)]) = (dense_form(op), &members[..]) else {
                    return Argument::Unknown;
                };
                let status = self.temporary(Type::U32);
                let texel = self.translate(&Instruction { op, ty, arguments, status: Some(status.clone()) });
                Argument::Members(vec![Argument::Computed(status), Argument::Computed(self.bind(texel))])
            }
            (_, _, Some(Argument::Members(members))) => {
                let error = Argument::Computed(self.inexpressible(format!("`Op{op:?}`"), Type::U32));
                Argument::Members(vec![error; members.len()])
            }
            _ => Argument::Computed(self.translate(&Instruction { op, ty, arguments, status: None })),
        }
    }

    fn is_indexable(&self, pointer: Value) -> bool {
        let pointee = self.referent(self.type_of(pointer)).map(|pointee| self.module.types[pointee]);
        matches!(pointee, Some(TypeKind::Spirv(_) | TypeKind::Vector(..) | TypeKind::Array(..)))
            && self.pointer_type(pointer).layout.is_none()
    }

    pub fn translate(&mut self, instruction: &Instruction<'_>) -> Expr {
        let known = self.plain_instruction(instruction).or_else(|| D::instruction(self, instruction));
        known.unwrap_or_else(|| self.inexpressible(instruction.describe(), instruction.ty))
    }

    /// An instruction of `GLSL.std.450`, and its operands.
    pub fn read_extended(&mut self, instruction: &Instruction<'_>) -> Option<(GlslStd450Op, Vec<Expr>)> {
        let [Argument::Text("GLSL.std.450"), number, rest @ ..] = &instruction.arguments[..] else { return None };
        Some((GlslStd450Op::from_u32(self.literal(number)?)?, self.arguments(rest)?))
    }

    /// A call of the dialect's helper that has the name of a packing instruction.
    pub fn packing_helper(&mut self, function: GlslStd450Op, operands: Vec<Expr>, ty: Type) -> Option<Expr> {
        let name = format!("{function:?}");
        crate::helpers::names(D::helpers(self.options.target))
            .any(|helper| helper == name)
            .then(|| Expr::call(&name, operands, ty))
    }

    /// The format and the values of a `printf`.
    pub fn read_printf(&mut self, instruction: &Instruction<'_>) -> Option<Vec<Expr>> {
        let [Argument::Text("NonSemantic.DebugPrintf"), _, rest @ ..] = &instruction.arguments[..] else { return None };
        self.arguments(rest)
    }

    /// `ModfStruct` and `FrexpStruct`, by way of the forms that write their second result.
    fn split_number(&mut self, mut arguments: Vec<Argument<'a>>, members: &[Argument<'a>]) -> Argument<'a> {
        let (&[Argument::Type(ty), Argument::Type(second)], Some(Argument::Literal(function))) =
            (members, arguments.get_mut(1))
        else {
            return Argument::Computed(self.inexpressible("this extended instruction", Type::U32));
        };
        let is_modf = *function == GlslStd450Op::ModfStruct as u32;
        *function = if is_modf { GlslStd450Op::Modf } else { GlslStd450Op::Frexp } as u32;
        let second = Argument::Computed(self.temporary(second));
        arguments.push(second.clone());
        let first = self.translate(&Instruction { op: Spv::ExtInst, ty, arguments, status: None });
        Argument::Members(vec![Argument::Computed(self.bind(first)), second])
    }

    fn truncate(&mut self, arguments: &[Argument<'a>], ty: Type) -> Argument<'a> {
        let Some(value) = arguments.get(1).and_then(|value| self.argument(value)) else { return Argument::Unknown };
        let ((scalar, count), (_, given)) = (self.shape(ty), self.shape(value.ty));
        let value = self.resize(value, count.min(given));
        let value = self.cast(value, scalar);
        Argument::Computed(self.resize(value, count))
    }

    pub fn argument(&mut self, argument: &Argument<'_>) -> Option<Expr> {
        match *argument {
            Argument::Value(value) => Some(self.value(value)),
            Argument::Computed(ref value) => Some(value.clone()),
            Argument::Literal(number) => Some(D::number(self, Number::from_int(Scalar::U32, number.into()))),
            Argument::Text(text) => Some(Expr::atom(quoted(text), Type::VOID)),
            _ => None,
        }
    }

    pub fn arguments(&mut self, arguments: &[Argument<'_>]) -> Option<Vec<Expr>> {
        arguments.iter().map(|argument| self.argument(argument)).collect()
    }

    /// A literal, or an integer constant.
    pub fn literal(&self, argument: &Argument<'_>) -> Option<u32> {
        match *argument {
            Argument::Literal(number) => Some(number),
            Argument::Value(value) => self.module.as_number(value).map(|number| number.bits as u32),
            _ => None,
        }
    }

    /// A texture operand, and its sampler if it has been given one.
    pub fn image(&mut self, argument: &Argument<'_>) -> Option<(Texture, Expr, Option<Expr>)> {
        let (image, sampler) = match *argument {
            Argument::Value(image) => (image, None),
            Argument::Sampled(image, sampler) => (image, Some(sampler)),
            _ => return None,
        };
        let TypeKind::Texture(texture) = self.module.types[self.type_of(image)] else { return None };
        let (global, image) = (self.root_global(image), self.value(image));
        let own = global.and_then(|global| self.samplers.get(&global)).map(|name| {
            let indices = &image.text[image.text.find('[').unwrap_or(image.text.len())..];
            Expr::postfix(format!("{name}{indices}"), image.ty)
        });
        Some((texture, image, sampler.map(|sampler| self.value(sampler)).or(own)))
    }

    pub fn image_access(&mut self, instruction: &Instruction<'_>) -> Option<ImageAccess> {
        use Spv::{ImageDrefGather, ImageGather, ImageSampleDrefExplicitLod, ImageSampleDrefImplicitLod, ImageWrite};
        let mut arguments = instruction.arguments.iter();
        let (texture, image, sampler) = self.image(arguments.next()?)?;
        let coordinate = self.argument(arguments.next()?)?;
        let extra = match instruction.op {
            ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageGather | ImageDrefGather | ImageWrite => {
                Some(self.argument(arguments.next()?)?)
            }
            _ => None,
        };
        let mask = arguments.next().map_or(Some(0), |mask| self.literal(mask))?;
        let (mut operands, mut has_variable_offset) = (Vec::new(), false);
        for kind in ImageOperands::from_bits(mask)?.iter() {
            for _ in 0..if kind == ImageOperands::GRAD { 2 } else { 1 } {
                let argument = arguments.next()?;
                let is_constant = matches!(argument, Argument::Value(value) if value.as_constant().is_some());
                has_variable_offset |=
                    kind == ImageOperands::CONST_OFFSETS || (kind == ImageOperands::OFFSET && !is_constant);
                operands.push((kind, self.argument(argument)?));
            }
        }
        let (Argument::Value(source) | Argument::Sampled(source, _)) = instruction.arguments[0] else { return None };
        let global = self.root_global(source);
        Some(ImageAccess { texture, global, has_variable_offset, image, sampler, coordinate, extra, operands })
    }
}

pub fn dense_form(op: Spv) -> Option<Spv> {
    Some(match op {
        Spv::ImageSparseSampleImplicitLod => Spv::ImageSampleImplicitLod,
        Spv::ImageSparseSampleExplicitLod => Spv::ImageSampleExplicitLod,
        Spv::ImageSparseSampleDrefImplicitLod => Spv::ImageSampleDrefImplicitLod,
        Spv::ImageSparseSampleDrefExplicitLod => Spv::ImageSampleDrefExplicitLod,
        Spv::ImageSparseFetch => Spv::ImageFetch,
        Spv::ImageSparseGather => Spv::ImageGather,
        Spv::ImageSparseDrefGather => Spv::ImageDrefGather,
        Spv::ImageSparseRead => Spv::ImageRead,
        _ => return None,
    })
}

/// The name of a block's own id. That of `result` is empty.
fn id_name(operand: &AsmOperand) -> Option<&str> {
    match &operand.kind {
        Operand::Id(name) => Some(name),
        Operand::Word(word) if &**word == "result" => Some(""),
        _ => None,
    }
}
