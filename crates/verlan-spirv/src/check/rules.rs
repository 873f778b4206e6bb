//! The types that instructions take and give, where each operand has a rule of its own.

use spirv::{GlslStd450Op as Glsl, Op};

use super::definitions::{Definitions, Element, Form, Numbers};
use crate::disassemble::enumerant;
use crate::grammar::Kind;
use crate::writer::Id;

/// For the result, and for the first operands.
pub type Rule = (Want, &'static [Want]);

#[derive(Clone, Copy)]
pub enum Want {
    Any,
    /// Zero is any type.
    Type(Id),
    Result,
    /// The type of the first operand.
    First,
    ScalarOfResult,
    ScalarOfFirst,
    /// What the first operand points to.
    Pointee,
    /// A scalar or a vector, with its number of elements and their bits.
    Numbers(Family, Size, Size),
    /// A type that this instruction declares.
    Declared(Op),
    PointerTo(Op),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Bool,
    Float,
    Integer,
    Unsigned,
    /// Floats or integers.
    Number,
    Anything,
}

#[derive(Clone, Copy)]
pub enum Size {
    Any,
    Exactly(u32),
    AtLeast(u32),
    AtMost(u32),
    Not(u32),
    OfResult,
    NotOfResult,
    OfFirst,
}

const fn counted(family: Family, count: Size) -> Want {
    Want::Numbers(family, count, Size::Any)
}

const fn words(family: Family, count: u32) -> Want {
    Want::Numbers(family, Size::Exactly(count), Size::Exactly(32))
}

pub const BOOL: Want = counted(Family::Bool, Size::Exactly(1));
pub const INT: Want = counted(Family::Integer, Size::Exactly(1));
pub const INT32: Want = words(Family::Integer, 1);
pub const FLOAT32: Want = words(Family::Float, 1);
const FLOAT: Want = counted(Family::Float, Size::Exactly(1));
const BOOLS: Want = counted(Family::Bool, Size::Any);
const INTS: Want = counted(Family::Integer, Size::Any);
const UINTS: Want = counted(Family::Unsigned, Size::Any);
const FLOATS: Want = counted(Family::Float, Size::Any);
const VALUES: Want = counted(Family::Anything, Size::Any);
const VECTOR: Want = counted(Family::Anything, Size::AtLeast(2));
const FLOAT_VECTOR: Want = counted(Family::Float, Size::AtLeast(2));
const AS_MANY_INTS: Want = counted(Family::Integer, Size::OfResult);
const AS_MANY_FLOATS: Want = counted(Family::Float, Size::OfResult);
const INTS_LIKE_RESULT: Want = Want::Numbers(Family::Integer, Size::OfResult, Size::OfResult);
const INTS32: Want = Want::Numbers(Family::Integer, Size::Any, Size::Exactly(32));
const MASK: Want = words(Family::Unsigned, 4);
const MATRIX: Want = Want::Declared(Op::TypeMatrix);
const POINTER: Want = Want::Declared(Op::TypePointer);
const QUERY: Want = Want::PointerTo(Op::TypeRayQueryKHR);
const SCENE: Want = Want::Declared(Op::TypeAccelerationStructureKHR);
const POINT: Want = words(Family::Float, 3);

pub fn of_opcode(op: Op) -> Option<Rule> {
    use Op::*;
    use Want::{Any, First, Pointee, Result, ScalarOfFirst, ScalarOfResult};
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    Some(match op {
        CopyObject => (Any, &[Result]),
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod => (FLOATS, &[Result, Result]),
        UDiv | UMod => (UINTS, &[Result, Result]),
        SNegate | IAdd | ISub | IMul | SDiv | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not => {
            (INTS, &[INTS_LIKE_RESULT, INTS_LIKE_RESULT])
        }
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => (INTS, &[INTS_LIKE_RESULT, AS_MANY_INTS]),
        BitFieldInsert => (INTS32, &[Result, Result, INT, INT]),
        BitFieldSExtract | BitFieldUExtract | BitReverse => (INTS32, &[Result, INT, INT]),
        BitCount => (INTS, &[Want::Numbers(Family::Integer, Size::OfResult, Size::Exactly(32))]),
        IAddCarry | ISubBorrow | UMulExtended => (Any, &[UINTS, First]),
        SMulExtended => (Any, &[INTS, First]),
        VectorTimesScalar => (FLOAT_VECTOR, &[Result, ScalarOfResult]),
        MatrixTimesScalar => (MATRIX, &[Result, ScalarOfResult]),
        VectorTimesMatrix => (FLOAT_VECTOR, &[FLOAT_VECTOR, MATRIX]),
        MatrixTimesVector => (FLOAT_VECTOR, &[MATRIX, FLOAT_VECTOR]),
        MatrixTimesMatrix | Transpose => (MATRIX, &[MATRIX, MATRIX]),
        OuterProduct => (MATRIX, &[FLOAT_VECTOR, FLOAT_VECTOR]),
        Dot => (ScalarOfFirst, &[FLOAT_VECTOR, First]),
        _ if within(SDot, SUDotAccSat) => {
            (INT, &[INTS, Want::Numbers(Family::Integer, Size::OfFirst, Size::OfFirst), Result])
        }

        ConvertFToU => (UINTS, &[AS_MANY_FLOATS]),
        ConvertFToS => (INTS, &[AS_MANY_FLOATS]),
        ConvertSToF | ConvertUToF => (FLOATS, &[AS_MANY_INTS]),
        UConvert => (UINTS, &[Want::Numbers(Family::Integer, Size::OfResult, Size::NotOfResult)]),
        SConvert => (INTS, &[Want::Numbers(Family::Integer, Size::OfResult, Size::NotOfResult)]),
        FConvert => (FLOATS, &[Want::Numbers(Family::Float, Size::OfResult, Size::NotOfResult)]),
        QuantizeToF16 => (Want::Numbers(Family::Float, Size::Any, Size::Exactly(32)), &[Result]),
        ConvertPtrToU => (counted(Family::Unsigned, Size::Exactly(1)), &[POINTER]),
        ConvertUToPtr => (POINTER, &[INT]),
        ConvertUToAccelerationStructureKHR => (SCENE, &[UINTS]),

        Op::Any | All => (BOOL, const { &[counted(Family::Bool, Size::AtLeast(2))] }),
        IsNan | IsInf => (BOOLS, &[AS_MANY_FLOATS]),
        _ if within(LogicalEqual, LogicalNot) => (BOOLS, &[Result, Result]),
        _ if within(IEqual, SLessThanEqual) => {
            (BOOLS, &[AS_MANY_INTS, Want::Numbers(Family::Integer, Size::OfFirst, Size::OfFirst)])
        }
        _ if within(FOrdEqual, FUnordGreaterThanEqual) => (BOOLS, &[AS_MANY_FLOATS, First]),
        Select => (Any, &[BOOLS, Result, Result]),
        _ if within(DPdx, FwidthCoarse) => (Want::Numbers(Family::Float, Size::Any, Size::Exactly(32)), &[Result]),

        VectorExtractDynamic => (ScalarOfFirst, &[VECTOR, INT]),
        VectorInsertDynamic => (VECTOR, &[Result, ScalarOfResult, INT]),
        VectorShuffle => (VECTOR, &[VECTOR, VECTOR]),
        Load => (Pointee, &[POINTER]),
        Store => (Any, &[POINTER, Pointee]),
        CopyMemory => (Any, &[POINTER, POINTER]),
        AccessChain | InBoundsAccessChain | PtrAccessChain => (POINTER, &[POINTER]),
        ArrayLength => (counted(Family::Unsigned, Size::Exactly(1)), &[Want::PointerTo(TypeStruct)]),
        ImageTexelPointer => (POINTER, &[Want::PointerTo(TypeImage), INTS, INT]),

        AtomicStore => (Any, &[POINTER, Pointee]),
        AtomicLoad | AtomicExchange => (counted(Family::Number, Size::Any), &[POINTER, Result]),
        _ if within(AtomicCompareExchange, AtomicXor) => (INT, &[POINTER, Result, Result]),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => (FLOATS, &[POINTER, Result]),

        GroupNonUniformElect | IsHelperInvocationEXT => (BOOL, &[]),
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => {
            (BOOL, &[BOOL])
        }
        GroupNonUniformAllEqual => (BOOL, &[VALUES]),
        GroupNonUniformBallot => (MASK, &[BOOL]),
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => (BOOL, &[MASK, INT]),
        _ if within(GroupNonUniformBallotBitCount, GroupNonUniformBallotFindMSB) => (INT, &[MASK]),
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => (FLOATS, &[Result]),
        _ if within(GroupNonUniformIAdd, GroupNonUniformBitwiseXor) => (INTS, &[Result]),
        _ if within(GroupNonUniformLogicalAnd, GroupNonUniformLogicalXor) => (BOOLS, &[Result]),
        _ if within(GroupNonUniformBroadcast, GroupNonUniformQuadSwap) || op == GroupNonUniformRotateKHR => {
            (VALUES, &[Result, INT])
        }
        ReadClockKHR => (UINTS, &[]),

        SetMeshOutputsEXT | EmitMeshTasksEXT => (Any, const { &[words(Family::Unsigned, 1); 2] }),
        ReportIntersectionKHR => (BOOL, &[FLOAT32, INT32]),
        TraceRayKHR => (Any, &[SCENE, INT32, INT32, INT32, INT32, INT32, POINT, FLOAT32, POINT, FLOAT32, POINTER]),
        RayQueryInitializeKHR => (Any, &[QUERY, SCENE, INT32, INT32, POINT, FLOAT32, POINT, FLOAT32]),
        RayQueryGenerateIntersectionKHR => (Any, &[QUERY, FLOAT32]),
        RayQueryProceedKHR => (BOOL, &[QUERY]),
        _ if Kind::Opcode.by_value(op as u32)?.name().starts_with("OpRayQuery") => (Any, &[QUERY, INT32]),
        _ => return None,
    })
}

pub fn of_function(function: Glsl) -> Rule {
    use Glsl::*;
    use Want::{Any, First, Result, ScalarOfFirst, ScalarOfResult};
    match function {
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp => (INTS, &[INTS_LIKE_RESULT; 3]),
        FindILsb | FindSMsb | FindUMsb => (INTS32, &[INTS_LIKE_RESULT]),
        _ if (Radians as u32..=Log2 as u32).contains(&(function as u32)) => {
            (Want::Numbers(Family::Float, Size::Any, Size::AtMost(32)), &[Result, Result])
        }
        Determinant => (ScalarOfFirst, &[MATRIX]),
        MatrixInverse => (MATRIX, &[Result]),
        Modf | Frexp => (FLOATS, &[Result, POINTER]),
        ModfStruct | FrexpStruct => (Want::Declared(Op::TypeStruct), &[FLOATS]),
        Ldexp => (FLOATS, &[Result, AS_MANY_INTS]),
        PackSnorm4x8 | PackUnorm4x8 => (INT32, const { &[words(Family::Float, 4)] }),
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => (INT32, const { &[words(Family::Float, 2)] }),
        PackDouble2x32 => (FLOAT, const { &[words(Family::Integer, 2)] }),
        UnpackSnorm4x8 | UnpackUnorm4x8 => (words(Family::Float, 4), &[INT32]),
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => (words(Family::Float, 2), &[INT32]),
        UnpackDouble2x32 => (words(Family::Integer, 2), &[FLOAT]),
        Length | Distance => (ScalarOfFirst, &[FLOATS, First]),
        Cross => (counted(Family::Float, Size::Exactly(3)), &[Result, Result]),
        Refract => (FLOATS, &[Result, Result, ScalarOfResult]),
        InterpolateAtCentroid | InterpolateAtSample => (Want::Pointee, &[POINTER, INT32]),
        InterpolateAtOffset => (Want::Pointee, const { &[POINTER, words(Family::Float, 2)] }),
        IMix => (Any, &[]),
        _ => (FLOATS, &[Result; 3]),
    }
}

impl Want {
    /// Without any mention of the result or the first operand, whose types these are.
    pub fn resolved(self, module: &Definitions<'_>, result: Id, first: Id) -> Want {
        let resolve = |size, measure: fn(Numbers) -> u32| {
            let of = |ty| module.numbers(ty).map(measure);
            match size {
                Size::OfResult => of(result).map_or(Size::Any, Size::Exactly),
                Size::NotOfResult => of(result).map_or(Size::Any, Size::Not),
                Size::OfFirst => of(first).map_or(Size::Any, Size::Exactly),
                size => size,
            }
        };
        match self {
            Want::Result => Want::Type(result),
            Want::First => Want::Type(first),
            Want::ScalarOfResult => Want::Type(module.scalar_of(result)),
            Want::ScalarOfFirst => Want::Type(module.scalar_of(first)),
            Want::Pointee => Want::Type(if let Form::Pointer(_, pointee) = module.form(first) { pointee } else { 0 }),
            Want::Numbers(family, count, bits) => {
                Want::Numbers(family, resolve(count, |it| it.count), resolve(bits, |it| it.bits))
            }
            _ => self,
        }
    }

    pub fn accepts(self, module: &Definitions<'_>, ty: Id) -> bool {
        let is_declared = |ty, op| module.instruction(ty).is_some_and(|it| it.0 == op);
        match (self, module.form(ty)) {
            (Want::Type(wanted), _) => wanted == 0 || wanted == ty,
            (_, Form::Unknown) => true,
            (Want::Numbers(family, count, bits), Form::Numbers(numbers)) => {
                family.has(numbers.element) && count.accepts(numbers.count) && bits.accepts(numbers.bits)
            }
            (Want::Declared(op), _) => is_declared(ty, op),
            (Want::PointerTo(op), Form::Pointer(_, pointee)) => is_declared(pointee, op),
            _ => matches!(self, Want::Any),
        }
    }

    pub fn describe(self, module: &Definitions<'_>) -> String {
        match self {
            Want::Type(ty) => format!("`{}`", module.name(ty)),
            Want::Declared(op) => format!("an `{}`", enumerant(Kind::Opcode, op as u32)),
            Want::PointerTo(op) => format!("a pointer to an `{}`", enumerant(Kind::Opcode, op as u32)),
            Want::Numbers(family, count, bits) => {
                let noun = ["boolean", "float", "integer", "unsigned integer", "number", "scalar"][family as usize];
                let bits = bits.describe().map(|bits| format!(" of {bits} bits")).unwrap_or_default();
                match count.describe() {
                    Some(count) if count == "1" => format!("one {noun}{bits}"),
                    Some(count) => format!("{count} {noun}s{bits}"),
                    None => format!("one or more {noun}s{bits}"),
                }
            }
            _ => "another type".into(),
        }
    }
}

impl Family {
    fn has(self, element: Element) -> bool {
        match self {
            Family::Bool => element == Element::Bool,
            Family::Float => element == Element::Float,
            Family::Integer => matches!(element, Element::Signed | Element::Unsigned),
            Family::Unsigned => element == Element::Unsigned,
            Family::Number => element != Element::Bool,
            Family::Anything => true,
        }
    }
}

impl Size {
    fn accepts(self, size: u32) -> bool {
        match self {
            Size::Exactly(wanted) => size == wanted,
            Size::AtLeast(least) => size >= least,
            Size::AtMost(most) => size <= most,
            Size::Not(other) => size != other,
            _ => true,
        }
    }

    fn describe(self) -> Option<String> {
        Some(match self {
            Size::Exactly(size) => size.to_string(),
            Size::AtLeast(size) => format!("at least {size}"),
            Size::AtMost(size) => format!("at most {size}"),
            Size::Not(size) => format!("other than {size}"),
            _ => return None,
        })
    }
}
