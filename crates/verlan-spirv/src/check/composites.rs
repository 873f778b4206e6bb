//! Instructions that build values, take them apart or address them.

use spirv::{Op, StorageClass};

use super::definitions::{Element, Form, Numbers};
use super::rules::{Family, INT, Size, Want};
use super::{Checker, Verdict, ensure};
use crate::grammar::Kind;
use crate::writer::Id;

impl Checker<'_> {
    pub(super) fn composite_or_memory(&self) -> Verdict {
        use Op::*;
        let (first, second) = (self.operand_type(0), self.operand_type(1));
        let literals = || self.words_of(Kind::LiteralInteger).map(Some);
        match self.op {
            CompositeConstruct => self.constituents(),
            CompositeExtract => self.want("the result", self.result, Want::Type(self.part(first, literals())?)),
            CompositeInsert => {
                self.want_operand(1, Want::Result)?;
                self.want_operand(0, Want::Type(self.part(second, literals())?))
            }
            VectorShuffle => self.shuffle(),
            Select => match self.module.numbers(first) {
                Some(Numbers { count: count @ 2.., .. }) => self.want(
                    "the result",
                    self.result,
                    Want::Numbers(Family::Anything, Size::Exactly(count), Size::Any),
                ),
                _ => Ok(()),
            },
            Bitcast => self.bitcast(),
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => ensure(
                self.form(self.result) == Form::Struct(&[first; 2]),
                "the result must be a pair of the operands' type",
            ),
            VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct | Transpose => self.product(),
            AccessChain | InBoundsAccessChain | PtrAccessChain => self.chain(),
            Store | CopyMemory => {
                use StorageClass::{Input, PushConstant, UniformConstant};
                let Form::Pointer(class, pointee) = self.form(first) else { return Ok(()) };
                let is_read_only =
                    matches!(StorageClass::from_u32(class), Some(Input | PushConstant | UniformConstant));
                ensure(!is_read_only, "the memory is read-only")?;
                let differs = matches!(self.form(second), Form::Pointer(_, source) if source != pointee);
                ensure(self.op == Store || !differs, "the operands must point to one type")
            }
            CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => match self.form(first) {
                Form::Pointer(_, element) => {
                    self.want("the memory's element", element, Want::Numbers(Family::Anything, Size::Any, Size::Any))
                }
                _ => Ok(()),
            },
            _ if self.written.operands.iter().any(|it| it.0 == Kind::IdMemorySemantics) && self.result != 0 => {
                self.want("the result", self.result, Want::Pointee)
            }
            _ => Ok(()),
        }
    }

    /// Zero if it is not known.
    fn part(&self, mut ty: Id, indices: impl Iterator<Item = Option<u32>>) -> Result<Id, String> {
        for index in indices {
            let (part, count) = match self.form(ty) {
                Form::Unknown => return Ok(0),
                Form::Numbers(Numbers { count: count @ 2.., .. }) => (self.module.inner(ty), Some(count)),
                Form::Matrix(column, count) => (column, Some(count)),
                Form::Array(element, length) => (element, length),
                Form::Struct(members) => {
                    let member = index.and_then(|index| members.get(index as usize));
                    (*member.ok_or("the index into a struct must be a constant that numbers a member")?, None)
                }
                _ => return Err(format!("`{}` has no parts", self.module.name(ty))),
            };
            let is_literal = matches!(self.op, Op::CompositeExtract | Op::CompositeInsert);
            if let Some((index, _)) = index.zip(count).filter(|&(index, count)| is_literal && index >= count) {
                return Err(format!("`{}` has no part {index}", self.module.name(ty)));
            }
            ty = part;
        }
        let needs_index = matches!(self.op, Op::CompositeExtract | Op::CompositeInsert);
        ensure(!needs_index || self.words_of(Kind::LiteralInteger).next().is_some(), "an index is needed").map(|()| ty)
    }

    pub(super) fn constituents(&self) -> Verdict {
        let types = || (0..self.values.len()).map(|index| self.operand_type(index));
        let (given, wanted) = match self.form(self.result) {
            Form::Unknown | Form::Array(_, None) => return Ok(()),
            _ if types().any(|ty| ty == 0) => return Ok(()),
            Form::Numbers(Numbers { count: count @ 2.., .. }) if self.op == Op::CompositeConstruct => {
                let is_alike = |ty| {
                    self.module.numbers(ty).is_some() && self.module.scalar_of(ty) == self.module.inner(self.result)
                };
                ensure(types().all(is_alike), "every operand must have the result's type of element")?;
                ensure(self.values.len() >= 2, "a vector needs two operands or more")?;
                (types().filter_map(|ty| self.module.numbers(ty)).map(|it| it.count as usize).sum(), count as usize)
            }
            Form::Numbers(Numbers { count: count @ 2.., .. })
            | Form::Matrix(_, count)
            | Form::Array(_, Some(count)) => (self.values.len(), count as usize),
            Form::Struct(members) => (self.values.len(), members.len()),
            _ => return Err(format!("`{}` has no parts", self.module.name(self.result))),
        };
        if given != wanted {
            return Err(format!("`{}` has {wanted} parts, not {given}", self.module.name(self.result)));
        }
        (0..self.values.len()).filter(|_| self.values.len() == wanted).try_for_each(|index| {
            self.want_operand(index, Want::Type(self.part(self.result, [Some(index as u32)].into_iter())?))
        })
    }

    fn shuffle(&self) -> Verdict {
        let types = [self.result, self.operand_type(0), self.operand_type(1)];
        let [Some(result), Some(first), Some(second)] = types.map(|ty| self.module.numbers(ty)) else { return Ok(()) };
        let element = self.module.inner(self.result);
        ensure(types.iter().all(|&ty| self.module.inner(ty) == element), "the vectors must have one type of element")?;
        let picks = || self.words_of(Kind::LiteralInteger);
        ensure(picks().count() == result.count as usize, "each element of the result needs one index")?;
        ensure(picks().all(|pick| pick < first.count + second.count || pick == u32::MAX), "an index is too large")
    }

    fn bitcast(&self) -> Verdict {
        let types = [self.result, self.operand_type(0)];
        let fits = match types.map(|ty| self.form(ty)) {
            [Form::Unknown, _] | [_, Form::Unknown] | [Form::Pointer(..), Form::Pointer(..)] => true,
            [Form::Numbers(a), Form::Numbers(b)] => {
                a.element != Element::Bool && b.element != Element::Bool && a.bits * a.count == b.bits * b.count
            }
            [Form::Numbers(bits), Form::Pointer(class, _)] | [Form::Pointer(class, _), Form::Numbers(bits)] => {
                let is_address = bits.element != Element::Float && bits.bits * bits.count == 64;
                is_address && class == StorageClass::PhysicalStorageBuffer as u32
            }
            _ => false,
        };
        let [to, from] = types.map(|ty| self.module.name(ty));
        ensure(fits, &format!("the bits of `{from}` cannot be those of `{to}`"))
    }

    fn product(&self) -> Verdict {
        // Rows and columns; a vector is one column.
        let size = |ty| match self.form(ty) {
            Form::Matrix(column, count) => Some((self.module.numbers(column)?.count, count)),
            _ => Some((self.module.numbers(ty)?.count, 1)),
        };
        let types = [self.result, self.operand_type(0), self.operand_type(self.values.len() - 1)];
        let [Some(result), Some(left), Some(right)] = types.map(size) else { return Ok(()) };
        let flip = |(rows, columns)| (columns, rows);
        let multiplies = |a: (u32, u32), b: (u32, u32), product| a.1 == b.0 && (a.0, b.1) == product;
        let fits = match self.op {
            Op::Transpose => result == flip(left),
            Op::VectorTimesMatrix => multiplies(flip(left), right, flip(result)),
            Op::OuterProduct => multiplies(left, flip(right), result),
            _ => multiplies(left, right, result),
        };
        let is_alike = types.iter().all(|&ty| self.module.scalar_of(ty) == self.module.scalar_of(self.result));
        ensure(fits && is_alike, "the sizes or the elements of the operands and the result do not agree")
    }

    fn chain(&self) -> Verdict {
        (1..self.values.len()).try_for_each(|index| self.want_operand(index, INT))?;
        let [Form::Pointer(class, pointee), Form::Pointer(base_class, base)] =
            [self.result, self.operand_type(0)].map(|ty| self.form(ty))
        else {
            return Ok(());
        };
        ensure(class == base_class, "the result must be in the storage class of the base")?;
        let indices = self.values.iter().skip(if self.op == Op::PtrAccessChain { 2 } else { 1 });
        let part = self.part(base, indices.map(|&index| self.module.integer(index)))?;
        self.want("what the result points to", pointee, Want::Type(part))
    }
}
