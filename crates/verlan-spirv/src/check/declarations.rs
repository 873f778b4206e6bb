//! Types, constants, variables and decorations.

use spirv::{Decoration, Op, Scope, StorageClass};

use super::definitions::{Element, Form};
use super::rules::{BOOL, Family, INT, Size, Want};
use super::{Checker, Verdict, ensure};
use crate::disassemble::enumerant;
use crate::grammar::Kind;
use crate::writer::Id;

impl Checker<'_> {
    /// `None` if the instruction is no declaration.
    pub(super) fn declaration(&self) -> Option<Verdict> {
        use Op::*;
        let literal = |index: usize| self.words_of(Kind::LiteralInteger).nth(index).unwrap_or(0);
        let inner = self.values.first().copied().unwrap_or(0);
        let holds_data = |&ty: &Id| self.module.is_type(ty) && self.form(ty) != Form::Void;
        let is_sized = |what, want| {
            ensure(
                self.module.is_type(inner) && (2..=4).contains(&literal(0)),
                "a type and a size of 2 to 4 are needed",
            )?;
            self.want(what, inner, want)
        };
        Some(match self.op {
            TypeInt => {
                ensure(matches!(literal(0), 8 | 16 | 32 | 64) && literal(1) <= 1, "no integer has this width and sign")
            }
            TypeFloat => ensure(matches!(literal(0), 8 | 16 | 32 | 64), "no float has this width"),
            TypeVector => is_sized("the element", Want::Numbers(Family::Anything, Size::Exactly(1), Size::Any)),
            TypeMatrix => is_sized("the column", Want::Numbers(Family::Float, Size::AtLeast(2), Size::Any)),
            TypeArray => {
                let length =
                    self.values.get(1).filter(|&&it| self.module.is_constant(it) && self.module.integer(it) != Some(0));
                ensure(holds_data(&inner) && length.is_some(), "a type and a positive constant are needed")
                    .and_then(|()| self.want_operand(1, INT))
            }
            TypeRuntimeArray | TypeStruct | TypePointer | TypeImage | TypeSampledImage => {
                ensure(self.values.iter().all(holds_data), "an operand is not the type of a value")
            }
            TypeCooperativeMatrixKHR => {
                let scope = self.words_of(Kind::IdScope).next().and_then(|it| self.module.integer(it));
                let is_group = scope.is_none_or(|it| it == Scope::Workgroup as u32 || it == Scope::Subgroup as u32);
                ensure(is_group, "the scope must be a workgroup or a subgroup").and_then(|()| {
                    self.want("the element", inner, Want::Numbers(Family::Anything, Size::Exactly(1), Size::Any))
                })
            }
            TypeTensorLayoutNV | TypeTensorViewNV => self.tensor_type(),
            ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => {
                self.want("the result", self.result, BOOL)
            }
            Constant | SpecConstant => {
                let is_number = |it: super::definitions::Numbers| it.count == 1 && it.element != Element::Bool;
                ensure(self.module.numbers(self.result).is_some_and(is_number), "the result must be one number")
            }
            ConstantComposite | SpecConstantComposite => {
                ensure(self.values.iter().all(|&part| self.module.is_constant(part)), "the parts must be constant")
                    .and_then(|()| self.constituents())
            }
            Variable => self.variable(),
            Decorate | DecorateId | DecorateString => self.decoration(inner),
            MemberDecorate | MemberDecorateString | MemberName => {
                let has_member =
                    matches!(self.form(inner), Form::Struct(members) if (literal(0) as usize) < members.len());
                ensure(has_member, "a struct and the number of one of its members are needed")
            }
            Name | ExecutionMode | ExecutionModeId => Ok(()),
            _ if Kind::Opcode.by_value(self.written.opcode)?.name().starts_with("OpType") => Ok(()),
            _ => return None,
        })
    }

    fn tensor_type(&self) -> Verdict {
        let number = |index: usize| self.values.get(index).and_then(|&id| self.module.integer(id));
        let rank = number(0).filter(|rank| (1..=5).contains(rank)).ok_or("there must be 1 to 5 dimensions")?;
        if self.op == Op::TypeTensorLayoutNV {
            let mode = number(1).and_then(spirv::TensorClampMode::from_u32);
            return ensure(mode.is_some(), "there is no such mode of clamping");
        }
        let is_permutation = (0..rank).all(|dimension| (2..self.values.len()).any(|it| number(it) == Some(dimension)));
        ensure(is_permutation, "the permutation must name each dimension once")
    }

    fn variable(&self) -> Verdict {
        let Form::Pointer(class, pointee) = self.form(self.result) else {
            return Err("the result must be a pointer".into());
        };
        ensure(self.words_of(Kind::StorageClass).eq([class]), "the storage class must be that of the result")?;
        ensure(self.values.iter().all(|&it| self.module.is_constant(it)), "the first value must be constant")?;
        self.want_operand(0, Want::Type(pointee))
    }

    fn decoration(&self, target: Id) -> Verdict {
        use Decoration::*;
        use StorageClass::{Function, Input, Output, Private, StorageBuffer, UniformConstant, Workgroup};
        let decoration = self.words_of(Kind::Decoration).next().and_then(Decoration::from_u32);
        let Some((decoration, (op, words))) = decoration.zip(self.module.instruction(target)) else { return Ok(()) };
        let class = words.get(2).filter(|_| op == Op::Variable).and_then(|&class| StorageClass::from_u32(class));
        let is_descriptor = matches!(class, Some(StorageClass::Uniform | StorageBuffer | UniformConstant));
        let is_varying = matches!(class, Some(Input | Output));
        let (suits, place) = match decoration {
            Block | BufferBlock | GLSLShared | GLSLPacked => (op == Op::TypeStruct, "a struct"),
            ArrayStride => {
                (matches!(self.form(target), Form::Array(..) | Form::Pointer(..) | Form::Unknown), "an array")
            }
            RowMajor | ColMajor | MatrixStride => (false, "a field"),
            SpecId => (
                matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse),
                "a specialization constant",
            ),
            Binding | DescriptorSet | InputAttachmentIndex => (is_descriptor, "a resource"),
            Location => (
                class.is_some() && !is_descriptor && !matches!(class, Some(Function | Private | Workgroup)),
                "an input or output",
            ),
            Flat | NoPerspective | Centroid | Sample | Patch | Component | Index | Invariant => {
                (is_varying, "an input or output")
            }
            BuiltIn => (class.is_some() || self.module.is_constant(target), "a variable"),
            _ => return Ok(()),
        };
        ensure(suits, &format!("`{}` applies only to {place}", enumerant(Kind::Decoration, decoration as u32)))
    }
}
