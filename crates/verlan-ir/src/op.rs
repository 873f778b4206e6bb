//! Operations. Each lists its operands in brackets.

use verlan_base::{BinaryOp, UnaryOp};

use crate::asm::{AsmId, TemplateId};
use crate::autodiff::Marker;
use crate::{ControlId, FunctionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter of a region or a result of a control. It is in no region's list of instructions.
    Placeholder,

    /// `[x]`: a scalar or vector, as for all arithmetic.
    Unary(UnaryOp),
    /// `[a, b]`, of one type; a shift count may be another integer type of the same shape.
    Binary(BinaryOp),
    Math(MathOp),
    /// `[x]`: to another element type, in the same shape.
    Convert,
    /// `[x]`: the same bits as another scalar, vector or device pointer type.
    Bitcast,
    /// `[condition, then, otherwise]`: the condition is a `bool`, or a vector of them as long as the values.
    Select,

    /// `[parts..]`: exactly one for each part of the type.
    Construct,
    /// `[composite]`.
    Extract(u32),
    /// `[composite, part]`.
    Insert(u32),
    /// `[composite, index]`: of a vector, matrix or array.
    ExtractDynamic,
    /// `[a, b]`: a vector of elements chosen from those of `a` followed by those of `b`.
    Shuffle([u8; 4]),

    /// `[]`: the address of a variable, whose content is undefined each time that this executes.
    Local,
    /// `[pointer]`.
    Load,
    /// `[pointer, value]`.
    Store,
    /// `[pointer]`: the address of a field.
    Field(u32),
    /// `[pointer, index]`: the address of an element or row.
    Element,
    /// `[pointer, count]`: a device pointer moved by whole pointees.
    Offset,
    /// `[pointer]`: the length of an unbounded array in a buffer.
    ArrayLength,

    /// `[buffer]`: the address of a constant buffer's content, or of the unbounded array of the other kinds. For a
    /// byte address buffer, the result type chooses the array's element.
    BufferContent,
    /// `[buffer]`: the address of the `int` that counts for it.
    BufferCounter,
    /// `[buffer, byte offset]`.
    LoadBytes,
    /// `[buffer, byte offset, value]`.
    StoreBytes,
    /// `[texture, coordinate, sample]`: the address of a texel, for an atomic operation.
    TexelPointer,
    /// `[index]`: the resource of the result type in a descriptor heap.
    HeapResource,
    /// `[selector, indices..]`: one of several resources. It exists only while resources are legalised.
    ChosenResource,
    /// `[x]`: `x`, marked as differing between invocations.
    NonUniform,
    /// `[x]`: an error at this instruction unless `x` is constant after inlining, unrolling and folding.
    RequireConstant,
    /// `[condition, message]`: an error at this instruction if it is reached and the condition is not constantly true.
    StaticAssert,

    /// `[stream, vertex]`.
    EmitVertex,
    /// `[stream]`.
    EndPrimitive,
    /// `[input, vertex index]`: the value of a fragment input at one vertex.
    InputAtVertex,
    /// `[]`: the entry point's `numthreads`.
    WorkgroupSize,
    /// `[]`: whether the entry point is of this stage.
    InStage(verlan_base::Stage),
    /// `[]`: the invocation writes nothing from here on. It is not a terminator.
    Discard,

    /// A mark for automatic differentiation. `optimize` removes it.
    Derivative(Marker),

    /// `[arguments..]`.
    Call(FunctionId),
    /// `[operands..]`: inline SPIR-V.
    Asm(AsmId),
    /// `[operands..]`: a piece of target text.
    Template(TemplateId),

    /// Runs a construct; [`ControlKind`](crate::ControlKind) gives the operands.
    Control(ControlId),
    /// `[results..]`: leaves an enclosing construct, at any depth.
    Exit(ControlId),
    /// `[next values..]`: starts a loop's next iteration. It ends that loop's own region and no other.
    Repeat(ControlId),
    /// `[]` or `[value]`.
    Return,
    Unreachable,
}

impl Op {
    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Exit(_) | Op::Repeat(_) | Op::Return | Op::Unreachable)
    }
}

/// What an operation does besides computing its result from its operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    /// The result depends on memory that can change.
    pub reads: bool,
    /// It must happen even if its result is unused.
    pub writes: bool,
    /// It involves other invocations, so it is never duplicated or moved across control flow.
    pub convergent: bool,
}

impl Effects {
    pub const ALL: Effects = Effects { reads: true, writes: true, convergent: true };
}

macro_rules! math_ops {
    ($($(#[$meta:meta])* $variant:ident = $name:literal,)*) => {
        /// Maths that the optimiser understands. Unless noted, the operands and the result are scalars or vectors of one
        /// type, and the meaning is that of the HLSL intrinsic of the same name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum MathOp {
            $($(#[$meta])* $variant,)*
        }

        impl MathOp {
            /// By its name in `__intrinsic_op`.
            pub fn from_name(name: &str) -> Option<MathOp> {
                match name {
                    $($name => Some(MathOp::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(MathOp::$variant => $name,)*
                }
            }
        }
    };
}

math_ops! {
    Abs = "abs",
    /// In the operand's own type.
    Sign = "sign",
    Min = "min",
    Max = "max",
    Clamp = "clamp",
    Floor = "floor",
    Ceil = "ceil",
    Trunc = "trunc",
    /// Halves go to the even neighbour.
    Round = "round",
    Frac = "frac",
    Sqrt = "sqrt",
    Rsqrt = "rsqrt",
    Exp = "exp",
    Exp2 = "exp2",
    Log = "log",
    Log2 = "log2",
    Pow = "pow",
    Sin = "sin",
    Cos = "cos",
    Tan = "tan",
    Asin = "asin",
    Acos = "acos",
    Atan = "atan",
    Atan2 = "atan2",
    Sinh = "sinh",
    Cosh = "cosh",
    Tanh = "tanh",
    Asinh = "asinh",
    Acosh = "acosh",
    Atanh = "atanh",
    Fma = "fma",
    Lerp = "lerp",
    Step = "step",
    SmoothStep = "smoothstep",
    /// Gives `bool`s.
    IsNan = "isnan",
    /// Gives `bool`s.
    IsInf = "isinf",
    /// Of 32-bit integers, as are the next three.
    CountBits = "countbits",
    ReverseBits = "reversebits",
    FirstBitLow = "firstbitlow",
    FirstBitHigh = "firstbithigh",
    /// From `bool`s to one `bool`.
    Any = "any",
    /// From `bool`s to one `bool`.
    All = "all",
    /// From floats to one float, as are the next two.
    Dot = "dot",
    Length = "length",
    Distance = "distance",
    Normalize = "normalize",
    Cross = "cross",
    Reflect = "reflect",
    /// The last operand is a scalar.
    Refract = "refract",
    /// `mul` of floats: two matrices, or a matrix and a vector in either order.
    MatrixProduct = "mul",
    /// Of a matrix of floats, as is the next.
    Transpose = "transpose",
    Determinant = "determinant",
}
