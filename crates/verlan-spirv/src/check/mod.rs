//! Checks the types in inline SPIR-V, so that a mistake there is an error and not an invalid module.
//!
//! It runs on the finished words, where every id has its type, and only if the source wrote an instruction. What it has
//! no rule for, it accepts.

mod composites;
mod declarations;
mod definitions;
mod images;
mod rules;

use smallvec::SmallVec;
use spirv::{MemorySemantics, Op, Scope};
use verlan_base::{Diagnostic, Span};

use crate::codes;
use crate::emitter::Emitter;
use crate::grammar::{GLSL_SET, Kind, VENDORS_SETS};
use crate::writer::{Id, words_to_string};
use definitions::{Definitions, Form};
use rules::{INT32, Want};

/// An instruction that the source gives, with the first word of each operand.
pub struct Written {
    pub opcode: u32,
    pub operands: SmallVec<[(Kind, u32); 8]>,
    pub span: Span,
}

/// What is wrong, to follow the instruction's name.
type Verdict = Result<(), String>;

fn ensure(holds: bool, problem: &str) -> Verdict {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

struct Checker<'w> {
    module: &'w Definitions<'w>,
    written: &'w Written,
    op: Op,
    /// The type of the result, or zero.
    result: Id,
    /// The operands that are plain ids.
    values: SmallVec<[Id; 8]>,
}

impl Emitter<'_> {
    /// Asks that a value have this type.
    pub fn expect_type(&mut self, value: Id, ty: Id) {
        let operands = SmallVec::from_slice(&[(Kind::IdResultType, ty), (Kind::IdRef, value)]);
        self.written.push(Written { opcode: Op::Nop as u32, operands, span: self.span });
    }

    pub fn check_written(&mut self) {
        if self.written.is_empty() || self.has_errors() {
            return;
        }
        let module = Definitions::of(&self.out);
        let faults: Vec<_> = self.written.iter().filter_map(|written| fault_in(&module, written)).collect();
        faults.into_iter().for_each(|fault| self.report(fault));
    }
}

fn fault_in(module: &Definitions<'_>, written: &Written) -> Option<Diagnostic> {
    let of_kind = |kind| written.operands.iter().filter(move |operand| operand.0 == kind).map(|operand| operand.1);
    let (op, result) = (Op::from_u32(written.opcode)?, of_kind(Kind::IdResultType).next().unwrap_or(0));
    let problem = Checker { module, written, op, result, values: of_kind(Kind::IdRef).collect() }.check().err()?;
    let message = match op {
        Op::Nop => problem,
        _ => format!("in `{}`, {problem}", Kind::Opcode.by_value(written.opcode)?.name()),
    };
    Some(Diagnostic::error(codes::BAD_SPIRV_OPERANDS, written.span, message))
}

impl Checker<'_> {
    fn check(mut self) -> Verdict {
        use Op::*;
        ensure(self.result == 0 || self.module.is_type(self.result), "the result type is not a type")?;
        if let Some(verdict) = self.declaration() {
            return verdict;
        }
        self.scopes_and_semantics()?;
        match self.op {
            Nop => return self.want("the value", self.operand_type(0), Want::Type(self.result)),
            Phi | Branch | BranchConditional | Switch | SelectionMerge | LoopMerge => return self.control(),
            ExtInst => return self.extended(),
            CooperativeMatrixLengthKHR => return Ok(()),
            _ => {}
        }
        let names_types = Kind::Opcode.by_value(self.written.opcode).is_some_and(|it| it.name().contains("Untyped"));
        if !names_types {
            self.all_are_values()?;
        }
        ensure(self.result == 0 || self.form(self.result) != Form::Void, "the result cannot be `void`")?;
        if let Some(rule) = rules::of_opcode(self.op) {
            self.apply(rule)?;
        }
        self.composite_or_memory()?;
        self.image()
    }

    fn form(&self, ty: Id) -> Form<'_> {
        self.module.form(ty)
    }

    /// Zero if there is no such operand, or its type is not known.
    fn operand_type(&self, index: usize) -> Id {
        self.values.get(index).map_or(0, |&value| self.module.type_of(value))
    }

    fn words_of(&self, kind: Kind) -> impl Iterator<Item = u32> {
        self.written.operands.iter().filter(move |operand| operand.0 == kind).map(|operand| operand.1)
    }

    fn all_are_values(&self) -> Verdict {
        match self.values.iter().position(|&value| !self.module.is_value(value)) {
            Some(index) => Err(format!("operand {} is not a value", index + 1)),
            None => Ok(()),
        }
    }

    fn apply(&self, (result, operands): rules::Rule) -> Verdict {
        self.want("the result", self.result, result)?;
        operands.iter().enumerate().try_for_each(|(index, &want)| self.want_operand(index, want))
    }

    fn want_operand(&self, index: usize, want: Want) -> Verdict {
        self.want(format_args!("operand {}", index + 1), self.operand_type(index), want)
    }

    fn want(&self, what: impl std::fmt::Display, ty: Id, want: Want) -> Verdict {
        let want = want.resolved(self.module, self.result, self.operand_type(0));
        match ty == 0 || want.accepts(self.module, ty) {
            true => Ok(()),
            false => Err(format!("{what} must be {}, but is `{}`", want.describe(self.module), self.module.name(ty))),
        }
    }

    fn extended(&mut self) -> Verdict {
        let set = self.module.instruction(self.values.remove(0));
        let Some((Op::ExtInstImport, [_, name @ ..])) = set else {
            return Err("the first operand must be an instruction set, such as `glsl450`".into());
        };
        let (name, number) = (words_to_string(name), self.words_of(Kind::LiteralExtInstInteger).next().unwrap_or(0));
        if name != GLSL_SET {
            let count = VENDORS_SETS.iter().find(|set| set.0 == name).map(|set| set.1);
            return ensure(
                count.is_none_or(|count| (1..=count).contains(&number)),
                &format!("{name} has no function {number}"),
            );
        }
        let function = spirv::GlslStd450Op::from_u32(number).ok_or(format!("{GLSL_SET} has no function {number}"))?;
        self.all_are_values()?;
        self.apply(rules::of_function(function))
    }

    fn control(&self) -> Verdict {
        for (index, &id) in self.values.iter().enumerate() {
            let is_label = match self.op {
                Op::Phi => index % 2 == 1,
                Op::BranchConditional | Op::Switch => index > 0,
                _ => true,
            };
            let found = matches!(self.module.instruction(id), Some((Op::Label, _)));
            if is_label != found || !(is_label || self.module.is_value(id)) {
                return Err(format!("operand {} must be a {}", index + 1, if is_label { "label" } else { "value" }));
            }
            match self.op {
                _ if is_label => {}
                Op::Phi => self.want_operand(index, Want::Result)?,
                Op::Switch => self.want_operand(index, rules::INT)?,
                _ => self.want_operand(index, rules::BOOL)?,
            }
        }
        Ok(())
    }

    fn scopes_and_semantics(&self) -> Verdict {
        let constant = |id, what| {
            self.want(what, self.module.type_of(id), INT32)?;
            self.module.integer(id).ok_or_else(|| format!("{what} must be constant"))
        };
        let name = Kind::Opcode.by_value(self.written.opcode).map_or("", |entry| entry.name());
        for (index, id) in self.words_of(Kind::IdScope).enumerate() {
            let scope = Scope::from_u32(constant(id, "a scope")?).filter(|&scope| scope != Scope::CrossDevice);
            let is_allowed = match self.op {
                _ if name.starts_with("OpGroupNonUniform") => scope == Some(Scope::Subgroup),
                Op::ControlBarrier if index == 0 => matches!(scope, Some(Scope::Subgroup | Scope::Workgroup)),
                Op::ReadClockKHR => matches!(scope, Some(Scope::Subgroup | Scope::Device)),
                _ => scope.is_some(),
            };
            ensure(is_allowed, "Vulkan does not allow this scope")?;
        }
        for id in self.words_of(Kind::IdMemorySemantics) {
            use MemorySemantics as Bits;
            let bits = Bits::from_bits_retain(constant(id, "memory semantics")?);
            let order = bits & (Bits::ACQUIRE | Bits::RELEASE | Bits::ACQUIRE_RELEASE | Bits::SEQUENTIALLY_CONSISTENT);
            let memory = Bits::UNIFORM_MEMORY | Bits::WORKGROUP_MEMORY | Bits::IMAGE_MEMORY | Bits::OUTPUT_MEMORY;
            let is_allowed = match self.op {
                Op::AtomicLoad => Bits::ACQUIRE.contains(order),
                Op::AtomicStore => Bits::RELEASE.contains(order),
                Op::MemoryBarrier if order.is_empty() => false,
                _ => order.bits().count_ones() <= 1 && order != Bits::SEQUENTIALLY_CONSISTENT,
            };
            ensure(is_allowed, "Vulkan does not allow this order of memory")?;
            ensure(order.is_empty() != bits.intersects(memory), "an order and a class of memory each need the other")?;
        }
        Ok(())
    }
}
