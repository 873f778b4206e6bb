//! Functions: instructions in regions, and regions in control constructs.
//!
//! A region's instructions execute in order, and the last is its only terminator. A value can be used by what follows
//! it in its region, including nested regions, and nowhere else: dominance is nesting. A value leaves a construct only
//! as an operand of an `Exit`, which becomes one of the construct's results. Constants are usable everywhere.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use verlan_base::{IdVec, Span, define_id};

use crate::{Annotations, Constant, Op, Type};

define_id!(pub struct Inst);
define_id!(pub struct RegionId);
define_id!(pub struct ControlId);

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Box<str>,
    pub result: Type,
    /// Its parameters are the function's.
    pub body: RegionId,
    pub insts: IdVec<Inst, InstData>,
    pub regions: IdVec<RegionId, Region>,
    pub controls: IdVec<ControlId, Control>,
    operands: Vec<Value>,
    /// Source names of parameters and variables.
    pub names: Vec<(Inst, Box<str>)>,
    pub inlining: Inlining,
    pub annotations: Annotations,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    Default,
    Always,
    /// Before differentiation too.
    Early,
    /// Unless no valid module can be had otherwise.
    Never,
}

/// The result of an instruction, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug)]
pub struct InstData {
    pub op: Op,
    /// [`Type::VOID`] if there is no result.
    pub ty: Type,
    pub operands: Operands,
    /// The result may not be fused with or reordered against other arithmetic.
    pub precise: bool,
    /// The result needs only 16 bits of precision.
    pub relaxed: bool,
    pub span: Span,
}

/// A range of the function's operand pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operands {
    start: u32,
    len: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Region {
    /// Only the function's body and a loop's have any.
    pub params: Vec<Inst>,
    pub insts: Vec<Inst>,
}

#[derive(Clone, Debug)]
pub struct Control {
    pub kind: ControlKind,
    pub regions: SmallVec<[RegionId; 2]>,
    pub results: Vec<Inst>,
    pub hint: Hint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ControlKind {
    /// One region, run once. An inlined `return` and a `continue` are exits from a block.
    Block,
    /// `[condition]`; the regions are "then" and "otherwise".
    If,
    /// `[initial values..]`, for the parameters of its one region.
    Loop { max_iterations: Option<u32> },
    /// `[selector]`; a region for each list of labels, and then one for the default. None falls into the next.
    Switch { labels: Vec<Vec<u64>> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    None,
    /// Unroll if the trip count is known.
    Unroll,
    /// Unroll, or report an error.
    ForceUnroll,
    DontUnroll,
    Flatten,
    DontFlatten,
}

const CONSTANT_BIT: u32 = 1 << 31;

impl Value {
    #[inline]
    pub fn as_inst(self) -> Option<Inst> {
        (self.0 & CONSTANT_BIT == 0).then_some(Inst(self.0))
    }

    #[inline]
    pub fn as_constant(self) -> Option<Constant> {
        (self.0 & CONSTANT_BIT != 0).then_some(Constant(self.0 & !CONSTANT_BIT))
    }
}

impl From<Inst> for Value {
    #[inline]
    fn from(inst: Inst) -> Value {
        Value(inst.0)
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Value {
        Value(constant.0 | CONSTANT_BIT)
    }
}

impl Function {
    pub fn new(name: impl Into<Box<str>>, result: Type, span: Span) -> Function {
        let mut regions = IdVec::default();
        Function {
            name: name.into(),
            result,
            body: regions.push(Region::default()),
            insts: IdVec::default(),
            regions,
            controls: IdVec::default(),
            operands: Vec::new(),
            names: Vec::new(),
            inlining: Inlining::Default,
            annotations: Annotations::default(),
            span,
        }
    }

    /// Makes room for a copy of `other`.
    pub(crate) fn reserve_like(&mut self, other: &Function) {
        self.insts.items_mut().reserve(other.insts.len());
        self.operands.reserve(other.operands.len());
        self.regions.items_mut().reserve(other.regions.len());
        self.regions[self.body].insts.reserve(other.regions[other.body].insts.len());
    }

    pub fn params(&self) -> &[Inst] {
        &self.regions[self.body].params
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        let Operands { start, len } = self.insts[inst].operands;
        &self.operands[start as usize..][..len as usize]
    }

    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        let Operands { start, len } = self.insts[inst].operands;
        &mut self.operands[start as usize..][..len as usize]
    }

    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.insts[inst].operands = Operands { start: self.operands.len() as u32, len: operands.len() as u32 };
        // Most lists are too short to repay a call of `memcpy`.
        operands.iter().for_each(|&operand| self.operands.push(operand));
    }

    /// Replaces each use of a key with its value, and that in turn if it is a key too.
    pub fn replace_uses(&mut self, replacements: &FxHashMap<Value, Value>) {
        for operand in self.operands.iter_mut().filter(|_| !replacements.is_empty()) {
            while let Some(&replacement) = replacements.get(operand) {
                *operand = replacement;
            }
        }
    }

    /// A new instruction that is in no region yet.
    pub fn add_inst(&mut self, op: Op, ty: Type, operands: &[Value], span: Span) -> Inst {
        let inst =
            self.insts.push(InstData { op, ty, operands: Operands::default(), precise: false, relaxed: false, span });
        self.set_operands(inst, operands);
        inst
    }
}
